"""Build typed values from the parser's open containers, each finished part once.

A draft returns the very same object until something visible changes, so its parent, and at last
the builder, can tell by identity that there is nothing new.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, compress, islice, repeat
from operator import is_not
from typing import Any, Final, NamedTuple

from stream_struct.parsing.policies import NOTHING
from stream_struct.parsing.tree import Level

Path = tuple[str | int, ...]


class Tip(NamedTuple):
    """The open scalar, if one is shown, and how many keys the parser has seen repeated so far."""

    leaf: Any
    repeats: int


_CLOSED: Final = Tip(NOTHING, repeats=-1)


class Draft(ABC):
    """The typed counterpart of one of the parser's containers."""

    @abstractmethod
    def show(self, levels: list[Level], tip: Tip) -> Any:
        """Return the typed value. `levels` starts at this container, or is empty once it closed."""


class Converter:
    """What a type shows of a JSON value. This one shows nothing before the validated frame."""

    def scalar(self, value: Any, *, finished: bool) -> Any:  # noqa: ARG002
        """Return a string, number or boolean as this type, or `NOTHING` to withhold it."""
        return NOTHING

    def draft(self, source: Any, *, finished: bool) -> Draft | None:  # noqa: ARG002
        """Start on an object or array, or return `None` to withhold it for now."""
        return None

    def admits(self, value: Any) -> bool:  # noqa: ARG002
        """Whether a value, finished or not, may yet turn out to be of this type."""
        return True

    def misses_keys(self, value: Any) -> bool:  # noqa: ARG002
        """Whether an admitted value lacks a key that this type requires."""
        return False


class MemberBuilder:
    """Builds a container's members, one after another. It remembers the open one."""

    def __init__(self) -> None:
        self._converter: Converter | None = None
        self._source: Any = NOTHING
        self._draft: Draft | None = None
        self._built: Any = NOTHING

    def open(self, converter: Converter, levels: list[Level], tip: Tip) -> Any:
        """Return what is shown of the open member, or `NOTHING`."""
        if levels:
            return self._container(converter, levels[0][0], levels, tip)
        return NOTHING if tip.leaf is NOTHING else self._scalar(converter, tip.leaf, finished=False)

    def finished(self, converter: Converter, value: Any) -> Any:
        """Return a finished member, with `None` in place of one that is withheld."""
        if value is None:
            return None
        if isinstance(value, dict | list):
            built = self._container(converter, value, [], _CLOSED)
        else:
            built = self._scalar(converter, value, finished=True)
        self._converter = None  # the next member may begin as this one ended, and go on
        return None if built is NOTHING else built

    def is_inside(self, levels: list[Level]) -> bool:
        """Whether the same member is still open, so that no other can have finished."""
        return bool(levels) and levels[0][0] is self._source

    def _container(self, converter: Converter, source: Any, levels: list[Level], tip: Tip) -> Any:
        if self._draft is None or source is not self._source or converter is not self._converter:
            self._converter, self._source = converter, source
            self._draft = converter.draft(source, finished=not levels)
        return NOTHING if self._draft is None else self._draft.show(levels, tip)

    def _scalar(self, converter: Converter, value: Any, *, finished: bool) -> Any:
        same = (
            converter is self._converter
            and type(value) is type(self._source)
            and value == self._source
        )
        if not same or self._built is NOTHING:
            self._converter, self._source = converter, value
            self._built = converter.scalar(value, finished=finished)
        return self._built


class ArrayDraft(Draft):
    """Gives `make` a new list whenever the elements change."""

    def __init__(
        self,
        source: list[Any],
        converter_at: Callable[[int], Converter],
        make: Callable[[list[Any]], Any],
    ) -> None:
        self._source = source
        self._converter_at = converter_at
        self._make = make
        self._member = MemberBuilder()
        self._finished: list[Any] = []
        self._size = -1
        self._last: Any = NOTHING
        self._frame: Any = NOTHING

    def show(self, levels: list[Level], tip: Tip) -> Any:
        """Return the finished elements and the open one."""
        items = self._finished
        for index in range(len(items), len(self._source)):
            items.append(self._member.finished(self._converter_at(index), self._source[index]))
        opened = self._member.open(self._converter_at(len(items)), levels[1:], tip)
        tail = [] if opened is NOTHING else [opened]
        size, last = len(items) + len(tail), (tail or items or [NOTHING])[-1]
        if size != self._size or last is not self._last:
            self._size, self._last = size, last
            self._frame = self._make(items + tail)
        return self._frame


class SetDraft(Draft):
    """Shows finished elements only, since one that grew would leave the set and enter anew."""

    def __init__(
        self, source: list[Any], converter: Converter, make: Callable[[set[Any]], Any]
    ) -> None:
        self._source = source
        self._converter = converter
        self._make = make
        self._count = 0
        self._members: set[Any] = set()
        self._frame = make(self._members)

    def show(self, levels: list[Level], tip: Tip) -> Any:  # noqa: ARG002
        """Return the finished elements."""
        for value in self._source[self._count :]:
            if (member := MemberBuilder().finished(self._converter, value)) is not None:
                with suppress(TypeError):  # validation will report what cannot be hashed
                    self._members.add(member)
        self._count = len(self._source)
        if len(self._members) != len(self._frame):
            self._frame = self._make(self._members)
        return self._frame


@dataclass(frozen=True, slots=True)
class Route:
    """The way from a key of the JSON object to a `slot`, which is a field's name or a dict's key.

    `inner` leads on into the key's value. `preferred` holds the paths that win over this one.
    """

    slot: Any
    converter: Converter
    inner: Path = ()
    preferred: tuple[Path, ...] = ()


class ObjectDraft(Draft):
    """Gives `make` a new dict whenever the slots change. Those in `blank` start as `None`."""

    def __init__(
        self,
        source: dict[str, Any],
        routes: Callable[[str], Sequence[Route]],
        make: Callable[[dict[Any, Any]], Any],
        blank: Iterable[str] = (),
    ) -> None:
        self._source = source
        self._routes = routes
        self._make = make
        self._member = MemberBuilder()
        self._seen: dict[str, Any] = {}
        self._repeats = 0
        self._finished: dict[Any, Any] = dict.fromkeys(blank)
        self._opened: dict[Any, Any] = {}
        self._shown = self._finished.copy()
        self._frame: Any = NOTHING

    def show(self, levels: list[Level], tip: Tip) -> Any:
        """Return the finished members and the open one."""
        inner = levels[1:]
        touched = [] if self._member.is_inside(inner) else self._catch_up(tip.repeats)
        opened = self._open(levels[0][1], inner, tip) if inner or tip.leaf is not NOTHING else {}
        for slot in (*self._opened, *touched, *opened):
            value = opened[slot] if slot in opened else self._finished.get(slot, NOTHING)
            if value is not self._shown.get(slot, NOTHING):
                self._frame = NOTHING
                self._shown[slot] = value
                if value is NOTHING:
                    del self._shown[slot]
        self._opened = opened
        if self._frame is NOTHING:
            self._frame = self._make(self._shown.copy())
        return self._frame

    def _catch_up(self, repeats: int) -> list[Any]:
        """Build the members that have finished since the last call, and return their slots."""
        source, seen = self._source, self._seen
        if repeats == self._repeats:
            keys = list(islice(reversed(source), len(source) - len(seen)))[::-1]
        else:  # a value in the middle may have changed
            is_new = map(is_not, source.values(), chain(seen.values(), repeat(NOTHING)))
            keys, self._repeats = list(compress(source, is_new)), repeats
        slots = []
        for key in keys:
            seen[key] = source[key]
            for route in self._routes(key):
                value = dig(source[key], route.inner)
                if value is not NOTHING and not self._is_overruled(route):
                    self._finished[route.slot] = self._member.finished(route.converter, value)
                    slots.append(route.slot)
        return slots

    def _open(self, key: Any, levels: list[Level], tip: Tip) -> dict[Any, Any]:
        for route in self._routes(key):
            if not route.inner and not self._is_overruled(route):
                value = self._member.open(route.converter, levels, tip)
                return {} if value is NOTHING else {route.slot: value}
        return {}

    def _is_overruled(self, route: Route) -> bool:
        return bool(route.preferred) and holds_any(self._source, route.preferred)


class WrappedDraft(Draft):
    """Gives `make` the value of another draft whenever that changes."""

    def __init__(self, inner: Draft, make: Callable[[Any], Any]) -> None:
        self._inner = inner
        self._make = make
        self._value: Any = NOTHING
        self._frame: Any = NOTHING

    def show(self, levels: list[Level], tip: Tip) -> Any:
        """Return the inner value, wrapped."""
        value = self._inner.show(levels, tip)
        if value is not self._value:
            self._value, self._frame = value, self._make(value)
        return self._frame


def dig(value: Any, path: Path) -> Any:
    """Return what lies at a path of keys and indexes, or `NOTHING`."""
    for step in path:
        if isinstance(step, str):
            found = isinstance(value, dict) and step in value
        else:
            found = isinstance(value, list) and -len(value) <= step < len(value)
        if not found:
            return NOTHING
        value = value[step]
    return value


def holds_any(value: Any, paths: Iterable[Path]) -> bool:
    """Whether something lies at any of the paths."""
    return any(dig(value, path) is not NOTHING for path in paths)
