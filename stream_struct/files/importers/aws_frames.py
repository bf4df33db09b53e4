"""Turn a binary AWS event stream, as Bedrock sends it, into JSON Lines of boto3's events.

A frame is its length, its headers' length, a checksum of those, the headers, a payload, and a
checksum of it all.
"""

import base64
import json
import re
import struct
import zlib
from typing import Final

from stream_struct.errors import SourceError
from stream_struct.wire import fields

_PRELUDE: Final = struct.Struct(">III")
_CHECKSUM_SIZE: Final = 4
# A header with a string value is its name, the type 7, a length of two bytes, and the value.
_HEADER: Final = re.compile(rb":(event-type|exception-type|error-code|error-message)\x07(?s:(..))")


def is_framed(data: bytes) -> bool:
    """Whether the data begins as an AWS event stream does, with a right checksum."""
    return _begins_frame(data, 0)


def unframe(data: bytes) -> bytes:
    """Return an event on each line, or data of any other kind as it is."""
    if not is_framed(data):
        return data
    lines, start = [], 0
    while start + _PRELUDE.size <= len(data):
        size, headers_size, _ = _PRELUDE.unpack_from(data, start)
        frame = data[start : start + size]
        if _begins_frame(data, start) and len(frame) < size:
            break
        try:
            lines.append(_event(frame, _PRELUDE.size + headers_size))
        except (ValueError, LookupError, TypeError, RecursionError):
            raise SourceError(f"The AWS event stream is damaged at byte {start:,}.") from None
        start += size
    return b"\n".join([*lines, b"{" if start < len(data) else b""])  # a cut frame is a cut event


def describe_frames(data: bytes) -> str:
    """Return the note for a file of frames, which no editor can show."""
    events = [line for line in unframe(data).splitlines() if line != b"{"]
    note = f"Read as an AWS event stream of {len(events):,} frames."
    if events and events[-1].startswith(b'{"error":'):
        note += f" The last is an error: {fields.error_message(json.loads(events[-1])['error'])}"
    return note


def _begins_frame(data: bytes, start: int) -> bool:
    return _has_right_checksum(data[start : start + _PRELUDE.size])


def _has_right_checksum(part: bytes) -> bool:
    checked, checksum = part[:-_CHECKSUM_SIZE], part[-_CHECKSUM_SIZE:]
    return len(part) >= _PRELUDE.size and zlib.crc32(checked) == int.from_bytes(checksum)


def _event(frame: bytes, payload_start: int) -> bytes:
    if not _has_right_checksum(frame):
        raise ValueError
    headers = {
        header[1].decode(): frame[header.end() :][: int.from_bytes(header[2])].decode()
        for header in _HEADER.finditer(frame, _PRELUDE.size, payload_start)
    }
    if "error-code" in headers:  # such a frame has its words in a header, and no payload
        error = {"type": headers["error-code"], "message": headers.get("error-message")}
        return json.dumps({"error": error}).encode()
    payload = json.loads(frame[payload_start:-_CHECKSUM_SIZE] or "{}")
    if "exception-type" in headers:
        error = {"type": headers["exception-type"], **payload}
        return json.dumps({"error": {"message": error.get("Message"), **error}}).encode()
    if headers["event-type"] == "chunk":  # InvokeModelWithResponseStream wraps the model's events
        return json.dumps(json.loads(base64.b64decode(payload["bytes"]))).encode()
    return json.dumps({headers["event-type"]: payload}).encode()
