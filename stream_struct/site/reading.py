"""What the site's page asks of the engine. This runs in the visitor's browser.

`player/web/site/own_streams.js` and `catalogue.js` make the calls.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from stream_struct.analysis.pacing import Progress
from stream_struct.analysis.parsers import installed
from stream_struct.controls import ON_PAGE, reword
from stream_struct.errors import SourceError, StreamStructError
from stream_struct.files.importers import holds_requests
from stream_struct.files.labels import stream_labels
from stream_struct.files.recording import Recording, dump_recording, parse_recording
from stream_struct.player.export import measured_stream
from stream_struct.player.paste import offers_plain, open_paste
from stream_struct.player.settings import measure


def read_recording(
    recording: str, reading: Mapping[str, Any], on_progress: Progress = lambda _: None
) -> dict[str, Any]:
    """Measure one of the site's own recordings, in a way that the site does not hold as data."""
    # A parser that the site was built with, by `--compare`, is not in the engine.
    compare = [name for name in reading.get("compare", ()) if name in installed()]
    reading = {name: value for name, value in {**reading, "compare": compare}.items() if value}
    return measured_stream(measure(parse_recording(recording), reading, (), on_progress), reading)


def read_paste(
    content: str | bytes | Sequence[str],
    name: str | None = None,
    schema: str | None = None,
    pointer: str = "",
    plain: bool = False,
    stream: int = 1,
    may_hold_keys: bool = False,
    reading: Mapping[str, Any] | None = None,
    on_progress: Progress = lambda _: None,
) -> dict[str, Any]:
    """Measure one stream of a paste. `own_streams.js` describes the arguments and the result.

    A mistake is returned among the `problems`, so that the other streams can still be chosen.

    >>> read_paste(" ")["problems"]
    ['The input is empty.']
    """
    problems: list[str] = []
    result: dict[str, Any] = {"stream": None, "streams": [], "offersPlain": True}
    try:
        whole = content if isinstance(content, str | bytes) else tuple(content)
        recordings, listing = _open(whole, name, pointer, plain, may_hold_keys)
        if not 1 <= stream <= len(recordings):
            problems.append(f"The link's stream={stream} is ignored: use 1 to {len(recordings)}.")
            stream = 1
        recording = recordings[stream - 1]
        result |= listing | {"number": stream, "offersPlain": offers_plain(recording, plain)}
        if schema is not None:
            recording = _with_schema(recording, schema, problems)
        playable = measure(recording, reading or {}, (), on_progress)
        result["stream"] = measured_stream(playable, reading or {})
    except StreamStructError as error:
        problems.append(str(error))
    return result | {"problems": [reword(problem, ON_PAGE) for problem in problems]}


@lru_cache(maxsize=1)  # each other stream or reading of a paste asks again
def _open(
    content: str | bytes | tuple[str, ...],
    name: str | None,
    pointer: str,
    plain: bool,
    may_hold_keys: bool,
) -> tuple[list[Recording], dict[str, Any]]:
    """Return a paste's streams, and what the page needs in order to list, store and share them."""
    parts = content if isinstance(content, tuple) else (content,)
    recordings = [one for part in parts for one in open_paste(part, name, pointer, plain)]
    listing = {}
    if len(recordings) > 1:
        listing["streams"] = stream_labels(recordings)
    # A key may stand beside the events, as in the command that was copied with curl's output.
    has_more = may_hold_keys and recordings[0].reading != "plain"
    if isinstance(content, bytes) or (
        isinstance(content, str) and (has_more or holds_requests(content))
    ):
        listing["recordings"] = [dump_recording(one).decode() for one in recordings]
    return recordings, listing


def _with_schema(recording: Recording, schema: str, problems: list[str]) -> Recording:
    """Give a recording a schema. One that cannot be used is reported, and the stream plays on."""
    # The engine downloads jsonschema when it is first imported, and most pastes have no schema.
    from stream_struct.files.schemas import parse_schema

    try:
        return replace(recording, schema=parse_schema(schema.encode(errors="replace")))
    except SourceError as error:
        problems.append(str(error))
        return recording
