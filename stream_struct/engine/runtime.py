"""Fetch the pinned packages once, verify them, and keep them in a folder.

pip and npm do the fetching, so the user's own registries, credentials and certificates apply.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import httpx
from platformdirs import user_cache_path

from stream_struct.engine.pins import NpmPackage, Pin, Wheel
from stream_struct.errors import SourceError
from stream_struct.files.disk import write_atomically

RUNTIME_VARIABLE: Final = "STREAM_STRUCT_RUNTIME"

_PYODIDE_PYTHON: Final = "3.14"
_PUBLIC_NPM: Final = "https://registry.npmjs.org"
_PATIENCE_SECONDS: Final = 600
_LONGEST_SILENCE_SECONDS: Final = 60
_ADVICE: Final = "It needs the network once, or a folder that already holds it: --runtime DIR."


def default_runtime() -> Path:
    """Return the folder that is used when none is named."""
    return Path(os.environ.get(RUNTIME_VARIABLE) or user_cache_path("stream-struct") / "runtime")


def fetch(
    pins: Sequence[Pin], runtime: Path, on_download: Callable[[str], object] = lambda _: None
) -> dict[Pin, bytes]:
    """Return the verified archive of each pin. Those that `runtime` lacks are downloaded into it.

    A damaged file in `runtime` is downloaded again. `on_download` is told what is being fetched.
    """
    archives = {pin: data for pin in pins if (data := _verified(pin, runtime)) is not None}
    packages = [pin for pin in pins if isinstance(pin, NpmPackage) and pin not in archives]
    wheels = [pin for pin in pins if isinstance(pin, Wheel) and pin not in archives]
    if not (packages or wheels):
        return archives
    try:
        runtime.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SourceError(f"The engine cannot be kept in {runtime}: {error.strerror}.") from None

    def keep(downloaded: Sequence[Pin], folder: Path) -> None:
        for pin in downloaded:
            if (data := _verified(pin, folder)) is None:
                raise SourceError(
                    f"The download of {pin.file} is refused: its SHA-256 is not the pinned one. "
                    "Check the registry or the proxy that it came from."
                )
            write_atomically(runtime / pin.file, data)
            archives[pin] = data

    with TemporaryDirectory() as downloads:
        folder = Path(downloads)
        if packages:
            on_download(_name_some(packages))
            _download_from_npm(packages, folder)
            keep(packages, folder)
        for platform in dict.fromkeys(wheel.platform for wheel in wheels):
            group = [wheel for wheel in wheels if wheel.platform == platform]
            on_download(_name_some(group))
            _download_with_pip(group, platform, folder)
            keep(group, folder)
    return {pin: archives[pin] for pin in pins}


def _name_some(pins: Sequence[Pin]) -> str:
    return pins[0].name + (f" and {len(pins) - 1} more" if len(pins) > 1 else "")


def _verified(pin: Pin, folder: Path) -> bytes | None:
    try:
        data = (folder / pin.file).read_bytes()
    except OSError:
        return None
    return data if hashlib.sha256(data).hexdigest() == pin.sha256 else None


def _download_with_pip(wheels: Sequence[Wheel], platform: str, folder: Path) -> None:
    target = ["--platform", platform, "--python-version", _PYODIDE_PYTHON, "--only-binary=:all:"]
    wanted = [f"{wheel.name}=={wheel.version}" for wheel in wheels]
    options = ["--quiet", "--no-input", "--no-deps", "--retries=1", "--dest", str(folder)]
    _run("pip", [sys.executable, "-m", "pip", "download", *options, *target, *wanted])


def _download_from_npm(packages: Sequence[NpmPackage], folder: Path) -> None:
    if npm := shutil.which("npm"):
        wanted = [f"{package.name}@{package.version}" for package in packages]
        options = ["--loglevel=error", "--ignore-scripts", "--fetch-retries=0"]
        _run("npm", [npm, "pack", *options, "--pack-destination", str(folder), *wanted])
        return
    # Many Python users have no Node.js. A registry serves each archive at a known address.
    registry = _npm_registry().rstrip("/")
    for package in packages:
        archive = f"{package.name.rpartition('/')[2]}-{package.version}.tgz"
        try:
            url = f"{registry}/{package.name}/-/{archive}"
            response = httpx.get(url, follow_redirects=True, timeout=_LONGEST_SILENCE_SECONDS)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise _not_fetched("npm", type(error).__name__) from None
        if not response.is_success:
            raise _not_fetched("npm", f"status {response.status_code} for {package.name}")
        (folder / package.file).write_bytes(response.content)


def _npm_registry() -> str:
    """Return the registry that the environment or the user's `.npmrc` names, or else npm's own."""
    variables = {name.upper(): value for name, value in os.environ.items()}
    npmrc = Path(variables.get("NPM_CONFIG_USERCONFIG") or Path.home() / ".npmrc")
    settings = npmrc.read_text(encoding="utf-8-sig", errors="replace") if npmrc.is_file() else ""
    named = re.findall(r"""(?m)^\s*registry\s*=\s*["']?([^\s"']+)""", settings)
    return variables.get("NPM_CONFIG_REGISTRY") or (named[-1] if named else _PUBLIC_NPM)


def _run(tool: str, command: list[str]) -> None:
    try:
        subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_PATIENCE_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise _not_fetched(tool, f"no answer in {_PATIENCE_SECONDS} seconds") from None
    except subprocess.CalledProcessError as error:
        lines = error.stderr.strip().splitlines() or [f"exit status {error.returncode}"]
        # npm begins with the cause and ends with the path of its log. pip ends with the cause.
        raise _not_fetched(tool, lines[0 if tool == "npm" else -1]) from None


def _not_fetched(tool: str, reason: str) -> SourceError:
    return SourceError(f"The engine could not be fetched with {tool} ({reason}). {_ADVICE}")
