"""Find the JSON Schema that a saved request asked the answer to fit."""

from typing import Any, Final

from stream_struct.files.importers.pointer import resolve

_TEXT_SCHEMAS: Final = (
    "/response_format/json_schema/schema",  # OpenAI chat
    "/text/format/schema",  # OpenAI Responses
    "/output_config/format/schema",  # Anthropic
    "/output_format/schema",
    "/generationConfig/responseJsonSchema",  # Gemini, which takes either spelling
    "/generationConfig/response_json_schema",
    "/generationConfig/responseSchema",
    "/generationConfig/response_schema",
    "/format",  # Ollama
)
_TOOL_SCHEMAS: Final = (
    "/parameters",
    "/input_schema",
    "/parametersJsonSchema",
    "/parameters_json_schema",
)
_FORCED_NAMES: Final = (
    "/tool_choice/function/name",
    "/tool_choice/name",
    "/toolConfig/functionCallingConfig/allowedFunctionNames/0",
)


def request_schema(request: Any) -> dict[str, Any] | None:
    """Return the schema of the text, or else of the one tool that could be called."""
    schema = _first(request, _TEXT_SCHEMAS, dict)
    if schema is None:
        forced = _first(request, _FORCED_NAMES, str)
        tools = [tool for tool in _tools(request) if forced in (None, resolve(tool, "/name"))]
        schema = _first(tools[0], _TOOL_SCHEMAS, dict) if len(tools) == 1 else None
    # Gemini's older fields take an OpenAPI dialect, with types in capitals.
    is_json_schema = schema is not None and not str(schema.get("type", "")).isupper()
    return schema if is_json_schema else None


def _tools(request: Any) -> list[Any]:
    return [
        declaration
        for tool in _first(request, ("/tools",), list) or []
        for declaration in _first(tool, ("/functionDeclarations", "/function_declarations"), list)
        or [resolve(tool, "/function") or tool]
    ]


def _first(value: Any, pointers: tuple[str, ...], kind: type) -> Any:
    found = (resolve(value, pointer) for pointer in pointers)
    return next((each for each in found if isinstance(each, kind)), None)
