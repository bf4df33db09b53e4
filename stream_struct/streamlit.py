"""`write_form`: the player's form in your own Streamlit app."""

import json
from functools import partial
from typing import Any

from pydantic_core import to_jsonable_python

from stream_struct.parsing.policies import Policy
from stream_struct.streaming.channel import Rules
from stream_struct.streaming.following import Wanted
from stream_struct.streaming.joining import take_source
from stream_struct.typed.views import is_schema
from stream_struct.ui.form.drawing import Drawing, draw_finished
from stream_struct.ui.form.filling import Filling
from stream_struct.ui.form.sources import discard, is_finished_value, pour

__all__ = ["write_form"]


def write_form(
    stream: Any, schema: Any = None, *, policy: Policy = "growing", lenient: bool = False
) -> Any:
    """Fill a form as a document arrives, as `st.write_stream` writes text, and return the value.

    `stream` is an SDK's stream, sync or async, or chunks of bytes, or deltas, or a finished value.
    `schema` is a class or a JSON Schema, and lays the form out before anything arrives. The value
    is validated if it is a class. A cut or an error is drawn, and then raised.

    >>> from stream_struct import replay
    >>> write_form(replay("growth"))["rating"]
    4.5
    """
    rules = Rules(policy, lenient=lenient)
    if is_finished_value(stream):
        return _redraw(stream, schema, rules)
    if source := take_source(stream):  # only the provider's events can tell how the stream ended
        return _stream(source.events, schema, source.joined_with(rules), source.wanted)
    return _stream(stream, schema, rules)


def _redraw(value: Any, schema: Any, rules: Rules) -> Any:
    """Draw a finished value. An instance brings its own layout, and was validated when made."""
    is_instance = is_schema(type(value))
    kind = type(value) if is_instance and schema is None else schema
    is_valid = is_instance and kind is type(value)
    filling = Filling(kind, rules)
    try:
        text = json.dumps(
            value, ensure_ascii=False, default=partial(to_jsonable_python, by_alias=True)
        )
        validated = filling.close(text, validating=not is_valid)
    except Exception as error:
        filling.fail(error)
        raise
    finally:
        draw_finished(filling.timeline, rules.policy)
    return validated if filling.kind is not None and not is_valid else value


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
            return filling.close()
    except BaseException as error:  # Stop and a rerun arrive as exceptions too
        with drawing.lock:
            filling.fail(error)
        raise
    finally:
        drawing.draw_last()
