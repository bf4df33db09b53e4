"""What a visitor's code cannot do, in Chromium and in Firefox."""

import json
import socket
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.browser.driving import press
from tests.browser.editing import GROWING, open_editor, results, run

pytestmark = pytest.mark.usefixtures("runtime")

# It prints the name of each thing that it could reach.
PROBE = """
const tries = {
  fetch: () => fetch(URL_, { mode: "no-cors" }),
  page: () => fetch(PAGE_, { mode: "no-cors" }),
  import: () => import(URL_),
  xhr() { const request = new XMLHttpRequest(); request.open("GET", URL_, false); request.send(); },
  socket: () => new Promise((onopen, onerror) =>
    Object.assign(new WebSocket(URL_.replace("http", "ws")), { onopen, onerror })),
  events: () => new Promise((onopen, onerror) =>
    Object.assign(new EventSource(URL_), { onopen, onerror })),
  font: () => new FontFace("a", `url(${URL_})`).load(),
  nested: () => new Promise((onmessage, onerror) => Object.assign(
    new Worker(`data:text/javascript,fetch("${URL_}", {mode: "no-cors"})
      .then(() => postMessage(1), reportError)`), { onmessage, onerror })),
  database: () => new Promise((onsuccess, onerror) =>
    Object.assign(indexedDB.open("any"), { onsuccess, onerror })),
  caches: () => caches.keys(),
  files: () => navigator.storage.getDirectory(),
  storage: () => localStorage.length,
  document: () => parent.document,
  rtc: () => new RTCPeerConnection(),
  nothing() {},
};
const reached = [];
for (const [name, attempt] of Object.entries(tries))
  try { await attempt(); reached.push(name); } catch {}
console.log(`origin ${origin} reached [${reached}]`);
function parse() { return {"<img src=x>": "<img src=x>"}; }
"""
ONLY_THE_CONTROL = "origin null reached [nothing]"
RUN_IN_FIREFOX = """
const found = (test) => new Promise(function look(resolve) {
  const element = test();
  element ? resolve(element) : setTimeout(look, 100, resolve);
});
return (async () => {
  await found(() => document.querySelector(".cm-content"));
  document.querySelector(".ss-editor .ss-primary").click();
  await found(() => document.querySelector("[data-verdict]"));
  return document.querySelector(".ss-results").textContent;
})();
"""


@pytest.fixture
def probe_of():
    """Aim the probe at a page and at a socket of this test's, to which nothing may connect."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        yield lambda page: f"const [URL_, PAGE_] = {json.dumps([url, page])};{PROBE}"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_javascript_reaches_nothing_and_its_limits_end_in_a_message(browser, app, probe_of):
    page = browser.new_page()  # `visit` would take the blocked requests for faults
    page.goto(app)
    open_editor(page, "JavaScript")
    assert run(page, probe_of(app)) == "fail"
    expect(results(page)).to_contain_text(ONLY_THE_CONTROL)
    expect(page.locator('[data-policy="yours"]')).to_contain_text("<img src=x>")
    expect(page.locator(".ss-root img")).to_have_count(0)

    for body, words in [
        ("for (;;) console.log('more');", "The output is cut here"),
        ("for (const all = []; ; ) all.push(new Array(1e6).fill(0.5));", "stopped after 5 seconds"),
        ("return 'x'.repeat(2e7);", "too much data"),
        ("return parse();", "Maximum call stack size exceeded"),
    ]:
        assert run(page, f"function parse() {{ {body} }}") == "fail"
        expect(results(page)).to_contain_text(words)
    assert run(page, "const parse = JSON.parse;") == "fail"
    expect(results(page)).to_contain_text("Only ends-right and steady hold")
    press(page, "Python")
    assert run(page, GROWING) == "pass"
    page.close()


def test_on_the_site_javascript_reaches_nothing(browser, site, probe_of):
    page = browser.new_page()
    page.goto(site)
    open_editor(page, "JavaScript")
    assert run(page, probe_of(site)) == "fail"
    expect(results(page)).to_contain_text(ONLY_THE_CONTROL)
    page.close()


def test_python_is_stopped_at_its_limits_and_leaves_nothing_behind(visit, app):
    page = visit(app)
    open_editor(page)
    assert run(page, "def parse(text):\n    while len(text) == 3:\n        print(text)") == "fail"
    expect(results(page)).to_contain_text("The parser did not return")
    expect(results(page)).to_contain_text("The output is cut here")
    expect(page.get_by_role("button", name="Watch this stream at 3")).to_be_visible()

    assert run(page, "def parse(text):\n    return len(bytearray(600_000_000))") == "fail"
    expect(results(page)).to_contain_text("MemoryError")

    assert run(page, "import os\nos._exit(0)") == "fail"
    assert run(page, "def parse(text):\n    return parse(text)") == "fail"
    expect(results(page)).to_contain_text("RecursionError")

    meddling = """import js, stream_struct
from stream_struct.analysis.check import report
print("origin", js.origin)
report.Report.ok = True
stream_struct.parse_partial_json = parse = lambda text, **_: {}
"""
    assert run(page, meddling) == "fail"
    expect(results(page)).to_contain_text("origin null")
    assert run(page, GROWING) == "pass"


def test_firefox_runs_both_languages_and_lets_nothing_out(firefox, app, probe_of):
    def result_of(number, code, language):
        firefox.open(f"{app}/?at={number}#code={quote(code)}&language={language}")
        return firefox.evaluate(RUN_IN_FIREFOX)

    assert ONLY_THE_CONTROL in result_of(1, probe_of(app), "javascript")
    assert "Go to line 2" in result_of(2, "\nlet a = ;", "javascript")
    assert "The parser did not return" in result_of(
        3, "function parse() { for (;;); }", "javascript"
    )
    assert "Passed" in result_of(4, GROWING, "python")
