"""What `write_form` has returned in this session, so that a chat's history can draw it again.

Streamlit keeps an element on the page only while it has the same key. So a value is drawn again
under the key of the form that streamed it, and that form stays exactly as it was.
"""

from contextlib import suppress
from hashlib import sha256
from typing import Any, Final, NamedTuple

import streamlit as st

from stream_struct.ui.form.sources import as_json

_STATE_KEY: Final = "_stream_struct_returned"


class Returned(NamedTuple):
    """A form that has ended well. It holds no value, so it keeps none alive."""

    key: str
    identity: tuple[int, str]  # the value's id, and the name of its type
    value_digest: bytes
    schema_digest: bytes


def remember(value: object, schema: object, key: str) -> None:
    """Note that the form with this key has returned a value."""
    with suppress(ValueError):  # a class that Pydantic can read but not write is never drawn again
        returned = Returned(key, _identity(value), _digest(as_json(value)), _digest(repr(schema)))
        st.session_state.setdefault(_STATE_KEY, []).append(returned)


def was_returned(value: object) -> bool:
    """Whether this very object is one that a form returned, however much it looks like a stream."""
    identity = _identity(value)
    digests = [each.value_digest for each in _returned() if each.identity == identity]
    # An id is used again once its object is gone, so the type and the content must agree too.
    return bool(digests) and _digest(as_json(value)) in digests


def keys_for(value: object, text: str, schema: Any) -> list[str]:
    """Return the keys of the forms that returned an equal value, this very object's first.

    A schema is compared by its `repr`, because a script defines its classes anew on each rerun.
    """
    digest, schema_digest = _digest(text), _digest(repr(schema))
    alike = [
        each
        for each in _returned()
        if each.value_digest == digest and (schema is None or each.schema_digest == schema_digest)
    ]
    alike.sort(key=lambda each: each.identity != _identity(value))
    return [each.key for each in alike]


def _returned() -> list[Returned]:
    returned: list[Returned] = st.session_state.get(_STATE_KEY, [])
    return returned


def _identity(value: object) -> tuple[int, str]:
    return id(value), type(value).__name__


def _digest(text: str) -> bytes:
    return sha256(text.encode(errors="surrogatepass")).digest()
