"""The other partial parsers, each called the way its own documentation gives for a stream."""

from functools import partial
from importlib.metadata import version

import jiter
import json_repair
import partial_json_parser
import streaming_json_parser

from tests.benchmarks.tables import Table

# Each of these reads the whole buffer again after every delta: (encode the buffer, parse it).
REPARSERS = {
    "jiter": (str.encode, partial(jiter.from_json, partial_mode="trailing-strings")),
    "partial-json-parser": (str, partial_json_parser.loads),
    "json-repair": (str, partial(json_repair.loads, stream_stable=True, skip_json_loads=True)),
}
INCREMENTAL = "streaming-json-parser"


def incremental_parser():
    return streaming_json_parser.StreamingJsonParser()


def versions():
    """List the peers, and refuse to time streaming-json-parser's pure-Python fallback."""
    result = type(incremental_parser().feed(b"[1, "))
    if result.__module__.startswith("streaming_json_parser."):
        raise SystemExit(f"{INCREMENTAL} is not native here: pip install {INCREMENTAL}-native")
    names = [*REPARSERS, INCREMENTAL, f"{INCREMENTAL}-native"]
    return Table("Peers", ["Package", "Version"], [[name, version(name)] for name in names])
