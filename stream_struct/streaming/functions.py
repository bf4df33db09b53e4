"""The public streaming functions. Each picks a view and drives it; `aio` has their async twins.

All but the `sse_*` functions take three options. `lenient` mends the habits of models, such as a
trailing comma, and `on_repair` is called with each repair. `multiple` reads a run of documents as
one array.
"""

from collections.abc import Generator, Iterable
from typing import Any, TypeVar

from stream_struct.parsing.changes import Change
from stream_struct.parsing.policies import Policy
from stream_struct.streaming.channel import OnRepair, Rules
from stream_struct.streaming.events import SseData, SseDataFromLines, SseJson
from stream_struct.streaming.extracted import Extracted
from stream_struct.streaming.following import AnswerKind, Wanted
from stream_struct.streaming.joining import deltas_of, show
from stream_struct.streaming.patches import Operation, Patches
from stream_struct.streaming.transform import drive
from stream_struct.streaming.updates import Update, Updates
from stream_struct.streaming.views import Changes, Frames, Items
from stream_struct.wire.extractors import Extractor
from stream_struct.wire.payloads import Chunk

_T = TypeVar("_T")
Stream = Generator[_T, None, None]


def stream_partial_json(
    deltas: Iterable[str | None],
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> Stream[Any]:
    """Yield a frame after each delta that changed the value.

    Frames come at most every `min_interval` seconds, but the last one always comes.

    >>> list(stream_partial_json(['{"dish": "So', 'up", "serves": 1', "2}"]))
    [{'dish': 'So'}, {'dish': 'Soup'}, {'dish': 'Soup', 'serves': 12}]
    """
    rules = Rules(policy, lenient, multiple, on_repair)
    return show(Frames(rules, min_interval), deltas)


def stream_partial_json_from(
    events: Iterable[Any],
    extractor: Extractor,
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> Stream[Any]:
    """Yield frames from a provider's events, which are dicts or an official SDK's objects.

    >>> from stream_struct import openai_delta, replay
    >>> *_, last = stream_partial_json_from(sse_json(replay("growth")), openai_delta)
    >>> last["rating"]
    4.5
    """
    rules = Rules(policy, lenient, multiple, on_repair)
    return drive(Extracted(Frames(rules, min_interval), extractor), events)


def stream_changes(
    deltas: Iterable[str | None],
    *,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> Stream[Change]:
    """Yield each step of the parser. A value completes once, and before its parent.

    >>> [(change.kind, change.path, change.value) for change in stream_changes(['[7, "a', 'b"]'])]
    ... # doctest: +NORMALIZE_WHITESPACE
    [('opened', '', []), ('completed', '/0', 7), ('opened', '/1', ''), ('appended', '/1', 'a'),
     ('appended', '/1', 'b'), ('completed', '/1', 'ab'), ('completed', '', [7, 'ab'])]
    """
    rules = Rules("growing", lenient, multiple, on_repair)
    return show(Changes(rules), deltas)


def stream_items(
    deltas: Iterable[str | None],
    pattern: str,
    *,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> Stream[Any]:
    """Yield each value at a JSON Pointer, once, when it is final; `*` matches one index or key.

    >>> list(stream_items(['{"rows": [{"id": 1}, {"i', 'd": 2}]}'], "/rows/*"))
    [{'id': 1}, {'id': 2}]
    """
    rules = Rules("growing", lenient, multiple, on_repair)
    return show(Items(rules, pattern), deltas)


def stream_patches(
    deltas: Iterable[str | None],
    *,
    append: bool = True,
    policy: Policy = "growing",
    min_interval: float = 0,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> Stream[list[Operation]]:
    """Yield, for each frame, the JSON Patch operations that make it from the one before.

    A string grows by `append`, which RFC 6902 lacks; `append=False` replaces the string instead.

    >>> for patch in stream_patches(['{"dish": "So', 'up"}']):
    ...     print(patch)
    [{'op': 'add', 'path': '', 'value': {'dish': 'So'}}]
    [{'op': 'append', 'path': '/dish', 'value': 'up'}]
    """
    rules = Rules(policy, lenient, multiple, on_repair)
    return show(Patches(rules, min_interval, append=append), deltas)


def stream_deltas(
    events: Iterable[Any],
    *,
    channel: str | int | None = None,
    kind: AnswerKind | None = None,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> Stream[str]:
    """Yield the deltas of the answer: the first text or client tool call that holds a document.

    `events` may also be chunks of bytes, from any provider. `kind` allows only text, or only calls.
    `channel` picks any tool call, by its name or by its place among the calls, counted from 0.

    >>> from stream_struct import replay
    >>> len("".join(stream_deltas(replay("growth"))))
    150
    """
    rules = Rules("growing", lenient, multiple, on_repair)
    return deltas_of(events, Wanted(channel, kind), rules)


def read_stream(
    chunks: Iterable[Any],
    *,
    policy: Policy = "growing",
    min_interval: float = 0,
    lenient: bool = False,
    multiple: bool = False,
    on_repair: OnRepair | None = None,
) -> Stream[Update]:
    """Yield the state of every channel, from any provider's bytes or events.

    Failures are reported, not raised: check the `ending` of the last update.

    >>> from stream_struct import replay
    >>> *_, last = read_stream(replay("growth"))
    >>> last.ending, last.channels[0].value["rating"]
    ('complete', 4.5)
    """
    rules = Rules(policy, lenient, multiple, on_repair)
    return drive(Updates(rules, min_interval), chunks)


def sse_data(chunks: Iterable[Chunk]) -> Stream[str]:
    r"""Yield the data of each server-sent event, from bytes cut anywhere, up to `[DONE]`.

    >>> list(sse_data([b": ping\n\ndata: o", b"ne\ndata: two\n\ndata: [DONE]\n\n"]))
    ['one\ntwo']
    """
    return drive(SseData(), chunks)


def sse_data_from_lines(lines: Iterable[Chunk]) -> Stream[str]:
    """Like `sse_data`, for input that is already split into lines.

    >>> list(sse_data_from_lines(["event: note", "data: one", ""]))
    ['one']
    """
    return drive(SseDataFromLines(), lines)


def sse_json(chunks: Iterable[Chunk]) -> Stream[Any]:
    r"""Yield each server-sent event as decoded JSON, and Gemini's bare error object too.

    >>> list(sse_json([b'data: {"n"', b": 1}\n\n"]))
    [{'n': 1}]
    """
    return drive(SseJson(), chunks)
