import hashlib
import io
import json
import os
import tarfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from stream_struct.engine.pins import NpmPackage, Wheel, read_pins
from stream_struct.engine.runtime import fetch
from stream_struct.errors import SourceError


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def tarball():
    manifest, buffer = b'{"name": "@acme/tiny", "version": "1.0.0"}', io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        member = tarfile.TarInfo("package/package.json")
        member.size = len(manifest)
        tar.addfile(member, io.BytesIO(manifest))
    return buffer.getvalue()


def wheel():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as file:
        about = "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n"
        file.writestr("tiny-1.0.dist-info/METADATA", about)
        file.writestr("tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    return buffer.getvalue()


TARBALL, WHEEL = tarball(), wheel()
PACKAGE = NpmPackage("editor", "@acme/tiny", "1.0.0", sha256(TARBALL))
PURE = Wheel("schema", "tiny-1.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl", sha256(WHEEL))


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """Serve one package as npm and one as PyPI would, configured as a user's own mirror is."""
    folder = tmp_path / "registry"
    (folder / "@acme/tiny/-").mkdir(parents=True)
    (folder / "@acme/tiny/-/tiny-1.0.0.tgz").write_bytes(TARBALL)
    (folder / "tiny").mkdir()
    (folder / "tiny" / PURE.file).write_bytes(WHEEL)

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if self.path.lower() == "/@acme%2ftiny":
                self.path = "/versions.json"
            super().do_GET()

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    url = f"http://127.0.0.1:{server.server_port}"
    version = {"name": PACKAGE.name, "version": "1.0.0"}
    version["dist"] = {"tarball": f"{url}/@acme/tiny/-/tiny-1.0.0.tgz"}
    (folder / "versions.json").write_text(json.dumps({"versions": {"1.0.0": version}}))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.delenv("npm_config_registry", raising=False)
    monkeypatch.setenv("NPM_CONFIG_REGISTRY", url)
    monkeypatch.setenv("NPM_CONFIG_CACHE", str(tmp_path / "npm"))
    monkeypatch.setenv("PIP_INDEX_URL", url)
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", url)
    yield folder
    server.shutdown()
    server.server_close()


@pytest.fixture
def without_npm(monkeypatch):
    monkeypatch.setenv("PATH", "")


@pytest.mark.slow
def test_pip_and_npm_fetch_from_the_users_registries_once(registry, tmp_path):
    fetched = []
    for _ in range(2):
        archives = fetch([PACKAGE, PURE], tmp_path / "runtime", fetched.append)
        assert archives == {PACKAGE: TARBALL, PURE: WHEEL}
    assert fetched == ["@acme/tiny", "tiny"]


def test_without_npm_its_settings_still_name_the_registry(
    registry, without_npm, tmp_path, monkeypatch
):
    url = os.environ["NPM_CONFIG_REGISTRY"]
    monkeypatch.delenv("NPM_CONFIG_REGISTRY")
    monkeypatch.setattr("stream_struct.engine.runtime._PUBLIC_NPM", f"{url}/wrong")
    (tmp_path / "npmrc").write_text(f"@acme:fund=false\r\nregistry = {url}/\r\n", "utf-8-sig")
    monkeypatch.setenv("NPM_CONFIG_USERCONFIG", str(tmp_path / "npmrc"))
    assert fetch([PACKAGE], tmp_path / "runtime") == {PACKAGE: TARBALL}


def test_several_builds_can_fill_one_cache_at_once(registry, without_npm, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: fetch([PACKAGE], tmp_path / "runtime"), range(4)))
    assert results == [{PACKAGE: TARBALL}] * 4
    assert [path.name for path in (tmp_path / "runtime").iterdir()] == [PACKAGE.file]


def test_a_damaged_file_in_the_cache_is_fetched_again(registry, without_npm, tmp_path):
    (tmp_path / PACKAGE.file).write_bytes(TARBALL[:-1])
    assert fetch([PACKAGE], tmp_path) == {PACKAGE: TARBALL}
    assert (tmp_path / PACKAGE.file).read_bytes() == TARBALL


def test_a_download_with_a_wrong_hash_is_refused_and_not_kept(registry, without_npm, tmp_path):
    (registry / "@acme/tiny/-/tiny-1.0.0.tgz").write_bytes(TARBALL + b"\0")
    with pytest.raises(SourceError, match=r"acme-tiny-1\.0\.0\.tgz is refused: its SHA-256"):
        fetch([PACKAGE], tmp_path / "runtime")
    assert list((tmp_path / "runtime").iterdir()) == []


@pytest.mark.parametrize(
    ("pin", "tool"),
    [
        (NpmPackage("editor", "absent", "1.0.0", ""), "npm"),
        pytest.param(Wheel("", "absent-1-py3-none-any.whl", ""), "pip", marks=pytest.mark.slow),
    ],
)
def test_a_failed_download_says_what_to_do(registry, without_npm, tmp_path, pin, tool):
    with pytest.raises(SourceError, match=f"with {tool} .*absent.* needs the network once"):
        fetch([pin], tmp_path)


def test_a_cache_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SourceError, match="cannot be kept in"):
        fetch([PACKAGE], tmp_path / "file" / "runtime")


def test_each_pin_has_a_file_and_a_hash_of_its_own():
    pins = read_pins()
    assert len({pin.file for pin in pins}) == len({pin.sha256 for pin in pins}) == len(pins) > 0
