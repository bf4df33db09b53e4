"""Notice a tool call that a provider has sent twice."""

import json
from typing import NamedTuple

from stream_struct.streaming.channel import ChannelReader


class Repeat(NamedTuple):
    """Two channels that hold one call. The original is the one to keep."""

    original: ChannelReader
    copy: ChannelReader


class FinishedCalls:
    """Remembers the calls whose arguments have ended.

    Two calls are the same if their id, name and arguments are, since some vendors give every call
    the same id. A copy may leave out the name, and either of the two may leave out the arguments.
    """

    def __init__(self) -> None:
        self._calls: dict[tuple[object, ...], dict[str, ChannelReader]] = {}
        self._names: dict[str, str | None] = {}  # of the first call with each id

    def add(self, call: ChannelReader) -> Repeat | None:
        """Remember a call, and return the pair if the same call came before."""
        if call.id is None:
            return None
        first_name = self._names.setdefault(call.id, call.name)
        alike = self._calls.setdefault((call.choice, call.id, call.name or first_name), {})
        arguments = json.dumps(call.document.frame(), sort_keys=True)
        earlier = next(iter(alike.values()), None) if arguments == "{}" else alike.get(arguments)
        if earlier is not None and not earlier.withdrawn:
            return Repeat(earlier, copy=call)
        alike[arguments] = call
        if arguments != "{}" and (empty := alike.pop("{}", None)) and not empty.withdrawn:
            return Repeat(call, copy=empty)
        return None
