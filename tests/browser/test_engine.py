"""In a browser, the engine reads every shared stream as `inspect` does on the command line."""

import json
import re

import pytest

from stream_struct.site.reading import read_paste
from tests.browser.engine_page import serving_engine
from tests.cli.running import run

# It reports from the timeline, which is all that the player knows of a stream.
INSPECT = """async ({bytes, ...keywords}) => {
  const { Timeline } = await import("./web/data/timeline.js");
  const content = Uint8Array.from(bytes);
  const { stream, streams, problems } = await readPaste({ content, ...keywords });
  if (!stream) return { problems };
  const timeline = new Timeline();
  timeline.apply(stream.scene.patch);

  function jsonOf(node) {
    if (node.type === "string") return JSON.stringify(node.textAt(Infinity));
    if (node.isField) return node.textAt(Infinity);
    const members = [...node.members].map(([key, versions]) =>
      (node.type === "object" ? `${JSON.stringify(key)}:` : "") + jsonOf(versions.at(-1)));
    return node.type === "object" ? `{${members}}` : `[${members}]`;
  }
  const answers = timeline.channels.filter((one) => one.hasDocument && one.aside !== "withdrawn");
  const documents = answers.map((channel) => {
    const [root] = channel.trace.nodes;
    const isDone = root?.end < Infinity && !channel.fault;
    return isDone ? { json: jsonOf(root) } : { text: channel.slice(channel.start ?? 0, Infinity) };
  });
  const { ending } = timeline.status;
  return { ending, documents, count: streams.length || 1, patch: stream.scene.patch };
}"""


@pytest.fixture(scope="module")
def page(browser, runtime, tmp_path_factory):
    with serving_engine(tmp_path_factory.mktemp("engine")) as url:
        page = browser.new_page()
        page.goto(url)
        yield page
        page.close()


def in_the_browser(page, path, stream):
    keywords = {"bytes": list(path.read_bytes()), "name": path.name, "stream": stream}
    return page.evaluate(INSPECT, keywords)


def differences(path, stream, seen):
    """Yield whatever the browser saw of a stream that this machine's Python does not."""
    native = read_paste(path.read_bytes(), path.name, stream=stream)
    result = run("inspect", path, "--json", "--stream", stream)
    if "problems" in seen:
        if (result.exit_code, seen["problems"]) != (2, native["problems"]):
            yield seen["problems"]
        return
    report = json.loads(result.stdout)
    expected = [{k: one[k] for k in ("value", "text") if k in one} for one in report["documents"]]
    documents = [
        {"value": json.loads(one["json"])} if "json" in one else one for one in seen["documents"]
    ]
    if (seen["ending"], documents) != (report["ending"], expected):
        yield seen["ending"], documents
    # The patch also has the dialect, the message, the notes, and every way at every character.
    if json.loads(seen["patch"]) != json.loads(native["stream"]["scene"]["patch"]):
        yield "another timeline"


def test_every_shared_stream_gives_what_inspect_gives(page, shared):
    paths = sorted(shared.glob("*streams/*"))
    paths = [path for path in paths if path.name not in ("README.md", "manifest.json")]
    assert len(paths) > 100
    found = []
    for path in paths:
        first = in_the_browser(page, path, 1)
        for stream in range(1, first.get("count", 1) + 1):
            seen = first if stream == 1 else in_the_browser(page, path, stream)
            found += [(path.name, stream, one) for one in differences(path, stream, seen)]
    assert found == []


def test_a_package_is_fetched_only_when_a_paste_needs_it(page):
    def parts_fetched_for(**keywords):
        assert page.evaluate("async (k) => (await readPaste(k)).problems", keywords) == []
        urls = page.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
        return set(re.findall(r"/(\w+)-\w+\.bin", " ".join(urls)))

    page.reload()
    assert parts_fetched_for(content='{"a": 1}') == {"python", "package"}
    with_schema = parts_fetched_for(content='{"a": 2}', schema='{"type": "object"}')
    assert with_schema == {"python", "package", "schema", "typing"}


def test_a_paste_that_nests_without_end_is_told_so_and_the_next_is_read(page):
    problem = "(content) => readPaste({content}).then((r) => r.problems.join(), (e) => e.message)"
    assert "deeper than the limit" in page.evaluate(problem, "[" * 100_000)
    assert page.evaluate(problem, "[1]") == ""
