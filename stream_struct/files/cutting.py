"""Cut a stream's deltas to another size, as events of the same dialect.

A front end sees a value only when an event ends, so it is the size of the deltas, and not of the
chunks, that decides whether it flickers. Text and tool arguments are cut. Reasoning, and calls
that a dialect always sends whole, stay as they are.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import count, groupby
from typing import Any, NamedTuple

from stream_struct.errors import SourceError, StreamStructError
from stream_struct.files.recording import TimedChunk
from stream_struct.parsing.pointers import member, pointer_keys
from stream_struct.wire.decoder import Decoder
from stream_struct.wire.fields import Event
from stream_struct.wire.json_sequence import JsonSequence
from stream_struct.wire.payloads import BOM, Payload
from stream_struct.wire.providers import FACTS
from stream_struct.wire.providers.facts import ReplayFacts
from stream_struct.wire.signals import ChannelKey, Delta
from stream_struct.wire.sse import BARE, ERROR_LINE, EventStream
from stream_struct.wire.transcript import Transcript


class _TimedEvent(NamedTuple):
    """One event of the stream. `event` is `None` if the payload cannot be read as one.

    `place` is set if the event holds one delta that can be cut: its channel, and its pointer.
    """

    time: float
    payload: Payload
    event: Event | None = None
    place: tuple[ChannelKey, str] | None = None
    text: str = ""


def cut_deltas(chunks: Sequence[TimedChunk], size: int) -> list[TimedChunk] | None:
    """Return the stream with deltas of `size` characters, or `None` if it has none to cut."""
    decoder = Decoder()
    before = _read(decoder, chunks)
    if decoder.transcript.dialect is None:
        return None
    facts = FACTS[decoder.transcript.dialect]
    payloads = list(_payloads(chunks, is_sse=decoder.framing == "sse"))
    if len(payloads) == 1 and decoder.framing not in ("sse", "json-array"):
        return None  # an answer that is not streamed, which Gemini and Ollama write as one event
    entries = list(_timed_events(payloads, facts.replay))
    if not any(entry.place for entry in entries):
        return None
    cut: Iterable[_TimedEvent] = (
        entry
        for place, run in groupby(entries, lambda entry: entry.place)
        for entry in (_cut(run, place[1], size) if place else run)
    )
    if facts.log.number_key:
        cut = _renumbered(cut, facts.log.number_key)
    written = list(_write(cut, decoder.framing))
    if _read(Decoder(), written) != before:
        raise SourceError(
            "This stream's deltas cannot be cut without changing what it says, because its events "
            "do not follow their dialect closely enough. Serve it with the deltas that it has."
        )
    return written


def _read(decoder: Decoder, chunks: Sequence[TimedChunk]) -> tuple[object, ...]:
    """Return what cutting must not change: each channel's text, and the ending."""
    texts: dict[ChannelKey, list[str]] = {}
    body = b"".join(chunk.data for chunk in chunks)
    for decoded in [*decoder.feed(body), *decoder.close()]:
        for delta in decoded.deltas:
            texts.setdefault(delta.key, []).append(delta.text)
    return {key: "".join(parts) for key, parts in texts.items()}, decoder.transcript.ending


def _payloads(chunks: Sequence[TimedChunk], *, is_sse: bool) -> Iterator[tuple[float, Payload]]:
    splitter = EventStream() if is_sse else JsonSequence()
    for number, chunk in enumerate(chunks):
        data = chunk.data if number else chunk.data.removeprefix(BOM)
        yield from ((chunk.time, payload) for payload in splitter.feed(data))
    yield from ((chunks[-1].time, payload) for payload in splitter.close())


def _timed_events(
    payloads: Iterable[tuple[float, Payload]], facts: ReplayFacts
) -> Iterator[_TimedEvent]:
    transcript = Transcript()
    for time, payload in payloads:
        try:
            whole = payload.decode()
            events = list(facts.separate(whole)) if isinstance(whole, dict) else None
            read = [(event, transcript.read(event)) for event in events or ()]
        except StreamStructError:  # `[DONE]`, a keep-alive or a faulty event is passed on as it is
            events = None
        if events is None:
            yield _TimedEvent(time, payload)
            continue
        for event, deltas in read:
            yield _TimedEvent(time, payload, event, *_sole_delta(event, deltas, facts))


def _sole_delta(
    event: Event, deltas: list[Delta], facts: ReplayFacts
) -> tuple[tuple[ChannelKey, str] | None, str]:
    """Return the place and the text of an event's delta, if the event holds exactly one."""
    if len(deltas) == 1 and (delta := deltas[0]).text and delta.kind != "reasoning":
        for pointer in facts.deltas:
            found: object = reduce(member, pointer_keys(pointer), event)
            if found == delta.text:
                return (delta.key, pointer), delta.text
    return None, ""


def _cut(run: Iterable[_TimedEvent], pointer: str, size: int) -> Iterator[_TimedEvent]:
    """Cut successive deltas of one channel. A piece has the time of its last character."""
    keys, rest = pointer_keys(pointer), ""
    for entry in run:
        text = rest + entry.text
        whole = len(text) - len(text) % size
        for start in range(0, whole, size):
            yield entry._replace(event=_with(entry.event, keys, text[start : start + size]))
        rest = text[whole:]
    if rest:
        yield entry._replace(event=_with(entry.event, keys, rest))


def _with(value: Any, keys: Sequence[str], text: str) -> Any:
    """Return a copy of a JSON value that has the text where the keys lead."""
    if not keys:
        return text
    copy, key = value.copy(), int(keys[0]) if isinstance(value, list) else keys[0]
    copy[key] = _with(value[key], keys[1:], text)
    return copy


def _renumbered(entries: Iterable[_TimedEvent], key: str) -> Iterator[_TimedEvent]:
    numbers = count()
    for entry in entries:
        if entry.event and key in entry.event:
            entry = entry._replace(event={**entry.event, key: next(numbers)})
        yield entry


def _write(entries: Iterable[_TimedEvent], framing: str | None) -> Iterator[TimedChunk]:
    for number, (time, payload, event, _, _) in enumerate(entries):
        text = payload.text if event is None else json.dumps(event)
        if framing == "sse":
            text = _sse(payload._replace(text=text))
        elif framing == "json-array":
            text = f"{',' if number else '['}{text}\n"
        elif payload.delimited:
            text += "\n"
        yield TimedChunk(time, text.encode())
    if framing == "json-array":
        yield TimedChunk(time, b"]")


def _sse(payload: Payload) -> str:
    if payload.name == BARE:
        return f"{payload.text}\n"
    if payload.name == ERROR_LINE:
        return f"error:{payload.text}\n\n"
    lines = [f"event: {payload.name}"] if payload.name else []
    lines += (f"data: {line}" for line in payload.text.split("\n"))
    return "\n".join(lines) + ("\n\n" if payload.delimited else "")
