"""The packages that the engine is made of, as `pins.toml` lists them."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True, slots=True)
class NpmPackage:
    """One version of a package on npm."""

    part: str
    name: str
    version: str
    sha256: str

    @property
    def plain_name(self) -> str:
        """The name as npm writes it in a file's name: `@lezer/lr` becomes `lezer-lr`."""
        return self.name.removeprefix("@").replace("/", "-")

    @property
    def file(self) -> str:
        """The name of its archive."""
        return f"{self.plain_name}-{self.version}.tgz"


@dataclass(frozen=True, slots=True)
class Wheel:
    """One file of a package on PyPI."""

    part: str
    file: str
    sha256: str

    @property
    def name(self) -> str:
        """The package's name."""
        return self.file.split("-")[0]

    @property
    def version(self) -> str:
        """The package's version."""
        return self.file.split("-")[1]

    @property
    def platform(self) -> str:
        """A platform for which pip chooses this file."""
        return self.file.removesuffix(".whl").split("-")[-1].split(".")[-1]


Pin = NpmPackage | Wheel


def read_pins() -> list[Pin]:
    """Return every pinned package."""
    table = tomllib.loads((files("stream_struct.engine") / "pins.toml").read_text(encoding="utf-8"))
    return [*(NpmPackage(**row) for row in table["npm"]), *(Wheel(**row) for row in table["wheel"])]
