"""What a provider module makes of an event: deltas of the channels, and reasons for stopping."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Dialect = Literal["openai-chat", "openai-responses", "anthropic", "gemini", "ollama"]
Kind = Literal["text", "tool", "reasoning"]
Ending = Literal["complete", "truncated", "refused", "error"]
ChannelKey = tuple[Kind, int, int]


# What is made for every event is a named tuple, which is quicker to make than a frozen dataclass.
class Delta(NamedTuple):
    """A piece of one channel. A tool call may announce itself with empty text.

    `call` tells the tool calls of a choice apart. `index` is the provider's own number for the
    call, which is the same unless the provider omits or reuses it.
    """

    kind: Kind
    text: str
    choice: int = 0
    call: int = 0
    index: int = 0  # type: ignore[assignment]  # it hides the method of tuples
    name: str | None = None
    id: str | None = None

    @property
    def key(self) -> ChannelKey:
        """Identifies the channel within its stream."""
        return self.kind, self.choice, self.call


@dataclass(frozen=True, slots=True)
class Stop:
    """Why one choice stopped, or the whole stream if `choice` is `None`."""

    ending: Ending
    message: str = ""
    choice: int | None = None


@dataclass(frozen=True, slots=True)
class Refusal:
    """A piece of the text in which a model declines."""

    text: str


Signal = Delta | Stop | Refusal
