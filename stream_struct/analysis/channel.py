"""One channel's deltas, and the ways of rendering the document in it.

A *position* counts the characters of all deltas so far, an *offset* those of one channel, and a
*length* those of its document.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from stream_struct.analysis.columns import integers
from stream_struct.analysis.frame_way import FrameRecorder, count_unconfirmed
from stream_struct.analysis.loads import EVERY_PREFIX_UP_TO, LOADS, LoadsProbe
from stream_struct.analysis.outcomes import Outcome
from stream_struct.analysis.policy_ways import PolicyRecorder
from stream_struct.analysis.schema import FormSchema
from stream_struct.analysis.trace import Trace
from stream_struct.analysis.way import Way
from stream_struct.errors import InvalidJSONError
from stream_struct.parsing.policies import POLICIES, Policy
from stream_struct.streaming.channel import ChannelReader


class ChannelTimeline:
    """Measures the text that a channel's reader has taken, for every way or `only` a policy."""

    def __init__(self, number: int, reader: ChannelReader, only: Policy | None = None) -> None:
        self.number = number
        self.reader = reader
        self.text = ""  # as far as it is measured
        self.size = 0  # how many characters it has
        # Of each delta: where it ends, when it came, and the number of its event if that is logged.
        self.offsets, self.positions, self.events = integers(), integers(), integers()
        self.times = array("d")
        self._unmeasured: list[str] = []
        self._only = only
        self._around = LoadsProbe()  # of the whole text, once that is more than the document
        self._restart(None)

    def _restart(self, start: int | None) -> None:
        self.start = start
        self.length = self._validated = 0
        policies = POLICIES if self._only is None else (self._only,)
        self.recorder = PolicyRecorder(self.reader.document.twin(policies[0]), policies)
        self._loads_frames = FrameRecorder(LOADS)
        self._loads = LoadsProbe(self._loads_frames.add)
        waiting = [] if self._only else [self._loads_frames.way]
        self.ways = {way.name: way for way in [*waiting, *self.recorder.ways]}

    @property
    def trace(self) -> Trace:
        """The values of the document."""
        return self.recorder.trace

    @property
    def truth(self) -> Way:
        """The way that others are held against: all that is certain, as soon as it is."""
        return self.ways[self._only or "growing"]

    @property
    def loads(self) -> LoadsProbe:
        """What `json.loads` says of the channel's text, prose and all."""
        return self._loads if self.start == 0 and self.length == self.size else self._around

    @property
    def parses_alone(self) -> bool:
        """Whether `json.loads` takes the document so far, without the text around it."""
        return self._loads.verdicts[-1:] == [(self.length, None)]

    @property
    def document(self) -> str:
        """The document's own text, without the prose around it."""
        return "" if self.start is None else self.text[self.start : self.start + self.length]

    @property
    def looks(self) -> list[int]:
        """The length at the end of each delta that brought some of the document."""
        if self.start is None or not self.length:
            return []
        start = self.start
        inside = self.offsets[self._index_of(start + 1) : self._index_of(start + self.length)]
        return [*(offset - start for offset in inside), self.length]

    @property
    def fault_offset(self) -> int | None:
        """How many characters come before the one that can never be valid, if there is one."""
        fault = self.reader.fault
        if fault is None:
            return None
        if fault is not self.reader.document.error:  # a whole call that came twice
            return self.size - 1
        if isinstance(fault, InvalidJSONError):
            return fault.offset
        return (self.start or 0) + self.recorder.valid

    def time_of(self, length: int) -> float:
        """Return when the document had this length."""
        return self.times[self._index_of((self.start or 0) + length)]

    def position_of(self, length: int) -> int:
        """Return the position at which the document has this length."""
        return self.position_after((self.start or 0) + length)

    def position_after(self, offset: int) -> int:
        """Return the position at which the channel has this many characters."""
        index = self._index_of(offset)
        return self.positions[index] - (self.offsets[index] - offset)

    def offset_at(self, position: int) -> int:
        """Return how many characters the channel has at a position."""
        return bisect_right(range(1, self.size + 1), position, key=self.position_after)

    def add(self, text: str, position: int, time: float, event: int) -> None:
        """Note a delta, which ends at `position`."""
        self.size += len(text)
        self._unmeasured.append(text)
        self.offsets.append(self.size)
        self.positions.append(position)
        self.times.append(time)
        self.events.append(event)

    def measure(self) -> None:
        """Record the text that is new."""
        self.text += "".join(self._unmeasured)
        self._unmeasured.clear()
        found = self.reader.document
        if found.start != self.start:  # it has begun, or was disowned, as by a `</think>`
            self._restart(found.start)
        if self.start is not None:
            # A run of documents is done only with the stream, so all that follows its start counts.
            end = found.end if found.done and found.end else self.size
            text = self.text[self.start + self.length : end]
            self.length += len(text)
            self.recorder.feed(text)
            if found.done:
                self.recorder.finish(whole=True)
        if self._only is None:
            accepted = self._loads_frames.way.accepted
            self._probe(self._loads, self.start or 0, self.length)
            self._probe(self.loads, 0, self.size)
            if self._loads_frames.way.accepted > accepted:
                self._loads_frames.confirm(self.truth, self.length)

    def validate(self, schema: FormSchema, *, final: bool) -> None:
        """Check the finished values; in a long stream only now and then, to stay linear."""
        new = self.length - self._validated
        if final or (new and (self.length <= EVERY_PREFIX_UP_TO or new * 10 >= self.length)):
            self._validated = self.length
            schema.mark_problems(self.trace, self.truth.frame(self.length))

    def close(self, *, whole: bool) -> None:
        """End the text as its reader did, and take the measurements that need all of it."""
        self.recorder.finish(whole=whole)
        if self._only is None:
            self._loads.close(self.document)
            self._loads_frames.confirm(self.truth, self.length)
            self.ways[LOADS].sampled = self.length > EVERY_PREFIX_UP_TO
            if self.loads is self._around:
                self._around.close(self.text)

    def add_way(self, name: str, outcomes: Iterable[Outcome], asked: Sequence[int] = ()) -> Way:
        """Add what a parser made of the closed document's prefixes.

        The way is sampled if there are fewer outcomes than the lengths that it was `asked` for.
        If none were asked for, the frames were made elsewhere, perhaps of another stream.
        """
        recorder, lengths = FrameRecorder(name), []
        last = last_shown = last_failed = Outcome(0)
        for last in outcomes:
            lengths.append(last.length)
            if last.error:
                last_failed = last
            if last.frame is not None:
                recorder.add(max(last.length, 1), last.frame)
                last_shown = last
        recorder.confirm(self.truth, self.length)
        way = self.ways[name] = recorder.way
        way.tried = None if len(lengths) == self.length else len(lengths)
        way.sampled = len(lengths) < len(asked) and not last.stopped
        if len(asked or lengths) < self.length:
            way.given_per = "delta" if set(asked or lengths) <= set(self.looks) else "frame"
        if last.stopped:
            reason = str(last.error or "it did not return in time")
            way.warning = f"It stopped at character {last.length:,}: {reason}."
        elif not way.accepted:
            reason = f"raised {last_failed.error}" if last_failed.error else "returned nothing"
            way.warning = f"It accepted no prefix, and {reason}."
        elif not asked and not self._confirms(last_shown):
            way.warning = (
                "Its last frame has values that this document does not. Was it made from another "
                "stream?"
            )
        return way

    def _confirms(self, outcome: Outcome) -> bool:
        """Whether a frame holds only what the document has at that length, or has in the end."""
        truths = (self.ways["eager"].frame(length) for length in (outcome.length, self.length))
        return any(count_unconfirmed(outcome.frame, truth) == 0 for truth in truths)

    def _probe(self, probe: LoadsProbe, start: int, size: int) -> None:
        if len(probe.verdicts) < min(size, EVERY_PREFIX_UP_TO):
            probe.feed(self.text[start : start + min(size, EVERY_PREFIX_UP_TO)])

    def _index_of(self, offset: int) -> int:
        return bisect_left(self.offsets, offset)
