"""A page that has the engine and no player, for calling it directly."""

import shutil
from contextlib import contextmanager

from stream_struct.engine.files import engine_files
from tests.browser.hosting import BASE_PATH, serving
from tests.support import ROOT

_PAGE = """<!doctype html><link rel="icon" href="data:,"><script type="module">
import {{ createEngine }} from "./web/engine/client.js";
const engine = createEngine(() => "{manifest}");
window.readPaste = (keywords) => engine.call("stream_struct.site.reading:read_paste", keywords);
</script>"""


@contextmanager
def serving_engine(root):
    """Yield the page's address. It has `readPaste`, and the player's modules are in `web/`."""
    folder, engine = root / BASE_PATH, engine_files()
    shutil.copytree(ROOT / "stream_struct/player/web", folder / "web")
    (folder / "licences").mkdir()
    for name, content in engine.files.items():
        (folder / name).write_bytes(content)
    (folder / "index.html").write_text(_PAGE.format(manifest=engine.manifest))
    with serving(root) as url:
        yield url
