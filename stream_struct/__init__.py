"""Show a model's JSON while it streams: from raw provider bytes to typed frames.

The public API is `__all__` here and in `aio`, `streamlit` and `notebook`. The rest is internal.
"""

from stream_struct.analysis.flicker import Flicker, flickers
from stream_struct.errors import (
    InvalidJSONError,
    LimitError,
    NoDocumentError,
    ProviderError,
    RefusalError,
    SchemaError,
    SourceError,
    StreamStructError,
    TruncatedError,
)
from stream_struct.files.replay import replay
from stream_struct.parsing.changes import Change, Repair
from stream_struct.parsing.parser import (
    Parser,
    PartialResult,
    parse_partial_json,
    parse_partial_json_result,
)
from stream_struct.parsing.policies import Policy
from stream_struct.parsing.repair import repair_json
from stream_struct.streaming.functions import (
    read_stream,
    sse_data,
    sse_data_from_lines,
    sse_json,
    stream_changes,
    stream_deltas,
    stream_items,
    stream_partial_json,
    stream_partial_json_from,
    stream_patches,
)
from stream_struct.streaming.snapshots import Snapshot
from stream_struct.streaming.updates import Channel, Update
from stream_struct.typed.functions import stream_partial, stream_partial_from, stream_snapshots
from stream_struct.wire.extractors import (
    anthropic_delta,
    anthropic_text_delta,
    anthropic_tool_delta,
    gemini_delta,
    openai_delta,
    openai_tool_delta,
)

__all__ = [
    "Change",
    "Channel",
    "Flicker",
    "InvalidJSONError",
    "LimitError",
    "NoDocumentError",
    "Parser",
    "PartialResult",
    "Policy",
    "ProviderError",
    "RefusalError",
    "Repair",
    "SchemaError",
    "Snapshot",
    "SourceError",
    "StreamStructError",
    "TruncatedError",
    "Update",
    "anthropic_delta",
    "anthropic_text_delta",
    "anthropic_tool_delta",
    "flickers",
    "gemini_delta",
    "openai_delta",
    "openai_tool_delta",
    "parse_partial_json",
    "parse_partial_json_result",
    "read_stream",
    "repair_json",
    "replay",
    "sse_data",
    "sse_data_from_lines",
    "sse_json",
    "stream_changes",
    "stream_deltas",
    "stream_items",
    "stream_partial",
    "stream_partial_from",
    "stream_partial_json",
    "stream_partial_json_from",
    "stream_patches",
    "stream_snapshots",
]
