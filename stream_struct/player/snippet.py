"""A program to take away: the stream on screen, read with the library."""

import json
from collections.abc import Mapping
from itertools import chain
from typing import Any, Final

from stream_struct.analysis.timeline import Timeline
from stream_struct.wire.providers import FACTS

_PRINT_FRAME: Final = """\
        if channel.has_value:
            print(channel.value)  # draw the frame here"""
_PRINT_PROSE: Final = """\
        print(channel.delta, end="")  # prose has no frames"""


def snippet(recording: str, timeline: Timeline, settings: Mapping[str, Any]) -> str:
    """Write a program that replays a bundled recording or a file, and prints one channel.

    `settings` holds what the viewer chose. The program always names the policy, because the
    player's default is not the library's.
    """
    kept = [channel for channel in timeline.channels if not channel.reader.withdrawn]
    chosen = [channel for channel in timeline.channels if channel.number == settings.get("channel")]
    shown = next(chain(chosen, (channel for channel in kept if channel.length), kept), None)
    is_prose = shown is not None and not shown.length
    # A withdrawn channel leaves `update.channels`, and those after it move up.
    number = sum(channel.number < shown.number for channel in kept) if shown else 0
    options = [f', policy="{settings.get("policy", "eager")}"']
    options += [f", {name}=True" for name in ("lenient", "multiple") if settings.get(name)]
    source = FACTS[timeline.dialect].client_call if timeline.dialect else "response.iter_bytes()"
    return f"""\
from stream_struct import read_stream, replay

# For a live answer, pass {source}
stream = replay({json.dumps(recording, ensure_ascii=False)})

for update in read_stream(stream{"".join(options)}):
    for channel in update.channels[{number}:{number + 1}]:
{_PRINT_PROSE if is_prose else _PRINT_FRAME}

if update.ending != "complete":
    print("Not finished:", update.ending, update.message)
"""
