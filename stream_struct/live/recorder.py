"""What `stream-struct record` does: make a request of its options, and capture it into a file."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Final

from stream_struct.errors import SourceError
from stream_struct.files.disk import check_writable
from stream_struct.files.recording import Recording
from stream_struct.files.saving import save_recording
from stream_struct.files.schemas import read_schema
from stream_struct.live.capture import Capture
from stream_struct.live.interruptions import on_interruption
from stream_struct.live.presets import PRESETS
from stream_struct.live.request import LiveRequest
from stream_struct.live.services import find_service

_PROGRESS_INTERVAL: Final = 0.1  # seconds


def request_from_options(
    *,
    provider: str | None,
    model: str | None,
    prompt: str | None,
    schema: Path | None,
    preset: str | None,
    tool: bool,
    base_url: str | None,
    key_env: str | None,
    max_tokens: int,
) -> LiveRequest:
    """Fill in the defaults. A prompt or schema that is given replaces the preset's."""
    provider = provider or ("openai-compatible" if base_url else "openai-chat")
    start = PRESETS.get(preset or "")
    if start is None and (preset or prompt is None):
        raise SourceError(f"Give --prompt, or --preset with one of {', '.join(PRESETS)}.")
    key = os.environ.get(key_env) if key_env else None
    if key_env and not key:
        # Not quoted, in case the key itself was given by mistake.
        raise SourceError("The environment variable that --key-env names is not set.")
    return LiveRequest(
        provider=provider,
        model=model or find_service(provider).default_model,
        prompt=prompt or (start.prompt if start else ""),
        schema=read_schema(schema) if schema else (start.schema if start else None),
        tool=tool,
        base_url=base_url,
        api_key=key,
        max_tokens=max_tokens,
    )


def record(
    request: LiveRequest,
    path: Path,
    progress: Callable[[str, str], None],
    *,
    title: str | None,
    server: str | None,
) -> Recording:
    """Make the request and save what arrives, even after Ctrl-C. If nothing does, raise why.

    `progress` is called now and then with the phase and how much has arrived. `title` and
    `server` replace those in the header.
    """
    check_writable(path)
    capture = Capture(request, public=False)
    with on_interruption(capture.stop):
        capture.start()
        while not capture.wait(_PROGRESS_INTERVAL):
            capture.touch()
            silence = capture.status.removeprefix(capture.phase)
            progress(capture.phase, f"{len(capture.chunks):,} chunks{silence}")
        recording = capture.recording()
        if not recording.chunks:
            reason = recording.failure.message if recording.failure else "No answer came."
            raise SourceError(f"{reason} Nothing was saved.")
        recording = replace(
            recording, title=title or recording.title, server=server or recording.server
        )
        return save_recording(path, recording)
