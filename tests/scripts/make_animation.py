"""Film the real app for the README: `python -m tests.scripts.make_animation`."""

import io

from PIL import Image
from playwright.sync_api import sync_playwright

from stream_struct.analysis.growth import PUBLISHED
from tests.browser.driving import QUIET_BROWSER, running_app, seek
from tests.support import ROOT, chromium

OUTPUT = ROOT / "docs" / "app.gif"
MOST_BYTES = 1_000_000
VIEWPORT = {"width": 1300, "height": 670}
(NOTCH,), END = PUBLISHED["notches"], PUBLISHED["prefixes"]
MILLISECONDS = 60
PAUSES = {NOTCH - 1: 700, NOTCH: 1800, NOTCH + 1: 700, END: 2500}
# The film starts at the notch, so that a viewer who gets only the first frame sees the point.
POSITIONS = [*range(NOTCH, END + 1), *range(NOTCH)]


def film():
    with running_app() as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=QUIET_BROWSER)
        page = browser.new_page(viewport=VIEWPORT, reduced_motion="reduce")
        page.goto(f"{url}?at=0")
        page.wait_for_selector(".ss-plot .trace", state="attached")
        stage = page.get_by_test_id("stMain").bounding_box()
        for position in POSITIONS:
            seek(page, position)
            page.evaluate("document.activeElement.blur()")
            yield Image.open(io.BytesIO(page.screenshot(clip=stage))).convert("RGB")


def main():
    frames = list(film())
    # With one palette and no dithering, a frame stores only the pixels that changed.
    width, height = frames[0].size
    swatch = Image.new("RGB", (width, 2 * height))
    swatch.paste(frames[0])
    swatch.paste(frames[POSITIONS.index(END)], (0, height))
    palette = swatch.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=5)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [PAUSES.get(position, MILLISECONDS) for position in POSITIONS]
    gif = io.BytesIO()
    first.save(gif, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    if gif.tell() > MOST_BYTES:
        raise SystemExit(f"The animation takes {gif.tell():,} bytes, over {MOST_BYTES:,}.")
    OUTPUT.write_bytes(gif.getvalue())
    print(f"Wrote {gif.tell():,} bytes to {OUTPUT}.")


if __name__ == "__main__":
    main()
