"""The text of one event, whatever framed it: its size limit and its decoding as JSON."""

import json
from typing import Any, Final, NamedTuple

from stream_struct.errors import InvalidJSONError, LimitError, TruncatedError
from stream_struct.parsing.machine import Machine

# Far above any real event, including an inline image, yet an endless line is refused quickly.
MAX_EVENT_BYTES: Final = 16 * 1024 * 1024
DONE: Final = "[DONE]"
BOM: Final = b"\xef\xbb\xbf"

Chunk = bytes | bytearray | memoryview | str

_decode_json: Final = json.JSONDecoder(strict=False).decode


class Payload(NamedTuple):
    """One event's text. `delimited` is false when the body ended before its closing mark."""

    text: str
    name: str = ""
    delimited: bool = True

    def decode(self) -> Any:
        """Return the JSON value, telling an event that was cut from one that is wrong."""
        try:
            return _decode_json(self.text)
        except json.JSONDecodeError as error:
            if not self.delimited and _could_continue(self.text):
                raise TruncatedError("The stream ended in the middle of an event.") from None
            raise InvalidJSONError(
                f"An event is not JSON ({error}): {self.text[:80]!r}",
                offset=error.pos,
                line=error.lineno,
                column=error.colno,
                expected=error.msg,
            ) from None
        except (RecursionError, ValueError):
            raise LimitError("An event nests too deeply or holds too long a number.") from None


def _could_continue(text: str) -> bool:
    try:
        Machine("stable", strict=False).feed(text)
    except InvalidJSONError:
        return DONE.startswith(text)
    return True


def as_bytes(chunk: object) -> bytes:
    """Return a chunk as bytes; say what to pass instead if it is no chunk."""
    if isinstance(chunk, str):
        return chunk.encode(errors="surrogatepass")  # read back as U+FFFD, like any invalid UTF-8
    if not isinstance(chunk, bytes | bytearray | memoryview):
        raise TypeError(
            f"Expected a chunk of bytes or an event, not {type(chunk).__name__}. Wrap a whole body "
            "in a list, and pass the model's own text to stream_partial_json."
        )
    return bytes(chunk)


def check_event_size(size: int) -> None:
    """Refuse an event that has grown past the limit."""
    if size > MAX_EVENT_BYTES:
        raise LimitError(f"One event is larger than the limit of {MAX_EVENT_BYTES >> 20} MiB.")
