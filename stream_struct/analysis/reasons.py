"""What "Why held?" says: for each reason, the rule of rendering that applies, and a sentence."""

from typing import Final

from stream_struct.parsing.policies import HELD

_RULES_OF_HOLDING: Final = {
    "element": "lastElement",
    "number": "scalar",
    "unparsable": "scalar",
    "literal": "scalar",
}
_DO_NOT_ACT: Final = "it is not a finished element, so do not act on it."

REASONS: Final[dict[str, tuple[str, str]]] = {
    reason: (_RULES_OF_HOLDING.get(reason, "string"), sentence) for reason, sentence in HELD.items()
} | {
    "growing": ("string", "{name} is shown as it grows: more text can only be added to its end."),
    "growing element": ("lastElement", f"{{name}} is shown as it grows: {_DO_NOT_ACT}"),
    "empty element": ("lastElement", f"{{name}} is shown while still empty: {_DO_NOT_ACT}"),
    "draft": (
        "scalar",
        "{name} is shown as {text}, which may be wrong: one more character could change it.",
    ),
    "finished": ("finished", "{name} is shown: it has ended, and nothing later can change it."),
    "finished element": (
        "element",
        "{name} is shown: it has closed, and nothing later can change it.",
    ),
    "unstarted": (
        "unstarted",
        "The next field has no value yet. A key or a colon alone is dropped, not shown as null.",
    ),
    "done": ("finished", "The document has ended, so every field is final."),
}
