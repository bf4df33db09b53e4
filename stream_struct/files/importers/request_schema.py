"""Find the JSON Schema that a saved request asked the answer to fit."""

from typing import Any, Final

from stream_struct.files.importers.pointer import decode, first_at, resolve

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
_BEDROCK_SCHEMA: Final = "/outputConfig/textFormat/structure/jsonSchema/schema"  # as a string
_TOOL_SCHEMAS: Final = (
    "/parameters",
    "/input_schema",
    "/inputSchema/json",
    "/parametersJsonSchema",
    "/parameters_json_schema",
)
_FORCED_NAMES: Final = (
    "/tool_choice/function/name",
    "/tool_choice/name",
    "/toolConfig/toolChoice/tool/name",
    "/toolConfig/functionCallingConfig/allowedFunctionNames/0",
)


def request_schema(request: Any) -> dict[str, Any] | None:
    """Return the schema of the text, or else of the one tool that could be called."""
    schema = first_at(request, dict, *_TEXT_SCHEMAS)
    if text := first_at(request, str, _BEDROCK_SCHEMA):
        schema = first_at(decode(text), dict, "")
    if schema is None:
        forced = first_at(request, str, *_FORCED_NAMES)
        tools = [tool for tool in _tools(request) if forced in (None, resolve(tool, "/name"))]
        schema = first_at(tools[0], dict, *_TOOL_SCHEMAS) if len(tools) == 1 else None
    # Gemini's older fields take an OpenAPI dialect, with types in capitals.
    is_json_schema = schema is not None and not str(schema.get("type", "")).isupper()
    return schema if is_json_schema else None


def _tools(request: Any) -> list[Any]:
    return [
        declaration
        for tool in first_at(request, list, "/tools", "/toolConfig/tools") or []
        for declaration in first_at(tool, list, "/functionDeclarations", "/function_declarations")
        or [first_at(tool, dict, "/function", "/toolSpec", "")]
    ]
