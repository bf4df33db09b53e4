"""The sidebar's request form, and the fragment that forwards a live stream to the player."""

import json
from typing import Any, Final

import streamlit as st

from stream_struct.errors import SourceError
from stream_struct.live import PRESETS, SERVICES, LiveRequest
from stream_struct.player.scene import Playable
from stream_struct.ui import components
from stream_struct.ui.access import is_public
from stream_struct.ui.components import kept
from stream_struct.ui.dialogs import recording_download
from stream_struct.ui.live_run import LiveRun

INVITATION: Final = """
### Watch your own model

Choose a provider in the sidebar and press **Send**. The form and the chart grow as the bytes
arrive. Afterwards you can scrub through the stream and save it with its real timing.

**No key?** Serve a bundled recording from a terminal, choose **OpenAI-compatible URL**, and give
the address that it prints:

```sh
stream-struct serve growth
```
"""

_TICK_SECONDS: Final = 0.1
_TYPED_URL: Final = "openai-compatible"
_MODES: Final = ("Structured text", "Forced tool call")


def current_run() -> LiveRun | None:
    """Return this visitor's latest request."""
    run: LiveRun | None = st.session_state.get("run")
    return run


def request_form() -> Playable | None:
    """Show the form and return the latest stream. A request that cannot start loses nothing."""
    public = is_public()
    buttons = st.container()
    fields = _request_fields(public=public)
    run = current_run()
    with buttons:
        row = st.container(horizontal=True)
        busy = run is not None and not run.finished
        if row.button("Send", type="primary", disabled=busy, width="stretch") and not busy:
            try:
                fields["schema"] = _parse_schema(fields["schema"])
                request = LiveRequest(**fields)
                st.session_state["run"] = LiveRun(request, public=public)
            except SourceError as error:
                components.alert(str(error))
            else:
                st.rerun()
        row.button("Stop", disabled=not busy, on_click=run.stop if run else None, width="stretch")
        if run is not None and run.finished:
            recording_download(run.playable)
    return run.playable if run else None


@st.fragment(run_every=_TICK_SECONDS)
def forward(run: LiveRun) -> None:
    """Send the player what is new. The player stays outside, so a tick does not redraw the page."""
    message = run.tick()
    if run.finished:
        st.rerun()

    def resend() -> None:
        if isinstance(number := st.session_state["feed"].get("resend"), int):
            run.resend_from(number)

    components.feed(key="feed", data=[message], on_resend_change=resend)


def _request_fields(*, public: bool) -> dict[str, Any]:
    names = [name for name in SERVICES if not (public and name == _TYPED_URL)]
    provider = st.selectbox(
        "Provider", names, format_func=lambda name: SERVICES[name].label, **kept("provider")
    )
    service = SERVICES[provider]
    url = None
    if provider == _TYPED_URL:
        example = "http://localhost:11434/v1"
        url = st.text_input("Base URL", placeholder=example, **kept("url")).strip()
    model = st.text_input("Model", service.default_model, **kept(f"model-{provider}"))
    variables = () if public else service.key_variables
    key = st.text_input(
        "API key",
        type="password",
        autocomplete="off",
        key=f"key-{provider}",  # one each, so that a key cannot follow a switch to another provider
        placeholder=f"or set {variables[0]}" if variables else "",
        help="Used for your requests to this provider, and never saved.",
    )
    preset = st.selectbox("Preset", list(PRESETS), format_func=str.capitalize, **kept("preset"))
    prompt = st.text_area("Prompt", PRESETS[preset].prompt, **kept(f"prompt-{preset}"))
    preset_schema = json.dumps(PRESETS[preset].schema, indent=2)
    schema = st.text_area("JSON Schema", preset_schema, height=180, **kept(f"schema-{preset}"))
    mode = st.radio("Ask for", _MODES, **kept("mode"))
    return {
        "provider": provider,
        "model": model.strip(),
        "prompt": prompt,
        "schema": schema,
        "tool": mode == _MODES[1],
        "base_url": url or None,
        "api_key": key.strip() or None,
    }


def _parse_schema(text: str) -> Any:
    try:
        return json.loads(text) if text.strip() else None
    except (ValueError, RecursionError) as error:
        raise SourceError(f"The JSON Schema is not valid JSON: {error}") from None
