"""The guided tour, as data. Each moment is found in its recording's timeline, never typed in."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import cleandoc
from typing import Final

from stream_struct.analysis.channel import ChannelTimeline
from stream_struct.analysis.scores import score
from stream_struct.analysis.trace import Node
from stream_struct.parsing.machine import Policy


@dataclass(frozen=True, slots=True)
class Lesson:
    """`moment` gives a length of the channel's document. In `text`, backticks mark code."""

    title: str
    text: str
    code: str
    recording: str
    moment: Callable[[ChannelTimeline], int]
    policy: Policy = "growing"
    view: str = "form"
    panel: str = "buffer"
    channel: int | None = None

    def position(self, channel: ChannelTimeline) -> int:
        """Return where the player pauses."""
        return channel.position_of(self.moment(channel))

    def words(self, channel: ChannelTimeline) -> str:
        """Return the text with its measured figures filled in."""
        first = score(channel, self.policy, "delta").first_time or 0
        saved = channel.arrival_of(channel.length).time - first
        text = " ".join(self.text.split())
        return text.format(length=channel.length, fields=channel.trace.fields, saved=saved)

    @property
    def program(self) -> str:
        """The code, ready to run."""
        return "import stream_struct as ss\n" + cleandoc(self.code)


def _node(channel: ChannelTimeline, path: str) -> Node:
    return channel.trace.find(path.split("/")[1:])[-1]


def _end_of(channel: ChannelTimeline, path: str) -> int:
    return _node(channel, path).end or channel.length


def _middle_of(channel: ChannelTimeline, path: str) -> int:
    return (_node(channel, path).begin + _end_of(channel, path)) // 2


LESSONS: Final = (
    Lesson(
        "json.loads waits for the last character",
        """All but one of this answer's {length} characters have arrived, and so have all {fields}
        fields. Yet `json.loads` still raises, so its form is empty: waiting throws the stream away.
        The other three forms use a partial parser. Press Restart to watch them fill.""",
        """
        deltas = ss.stream_deltas(ss.replay("growth"))
        for frame in ss.stream_partial_json(deltas):
            print(frame)  # something to draw after every change
        """,
        recording="growth",
        moment=lambda channel: channel.length - 1,
        view="compare",
    ),
    Lesson(
        "Close what is open, then parse",
        """A prefix is nearly JSON. Drop the tail that means nothing yet (here, half a key), add a
        closer for each bracket still open, and it parses: see the strip below. Repeating that on
        every delta is quadratic, so an incremental parser keeps the open brackets instead.""",
        """
        prefix = '{"lines": [{"goods": "Rye flour", "quan'
        print(ss.repair_json(prefix))         # drops, then closes
        print(ss.parse_partial_json(prefix))  # the same, as a value
        """,
        recording="invoice",
        moment=lambda channel: _node(channel, "/lines/0/quantity").begin - len('tity": 1'),
        policy="eager",
        panel="repair",
    ),
    Lesson(
        "4, 42, 420: numbers lie while they arrive",
        """Under `eager` the total read 4, then 42, before it reached 420. Now the price has stopped
        at its decimal point, which does not parse, so the field vanishes: that is the notch in the
        chart. Switch to `growing`, which holds a number until a delimiter ends it.""",
        """
        deltas = ['{"total": 4', "2", "0", "}"]
        for frame in ss.stream_partial_json(deltas, policy="growing"):
            print(frame)  # {} and then 420: never 4, never 42
        """,
        recording="invoice",
        moment=lambda channel: channel.ways["eager"].notches[0][0],
        policy="eager",
    ),
    Lesson(
        "The last array element is still growing",
        """The first invoice line has closed and will never change. The second has half a name and
        no price, yet `eager` and `growing` already list it. That is fine to show, but not to count,
        sum or act on. `stable` holds an element until its closing bracket.""",
        """
        deltas = ss.stream_deltas(ss.replay("invoice"))
        for line in ss.stream_items(deltas, "/lines/*"):
            print(line["quantity"] * line["price"])  # always whole
        """,
        recording="invoice",
        moment=lambda channel: _middle_of(channel, "/lines/1/goods"),
        policy="stable",
        view="compare",
        panel="why",
    ),
    Lesson(
        "Half an escape, half an emoji",
        """JSON may spell a rocket as two escapes, `\\ud83d\\ude80`. The buffer holds the first and
        part of the second. Showing either would put garbage on screen, so the parser shows the text
        before them and waits. Step forward to see the rocket appear whole.""",
        r"""
        parser = ss.Parser()
        for delta in ['"Lift-off ', r"\ud83d", r"\ude", '80"']:
            parser.feed(delta)
            print(ascii(parser.value))  # never half a character
        """,
        recording="escapes",
        moment=lambda channel: _end_of(channel, "/mood") - len('80"'),
        panel="repair",
    ),
    Lesson(
        "Prose, parallel calls, and the wrong extractor",
        """This stream has three channels: prose, then two tool calls. Try the extractors below:
        `anthropic_text_delta` gets only the prose, `anthropic_delta` glues both calls together, and
        `openai_delta` gets nothing at all. Keep one parser for each channel.""",
        """
        *_, last = ss.read_stream(ss.replay("prose-then-calls"))
        assert last.ending == "complete", last.message
        for channel in last.channels:
            print(channel.kind, channel.name, channel.value)
        """,
        recording="prose-then-calls",
        moment=lambda channel: _middle_of(channel, "/city"),
        panel="wire",
        channel=2,
    ),
    Lesson(
        "A cut or failed stream looks finished",
        """“It is safe to deploy” reads like a verdict. It is half a sentence: the provider hit a
        rate limit and stopped. A partial parser closes the quote and the brackets just as neatly
        either way, so the last frame proves nothing. Only the ending does.""",
        """
        deltas = ss.stream_deltas(ss.replay("rate-limit"))
        try:
            *_, review = ss.stream_partial_json(deltas)
        except ss.StreamStructError as error:
            print("Not finished:", error)
        """,
        recording="rate-limit",
        moment=lambda channel: channel.length,
    ),
    Lesson(
        "Shown, then rejected by validation",
        """A moment ago the priority read “high”, which the schema allows. It ended as “high-ish”,
        which it does not. Validating early would have passed it, and failed every field still to
        come. Validate a value once it is final, and act only on the last frame.""",
        """
        from typing import Literal
        Priority = Literal["low", "medium", "high"]
        try:
            *_, last = ss.stream_partial(['"high', '-ish"'], Priority)
        except ss.SchemaError as error:
            print("Rejected:", error)
        """,
        recording="rejected",
        moment=lambda channel: _end_of(channel, "/priority"),
    ),
    Lesson(
        "When not to stream",
        """In this recording the city shows only {saved:.2f} s before the whole call has arrived.
        No reader would notice, and code cannot fetch the weather for half a name. Stream a long
        answer to a person; for a small one, or when code is the consumer, wait for the end.""",
        """
        *_, last = ss.read_stream(ss.replay("prose-then-calls"))
        if last.ending == "complete":  # only now is it safe to act
            print(last.channels[-1].name, last.channels[-1].value)
        """,
        recording="prose-then-calls",
        channel=2,
        moment=lambda channel: channel.length,
        view="compare",
    ),
)
