"""Run the examples in the README and the docs.

Each `python` block stands alone. A `text` block straight after it is what it must print; a block
that starts with `>>>` is a doctest.
"""

import doctest
import json
import re
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import ModuleType, SimpleNamespace

import httpx
import pytest
import uvicorn

from tests.streaming.bodies import FAILURE, REFUSAL, body, chat
from tests.support import ROOT

BLOCK = re.compile(r"^```python\n(.*?)^```\n(?:\n*```text\n(.*?)^```$)?", re.DOTALL | re.MULTILINE)
PATIENCE = 20  # seconds; only a failing test waits this long


def examples():
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        text = page.read_text(encoding="utf-8")
        for block in BLOCK.finditer(text):
            line = text.count("\n", 0, block.start()) + 1
            yield pytest.param(*block.groups(), id=f"{page.name}:{line}")


def execute(code, monkeypatch):
    module = ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", module)  # dataclasses look their module up
    exec(compile(code, "<example>", "exec"), vars(module))
    return module


@pytest.mark.parametrize(("code", "output"), list(examples()))
def test_an_example_runs_and_prints_what_is_shown(code, output, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    if code.startswith(">>>"):
        session = doctest.DocTestParser().get_doctest(code, {}, "example", None, 0)
        assert doctest.DocTestRunner(verbose=False).run(session).failed == 0
    else:
        execute(code, monkeypatch)
        assert output is None or capsys.readouterr().out == output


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
def endpoint(provider, monkeypatch, caplog):
    """The address of the library page's own endpoint, served on loopback."""
    settings = {"CHAT_URL": provider.url, "CHAT_KEY": "none", "CHAT_MODEL": "synthetic"}
    for name, value in (settings | {"no_proxy": "127.0.0.1"}).items():
        monkeypatch.setenv(name, value)
    page = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    (code,) = [code for code, _ in BLOCK.findall(page) if "Starlette(" in code]
    config = uvicorn.Config(execute(code, monkeypatch).app, log_config=None, ws="none")
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/answer"
        server.should_exit = True
        thread.join(PATIENCE)
    assert not thread.is_alive()
    assert [record for record in caplog.get_records("call") if record.levelname == "ERROR"] == []


@pytest.mark.parametrize(
    ("stream", "ending"),
    [
        (chat('["a', 'b"', "]"), "complete"),
        (chat('["a', 'b"', finish="length"), "truncated"),
        (chat('["a', 'b"', finish=None), "truncated"),
        (chat('["a', 'b"', then=[REFUSAL]), "refused"),
        (chat('["a', 'b"', then=[FAILURE]), "error"),
    ],
)
def test_the_endpoint_forwards_frames_and_sends_the_ending_last(provider, endpoint, stream, ending):
    provider.stream = stream
    response = httpx.post(endpoint, content="A list, please.", timeout=PATIENCE)
    lines = [json.loads(line) for line in response.iter_lines()]
    assert lines == [{"frame": ["a"]}, {"frame": ["ab"]}, {"ending": ending}]
    assert provider.request["messages"][0]["content"] == "A list, please."


def test_the_endpoint_reports_an_http_error_as_its_ending(provider, endpoint):
    provider.status = 503
    assert httpx.post(endpoint, timeout=PATIENCE).json() == {"ending": "error"}


def test_the_endpoint_closes_the_upstream_request_when_the_browser_leaves(provider, endpoint):
    provider.stream, provider.stalls = chat('["a', finish=None), True
    with httpx.stream("POST", endpoint, timeout=PATIENCE) as response:
        lines = response.iter_lines()
        assert json.loads(next(lines)) == {"frame": ["a"]}
        assert not provider.hung_up.is_set()
    assert provider.hung_up.wait(PATIENCE)
