"""Run synthetic streams through the decoder and sum up what it made of them."""

import json
from dataclasses import dataclass

from stream_struct.wire.decoder import Decoder


@dataclass(frozen=True)
class Reading:
    """`channels` holds (kind, name, text) for each channel, in order of first appearance."""

    dialect: str | None
    channels: list
    ending: str
    message: str | None


def texts(updates):
    """Return the whole text of each channel, from the updates of a stream that withdraws none."""
    places = range(len(updates[-1].channels))
    return ["".join(u.channels[n].delta for u in updates if u.channels[n:]) for n in places]


def read(*items):
    """Decode events or chunks."""
    decoder = Decoder()
    steps = [step for item in items for step in decoder.feed(item)] + list(decoder.close())
    channels = {}
    for delta in (delta for step in steps for delta in step.deltas):
        kind, name, text = channels.get(delta.key, (delta.kind, None, ""))
        channels[delta.key] = kind, delta.name or name, text + delta.text
    transcript = decoder.transcript
    return Reading(transcript.dialect, [*channels.values()], transcript.ending, transcript.message)


def sse(*events):
    """Frame events, or text such as `[DONE]`, as an event stream."""
    texts = (event if isinstance(event, str) else json.dumps(event) for event in events)
    return "".join(f"data: {text}\n\n" for text in texts).encode()
