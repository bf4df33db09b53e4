"""The typed frames of one document."""

from typing import Any

from stream_struct.parsing.machine import Machine
from stream_struct.parsing.policies import NOTHING
from stream_struct.typed.converters import converter_for
from stream_struct.typed.drafts import MemberBuilder, Tip
from stream_struct.typed.validation import adapter_for, validate


class TypedBuilder:
    """Follows one document. A schema that Pydantic cannot use is refused at once."""

    def __init__(self, schema: Any) -> None:
        self._schema = schema
        self._adapter = adapter_for(schema)
        self._converter = converter_for(schema, {})
        self._member = MemberBuilder()
        self._shown: Any = NOTHING
        self._done = False
        self._is_guess = False  # whether that came from a leading bracket that may be prose

    def partial(self, document: Machine) -> Any:
        """Return an unvalidated frame, or `NOTHING` if there is nothing new to show."""
        if self._done:
            return NOTHING
        if document.done:
            self._done = True
            frame = self._member.finished(self._converter, document.leaf())
        else:
            shown = document.guesser or document
            frame = self._member.open(
                self._converter, shown.levels(), Tip(shown.leaf(), shown.repeats)
            )
        was_guess, self._is_guess = self._is_guess, document.guesser is not None
        if frame is None or frame is self._shown:
            return NOTHING
        if was_guess and frame == self._shown:
            self._shown = frame
            return NOTHING
        self._shown = frame
        return frame

    def final(self, value: Any) -> Any:
        """Return the finished document validated and with defaults, or raise `SchemaError`."""
        return validate(self._adapter, value, self._schema)
