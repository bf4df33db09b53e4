"""Film, photograph or print the real player, in the browser that kaleido drives."""

import asyncio
import base64
import io
import math
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Final, TypeVar

from choreographer import Browser, Tab
from PIL import Image

from stream_struct.analysis.pacing import Progress
from stream_struct.errors import LimitError, SourceError
from stream_struct.headless import in_browser
from stream_struct.player.html_page import Theme, page_html
from stream_struct.player.scene import InitialState, Playable, Scene, build_scene

LONGEST_SECONDS: Final = 180

_FIRST_HOLD_SECONDS: Final = 0.6
_LAST_HOLD_SECONDS: Final = 2.5
# The player is laid out in about this many CSS pixels and scaled, so a large film has large type.
_LAYOUT_AREA: Final = 960 * 540
_SMALLEST_SCALE: Final = 0.75
# A slide also holds a lesson's words. At 16:9 this is the page that slide programs use.
_SLIDE_AREA: Final = 1280 * 720
_PATIENCE_SECONDS: Final = 120

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Look:
    """A picture's width and height in pixels, and its colours."""

    size: tuple[int, int]
    theme: Theme = "light"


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
    playable: Playable, initial: InitialState, look: Look, frame_rate: int, on_progress: Progress
) -> list[Shot]:
    """Return a shot for each position that the player stops at, from `initial.at` on."""

    async def follow_the_clock(tab: Tab) -> list[Shot]:
        await _open_film(tab, playable, initial, look)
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
            shots.append(Shot(await _screenshot(tab, position), look.size, frames))
            on_progress(len(shots) / len(stops))
        return shots

    return _in_empty_tab(follow_the_clock)


def photograph(playable: Playable, initial: InitialState, look: Look) -> Shot:
    """Return one shot of the player at `initial.at`, or else at the stream's end."""
    position = playable.timeline.size if initial.at is None else initial.at

    async def take_one(tab: Tab) -> Shot:
        await _open_film(tab, playable, replace(initial, at=position), look)
        return Shot(await _screenshot(tab, position), look.size, 1)

    return _in_empty_tab(take_one)


def print_slides(title: str, scenes: Sequence[Scene], look: Look, on_progress: Progress) -> bytes:
    """Return a PDF with a page for each scene, in the shape of `look.size`. Its text stays text."""

    async def add_each_and_print(tab: Tab) -> bytes:
        scale = math.sqrt(math.prod(look.size) / _SLIDE_AREA)
        await _open(tab, page_html(title, "slides.js", scenes, theme=look.theme), look, scale)
        for index in range(len(scenes)):
            await _evaluate(tab, f"film.addSlide({index})")
            on_progress((index + 1) / len(scenes))
        pdf = await _send(
            tab,
            "Page.printToPDF",
            preferCSSPageSize=True,
            printBackground=True,
            generateTaggedPDF=True,
        )
        return base64.b64decode(pdf["data"])

    return _in_empty_tab(add_each_and_print)


def _in_empty_tab(work: Callable[[Tab], Awaitable[_T]]) -> _T:
    async def open_tab_and_work(browser: Browser) -> _T:
        return await work(await browser.create_tab("about:blank"))

    return in_browser(Browser, open_tab_and_work)


async def _open_film(tab: Tab, playable: Playable, initial: InitialState, look: Look) -> None:
    scale = max(math.sqrt(math.prod(look.size) / _LAYOUT_AREA), _SMALLEST_SCALE)
    scene = build_scene(playable, replace(initial, settings=initial.settings | {"embed": True}))
    page = page_html(playable.recording.title, "film.js", scene, theme=look.theme)
    await _open(tab, page, look, scale)


async def _open(tab: Tab, page: str, look: Look, scale: float) -> None:
    """Load a page, at `scale` pixels to a CSS pixel, and wait until it offers `window.film`."""
    width, height = (math.ceil(side / scale) for side in look.size)
    metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
    await _send(tab, "Emulation.setDeviceMetricsOverride", **metrics)
    # A transition would be caught wherever the machine's speed had brought it.
    features = [{"name": "prefers-reduced-motion", "value": "reduce"}]
    await _send(tab, "Emulation.setEmulatedMedia", media="screen", features=features)
    await _send(tab, "Emulation.setScrollbarsHidden", hidden=True)
    # Not through a temporary file, which a browser installed as a snap could not read.
    await _send(tab, "Page.setDocumentContent", frameId=tab.target_id, html=page)
    await _evaluate(tab, "(async () => { while (!window.film) await new Promise(setTimeout); })()")


async def _screenshot(tab: Tab, position: int) -> bytes:
    await _evaluate(tab, f"film.show({position})")
    picture = await _send(tab, "Page.captureScreenshot", optimizeForSpeed=True)
    return base64.b64decode(picture["data"])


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
    # A command that is cancelled while it is being written raises `ChannelClosedError`. On Python
    # 3.11, `wait_for` would leave that error in a task of its own, and asyncio would print it.
    async with asyncio.timeout(_PATIENCE_SECONDS):
        response = await tab.send_command(command, parameters)
    if "error" in response:
        raise SourceError(f"The browser refused {command}: {response['error']['message']}.")
    return response["result"]
