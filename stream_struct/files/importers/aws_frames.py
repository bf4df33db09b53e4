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

_PRELUDE: Final = struct.Struct(">III")
_CHECKSUM_SIZE: Final = 4
# A string header: its name, the type 7, a length of two bytes, and the value.
_NAME: Final = re.compile(rb":(?:event-type|exception-type|error-code)\x07\0(?s:(.))")


def unframe(data: bytes) -> bytes:
    """Return an event on each line, or data of any other kind as it is."""
    if not _begins_frame(data, 0):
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


def _begins_frame(data: bytes, start: int) -> bool:
    return _is_sound(data[start : start + _PRELUDE.size])


def _is_sound(part: bytes) -> bool:
    checked, checksum = part[:-_CHECKSUM_SIZE], part[-_CHECKSUM_SIZE:]
    return len(part) >= _PRELUDE.size and zlib.crc32(checked) == int.from_bytes(checksum)


def _event(frame: bytes, payload_start: int) -> bytes:
    header = _NAME.search(frame, _PRELUDE.size, payload_start)
    if header is None or not _is_sound(frame):
        raise ValueError
    name = frame[header.end() :][: ord(header[1])].decode()
    payload = json.loads(frame[payload_start:-_CHECKSUM_SIZE] or "{}")
    if name == "chunk":  # InvokeModelWithResponseStream wraps the model's own events
        return json.dumps(json.loads(base64.b64decode(payload["bytes"]))).encode()
    if not header[0].startswith(b":event-type"):
        return json.dumps({"error": {"type": name, **payload}}).encode()
    return json.dumps({name: payload}).encode()
