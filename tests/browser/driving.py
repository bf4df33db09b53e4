"""Start the real app, and work its player as a visitor would."""

import os
import random
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx

from tests.support import ROOT

POSITION = 'input[type=range][aria-label="Position"]'
BACK_TWICE = """(milliseconds) => {
  addEventListener("popstate", () => setTimeout(() => history.back(), milliseconds), {once: true});
  history.back();
}"""
COMPATIBLE = "OpenAI-compatible URL"
QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update"]
_PROVIDER_VARIABLES = ("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "STREAM_STRUCT_")


def free_port():
    """Pick a port below those that the system hands out, which could be taken before use."""
    while True:
        port = random.SystemRandom().randrange(12_000, 32_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


@contextmanager
def running_app(*arguments, environment=None, command=None, cwd=ROOT):
    """Yield the app's URL. `command` ends in the option that takes the port."""
    port = free_port()
    command = command or [sys.executable, "-m", "stream_struct", "--no-browser", "--port"]
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(_PROVIDER_VARIABLES)}
    process = subprocess.Popen(
        [*command, str(port), *map(str, arguments)],
        cwd=cwd,
        env=inherited | (environment or {}),
        stdout=subprocess.DEVNULL,
    )
    url = f"http://127.0.0.1:{port}"
    try:
        while not _is_up(url):
            assert process.poll() is None, "the app exited before it listened"
            time.sleep(0.1)
        yield url
    finally:
        process.kill()
        process.wait()


def _is_up(url):
    try:
        # Loading certificates for each try would take the processor from the app as it starts.
        return httpx.get(f"{url}/_stcore/health", trust_env=False, verify=False).is_success
    except httpx.TransportError:
        return False


def seek(page, position):
    page.locator(POSITION).fill(str(position))


def seek_to_end(page):
    seek(page, page.locator(POSITION).get_attribute("max"))


def position(page):
    return int(page.locator(POSITION).input_value())


def frames_pass(page, count):
    """Wait for some animation frames, in which a player that was running would move."""
    page.evaluate("async (n) => { while (n--) await new Promise(requestAnimationFrame) }", count)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def download(page, name, folder):
    with page.expect_download() as started:
        press(page, name)
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def choose_source(page, name):
    page.locator(".st-key-source").get_by_text(name, exact=True).click()


def type_into(page, label, text):
    """Fill a Streamlit text widget, which sends its value on losing focus."""
    box = page.get_by_label(label, exact=True)
    box.fill(text)
    box.blur()


def open_live(page, url=None):
    choose_source(page, "Live")
    if url:
        page.get_by_role("combobox", name="Provider").click()
        page.get_by_role("option", name=COMPATIBLE).click()
        type_into(page, "Base URL", url)
    return page


def field(page, path, policy=None):
    form = f'[data-policy="{policy}"]' if policy else ""
    return page.locator(f'{form} [data-path="{path}"]')


def value(page, path, policy=None):
    return field(page, path, policy).locator("[data-value]")


def final_fields(page):
    """Map the path of each final field to its text."""
    return dict(
        page.locator('[data-state="final"]').evaluate_all(
            "all => all.map(f => [f.dataset.path, f.querySelector('[data-value]').textContent])"
        )
    )
