"""Repair, then parse: drop the unfinished tail of a prefix and close what is open."""

from stream_struct.parsing.machine import Machine
from stream_struct.parsing.parser import require_text


def repair_json(text: str) -> str | None:
    """Return a prefix made into valid JSON, or `None` if nothing of it can be kept.

    `json.loads` of the result equals the eager value. Repairing after every delta is quadratic, so
    this is for teaching and for single prefixes; use `Parser` on a stream.

    >>> repair_json('{"tags": ["quick", "veg')
    '{"tags": ["quick", "veg"]}'
    """
    machine = Machine("eager", strict=True, log_changes=True)
    machine.feed(require_text(text))
    if not machine.has_value:
        return None
    kept = text if machine.done else text[: machine.kept]
    brackets = ["]" if key is None else "}" for _, key in reversed(machine.levels())]
    return kept + ('"' if machine.in_string else "") + "".join(brackets)
