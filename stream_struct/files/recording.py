"""The recording format: a JSON Lines header, then each chunk with its arrival time.

docs/reference/recording-format.md specifies it. Every released version must keep opening.
"""

import base64
import json
import math
import re
from dataclasses import dataclass, field, replace
from typing import Any, Final, Literal, NamedTuple

from stream_struct.errors import SourceError, StreamStructError, TruncatedError
from stream_struct.wire.ending import Failure
from stream_struct.wire.payloads import Payload

FORMAT: Final = "stream_struct recording"
VERSION: Final = 1


class TimedChunk(NamedTuple):
    """Bytes off the wire, `time` seconds after the request was sent."""

    time: float
    data: bytes


@dataclass(frozen=True, slots=True)
class Recording:
    """A response body as it arrived.

    `origin` is `synthetic`, `captured` or `imported`. `timed` is false when the source had no
    times and the chunks were given an even pace. `failure` says why a live request broke off, which
    the bytes alone cannot show. `note` says how an imported file was read. `reading` says whether
    an importer took the input for events or for plain model output, and is not saved.

    `status` and `retry_after` are the response's own. `content_type` is set only if its body was
    kept exactly as it was sent. Where the library cannot read such a body, as with an error page,
    the body is in `original`, and `chunks` holds whatever an importer could make of it.
    """

    title: str
    provider: str | None
    origin: str
    chunks: tuple[TimedChunk, ...]
    schema: dict[str, Any] | None = None
    timed: bool = True
    model: str | None = None
    server: str | None = None
    note: str | None = None
    failure: Failure | None = None
    reading: Literal["events", "plain"] | None = field(default=None, compare=False)
    status: int | None = None
    retry_after: str | None = None
    content_type: str | None = None
    original: tuple[TimedChunk, ...] = ()

    @property
    def saved_chunks(self) -> tuple[TimedChunk, ...]:
        """The body as a file holds it."""
        return self.original or self.chunks

    @property
    def has_failed_status(self) -> bool:
        """Whether the server answered with a redirect or an error."""
        return self.status is not None and self.status >= 300

    @property
    def has_made_up_events(self) -> bool:
        """Whether the file held only text or deltas, which an importer wrapped in events."""
        return self.origin == "imported" and self.provider is None and not self.timed

    def with_note(self, note: str) -> "Recording":
        """Return a copy whose note also says this."""
        return replace(self, note=f"{self.note} {note}" if self.note else note)


_OPTIONAL: Final[dict[str, type]] = {
    "timed": bool,
    "model": str,
    "server": str,
    "note": str,
    "schema": dict,
    "status": int,
    "retry_after": str,
    "content_type": str,
}
STATUSES: Final = range(200, 600)
_HEADER_VALUE: Final = re.compile(r"[!-~](?:[ -~]*[!-~])?")


def status_to_save(status: int) -> int | None:
    """Return a status that can be sent again. One past HTTP's range stays a failure, as 502."""
    if status in STATUSES:
        return status
    return 502 if status >= STATUSES.stop else None  # a browser saves 0 if no response came


def header_value(text: str | None) -> str | None:
    """Return the text if it can be sent as the value of an HTTP header."""
    return text if text and _HEADER_VALUE.fullmatch(text) else None


def dump_recording(recording: Recording) -> bytes:
    """Write a recording in the current version of the format."""
    header = {
        "format": FORMAT,
        "version": VERSION,
        "title": recording.title,
        "provider": recording.provider,
        "origin": recording.origin,
    } | {key: value for key in _OPTIONAL if (value := getattr(recording, key)) is not None}
    if failure := recording.failure:
        header |= {"failure": failure.message, "cut": failure.cut}
    lines = [header, *map(_dump_chunk, recording.saved_chunks)]
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def _dump_chunk(chunk: TimedChunk) -> dict[str, Any]:
    time = round(chunk.time, 4)
    try:
        return {"time": time, "text": chunk.data.decode()}
    except UnicodeDecodeError:  # the chunk was cut inside a character
        return {"time": time, "base64": base64.b64encode(chunk.data).decode()}


def _is_header(value: object) -> bool:
    return isinstance(value, dict) and value.get("format") == FORMAT


def parse_recording(text: str) -> Recording:
    """Read a recording, or raise `SourceError` naming the line at fault.

    A last line that was cut short is left out, and the note says so.
    """
    # Not splitlines(): U+2028 may stand unescaped inside a JSON string.
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    header = _parse_line(*lines[0]) if lines else {}
    if not _is_header(header):
        raise SourceError(f'This is not a recording: its first line lacks "format": "{FORMAT}".')
    if not isinstance(header.get("version"), int | float):
        raise SourceError("The recording's header needs a number for 'version'.")
    if header["version"] != VERSION:
        raise SourceError(
            f"This recording has format version {header['version']}, and this release reads "
            f"version {VERSION}. Upgrade stream_struct to open it."
        )
    known = {"title": str, "provider": str, "origin": str, "failure": str, "cut": bool} | _OPTIONAL
    values = {key: header[key] for key in known if header.get(key) is not None}
    if type(values.get("retry_after")) in (int, float):  # a number of seconds
        values["retry_after"] = str(values["retry_after"])
    for key, value in values.items():
        if not isinstance(value, known[key]):
            raise SourceError(f"The recording's header has the wrong type of value for {key!r}.")
    _check_response_keys(values)
    values["failure"] = _failure(values.get("failure"), values.pop("cut", None))
    defaults: dict[str, Any] = {"title": "Untitled", "provider": None, "origin": "imported"}
    cut = lines.pop() if is_cut(lines[-1][1]) else None
    recording = Recording(chunks=_parse_chunks(lines[1:]), **defaults | values)
    return (
        recording.with_note(f"Line {cut[0]} was cut short and is left out.") if cut else recording
    )


def _check_response_keys(values: dict[str, Any]) -> None:
    """Refuse what `serve` could not send."""
    if values.get("status", 200) not in STATUSES:
        raise SourceError("The recording's header needs a 'status' from 200 to 599.")
    for key in ("retry_after", "content_type"):
        if key in values and header_value(values[key]) is None:
            raise SourceError(f"The recording's header needs one line of ASCII for {key!r}.")


def _failure(message: str | None, cut: bool | None) -> Failure | None:
    if not message:
        return None
    # The first release wrote no `cut` key, so in its files only the message shows a cut.
    return Failure(message, message.startswith("The stream broke off: ") if cut is None else cut)


def is_cut(line: str) -> bool:
    """Whether the line is the start of a JSON text, and not just wrong."""
    try:
        Payload(line, delimited=False).decode()
    except StreamStructError as error:
        return isinstance(error, TruncatedError)
    return False


def _parse_chunks(lines: list[tuple[int, str]]) -> tuple[TimedChunk, ...]:
    chunks: list[TimedChunk] = []
    for number, line in lines:
        chunk = _parse_chunk(number, line)
        if chunks and chunk.time < chunks[-1].time:
            raise SourceError(f"Line {number} of the recording is timed before the line above it.")
        chunks.append(chunk)
    return tuple(chunks)


def _parse_line(number: int, line: str) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError) as error:
        reason = error.msg if isinstance(error, json.JSONDecodeError) else "too deep or too long"
        raise SourceError(f"Line {number} of the recording is not JSON: {reason}.") from None
    if not isinstance(value, dict):
        raise SourceError(f"Line {number} of the recording is not a JSON object.")
    return value


def _parse_chunk(number: int, line: str) -> TimedChunk:
    entry = _parse_line(number, line)
    try:
        time = float(entry["time"])
        text = entry.get("text")
        data = base64.b64decode(entry["base64"], validate=True) if text is None else text.encode()
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        time, data = math.nan, b""
    if not 0 <= time < math.inf:
        raise SourceError(
            f'Line {number} of the recording needs a "time" in seconds, and "text" or "base64".'
        )
    return TimedChunk(time, data)
