"""Photograph the real player at each step of its own clock, in the browser that kaleido drives."""

import asyncio
import base64
import io
import logging
import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Final

from choreographer import Browser, Tab
from choreographer.errors import (
    BrowserClosedError,
    BrowserFailedError,
    ChannelClosedError,
    ChromeNotFoundError,
)
from PIL import Image

from stream_struct.analysis.pacing import Progress
from stream_struct.errors import LimitError, SourceError
from stream_struct.player.html_page import page_html
from stream_struct.player.scene import Cue, Playable, build_scene

LONGEST_SECONDS: Final = 180

_FIRST_HOLD_SECONDS: Final = 0.6
_LAST_HOLD_SECONDS: Final = 2.5
# The player is laid out in about this many CSS pixels and scaled, so a large film has large type.
_LAYOUT_AREA: Final = 960 * 540
_SMALLEST_SCALE: Final = 0.75
_PATIENCE_SECONDS: Final = 120
# A transition would be caught wherever the machine's speed had brought it.
_MEDIA: Final = {"prefers-reduced-motion": "reduce", "prefers-color-scheme": "light"}


@dataclass(frozen=True, slots=True)
class Shot:
    """A picture, and for how many frames it stays."""

    png: bytes
    size: tuple[int, int]
    frames: int

    def image(self) -> Image.Image:
        """Return the picture, without the odd pixel that scaling adds."""
        return Image.open(io.BytesIO(self.png)).convert("RGB").crop((0, 0, *self.size))


def film(
    playable: Playable, cue: Cue, size: tuple[int, int], frame_rate: int, on_progress: Progress
) -> list[Shot]:
    """Return a shot for each position that the player stops at on its way from the cue."""
    logging.getLogger("choreographer").setLevel(logging.CRITICAL)  # the errors below say it all
    scene = build_scene(playable, replace(cue, settings=cue.settings | {"embed": True}))
    page = page_html(playable.recording.title, "film.js", scene)
    try:
        return asyncio.run(_film(page, size, frame_rate, on_progress))
    except (ChromeNotFoundError, BrowserFailedError):
        raise SourceError(
            "An animation needs a Chrome or Chromium that starts. Install one, or run "
            "`kaleido_get_chrome`. An .html export needs neither."
        ) from None
    except (BrowserClosedError, ChannelClosedError, TimeoutError):
        raise SourceError("The browser stopped while filming. Try a smaller --size.") from None


async def _film(
    page: str, size: tuple[int, int], frame_rate: int, on_progress: Progress
) -> list[Shot]:
    async with Browser() as browser:
        tab = await browser.create_tab("about:blank")
        await _open(tab, page, size)
        most = LONGEST_SECONDS * frame_rate
        positions = await _evaluate(tab, f"film.positions({frame_rate}, {most + 1})")
        if len(positions) > most:
            raise LimitError(
                f"This animation would run for more than {LONGEST_SECONDS} s. "
                "Raise --speed, or start later with --at."
            )
        stops = _stops(positions, frame_rate)
        shots: list[Shot] = []
        for position, frames in stops.items():
            await _evaluate(tab, f"film.show({position})")
            picture = await _send(tab, "Page.captureScreenshot", optimizeForSpeed=True)
            shots.append(Shot(base64.b64decode(picture["data"]), size, frames))
            on_progress(len(shots) / len(stops))
        return shots


async def _open(tab: Tab, page: str, size: tuple[int, int]) -> None:
    scale = max(math.sqrt(math.prod(size) / _LAYOUT_AREA), _SMALLEST_SCALE)
    width, height = (math.ceil(side / scale) for side in size)
    metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
    await _send(tab, "Emulation.setDeviceMetricsOverride", **metrics)
    features = [{"name": name, "value": value} for name, value in _MEDIA.items()]
    await _send(tab, "Emulation.setEmulatedMedia", features=features)
    await _send(tab, "Emulation.setScrollbarsHidden", hidden=True)
    # Not through a temporary file, which a browser installed as a snap could not read.
    await _send(tab, "Page.setDocumentContent", frameId=tab.target_id, html=page)
    await _evaluate(tab, "(async () => { while (!window.film) await new Promise(setTimeout); })()")


def _stops(positions: list[int], frame_rate: int) -> Counter[int]:
    """Count the frames spent at each position, with a pause on the first and the last."""
    frames = Counter(positions)
    frames[positions[0]] += round(_FIRST_HOLD_SECONDS * frame_rate)
    frames[positions[-1]] += round(_LAST_HOLD_SECONDS * frame_rate)
    return frames


async def _evaluate(tab: Tab, expression: str) -> Any:
    answer = await _send(
        tab, "Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True
    )
    if "exceptionDetails" in answer:
        raise SourceError(
            f"The player failed in the browser: {answer['result'].get('description')}"
        )
    return answer["result"].get("value")


async def _send(tab: Tab, command: str, **parameters: object) -> Any:
    response = await asyncio.wait_for(tab.send_command(command, parameters), _PATIENCE_SECONDS)
    if "error" in response:
        raise SourceError(f"The browser refused {command}: {response['error']['message']}.")
    return response["result"]
