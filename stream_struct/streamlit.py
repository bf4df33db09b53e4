"""`write_form`: the player's form in your own Streamlit app."""

from typing import Any

from pydantic import ValidationError

from stream_struct.parsing.policies import Policy
from stream_struct.streaming.channel import Rules
from stream_struct.streaming.following import Wanted
from stream_struct.streaming.joining import take_source
from stream_struct.typed.validation import adapter_for
from stream_struct.typed.views import is_schema
from stream_struct.ui.form import history
from stream_struct.ui.form.drawing import Drawing, FinishedDrawing
from stream_struct.ui.form.filling import Filling, is_class
from stream_struct.ui.form.sources import as_json, discard, is_finished_value, pour

__all__ = ["write_form"]


def write_form(
    stream: Any,
    schema: Any = None,
    *,
    policy: Policy = "growing",
    lenient: bool = False,
    finished: bool = False,
) -> Any:
    """Fill a form as a document arrives, as `st.write_stream` writes text, and return the value.

    `stream` is an SDK's stream, sync or async, or chunks of bytes, or deltas, or a finished value.
    `schema` is a class or a JSON Schema, and lays the form out before anything arrives. The value
    is validated if it is a class. A cut or an error is drawn, and then raised. `finished` says that
    `stream` is a value, even if it looks like deltas or events.

    >>> from stream_struct import replay
    >>> write_form(replay("growth"))["rating"]
    4.5
    """
    rules = Rules(policy, lenient=lenient)
    if finished or history.was_returned(stream) or is_finished_value(stream):
        return _redraw(stream, schema, rules)
    if source := take_source(stream):  # only the provider's events can tell how the stream ended
        return _stream(source.events, schema, source.joined_with(rules), source.wanted)
    return _stream(stream, schema, rules)


def _redraw(value: Any, schema: Any, rules: Rules) -> Any:
    """Draw a finished value. An instance brings its own layout, and was validated when made."""
    text = as_json(value)
    keys = history.keys_for(value, text, schema)
    if schema is None and is_schema(type(value)):
        schema = type(value)
    is_validated = is_class(schema) and (
        (bool(keys) and history.was_returned(value)) or _holds_instances_of(value, schema)
    )
    filling = Filling(schema, rules, is_validated=is_validated)
    drawing = FinishedDrawing(filling.timeline, rules.policy)
    try:
        validated = filling.close(text)
    except Exception as error:
        filling.fail(error)
        raise
    finally:
        drawing.draw(keys if filling.timeline.ending == "complete" else ())
    return validated if is_class(schema) and not is_validated else value


def _holds_instances_of(value: Any, schema: Any) -> bool:
    """Whether the value is an instance of the class, or a list of them for `list[Recipe]`."""
    if isinstance(value, list | tuple) and value and all(is_schema(type(one)) for one in value):
        try:
            adapter_for(schema).validate_python(value, strict=True)
        except ValidationError:
            return False
        return True
    return type(value) is schema


def _stream(source: Any, schema: Any, rules: Rules, wanted: Wanted | None = None) -> Any:
    try:
        filling = Filling(schema, rules, wanted)
        drawing = Drawing(filling.timeline, rules.policy)
    except BaseException:  # as when Stop was pressed while the request waited for its answer
        discard(source)
        raise

    def take(item: object) -> bool:
        with drawing.lock:
            wants_more = filling.feed(item)
        drawing.draw_soon()
        return wants_more

    try:
        pour(source, take, pulse=drawing.draw_soon)
        with drawing.lock:
            value = filling.close()
    except BaseException as error:  # Stop and a rerun arrive as exceptions too
        with drawing.lock:
            filling.fail(error)
        raise
    finally:
        drawing.draw_last()
    history.remember(value, schema, drawing.key)
    return value
