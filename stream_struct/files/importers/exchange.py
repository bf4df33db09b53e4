"""Pick the streams out of saved requests and responses, and leave out every secret."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Final
from urllib.parse import SplitResult, urlsplit

from stream_struct.errors import SourceError
from stream_struct.files.answers import describe_body, describe_status, is_whole_answer
from stream_struct.files.compression import gunzip
from stream_struct.files.importers.aws_frames import unframe
from stream_struct.files.importers.body import holds_events
from stream_struct.files.importers.model_text import holds_document
from stream_struct.files.importers.pointer import decode, resolve
from stream_struct.files.importers.request_schema import schema_and_model
from stream_struct.files.importers.text import decode_text
from stream_struct.files.importers.untimed import from_body, from_events
from stream_struct.files.limits import check_size
from stream_struct.files.recording import Recording, TimedChunk, header_value, status_to_save
from stream_struct.files.redaction import MASKED_NOTE, Redactor, request_credentials
from stream_struct.wire.ending import Failure
from stream_struct.wire.providers import FACTS

_STREAM_URL: Final = re.compile(
    "|".join(filter(None, (facts.request.stream_url for facts in FACTS.values())))
)
_STREAM_TYPE: Final = re.compile("event-?stream|ndjson|jsonl", re.IGNORECASE)
_PAGE_TYPE: Final = re.compile("html|script|css|image|font", re.IGNORECASE)
_OTHER_ENCODINGS: Final = {"br": "Brotli", "zstd": "zstd", "deflate": "deflate"}

_Read = Callable[[str, int], list[Recording]]  # given a body and the number of its first line


@dataclass(frozen=True, slots=True)
class Exchange:
    """One response, with what was saved of its request. Header names are in lower case.

    `is_stream` is set if someone saved the response alone, so it need not look like a stream.
    `first_line` is where its body begins in the file, and `note` says what was done to the body.
    """

    status: int
    body: bytes
    url: str = field(repr=False)
    request_headers: Mapping[str, str] = field(repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    request: Any = field(default=None, repr=False)
    is_stream: bool = False
    first_line: int = 1
    note: str | None = None
    why_no_body: str | None = None  # set if the file shows a stream, but did not keep its data
    failure: Failure | None = None  # set if the file says that the connection broke off


def import_exchanges(
    exchanges: Iterable[Exchange], name: str, read: _Read | None, *, whole_run: bool
) -> list[Recording]:
    """Return a recording for each response that streamed, or was meant to.

    With no `read`, each holds the bytes of its body, whatever their shape. With `whole_run`, the
    other responses that a replay of the run must give are there too, in the order of the file.
    """
    streams: list[tuple[int, Recording]] = []
    texts: list[tuple[int, Recording]] = []  # plain text is less likely, so it is listed last
    others: list[tuple[int, Exchange]] = []
    stream_urls: set[str] = set()
    faults: dict[int, SourceError] = {}
    count = size = 0
    for count, exchange in enumerate(exchanges, 1):
        try:
            body = unframe(gunzip(exchange.body))
            size += len(body)
            check_size(size, "The decompressed data")
            if whole_run and _is_unstreamed_answer(body):
                streams.append((count, _as_saved(exchange)))
            elif _is_stream(exchange, body):
                streams += ((count, each) for each in _import(exchange, body, read))
            elif _is_text_answer(exchange, body):
                texts += ((count, each) for each in _import(exchange, body, read))
            else:
                others.append((count, exchange))
                continue
            stream_urls.add(exchange.url)
        except SourceError as error:
            faults[count] = error
    if whole_run:
        turns = [(n, _as_saved(each)) for n, each in others if _is_turn(each, stream_urls)]
        streams, texts = sorted(streams + texts + turns, key=lambda numbered: numbered[0]), []
    if count == 1 and faults:
        raise faults[1]
    problems = [f"Response {number} cannot be read. {fault}" for number, fault in faults.items()]
    if not streams and (problems or not texts):
        raise SourceError(
            problems[0] if problems else f"None of the responses ({count}) is a stream."
        )
    recordings = [
        replace(recording, title=f"{name}, response {number}" if count > 1 else name)
        for number, recording in streams + texts
    ]
    if problems:
        note = f"Left out: {len(problems)} of {count} responses. {problems[0]}"
        return [recording.with_note(note) for recording in recordings]
    return recordings


def interpret_response(saved: Recording, read: _Read, *, reread: bool) -> Recording:
    """Make a recording playable whose body is not a provider's stream, and keep that body.

    The proxy saves every response, so one that cannot be read gets a `failure` and does not raise.
    With `reread`, the user has said how to read the body, and only that reading is kept.
    """
    is_unknown = saved.content_type is not None and saved.provider is None
    if not (is_unknown or saved.has_failed_status):
        return saved
    body = b"".join(chunk.data for chunk in saved.chunks)
    text, status = body.decode(errors="replace"), saved.status or 200
    headers = {"content-type": saved.content_type or ""}
    exchange = Exchange(status, body, "", {}, headers, is_stream=reread)
    try:
        if saved.has_failed_status:
            raise SourceError(describe_status(status, text))
        if not (_is_stream(exchange, body) or _is_text_answer(exchange, body)):
            raise SourceError(describe_body(text))
        stream, *others = read(decode_text(unframe(body)), 1)
        if others:
            raise SourceError("The response holds several streams. Save each by itself.")
    except SourceError as error:
        failure = saved.failure or Failure(str(error))
        return replace(saved, chunks=(), original=saved.chunks, failure=failure)
    imported = replace(
        stream,
        title=saved.title,
        schema=saved.schema,
        model=saved.model,
        server=saved.server,
        failure=saved.failure or stream.failure,
        status=saved.status,
    )
    if saved.note:
        imported = imported.with_note(saved.note)
    if reread:
        return imported
    return replace(imported, content_type=saved.content_type, original=saved.chunks)


def _is_stream(exchange: Exchange, body: bytes) -> bool:
    """Tell streams from the pages, images and other calls that a browser saves beside them."""
    content_type = exchange.headers.get("content-type", "")
    if exchange.is_stream or _STREAM_URL.search(exchange.url) or _STREAM_TYPE.search(content_type):
        return True
    if resolve(exchange.request, "/stream") is True:
        return True
    return not _PAGE_TYPE.search(content_type) and holds_events(body.decode(errors="replace"))


def _is_text_answer(exchange: Exchange, body: bytes) -> bool:
    """Whether it may be a model's text with no events, as a server of one's own often streams."""
    is_text = exchange.headers.get("content-type", "").lower().startswith("text/plain")
    return is_text and exchange.status < 300 and holds_document(body.decode(errors="replace"))


def _is_unstreamed_answer(body: bytes) -> bool:
    """Whether the body is a provider's whole answer. Gemini's and Ollama's look like one event."""
    text = body.decode(errors="replace")
    value = decode(text)
    return isinstance(value, dict) and (is_whole_answer(value) or holds_events(text))


def _is_turn(exchange: Exchange, stream_urls: set[str]) -> bool:
    """Whether it is another answer from a stream's URL, such as a 429, and not a preflight."""
    is_answered = bool(exchange.body.strip()) or exchange.status >= 300
    return is_answered and exchange.request is not None and exchange.url in stream_urls


def _as_saved(exchange: Exchange) -> Recording:
    (recording,) = _import(exchange, exchange.body, None)
    return replace(recording, content_type=recording.content_type or "application/json")


def _import(exchange: Exchange, body: bytes, read: _Read | None) -> list[Recording]:
    url = _split(exchange.url)
    redactor = Redactor(
        request_credentials(url, exchange.request_headers), failed=exchange.status >= 300
    )
    body = body if read else gunzip(exchange.body)  # AWS's frames stay as they were
    masked = redactor.feed(body) + redactor.close()
    content_type = header_value(exchange.headers.get("content-type"))
    if exchange.status >= 300:
        failure = describe_status(exchange.status, masked.decode(errors="replace"), redactor.text)
        original = (TimedChunk(0, masked),) if masked else ()
        failed = replace(from_events([], None), failure=Failure(failure), original=original)
        recordings = [replace(failed, content_type=content_type)]
    elif exchange.why_no_body and read:
        recordings = [replace(from_events([], None), failure=Failure(exchange.why_no_body))]
    elif not masked.strip():
        raise SourceError("The response's body was not saved. Save it again once it has ended.")
    elif read is None:
        recordings = [replace(from_body(masked), content_type=content_type)]
    else:
        text = _decode(masked, exchange.headers.get("content-encoding", ""))
        recordings = read(text, exchange.first_line)
        if exchange.failure and recordings[-1].has_made_up_events:  # it has no stop reason to lack
            recordings[-1] = replace(recordings[-1], failure=exchange.failure)
    for note in filter(None, [exchange.note, MASKED_NOTE if masked != body else None]):
        recordings = [recording.with_note(note) for recording in recordings]
    schema, model = schema_and_model(exchange.request, redactor)
    facts: dict[str, Any] = {
        "schema": schema,
        "model": model,
        "server": url.hostname,
        "status": status_to_save(exchange.status),
        "retry_after": header_value(exchange.headers.get("retry-after")),
    }
    return [replace(each, **facts) for each in recordings]


def _decode(body: bytes, encoding: str) -> str:
    try:
        return decode_text(body)
    except SourceError:
        if name := _OTHER_ENCODINGS.get(encoding.lower()):  # some recorders decompress, yet keep it
            raise SourceError(
                f"The body is compressed with {name}, and only gzip is read. Record it again with "
                "the header Accept-Encoding: gzip, or have the recorder decompress it."
            ) from None
        raise


def _split(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError:
        raise SourceError("The request's URL is not valid.") from None
