"""All of the engine's files, as a site holds them and the app serves them.

Each name includes a hash of the content, so a browser never mixes the files of two builds.
`player/web/engine/parts.js` reads the manifest and the parts that are written here.
"""

import hashlib
import io
import json
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from stream_struct.engine.licences import licence_files
from stream_struct.engine.pins import NpmPackage, Wheel, read_pins
from stream_struct.engine.runtime import default_runtime, fetch
from stream_struct.files.bundled import FOLDER as RECORDINGS
from stream_struct.player.assets import gzipped

Files = dict[str, bytes]
"""The content of each file, by a relative path with forward slashes."""

_PACKAGE: Final = Path(__file__).parents[1]
_WORKER: Final = _PACKAGE / "player" / "web" / "engine" / "worker.js"
_PYODIDE_FILES: Final = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)


@dataclass(frozen=True, slots=True)
class Engine:
    """The files for one folder. The browser's client is given the address of `manifest`."""

    files: Files
    manifest: str


def engine_files(
    runtime: Path | None = None, on_download: Callable[[str], object] = lambda _: None
) -> Engine:
    """Assemble the engine, after fetching whatever the folder `runtime` still lacks."""
    archives = fetch(read_pins(), runtime or default_runtime(), on_download)
    npm = {pin: _untar(data) for pin, data in archives.items() if isinstance(pin, NpmPackage)}
    wheels = {pin: _unzip(data) for pin, data in archives.items() if isinstance(pin, Wheel)}
    pyodide = next(content for pin, content in npm.items() if pin.part == "python")

    contents: dict[str, Files] = defaultdict(dict)
    contents["python"] = {name: pyodide[name] for name in _PYODIDE_FILES}
    contents["package"] = _this_package()
    contents["editor"] = {pin.name: _es_module(npm[pin]) for pin in npm if pin.part == "editor"}
    part_of_module: dict[str, str] = {}
    for wheel, content in wheels.items():
        contents[wheel.part] |= _for_webassembly(content)
        part_of_module |= dict.fromkeys(_top_modules(content), wheel.part)

    files = licence_files(dict([*npm.items(), *wheels.items()]))
    parts = {}
    for part, content in contents.items():
        packed = _pack(content)
        # Some hosts would unpack a file named `.gz` on the way, and others would not.
        name = f"{part}-{_hash(packed)}.bin"
        files[name], parts[part] = packed, {"file": name, "size": len(packed)}

    manifest = json.dumps(
        {
            "parts": parts,
            "partOfModule": part_of_module,
            "worker": _WORKER.read_text(encoding="utf-8"),
        }
    ).encode()
    name = f"engine-{_hash(manifest)}.json"
    return Engine(files | {name: manifest}, name)


def _this_package() -> Files:
    """Return the package's Python, tours and recordings. The worker needs no scripts or styles."""
    sources = [path for path in _PACKAGE.rglob("*") if path.suffix in (".py", ".toml")]
    paths = {path.relative_to(_PACKAGE).as_posix(): path for path in sources}
    paths |= {f"recordings/{path.name}": path for path in RECORDINGS.glob("*.jsonl")}
    return {f"stream_struct/{name}": paths[name].read_bytes() for name in sorted(paths)}


def _for_webassembly(wheel: Files) -> Files:
    """Leave out the modules that were compiled for another platform."""
    return {name: data for name, data in wheel.items() if not name.endswith("-linux-gnu.so")}


def _top_modules(wheel: Files) -> list[str]:
    names = {path.partition("/")[0].removesuffix(".py") for path in wheel}
    return sorted(filter(str.isidentifier, names))


def _es_module(package: Files) -> bytes:
    return package[json.loads(package["package.json"])["exports"]["import"].removeprefix("./")]


def _pack(content: Files) -> bytes:
    """Compress a line of JSON that gives each file's path and size, followed by their bytes.

    JavaScript unpacks this with no library, and sooner than Python could import `zipfile`.
    """
    index = json.dumps([[path, len(data)] for path, data in content.items()])
    return gzipped(b"".join([index.encode(), b"\n", *content.values()]))


def _untar(archive: bytes) -> Files:
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        members = ((member.name, tar.extractfile(member)) for member in tar)
        return {name.partition("/")[2]: file.read() for name, file in members if file}


def _unzip(archive: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(archive)) as wheel:
        return {name: wheel.read(name) for name in wheel.namelist() if not name.endswith("/")}


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
