"""The app and an export in Firefox, through WebDriver: Playwright drives only its own build."""

import shutil
import subprocess

import httpx
import pytest

from stream_struct.files.bundled import load_bundled
from stream_struct.player.export import export_html
from stream_struct.player.scene import Cue, prepare
from stream_struct.player.tour_file import TourFile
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

WAIT_FOR_PLAYER = """
const [title, position] = arguments;
const isThere = () => document.querySelector(".ss-root")?.innerText.includes(title) &&
  document.querySelector('[aria-label="Position"]').value === `${position}`;
return new Promise(function look(resolve) {
  isThere() ? resolve(location.search + location.hash) : setTimeout(look, 50, resolve);
});
"""


class Firefox:
    """One window, worked through WebDriver's commands."""

    def __init__(self, client, options):
        self._client, self.session = client, "/session"
        opened = self.command("", capabilities={"alwaysMatch": options})
        self.session += f"/{opened['sessionId']}"

    def command(self, path, **body):
        response = self._client.post(self.session + path, json=body)
        assert response.is_success, response.text
        return response.json()["value"]

    def open(self, url):
        self.command("/url", url=url)

    def evaluate(self, script, *arguments):
        return self.command("/execute/sync", script=script, args=arguments)

    def find(self, name):
        """Wait for the button with this text or label, and return its id."""
        path = f'//button[normalize-space()="{name}" or @aria-label="{name}"]'
        (element,) = self.command("/element", using="xpath", value=path).values()
        return element

    def press(self, name):
        self.command(f"/element/{self.find(name)}/click")

    def address_at(self, title, position):
        """Wait until the player shows this, and return the address from its `?` on."""
        return self.evaluate(WAIT_FOR_PLAYER, title, position)


@pytest.fixture(scope="module")
def firefox():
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
    options = {
        "moz:firefoxOptions": {
            "args": ["-headless", "-width=1366", "-height=860"],
            "prefs": {"dom.events.testing.asyncClipboard": True},  # a test may read the clipboard
        },
        "timeouts": {"script": PATIENCE_SECONDS * 1000, "implicit": PATIENCE_SECONDS * 1000},
    }
    try:
        window = Firefox(client, options)
        yield window
        client.delete(window.session)
    finally:
        client.close()
        driver.kill()
        driver.wait()


def test_the_app_and_an_export_play_to_the_end(firefox, app, tmp_path):
    export = tmp_path / "player.html"
    export.write_bytes(export_html(prepare(load_bundled("growth")), Cue(68, {"speed": 8})))
    for url in (f"{app}?at=68&speed=8", export.as_uri()):
        firefox.open(url)
        assert firefox.evaluate(PLAY_TO_THE_END) == {
            "atTheNotch": "taken back",
            "rating": "4.5",
            "finalFields": 8,
            "endingIsOnScreen": True,
        }


@pytest.mark.parametrize("host", ["app", "file"])
def test_history_and_the_clipboard_keep_the_moment(firefox, request, tmp_path, host):
    tour = TourFile().read()
    first, second = tour.lessons[:2]
    if host == "app":
        url = f"{request.getfixturevalue('app')}/"
    else:
        (tmp_path / "tour.html").write_bytes(export_html(None, first.cue, tour))
        url = (tmp_path / "tour.html").as_uri()
    stepped = second.cue.at + 1
    changed = f"?lesson=2&at={stepped}&panel=wire#code=kept"

    firefox.open(f"{url}?lesson=1#code=kept")
    firefox.press("Next")
    assert firefox.address_at(second.title, second.cue.at) == "?lesson=2#code=kept"
    for name in ("Step forward", "Wire", "Copy link"):
        firefox.press(name)
    firefox.find("Copied")
    assert firefox.evaluate("return navigator.clipboard.readText()") == url + changed

    firefox.command("/back")
    assert firefox.address_at(first.title, first.cue.at) == "?lesson=1#code=kept"
    for move in ("/forward", "/refresh"):
        firefox.command(move)
        assert firefox.address_at(second.title, stepped) == changed
