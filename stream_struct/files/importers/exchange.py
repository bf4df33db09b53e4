"""Pick the streams out of saved requests and responses, and take nothing secret along."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Final
from urllib.parse import SplitResult, urlsplit

from stream_struct.errors import SourceError
from stream_struct.files.answers import describe_status, is_whole_answer
from stream_struct.files.compression import gunzip
from stream_struct.files.importers.body import import_stream, is_stream
from stream_struct.files.importers.json_values import decode
from stream_struct.files.importers.model_text import import_plain
from stream_struct.files.importers.request_schema import request_schema
from stream_struct.files.importers.text import decode_text
from stream_struct.files.importers.untimed import from_events
from stream_struct.files.limits import check_size
from stream_struct.files.recording import Recording
from stream_struct.files.redaction import Redactor, query_secrets
from stream_struct.wire.ending import Failure

_KEY_HEADERS: Final = ("authorization", "api-key", "x-api-key", "x-goog-api-key")
_STREAM_TYPES: Final = ("event-stream", "ndjson", "jsonl")


@dataclass(frozen=True, slots=True)
class Exchange:
    """One response, with its request if that was saved. Header names are in lower case."""

    status: int
    content_type: str
    body: bytes
    url: str | None = field(default=None, repr=False)
    request_headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    request: Any = field(default=None, repr=False)


def import_exchanges(
    exchanges: Iterable[Exchange], name: str, pointer: str | None
) -> list[Recording]:
    """Return a recording for each exchange that streamed, or was meant to."""
    found: dict[int, Recording] = {}
    faults: dict[int, SourceError] = {}
    count = size = 0
    for count, exchange in enumerate(exchanges, 1):
        try:
            body = gunzip(exchange.body)
            size += len(body)
            check_size(size, "The decompressed data")
            if _is_wanted(exchange, body):
                found[count] = _import(exchange, body, name, pointer)
        except SourceError as error:
            faults[count] = error
    if count == 1 and faults:
        raise faults[1]
    problems = [f"Response {number} cannot be read. {fault}" for number, fault in faults.items()]
    if not found:
        raise SourceError(
            problems[0] if problems else f"None of the responses in the file ({count}) is a stream."
        )
    recordings = [
        replace(recording, title=f"{name}, response {number}") if count > 1 else recording
        for number, recording in found.items()
    ]
    if problems:
        note = f"Left out: {len(problems)} of {count} responses. {problems[0]}"
        return [recording.with_note(note) for recording in recordings]
    return recordings


def _is_wanted(exchange: Exchange, body: bytes) -> bool:
    """Tell streams from the pages, images and other calls that a browser saves beside them."""
    if exchange.url is None or "streamGenerateContent" in exchange.url:
        return True
    if isinstance(exchange.request, dict) and exchange.request.get("stream") is True:
        return True
    if any(kind in exchange.content_type for kind in _STREAM_TYPES):
        return True
    if any(kind in exchange.content_type for kind in ("html", "script", "css", "image", "font")):
        return False
    text = body.decode(errors="replace")
    return is_stream(text) and not is_whole_answer(decode(text))


def _import(exchange: Exchange, body: bytes, title: str, pointer: str | None) -> Recording:
    url = _split(exchange.url or "")
    keys = [exchange.request_headers.get(name, "").rpartition(" ")[2] for name in _KEY_HEADERS]
    redactor = Redactor([*keys, url.password or "", *query_secrets(url.query)])
    body = redactor.feed(body) + redactor.close()
    if exchange.status >= 300:
        failure = describe_status(exchange.status, body.decode(errors="replace"), redactor.text)
        recording = replace(from_events([], title, None), failure=Failure(failure))
    elif body.strip():
        text = decode_text(body)
        recording = import_stream(text, title, pointer) or import_plain(text, title)
    else:
        raise SourceError("The response's body was not saved. Save it again once it has ended.")
    model = exchange.request.get("model") if isinstance(exchange.request, dict) else None
    return replace(
        recording,
        schema=request_schema(exchange.request),
        model=model if isinstance(model, str) else None,
        server=url.hostname,
    )


def _split(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError:
        raise SourceError("The request's URL is not valid.") from None
