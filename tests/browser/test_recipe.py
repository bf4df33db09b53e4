"""The server and the page of docs/guides/browser.md, together, in front of a synthetic provider."""

import json
import re
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
import uvicorn
from playwright.sync_api import expect

from stream_struct import stream_partial_json, stream_patches
from tests.streaming.bodies import FAILURE, REFUSAL, body, chat
from tests.support import ROOT

PATIENCE = 30  # seconds; only a failing test waits this long
ODD = (
    '{"__proto__": {"polluted": "ye\\ns"}, "a/b": {"~1": ["<b>é</b>", 1.5e3, {"__proto__": 1}]},'
    ' "constructor": {"prototype": {"polluted": true}}, "": "x", "": -2.5}'
)


def block(language, holding):
    page = (ROOT / "docs/guides/browser.md").read_text(encoding="utf-8")
    blocks = re.findall(rf"^```{language}\n(.*?)^```$", page, re.DOTALL | re.MULTILINE)
    (code,) = [code for code in blocks if holding in code]
    return code


@pytest.fixture
def provider():
    """A synthetic provider on loopback. If it `stalls`, it waits for its caller to hang up."""
    state = SimpleNamespace(status=200, stream=[], stalls=False, hung_up=threading.Event())

    class Handler(BaseHTTPRequestHandler):
        timeout = PATIENCE

        def do_POST(self):
            state.request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(state.status)
            self.end_headers()
            self.wfile.write(body(state.stream))
            if state.stalls and self.rfile.read(1) == b"":
                state.hung_up.set()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        state.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield state
        server.shutdown()


@pytest.fixture
def site(provider, monkeypatch, caplog, tmp_path):
    """The address of the page, served on loopback."""
    settings = {"CHAT_URL": provider.url, "no_proxy": "127.0.0.1"}  # the docs ask no more
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "index.html").write_text(block("html", "<form>"), encoding="utf-8")
    names = {}
    exec(block("python", "Starlette("), names)
    server = uvicorn.Server(uvicorn.Config(names["app"], log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        server.should_exit = True
        thread.join(PATIENCE)
    assert not thread.is_alive()
    assert [record for record in caplog.get_records("call") if record.levelname == "ERROR"] == []


def ask(page, ending):
    """Submit the form, and return the value that the page shows at this ending."""
    page.get_by_role("button").click()
    expect(page.locator("output")).to_have_text(ending)
    return json.loads(page.locator("pre").text_content() or "null")


def test_the_page_shows_the_value_and_every_ending(provider, site, visit):
    page = visit(site, ready="form")
    page.get_by_label("Prompt").fill("A list, please.")
    provider.stream = chat(*ODD)
    assert ask(page, "complete") == json.loads(ODD)
    assert page.evaluate("({}).polluted") is None
    assert page.locator("b").count() == 0
    assert provider.request["messages"][0]["content"] == "A list, please."
    for provider.stream, ending in [
        (chat('["a', 'b"', finish="length"), "truncated"),
        (chat('["a', 'b"', then=[REFUSAL]), "refused"),
        (chat('["a', 'b"', finish=None), "truncated"),
        (chat('["a', 'b"', then=[FAILURE]), "error"),
        (chat('["a', 'b"', ", 1e999]"), "error"),
    ]:
        assert ask(page, ending) == ["ab"]
    provider.status = 503
    assert ask(page, "error") is None

    # A response of the server's own that stops inside a line, with no ending.
    cut = '{"patch": [{"op": "add", "path": "", "value": [1]}]}\n{"ending": "comp'
    page.route("**/answer", lambda route: route.fulfill(body=cut))
    assert ask(page, "truncated") == [1]

    reducer = re.search(r"function apply.*?\n  }\n", block("html", "<form>"), re.DOTALL)[0]
    frames = page.evaluate(
        f"""(patches) => {{ {reducer} let value;
        return JSON.parse(patches).map((p) => JSON.stringify(value = p.reduce(apply, value)));
        }}""",
        json.dumps(list(stream_patches(ODD, policy="eager"))),
    )
    assert list(map(json.loads, frames)) == list(stream_partial_json(ODD, policy="eager"))


def test_a_visitor_who_leaves_closes_the_request_to_the_provider(provider, site, visit):
    provider.stream, provider.stalls = chat('["a', finish=None), True
    page = visit(site, ready="form")
    page.get_by_role("button").click()
    expect(page.locator("pre")).to_contain_text('"a"')
    assert not provider.hung_up.is_set()
    page.close()
    assert provider.hung_up.wait(PATIENCE)
