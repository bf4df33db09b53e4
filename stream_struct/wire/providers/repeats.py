"""Check a channel's deltas against the whole copy that some providers send at its end.

A lost delta can leave valid JSON, such as 160 for 1060, and only this copy reveals it.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from stream_struct.wire.signals import Delta, Note, Signal, Stop


def missing_end(received: str, repeated: str) -> str | None:
    """Return what the repeated text adds to the deltas, or `None` if the two differ.

    A proxy may trim the text or write its JSON with other spacing, which is no difference.

    >>> missing_end("[1", "[10]"), missing_end("[1, 2]", "[1,2]"), missing_end("16", "106")
    ('0]', '', None)
    """
    received, repeated = received.lstrip(), repeated.lstrip() if received else repeated
    if repeated.startswith(received):
        return repeated[len(received) :]
    if received.startswith(repeated.rstrip()):
        return ""  # nothing was lost; what follows the document is for the Reader to judge
    with suppress(ValueError, RecursionError):
        if json.loads(received, strict=False) == json.loads(repeated, strict=False):
            return ""
    return None


def check_repeat(channel: Delta, received: str, repeated: str) -> Iterator[Signal]:
    """Yield the end that the deltas lack, or an error. `channel` is any delta of the channel."""
    rest = missing_end(received, repeated)
    if rest is None:
        yield differ(channel)
    elif rest:
        yield channel._replace(text=rest)


def check_validated(call: Delta, received: str, validated: object) -> Iterator[Signal]:
    """Compare a call with a copy that a schema has been applied to, as by the AI SDK.

    A schema may add defaults, drop unknown keys and convert types, so those get only a note.
    """
    with suppress(ValueError, RecursionError):  # the Reader reports arguments that are not JSON
        streamed = json.loads(received, strict=False)
        if _conflict(streamed, validated):
            yield differ(call)
        elif streamed != validated:
            yield Note(
                f"The app's copy of the call of {call.name} has other keys or types than its "
                "deltas, as when a schema adds defaults. The deltas are given."
            )


def differ(channel: Delta) -> Stop:
    """Return the error for a channel whose deltas and repeated text differ."""
    subject = f"the call of {channel.name or 'a tool'}" if channel.kind == "tool" else "the text"
    return Stop(
        "error",
        f"The deltas of {subject} differ from the whole copy that was sent at its end. "
        "A delta may have been lost or changed on the way, so ask again.",
    )


def _conflict(one: Any, other: Any) -> bool:
    """Whether the values disagree anywhere that both have a value of the same type."""
    if isinstance(one, dict) and isinstance(other, dict):
        return any(_conflict(one[key], other[key]) for key in one.keys() & other.keys())
    if isinstance(one, list) and isinstance(other, list):
        return len(one) != len(other) or any(map(_conflict, one, other))
    are_numbers = {type(one), type(other)} <= {int, float}
    return (are_numbers or type(one) is type(other)) and one != other
