"""Small synthetic streams, for tests of what is measured and drawn."""

from stream_struct.analysis.timeline import build_timeline
from stream_struct.files.recording import Recording, TimedChunk
from tests.scripts import synthetic_wire


def recording_of(deltas, *, schema=None, title="A test", **options):
    """An OpenAI chat stream with one event every tenth of a second; delta n comes at n / 10."""
    events = synthetic_wire.openai_chat(deltas, **options)
    chunks = tuple(TimedChunk(n / 10, event.encode()) for n, event in enumerate(events))
    return Recording(title, "openai-chat", "synthetic", chunks, schema)


def channel_of(deltas, **options):
    return build_timeline(recording_of(deltas, **options)).channel()


def cut(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)]


def fields_of(value, path=""):
    """Map the JSON Pointer of each scalar in a value to that scalar."""
    if not isinstance(value, dict | list):
        return {path: value}
    members = value.items() if isinstance(value, dict) else enumerate(value)
    steps = ((str(key).replace("~", "~0").replace("/", "~1"), one) for key, one in members)
    return {p: v for step, one in steps for p, v in fields_of(one, f"{path}/{step}").items()}
