"""The worker's way into Python: call a function by name, and say which module it still lacks.

This runs in the browser, before anything else of the engine. `player/web/engine/worker.js` is the
other side.
"""

import json
import sys
from collections.abc import Callable, Iterable
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from stream_struct.errors import StreamStructError


class _NotFetchedYet(BaseException):
    """Ends a call early. It is no `Exception`, so that no fallback for a missing module runs."""


class _OnDemand:
    """The last of the import system's finders: it notes the modules that the page can fetch."""

    def __init__(self, modules: Iterable[str]) -> None:
        self._modules = set(modules)
        self.wanted: str | None = None

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self._modules else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        self.wanted = spec.name
        raise _NotFetchedYet

    def exec_module(self, _: ModuleType) -> None:
        """Do nothing. A loader must have this method, but `create_module` never returns."""


class Caller:
    """Makes the page's calls. `on_demand` names the top-level modules that the page can fetch."""

    def __init__(self, on_demand: Iterable[str]) -> None:
        self._finder = _OnDemand(on_demand)
        sys.meta_path.append(self._finder)

    def call(self, name: str, arguments: str, binary: Any, send: Callable[[str, str], None]) -> str:
        """Call `module:function`, and return JSON with a `result`, an `error` or what it `needs`.

        `arguments` is a JSON object of keyword arguments, and `binary` holds pairs of a keyword
        and a JavaScript byte array. A function with a parameter `on_progress` or `on_event` is
        given a callback there, which sends its argument to the page.
        """
        self._finder.wanted = None
        invalidate_caches()  # the page may have added a package since the last call
        keywords = json.loads(arguments) | {key: array.to_bytes() for key, array in binary}
        reply: dict[str, Any] = {}
        try:
            module, _, attribute = name.partition(":")
            function = getattr(import_module(module), attribute)
            reply["result"] = function(**keywords, **_callbacks(function, send))
        except StreamStructError as error:
            reply["error"] = str(error)
        except MemoryError:
            reply["error"] = "This browser ran out of memory. Try a smaller input."
        except _NotFetchedYet:
            pass
        return json.dumps({"needs": self._finder.wanted} if self._finder.wanted else reply)


def _callbacks(function: Callable[..., Any], send: Callable[[str, str], None]) -> dict[str, Any]:
    code = function.__code__
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return {
        f"on_{kind}": lambda value, kind=kind: send(kind, json.dumps(value))
        for kind in ("progress", "event")
        if f"on_{kind}" in parameters
    }
