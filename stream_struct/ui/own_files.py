"""The visitor's own stream: uploaded, pasted or named on the command line."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Final

import streamlit as st

from stream_struct.errors import SourceError, StreamStructError
from stream_struct.files.labels import stream_labels
from stream_struct.files.recording import Recording
from stream_struct.files.schemas import parse_schema
from stream_struct.player.paste import KINDS_OF_INPUT, offers_plain, open_paste
from stream_struct.ui import components
from stream_struct.ui.access import is_public
from stream_struct.ui.session import Session
from stream_struct.ui.stream import Stream

INVITATION: Final = """
### Play your own stream

Upload or paste it in the sidebar. It is recognised by its content.

| What you have | Where it comes from |
| --- | --- |
""" + "".join(f"| {kind} | {origin} |\n" for kind, origin in KINDS_OF_INPUT.items())

_READINGS: Final = {False: "Events", True: "Plain output"}


@dataclass(frozen=True, slots=True)
class _Input:
    """`read` takes a pointer and whether the input is plain. Only FILE's `identity` is `None`.

    `source` is how a lesson would name it.
    """

    identity: str | None
    source: Mapping[str, Any]
    read: Callable[[str, bool], Sequence[Recording]]


def picker(session: Session) -> Stream | None:
    """Show the inputs and return the chosen stream. Raise what is wrong with it, if anything."""
    given = _inputs(session)
    choices = st.container()
    pointer = _pointer(session, given)
    if given is None:
        return None
    schema, schema_file = _schema()
    forced = st.session_state.get(f"plain-{given.identity}")
    plain = session.setup.plain if forced is None and given.identity is None else bool(forced)
    key = (given.identity, "" if plain else pointer, plain)
    with choices:
        try:
            recordings = session.keep("imported", key, lambda: given.read(*key[1:]))
        except StreamStructError:
            _read_as_control(session, given, plain)
            raise
        number = _choose_stream(session, recordings, key)
        recording = recordings[number - 1]
        can_read_again = given.identity or session.setup.reopen
        if can_read_again and offers_plain(recording, plain):
            _read_as_control(session, given, plain)
    if schema is not None:
        recording = replace(recording, schema=schema)
    shared = key == (None, "", session.setup.plain) and schema is None
    link = {"source": "file"} | ({"stream": str(number)} if len(recordings) > 1 else {})
    how = {"pointer": key[1], "stream": len(recordings) > 1 and number, "schema": schema_file}
    source = {**given.source, **{name: one for name, one in how.items() if one}, "plain": plain}
    named = source if "recording" in source else {}
    return Stream((key, number, schema), recording, link if shared else None, named)


def _inputs(session: Session) -> _Input | None:
    """Return whichever of the upload and the paste came last, or else FILE."""

    def came(*, pasted: bool) -> None:
        st.session_state["pasted_last"] = pasted
        session.choose(stream=1)

    upload = st.file_uploader(
        "Upload a stream",
        key="upload",
        on_change=lambda: came(pasted=False),
        help="A recording, an SSE body, JSON Lines, a HAR file, a cassette or plain output.",
    )
    text = st.text_area(
        "Or paste one",
        height=130,
        key="paste",
        on_change=lambda: came(pasted=True),
        placeholder='data: {"choices": [{"delta": …',
    )
    if text.strip() and (upload is None or st.session_state.get("pasted_last")):
        return _from_paste(f"text-{hash(text)}", text, None)
    if upload is not None:
        return _from_paste(upload.file_id, upload.getvalue(), upload.name)
    if session.setup.recordings:
        source = {} if is_public() else session.setup.source  # the host's paths are its own
        return _Input(None, source, lambda _, plain: session.setup.streams(plain=plain))
    return None


def _from_paste(identity: str, content: str | bytes, name: str | None) -> _Input:
    return _Input(identity, {"recording": name} if name else {}, partial(open_paste, content, name))


def _pointer(session: Session, given: _Input | None) -> str:
    """Ask for a pointer. One that is left from the last input stays only if it reads this one."""

    def drop_leftover() -> None:
        if given and (leftover := st.session_state.get("pointer", "").strip()):
            try:
                given.read(leftover, False)
            except StreamStructError:
                st.session_state["pointer"] = ""

    session.keep("pointed", given and given.identity, drop_leftover)
    typed = st.text_input(
        "JSON Pointer to the delta",
        key="pointer",
        placeholder="/token/text",
        help="Only for events that no known provider sends.",
    )
    return typed.strip() if given and given.identity else ""


def _schema() -> tuple[dict[str, Any] | None, str | None]:
    """Ask for a schema, and return it with its file's name."""
    upload = st.file_uploader(
        "Its JSON Schema, if you have one",
        key="own-schema",
        help="Lays the form out before anything arrives, and checks each field once it is final.",
    )
    try:
        return (parse_schema(upload.getvalue()), upload.name) if upload else (None, None)
    except SourceError as error:
        components.alert(str(error))
        return None, None


def _choose_stream(session: Session, recordings: Sequence[Recording], key: object) -> int:
    count = len(recordings)
    if not 1 <= session.stream <= count:
        problem = f"The link's stream={session.stream} is ignored: use 1 to {count}."
        session.link.problems.append(problem)
        session.stream = 1
    if count > 1:
        labels = session.keep("labels", key, lambda: stream_labels(recordings))
        st.session_state["stream"] = session.stream
        st.selectbox(
            f"This holds {count} streams",
            range(1, count + 1),
            format_func=lambda number: f"{number}: {labels[number - 1]}",
            key="stream",
            on_change=lambda: session.choose_number("stream"),
        )
    return session.stream


def _read_as_control(session: Session, given: _Input, plain: bool) -> None:
    st.segmented_control(
        "Read as",
        list(_READINGS),
        format_func=_READINGS.__getitem__,
        default=plain,
        required=True,
        key=f"plain-{given.identity}",
        on_change=lambda: session.choose(stream=1),
        help="What a model wrote can look like a provider's events.",
        width="stretch",
    )
