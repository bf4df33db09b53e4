"""The engine in Chromium: its size, its start beside a bare Pyodide's, and reading a paste."""

import io
import json
import tarfile
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from stream_struct.engine.pins import read_pins
from stream_struct.engine.runtime import default_runtime, fetch
from stream_struct.site.reading import read_paste
from tests.benchmarks.app import CHART, new_page, wait_for
from tests.benchmarks.documents import document
from tests.benchmarks.tables import Table, at_most
from tests.browser.driving import QUIET_BROWSER
from tests.browser.engine_page import serving_engine
from tests.browser.hosting import BASE_PATH, build_site, serving
from tests.support import chromium

ROUNDS = 5

BARE_WORKER = """import { loadPyodide } from "./package/pyodide.mjs";
postMessage((await loadPyodide()).runPython("1 + 1"));"""
SECONDS_TO_START = {
    "bare": """() => new Promise((resolve, reject) => {
      const began = performance.now();
      const worker = new Worker("bare.js", { type: "module" });
      worker.onmessage = () => resolve((performance.now() - began) / 1000);
      worker.onerror = reject;
    })""",
    "engine": """async () => {
      const began = performance.now();
      await readPaste({ content: "{}" });
      return (performance.now() - began) / 1000;
    }""",
}
# Each paste has another length, by which the slider shows that the player has it.
SECONDS_TO_FIRST_FRAME = """async (text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const began = performance.now();
  dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  const slider = () => document.querySelector('[aria-label="Position"]');
  while (slider()?.max !== `${text.length}`) await new Promise(requestAnimationFrame);
  await new Promise((resolve) => setTimeout(resolve));
  return (performance.now() - began) / 1000;
}"""
ENGINE_BYTES = """performance.getEntriesByType("resource")
  .filter(({ name }) => name.includes("/engine/"))
  .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0)"""


def write_bare_pyodide(folder):
    """Unpack the same release as its makers publish it, beside a worker that only starts it."""
    pins = [pin for pin in read_pins() if pin.name == "pyodide"]
    (archive,) = fetch(pins, default_runtime()).values()
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
    (folder / "bare.js").write_text(BARE_WORKER)


def starting(browser, root):
    times = {name: [] for name in SECONDS_TO_START}
    with serving_engine(root) as url:
        write_bare_pyodide(root / BASE_PATH)
        for _ in range(ROUNDS):
            for name, script in SECONDS_TO_START.items():
                page = new_page(browser)
                page.goto(url)
                times[name].append(page.evaluate(script))
                page.context.close()
    bare, engine = (median(times[name]) for name in ("bare", "engine"))
    return Table(
        f"Until the engine is ready, in seconds (median of {ROUNDS})",
        ["a bare Pyodide", "the engine", "ratio"],
        [[bare, engine, at_most(engine / bare, 1.5)]],
    )


def native_seconds(text):
    began = time.perf_counter()
    json.dumps(read_paste(text))
    return time.perf_counter() - began


def pasting(page, size):
    native, site = [], []
    for spaces in range(ROUNDS + 1):
        text = document("report", size).replace(":", ":" + " " * spaces, 1)
        site.append(page.evaluate(SECONDS_TO_FIRST_FRAME, text))
        page.keyboard.press("Space")  # a player that plays would take time from the next round
        page.wait_for_timeout(1000)
        native.append(native_seconds(text))
    here, there = median(native[1:]), median(site[1:])  # the first round imports and warms up
    return [size, here * 1000, there * 1000, at_most(there / here, 4)]


def sizes(page, folder):
    (manifest,) = folder.glob("engine-*.json")
    parts = json.loads(manifest.read_bytes())["parts"]
    on_demand = [name for name in parts if name not in ("python", "package")]
    return Table(
        "The engine's download, compressed, in MB",
        ["for", "size"],
        [
            ["a paste with no schema", at_most(page.evaluate(ENGINE_BYTES) / 1e6, 8)],
            *([f"`{name}`, on demand", parts[name]["size"] / 1e6] for name in on_demand),
        ],
    )


def run():
    with TemporaryDirectory() as temporary, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=QUIET_BROWSER)
        yield starting(browser, Path(temporary, "engine"))
        folder = build_site(Path(temporary, "site"))
        with serving(Path(temporary, "site")) as url:
            page = new_page(browser)
            page.goto(url)
            wait_for(page, CHART)
            yield Table(
                f"From a paste to its first frame, in milliseconds (median of {ROUNDS})",
                ["paste", "native Python", "the site", "ratio"],
                [pasting(page, size) for size in ("2 KB", "20 KB")],
            )
            yield sizes(page, folder / "engine")
