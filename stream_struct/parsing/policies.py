"""The three policies, and the reasons for which the parser holds back what it has read."""

from typing import Any, Final, Literal, get_args

Policy = Literal["eager", "growing", "stable"]
POLICIES: Final[tuple[Policy, ...]] = get_args(Policy)

NOTHING: Final[Any] = object()
"""Stands for no value, since `None` is a JSON value."""

Reason = Literal["element", "string", "number", "unparsable", "literal", "escape", "quote"]

HELD: Final[dict[Reason, str]] = {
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


def require_policy(policy: Policy) -> Policy:
    """Return `policy` if it is one of the three."""
    if policy not in POLICIES:
        raise ValueError(f"policy must be 'eager', 'growing' or 'stable', not {policy!r}")
    return policy
