"""The app and an export in Firefox, through WebDriver: Playwright drives only its own build."""

import shutil
import subprocess

import httpx
import pytest

from stream_struct.files.bundled import load_bundled
from stream_struct.player.export import export_html
from stream_struct.player.scene import Cue, prepare
from tests.browser.driving import free_port
from tests.support import unavailable

pytestmark = pytest.mark.slow

PATIENCE_SECONDS = 90
PLAY_TO_THE_END = """
const found = (selector) => new Promise(function look(resolve) {
  const element = document.querySelector(selector);
  element ? resolve(element) : setTimeout(look, 50, resolve);
});
return (async () => {
  await found(".ss-plot .trace");
  const rating = await found('[data-path="/rating"]');
  const atTheNotch = rating.dataset.status;
  (await found('[aria-label="Play"]')).click();
  const ending = await found('[data-ending="complete"]');
  return {
    atTheNotch,
    rating: rating.querySelector("[data-value]").textContent,
    finalFields: document.querySelectorAll('[data-state="final"]').length,
    endingIsOnScreen: ending.getBoundingClientRect().bottom <= innerHeight,
  };
})();
"""


@pytest.fixture
def firefox():
    """Yield a function that opens a URL, and returns what a script finds there."""
    if not (shutil.which("firefox") and shutil.which("geckodriver")):
        unavailable("no firefox and geckodriver on PATH")
    port = free_port()
    driver = subprocess.Popen(["geckodriver", "--port", str(port)], stdout=subprocess.DEVNULL)
    client = httpx.Client(
        base_url=f"http://127.0.0.1:{port}",
        transport=httpx.HTTPTransport(retries=7),
        timeout=2 * PATIENCE_SECONDS,
        trust_env=False,
    )

    def post(path, **body):
        response = client.post(path, json=body)
        assert response.is_success, response.text
        return response.json()["value"]

    def run(url, script):
        post(f"{session}/url", url=url)
        return post(f"{session}/execute/sync", script=script, args=[])

    wanted = {
        "moz:firefoxOptions": {"args": ["-headless", "-width=1366", "-height=860"]},
        "timeouts": {"script": PATIENCE_SECONDS * 1000},
    }
    try:
        session = "/session/" + post("/session", capabilities={"alwaysMatch": wanted})["sessionId"]
        yield run
        client.delete(session)
    finally:
        client.close()
        driver.kill()
        driver.wait()


def test_the_app_and_an_export_play_to_the_end(firefox, app, tmp_path):
    export = tmp_path / "player.html"
    export.write_bytes(export_html(prepare(load_bundled("growth")), Cue(68, {"speed": 8})))
    for url in (f"{app}?at=68&speed=8", export.as_uri()):
        assert firefox(url, PLAY_TO_THE_END) == {
            "atTheNotch": "taken back",
            "rating": "4.5",
            "finalFields": 8,
            "endingIsOnScreen": True,
        }
