"""The sidebar's request form, and the fragment that forwards a live stream to the player."""

import json
from typing import Any, Final

import streamlit as st

from stream_struct.errors import SourceError
from stream_struct.files.schemas import parse_schema
from stream_struct.live import PRESETS, SERVICES, LiveRequest, key_source
from stream_struct.ui import components
from stream_struct.ui.access import is_public
from stream_struct.ui.components import kept
from stream_struct.ui.dialogs import recording_download
from stream_struct.ui.live_run import LiveRun
from stream_struct.ui.session import Session
from stream_struct.ui.stream import Stream

_INVITATION: Final = """
### Watch your own model

Choose a provider in the sidebar and press **Send**. The form and the chart grow as the bytes
arrive. Afterwards you can scrub through the stream and save it with its real timing.

"""
_WITHOUT_A_KEY: Final = """
**No key?** Serve a bundled recording from a terminal, choose **OpenAI-compatible URL**, and give
the address that it prints:

```sh
stream-struct serve growth
```
"""
_WITHOUT_A_KEY_IN_PUBLIC: Final = "**No key?** **Recordings** has captures of a real model."

_TICK_SECONDS: Final = 0.1
_KEPT_RUNS: Final = 5
_TYPED_URL: Final = "openai-compatible"
_MODES: Final = ("Structured text", "Forced tool call")


def invitation() -> str:
    """Say how to begin, by the ways that this visitor has."""
    return _INVITATION + (_WITHOUT_A_KEY_IN_PUBLIC if is_public() else _WITHOUT_A_KEY)


def running(session: Session) -> LiveRun | None:
    """Return this visitor's request, if one is under way."""
    return session.runs[-1] if session.runs and not session.runs[-1].finished else None


def request_form(session: Session) -> Stream | None:
    """Show the form and return the chosen capture. A request that cannot start loses nothing."""
    public = is_public()
    top = st.container(key="send")
    fields, schema_is_sound = _request_fields(public=public)
    busy = running(session)
    with top:
        row = st.container(horizontal=True)
        if row.button("Send", type="primary", disabled=bool(busy), width="stretch") and not busy:
            if schema_is_sound:
                _send(session, fields, public=public)
            else:
                session.mistakes += 1
        row.button("Stop", disabled=not busy, on_click=busy.stop if busy else None, width="stretch")
        refused, reason = st.session_state.get("refusal", (None, ""))
        if refused == fields:
            components.alert(reason)
        if not session.runs:
            return None
        run = _choose_run(session)
        playable = run.playable
        stream = Stream(playable.id, playable.recording, None, {}, playable, run.reading)
        if not busy:
            recording_download(stream)
    return stream


@st.fragment(run_every=_TICK_SECONDS)
def forward(run: LiveRun, scene_id: str | None) -> None:
    """Send the player what is new. The player stays outside, so a tick does not redraw the page."""
    message = run.tick()
    if run.finished:
        st.rerun()

    def resend() -> None:
        # The player's request can arrive after the run that removed the feed from the page.
        if isinstance(number := st.session_state.get("feed", {}).get("resend"), int):
            run.resend_from(number)

    if scene_id:
        components.feed(key="feed", data=[message | {"id": scene_id}], on_resend_change=resend)


def _send(session: Session, fields: dict[str, Any], *, public: bool) -> None:
    reading = {name: bool(session.setup.reading.get(name)) for name in ("lenient", "multiple")}
    try:
        run = LiveRun(LiveRequest(**fields), public=public, **reading)
    except SourceError as error:
        st.session_state["refusal"] = fields, str(error)
        return
    st.session_state.pop("refusal", None)
    # A request that brought nothing must not push out one that did.
    worth_keeping = [earlier for earlier in session.runs if earlier.playable.recording.chunks]
    session.runs = [*worth_keeping, run][-_KEPT_RUNS:]
    session.choose(run=len(session.runs) - 1)
    st.rerun()


def _choose_run(session: Session) -> LiveRun:
    if len(session.runs) > 1:
        labels = [run.label for run in session.runs]
        st.session_state["run"] = session.run
        st.selectbox(
            "Captures of this visit",
            range(len(labels))[::-1],
            format_func=lambda index: f"{index + 1}: {labels[index]}",
            key="run",
            on_change=lambda: session.choose_number("run"),
            disabled=bool(running(session)),
        )
    return session.runs[session.run]


def _request_fields(*, public: bool) -> tuple[dict[str, Any], bool]:
    """Return the request's fields, and whether its schema can be used."""
    names = [name for name in SERVICES if not (public and name == _TYPED_URL)]
    provider = st.selectbox(
        "Provider", names, format_func=lambda name: SERVICES[name].label, **kept("provider")
    )
    url = None
    if provider == _TYPED_URL:
        example = "http://localhost:11434/v1"
        url = st.text_input("Base URL", placeholder=example, **kept("url")).strip() or None
    model = st.text_input("Model", SERVICES[provider].default_model, **kept(f"model-{provider}"))
    key = _key_field(provider, url, public=public)
    preset = st.selectbox("Preset", list(PRESETS), format_func=str.capitalize, **kept("preset"))
    prompt = st.text_area("Prompt", PRESETS[preset].prompt, **kept(f"prompt-{preset}"))
    with st.container(key="schema"):
        schema, is_sound = _schema_field(preset)
    mode = st.radio("Ask for", _MODES, **kept("mode"))
    fields = {"provider": provider, "model": model.strip(), "prompt": prompt, "schema": schema}
    return fields | {"tool": mode == _MODES[1], "base_url": url, "api_key": key}, is_sound


def _key_field(provider: str, url: str | None, *, public: bool) -> str | None:
    key = st.text_input(
        "API key",
        type="password",
        autocomplete="off",
        help="Kept for this visit, for your requests to this provider, and never saved.",
        **kept(f"key-{provider}"),  # one each, so that a key cannot follow a switch of provider
    ).strip()
    source = key_source(provider, key, url, public=public)
    if source == "typed":
        st.caption("Send will use the key typed here.")
    elif source:
        st.caption(f"Send will use `{source}` from the app's environment.")
    elif provider == _TYPED_URL:
        st.caption("Send will use no key.")
    else:
        variable = "" if public else f", or set `{SERVICES[provider].key_variables[0]}`"
        st.caption(f"There is no key yet. Type one{variable}.")
    return key or None


def _schema_field(preset: str) -> tuple[dict[str, Any] | None, bool]:
    example = json.dumps(PRESETS[preset].schema, indent=2)
    text = st.text_area("JSON Schema", example, height=180, **kept(f"schema-{preset}"))
    if not text.strip():
        return None, True
    try:
        return parse_schema(text), True
    except SourceError as error:
        components.alert(str(error))
        return None, False
