"""Work Firefox through WebDriver, since Playwright drives only its own build of it."""

import shutil
import subprocess
from contextlib import contextmanager

import httpx

from tests.browser.driving import free_port
from tests.support import unavailable

PATIENCE_SECONDS = 180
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
        # Going straight from a server's page to a file can return before the old page has gone.
        self.command("/url", url="about:blank")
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


@contextmanager
def running_firefox():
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
