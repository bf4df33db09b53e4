"""The three policies: what each shows, and why it holds back the rest of what has been read."""

from typing import Any, Final, Literal, NamedTuple

Policy = Literal["eager", "growing", "stable"]
ScalarType = Literal["string", "number", "boolean", "null"]


class Shows(NamedTuple):
    """Which unfinished values are shown. Open containers are, unless they lie in an array."""

    numbers: bool
    strings: bool
    elements: bool


SHOWS: Final[dict[Policy, Shows]] = {
    "eager": Shows(numbers=True, strings=True, elements=True),
    "growing": Shows(numbers=False, strings=True, elements=True),
    "stable": Shows(numbers=False, strings=False, elements=False),
}
POLICIES: Final = tuple(SHOWS)

NOTHING: Final[Any] = object()
"""Stands for no value, since `None` is a JSON value."""

HoldReason = Literal["element", "string", "number", "unparsable", "literal", "escape", "quote"]

HELD: Final[dict[HoldReason, str]] = {
    "element": (
        "{name} is held: stable waits for an array element to close, since until then it may "
        "still change."
    ),
    "string": "{name} is held: stable waits for the closing quote.",
    "number": (
        "{name} is held: one more digit would make it another number, so it waits for a delimiter."
    ),
    "unparsable": (
        "{name} is not shown: a number that ends in a point, a sign or an exponent does not parse."
    ),
    "literal": (
        "{name} is held: true, false and null are values only when their last letter arrives."
    ),
    "escape": (
        "{name} is shown without its last escape: half an escape, or half an emoji, is no "
        "character yet."
    ),
    "quote": (
        "{name} is shown without its last quote: only what follows tells whether it ends the "
        "string."
    ),
}

Standing = tuple[int, int, ScalarType | None, HoldReason | None]
"""Where reading stands: the depth, that of the outermost open array, the type of the open scalar,
and why the end of that scalar's text means nothing yet, if that is so."""


def holding(policy: Policy, standing: Standing) -> tuple[int, HoldReason | None]:
    """Return how many of the open values a policy shows, and why it holds anything back.

    >>> [holding(policy, (2, 2, "number", None)) for policy in POLICIES]
    [(3, None), (2, 'number'), (2, 'element')]
    """
    shows, (depth, array_depth, scalar, doubt) = SHOWS[policy], standing
    if depth + (scalar is not None) > array_depth and not shows.elements:
        return array_depth, "element"
    match scalar:
        case None:
            return depth, None
        case "string":
            return (depth + 1, doubt) if shows.strings else (depth, "string")
        case "number":
            return (depth + (doubt is None), doubt) if shows.numbers else (depth, "number")
    return depth, "literal"


def require_policy(policy: Policy) -> Policy:
    """Return `policy` if it is one of the three."""
    if policy not in POLICIES:
        raise ValueError(f"policy must be 'eager', 'growing' or 'stable', not {policy!r}")
    return policy
