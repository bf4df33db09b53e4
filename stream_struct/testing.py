"""Tools for your own tests."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from stream_struct.analysis.check import check
from stream_struct.analysis.check.playing import play_text_command, way_for
from stream_struct.analysis.check.report import PROMISES, Finding, Report
from stream_struct.analysis.outcomes import outcomes_of
from stream_struct.errors import StreamStructError
from stream_struct.files.hard_documents import HARD_DOCUMENTS
from stream_struct.parsing.parser import Parser

__all__ = ["Finding", "Report", "check_parser", "serve"]


def check_parser(
    parse: Callable[[str], Any],
    documents: Iterable[str] | Mapping[str, str] | None = None,
    *,
    promises: Iterable[str] = PROMISES,
) -> Report:
    """Try a function of the text so far on every prefix of some JSON texts, and judge its frames.

    `documents` may be given by name; by default they are the bundled hard ones. The function runs
    in this process, with no time limit. If it raises or returns `None`, its last frame stays.

    >>> from stream_struct import parse_partial_json
    >>> check_parser(lambda text: parse_partial_json(text, policy="growing")).ok
    True
    """
    if not callable(parse):
        raise TypeError(f"parse must be a function of the text so far, not {type(parse).__name__}.")
    named = HARD_DOCUMENTS if documents is None else _named(documents)
    run = partial(outcomes_of, parse)
    if (way := way_for(parse)) is None:
        return check(named, run, promises)
    return check(named, run, promises, partial(play_text_command, way))


@contextmanager
def serve(
    recording: str | os.PathLike[str],
    *,
    in_order: bool = False,
    fail: str | Iterable[str] | Mapping[int, int] = (),
    delta_size: int | None = None,
    raw: bool = False,
    speed: float = math.inf,
    chunk_size: int | None = None,
    stall_after: int | None = None,
    drop_after: int | None = None,
    stream: int | None = None,
    pointer: str | None = None,
    plain: bool = False,
    port: int = 0,
) -> Iterator[str]:
    """Replay a recording or a folder on loopback while the block lasts, and give the base URL.

    The options are those of `stream-struct serve`, but nothing waits unless you give a `speed`,
    and the port is a free one. `fail` is written as `{2: 429}` or as `["2:429"]`.

    >>> import httpx
    >>> with serve("growth", fail={1: 429}) as url:
    ...     [httpx.post(url).status_code for _ in range(2)]
    [429, 200]
    """
    # Imported here, so that `check_parser` needs only the standard library.
    from stream_struct.live.loopback import LoopbackServer
    from stream_struct.live.server import Delivery, read_failures, recordings_to_serve, replay_app

    if isinstance(fail, Mapping):
        fail = [f"{number}:{status}" for number, status in fail.items()]
    failures = read_failures([fail] if isinstance(fail, str) else fail)
    delivery = Delivery(
        speed, chunk_size, stall_after, drop_after, in_order, failures, delta_size, raw
    )
    served = recordings_to_serve(recording, delivery, stream=stream, pointer=pointer, plain=plain)
    with LoopbackServer(replay_app(served, delivery), port).running() as url:
        yield url


def _named(documents: Iterable[str] | Mapping[str, str]) -> Mapping[str, str]:
    """Name the texts by their numbers, if they have no names, and refuse any that is not JSON."""
    if not isinstance(documents, Mapping):
        texts = [documents] if isinstance(documents, str) else documents
        documents = {f"document {number}": text for number, text in enumerate(texts, 1)}
    if not documents:
        raise ValueError("documents is empty. Pass JSON texts, or None for the bundled ones.")
    for name, text in documents.items():
        if not isinstance(text, str):
            raise TypeError(f"{name} must be JSON text, not {type(text).__name__}.")
        parser = Parser()
        try:
            parser.feed(text)
            parser.close()
        except StreamStructError as error:
            raise ValueError(f"{name} is not a whole JSON text. {error}") from None
    return documents
