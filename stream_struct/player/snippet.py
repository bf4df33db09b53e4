"""A program to take away: the stream on screen, read with the library."""

from typing import Final

from stream_struct.parsing.machine import Policy

SAVED_RECORDING: Final = "recording.jsonl"

_SOURCES: Final = {
    "openai-chat": "client.chat.completions.create(..., stream=True)",
    "openai-responses": "client.responses.create(..., stream=True)",
    "anthropic": "client.messages.create(..., stream=True)",
    "gemini": "response.iter_bytes() of :streamGenerateContent?alt=sse",
    "ollama": "response.iter_bytes() of /api/chat",
}


def snippet(bundled: str | None, dialect: str | None, policy: Policy, channel: int) -> str:
    """Write the program, for a bundled recording or else for one saved as `SAVED_RECORDING`."""
    return f"""\
from stream_struct import read_stream, replay

# For a live answer, pass {_SOURCES.get(dialect or "", "response.iter_bytes()")}
stream = replay("{bundled or SAVED_RECORDING}")

for update in read_stream(stream, policy="{policy}"):
    for channel in update.channels[{channel}:{channel + 1}]:
        if channel.has_value:
            print(channel.value)  # draw the frame here

if update.ending != "complete":
    print("Not finished:", update.ending, update.message)
"""
