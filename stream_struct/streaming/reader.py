"""The one reader of a stream. Every streaming function is a view of what it holds."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain

from stream_struct.parsing.document import Document
from stream_struct.parsing.policies import Policy
from stream_struct.streaming.channel import ChannelReader, Rules
from stream_struct.wire.decoder import Decoder, Step
from stream_struct.wire.ending import Failure, Reason, decide
from stream_struct.wire.signals import ChannelKey, Delta, Dialect, Withdrawal


class Reader:
    """Takes chunks or events, and reads each channel, in order of first appearance.

    >>> from stream_struct import replay
    >>> reader = Reader()
    >>> reader.read(replay("token-limit")).ending
    'truncated'
    """

    def __init__(
        self, policy: Policy = "growing", *, lenient: bool = False, multiple: bool = False
    ) -> None:
        self.rules = Rules(policy, lenient, multiple)
        self.decoder = Decoder()
        self.channels: dict[ChannelKey, ChannelReader] = {}
        self._transcript = self.decoder.transcript
        self._failure: Failure | None = None
        self._finished_calls: dict[tuple[object, ...], dict[str, ChannelReader]] = {}
        self._names: dict[str, str | None] = {}  # of the first call with each id

    @property
    def dialect(self) -> Dialect | None:
        """The provider's shape, once an event has shown it."""
        return self._transcript.dialect

    @property
    def outcome(self) -> Reason:
        """The ending and its message, once the reader is closed."""
        return self.outcome_of(self.channels.values())

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what was passed over, once the reader is closed."""
        kept = [channel for channel in self.channels.values() if not channel.withdrawn]
        return tuple(dict.fromkeys(chain(self._transcript.notes, *(c.notes() for c in kept))))

    def outcome_of(self, channels: Iterable[ChannelReader]) -> Reason:
        """Return the outcome for someone who reads only these channels."""
        reasons = chain(self._transcript.reasons(), *(channel.reasons() for channel in channels))
        return decide(reasons, self._failure)

    def read(self, items: Iterable[object], failure: Failure | None = None) -> Reason:
        """Read a whole stream, and return its outcome."""
        for _ in chain(chain.from_iterable(map(self.feed, items)), self.close(failure)):
            pass
        return self.outcome

    def feed(self, item: object) -> Iterator[Step]:
        """Yield each event in the item, after its deltas have reached their channels."""
        return map(self._take, self.decoder.feed(item))

    def close(self, failure: Failure | None = None) -> Iterator[Step]:
        """Yield the last events and end every channel. A `failure` is never `complete`."""
        self._failure = failure
        yield from map(self._take, self.decoder.close())
        self.close_channels()

    def add(self, delta: Delta) -> ChannelReader:
        """Give a delta to its channel, and return that."""
        channel = self.channels.get((delta.kind, delta.choice, delta.call))
        if channel is None:
            channel = ChannelReader(delta, self.rules, self._transcript.withdrawn)
            self.channels[channel.key] = channel
        if channel.kind != "tool":
            channel.add(delta.text)
            return channel
        channel.name, channel.id = channel.name or delta.name, channel.id or delta.id
        was_done = channel.document.done
        channel.add(delta.text)
        if channel.document.done and not was_done:
            self._check_for_repeat(channel)
        return channel

    def close_channels(self) -> None:
        """End every channel, after the last delta."""
        whole = self.outcome_of(()).ending == "complete"
        calls = (c for c in self.channels.values() if c.kind == "tool" and not c.hosted)
        has_call = any(call.holds_document for call in calls)
        for channel in self.channels.values():
            if has_call and isinstance(channel.document, Document):
                channel.document.excuse()
            was_done = channel.document.done
            channel.close(whole=whole)
            if channel.document.done and not was_done:
                self._check_for_repeat(channel)

    def _take(self, step: Step) -> Step:
        for delta in step.deltas:
            self.add(delta)
        return step

    def _check_for_repeat(self, call: ChannelReader) -> None:
        """Compare the arguments too, since some vendors give every call the same id.

        A copy may leave out the name, and either copy may leave out the arguments.
        """
        if call.id is None:
            return
        first_name = self._names.setdefault(call.id, call.name)
        alike = self._finished_calls.setdefault((call.choice, call.id, call.name or first_name), {})
        arguments = json.dumps(call.document.frame(), sort_keys=True)
        earlier = next(iter(alike.values()), None) if arguments == "{}" else alike.get(arguments)
        if earlier is not None and not earlier.withdrawn:
            self._drop_copy(call, earlier)
            return
        alike[arguments] = call
        if arguments != "{}" and (empty := alike.pop("{}", None)) and not empty.withdrawn:
            self._drop_copy(empty, call)

    def _drop_copy(self, copy: ChannelReader, call: ChannelReader) -> None:
        call.mark_repeated()
        if self.rules.lenient:
            reason = f"The call of {call.name} was sent twice with one id, and is given once."
            self._transcript.follow(Withdrawal(copy.key, reason))
        else:
            copy.mark_repeated()
