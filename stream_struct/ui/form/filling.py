"""One more view of the reader: it puts the answer on a timeline, and gives its final value."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, Final

from pydantic import PydanticUserError

from stream_struct.analysis.timeline import Timeline
from stream_struct.errors import StreamStructError
from stream_struct.files.schemas import check_schema
from stream_struct.parsing.machine import Machine
from stream_struct.streaming.channel import ChannelReader, Rules
from stream_struct.streaming.following import Answer, Follower, PlainText, Wanted
from stream_struct.streaming.reader import Reader, exhaust
from stream_struct.streaming.views import View
from stream_struct.typed.validation import adapter_for, validate
from stream_struct.ui.form.sources import read_as_events
from stream_struct.wire.ending import reason_for

# How an event stream begins. No document does, and prose hardly ever.
_SSE_FIELDS: Final = ("data:", "event:", "id:", "retry:", ":")


def is_class(schema: object) -> bool:
    """Whether a schema is a Python type, as opposed to a JSON Schema or none."""
    return not (schema is None or isinstance(schema, Mapping))


class Filling(View):
    """Takes chunks, events or deltas, which the first items tell apart.

    If a channel is `wanted`, the items are not deltas. A value that `is_validated` is not checked
    again, and a class lays it out under the names with which it is dumped.
    """

    def __init__(
        self, schema: Any, rules: Rules, wanted: Wanted | None = None, *, is_validated: bool = False
    ) -> None:
        super().__init__(rules)
        self._schema = schema
        self._adapter = adapter_for(schema) if is_class(schema) else None
        self._is_validated = is_validated
        self._reader = Reader(self.rules)
        self._follower: Follower | None = Answer(self, self._reader, wanted) if wanted else None
        self._opening = ""
        self._value: Any = None
        self.timeline = Timeline(self._layout(), only=rules.policy, reader=self._reader)
        if is_validated and self.timeline.schema is not None:
            self.timeline.schema.stop_checking()

    def _layout(self) -> dict[str, Any] | None:
        if self._adapter is not None:
            with suppress(PydanticUserError):  # a class that JSON Schema cannot describe
                return self._adapter.json_schema(
                    mode="serialization" if self._is_validated else "validation"
                )
        elif self._schema is not None:
            check_schema(dict(self._schema))
            return dict(self._schema)
        return None

    def feed(self, item: object) -> bool:
        """Read an item, and return whether more are wanted."""
        if self._follower is None:
            if item is None or isinstance(item, str):
                item = self._opening = self._opening + (item or "")
                if any(field.startswith(item.lstrip()) for field in _SSE_FIELDS):
                    return True
            self._follower = self._follower_for(item)
        exhaust(self._follower.feed(item))
        return not self._follower.finished

    def _follower_for(self, first: object) -> Follower:
        if isinstance(first, str) and not (
            first.lstrip().startswith(_SSE_FIELDS) or read_as_events([first]).channels
        ):
            return PlainText(self, self._reader)
        return Answer(self, self._reader)

    def close(self, rest: str = "") -> Any:
        """End the input, and return the value, or raise the reason that there is none.

        `rest` is the whole document, if nothing was fed.
        """
        if self._follower is None:
            self._follower = PlainText(self, self._reader)
            exhaust(self._follower.feed(self._opening + rest))
        exhaust(self._follower.close())
        self.timeline.measure()
        value = self._value
        if self._adapter is not None and not self._is_validated:
            value = validate(self._adapter, value, self._schema)
        self.timeline.conclude()
        return value

    def fail(self, error: BaseException) -> None:
        """End the timeline with an error. Raise a graver one, if the document had a fault."""
        try:
            if self._follower is not None and isinstance(error, Exception):
                exhaust(self._follower.abort(error))
        except StreamStructError as graver:
            error = graver
            raise
        finally:
            self._reader.abort(reason_for(error))
            self.timeline.conclude()

    def show(self, channel: ChannelReader, delta: str) -> Iterable[Any]:
        """Note the delta. The drawing measures it, when it is time to draw."""
        self.timeline.follow(channel, delta)
        return ()

    def finish(self, document: Machine) -> Iterable[Any]:
        """Keep the value."""
        self._value = document.frame()
        return ()
