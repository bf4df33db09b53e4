"""Signals are what a provider's module turns events into: deltas, stop reasons and notes."""

from typing import Literal, NamedTuple

Dialect = str  # the name that a class in `wire.providers` gives itself, such as "openai-chat"
Kind = Literal["text", "tool", "reasoning"]
Ending = Literal["complete", "truncated", "refused", "error"]
ChannelKey = tuple[Kind, int, int]


# Signals are named tuples, which are quicker than frozen dataclasses to define and to make.
class Delta(NamedTuple):
    """A piece of one channel. A tool call may announce itself with empty text.

    `call` tells the tool calls of a choice apart. `index` is the provider's own number for the
    call, which is the same unless the provider omits or reuses it. The first delta of a call says
    whether it is `hosted`, which means that the provider runs the tool itself, and whether its
    input may be `free_text` instead of JSON. A `name` is the whole name so far, and replaces any
    earlier one, since some vendors send it in pieces.
    """

    kind: Kind
    text: str
    choice: int = 0
    call: int = 0
    index: int = 0  # type: ignore[assignment]  # it shadows `tuple.index`
    name: str | None = None
    id: str | None = None
    hosted: bool = False
    free_text: bool = False

    @property
    def key(self) -> ChannelKey:
        """Identifies the channel within its stream."""
        return self.kind, self.choice, self.call


class Stop(NamedTuple):
    """Why one choice stopped, or the whole stream if `choice` is `None`.

    A stop that is `paused` no longer counts once the turn is resumed. `doubt` is a note that the
    reason is unknown, so that the stop does not prove that the model had finished.
    """

    ending: Ending
    message: str = ""
    choice: int | None = None
    doubt: str = ""
    paused: bool = False


class Resume:
    """Another message of the same turn begins, and needs a stop of its own."""


class Refusal(NamedTuple):
    """A piece of the text in which a model declines."""

    text: str


class Note(NamedTuple):
    """A sentence for the user about something that was left out."""

    text: str


class CallOpen(NamedTuple):
    """Whether a call still awaits its closing event, in a dialect that always sends one.

    While it does, blank arguments are missing, and do not mean `{}`.
    """

    call: int
    is_open: bool


class CallEnd(NamedTuple):
    """A call is closed, so blank arguments mean `{}` even if the stream is cut later."""

    call: int
    choice: int = 0


class Withdrawal(NamedTuple):
    """A channel is no part of the answer after all. `reason` is a sentence."""

    key: ChannelKey
    reason: str


Signal = Delta | Stop | Resume | Refusal | Note | CallOpen | CallEnd | Withdrawal
