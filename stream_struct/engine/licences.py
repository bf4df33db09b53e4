"""The licences of what the engine distributes."""

import json
import re
from collections.abc import Mapping
from typing import Final

from stream_struct.engine.pins import Pin

_LICENCE_FILE: Final = re.compile(r"(.*\.dist-info/(licenses/)?)?(LICEN[CS]E|COPYING)[^/]*")
_PYODIDE_LICENCES: Final = ("MPL-2.0", "Python-2.0.1")
_PYODIDE_NOTICE: Final = """\
Pyodide {version} is distributed here unchanged, under the Mozilla Public License 2.0.
Its source is at https://github.com/pyodide/pyodide, where the libraries that are compiled into it
are listed. It includes CPython, under the Python License. Both licences follow.
"""


def licence_files(packages: Mapping[Pin, Mapping[str, bytes]]) -> dict[str, bytes]:
    """Return a text file for each package, given the files in each one's archive."""
    # Pyodide's archive names its licence without holding the text, so that comes from SPDX's list.
    spdx = next(content for pin, content in packages.items() if pin.part == "licences")
    files = {}
    for pin, content in packages.items():
        if pin.part == "licences":
            continue
        texts = [data.decode() for path, data in content.items() if _LICENCE_FILE.fullmatch(path)]
        if pin.part == "python":
            rows = [json.loads(spdx[f"licenses/{name}.json"]) for name in _PYODIDE_LICENCES]
            texts = [_PYODIDE_NOTICE.format(version=pin.version), *(r["licenseText"] for r in rows)]
        name = pin.name.removeprefix("@").replace("/", "-")
        files[f"licences/{name}-{pin.version}.txt"] = "\n\n".join(texts).encode()
    return files
