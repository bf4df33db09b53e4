"""Load YAML safely: the safe loader runs no code, but does not bound depth or aliases.

So the events are walked first, which builds nothing, to find what loading would cost.
"""

import re
from typing import Any, Final

import yaml

from stream_struct.errors import LimitError, SourceError
from stream_struct.files.limits import check_size
from stream_struct.parsing.grammar import MAX_DEPTH, MAX_NUMBER_LENGTH

_NODE_SIZE: Final = 64  # bytes; even an empty node takes memory
_NUMBER: Final = re.compile(r"[-+\d\s_:.]+")
# Besides its own errors, PyYAML lets these out for values such as `!!bool x` or `2026-13-01`.
_VALUE_ERRORS: Final = (ValueError, LookupError, AttributeError, TypeError, ArithmeticError)


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """The safe loader, which also knows Ruby's tag for bytes."""


_Loader.add_constructor("!binary", _Loader.construct_yaml_binary)


def load_yaml(text: str) -> Any:
    """Return the value of a cassette's YAML."""
    try:
        _check_cost(text)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        # Not str(error), which quotes the line, and that may hold a key.
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise SourceError(f"The cassette is not valid YAML{line}: {error.problem}.") from None
    except (yaml.YAMLError, *_VALUE_ERRORS):
        raise SourceError("The cassette holds a character or value that YAML forbids.") from None


def _check_cost(text: str) -> None:
    size = 0
    anchored: dict[str | None, int] = {}  # the size of each anchor's node
    open_nodes: list[tuple[str | None, int]] = []  # each one's anchor, and the size before it
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.ScalarEvent):
            if len(event.value) > MAX_NUMBER_LENGTH and _NUMBER.fullmatch(event.value):
                raise LimitError(f"A number is longer than the limit of {MAX_NUMBER_LENGTH:,}.")
            anchored[event.anchor] = _NODE_SIZE + len(event.value)
            size += anchored[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchored:
                raise SourceError("The cassette has an alias of itself, or of nothing.")
            size += anchored[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append((event.anchor, size))
            size += _NODE_SIZE
            if len(open_nodes) > MAX_DEPTH:
                raise LimitError(f"The cassette nests deeper than the limit of {MAX_DEPTH}.")
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_nodes.pop()
            anchored[anchor] = size - before
        check_size(size, "The cassette, with its aliases expanded,")
