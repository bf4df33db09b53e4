"""What each stop reason means. There is one table, since proxies pass reasons between dialects."""

from typing import Final

from stream_struct.wire.signals import Ending, Stop

# The turn goes on in a further request, so the answer is still to come.
_PAUSES: Final = "pause_turn compaction requires_continuation"
_REASONS: Final[dict[Ending, str]] = {
    "complete": (
        "stop end_turn stop_sequence eos eos_token tool_calls tool_use function_call load unload "
        "complete completed tool_call requires_action idle"
    ),
    "truncated": (
        "length max_tokens model_length model_context_window_exceeded abort server_timeout "
        "repetition continuation timeout incomplete interrupted cancelled budget_exceeded "
        + _PAUSES
    ),
    "refused": (
        "content_filter refusal sensitive safety recitation blocklist prohibited_content spii "
        "model_armor image_safety image_prohibited_content image_recitation "
        "content_filtered guardrail_intervened"
    ),
    "error": (
        "error network_error insufficient_system_resource function_call_filter "
        "schema_enforcement_failed malformed_function_call malformed_model_output "
        "malformed_tool_use failed"
    ),
}
_ENDINGS: Final = {word: ending for ending, words in _REASONS.items() for word in words.split()}


def stop_for(
    field: str,
    reason: str,
    choice: int | None = None,
    detail: str = "",
    *,
    unknown: Ending = "complete",
) -> Stop:
    """Return the stop that a reason stands for.

    Vendors invent their own words for a normal stop, so an unknown one counts as that, with a note.
    """
    # A proxy may add a cause: "content_filter: RECITATION".
    word = reason.partition(":")[0].lower().replace("-", "_")
    ending = _ENDINGS.get(word, unknown)
    message = f"{field} is {reason}{f': {detail}' if detail else ''}"
    doubt = ""
    if word not in _ENDINGS and ending == "complete":
        doubt = f"The {field} {reason!r} is not a known one, and was taken for a normal stop."
    return Stop(ending, message, choice, doubt, paused=word in _PAUSES.split())
