"""Other people's parsers, by name: a library, a function of the user's, or a file of frames.

`named_parser` is safe to call with a visitor's words. `load_parsers` runs code and reads files, so
only the command line may reach it.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from importlib import import_module, metadata, util
from pathlib import Path
from typing import Any, Final

from stream_struct.analysis.foreign import FramesFile, OtherParser, Reparser
from stream_struct.errors import SourceError
from stream_struct.files.disk import protect_input


@dataclass(frozen=True, slots=True)
class _Library:
    """Where a library's partial parser is, and the options that its docs give for a stream."""

    distribution: str
    module: str
    function: str
    options: dict[str, Any]


_LIBRARIES: Final = {
    # Pydantic's core holds jiter, and this mode is what the official SDKs ask of it.
    "jiter": _Library(
        "pydantic-core", "pydantic_core", "from_json", {"allow_partial": "trailing-strings"}
    ),
    "langchain": _Library("langchain-core", "langchain_core.utils.json", "parse_partial_json", {}),
    "partial-json-parser": _Library("partial-json-parser", "partial_json_parser", "loads", {}),
    "json-repair": _Library("json-repair", "json_repair", "loads", {"stream_stable": True}),
}
LIBRARIES: Final = tuple(_LIBRARIES)


def installed() -> list[str]:
    """Name the libraries that are there, without importing them."""
    return [name for name, at in _LIBRARIES.items() if util.find_spec(at.module.split(".")[0])]


def named_parser(name: str) -> Reparser:
    """Return one of `LIBRARIES`."""
    if name not in _LIBRARIES:
        raise SourceError(
            f"There is no parser called {name!r}. Name one of {', '.join(LIBRARIES)}; or, on the "
            "command line, module:function, file.py:function, file.mjs:function or a .jsonl file "
            "of frames. The check also takes json.loads and the names of the policies."
        )
    library = _LIBRARIES[name]
    try:
        function = getattr(import_module(library.module), library.function)
    except ImportError:
        raise SourceError(
            f"{name} is not installed. Run `pip install {library.distribution}`, or get them all "
            "with `pip install '.[compare]'` in a clone of stream_struct."
        ) from None
    version = metadata.version(library.distribution)
    release = version if library.distribution == name else f"{library.distribution} {version}"
    return Reparser(name, partial(function, **library.options), release, name == "jiter")


def load_parsers(
    ways: Iterable[str], on_print: Callable[[str], object] = lambda _: None
) -> list[OtherParser]:
    """Load what `--compare` names. `on_print` gets the lines that a user's function prints."""
    parsers: dict[str, OtherParser] = {}
    for way in dict.fromkeys(ways):
        parser = _load(way, on_print)
        if parsers.setdefault(parser.name, parser) is not parser:
            raise SourceError(f"Two ways would both be called {parser.name}. Rename one file.")
    return list(parsers.values())


def _load(way: str, on_print: Callable[[str], object]) -> OtherParser:
    if way.lower().endswith(".jsonl"):
        return FramesFile.read(Path(way))
    if way in _LIBRARIES:
        return named_parser(way)
    # Imported here, because a browser's Python has no processes.
    from stream_struct.analysis.child import CODE_SUFFIXES, ChildParser

    if way.rstrip(":").endswith(CODE_SUFFIXES):
        raise SourceError(f"Name the function after the file, as in {way.rstrip(':')}:parse.")
    place, _, attribute = way.rpartition(":")
    if not place:
        return named_parser(way)
    if place.endswith(CODE_SUFFIXES) and not Path(place).is_file():
        raise SourceError(f"There is no file {place}.")
    protect_input(Path(place))
    return ChildParser(place, attribute, on_print)
