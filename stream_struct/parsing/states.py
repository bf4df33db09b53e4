"""How far the value at a JSON Pointer has come. The answer is the same under every policy."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from stream_struct.parsing.pointers import Location, keys_to, member, pointer_keys
from stream_struct.parsing.policies import NOTHING

State = Literal["waiting", "arriving", "final", "absent"]


class States(NamedTuple):
    """The states at one moment. It borrows that moment's frame, so making it copies little."""

    frame: Any = NOTHING
    shown: int = 0
    """How many open containers the frame holds."""
    hidden: tuple[Any, ...] = ()
    """Copies of the open containers inside those."""
    location: Location = None
    """That of the innermost open value, if there is one."""

    def state(self, pointer: str) -> State:
        """Return the state of the value at a JSON Pointer."""
        containers = [self.frame] if self.shown else []
        for key in keys_to(self.location)[: max(self.shown - 1, 0)]:
            containers.append(containers[-1][key])
        return state_at(pointer, self.location, [*containers, *self.hidden], self.frame)


def state_at(pointer: str, location: Location, containers: Sequence[Any], document: Any) -> State:
    """Follow a pointer through the open `containers` to `location`, then through what is final.

    When nothing is open, `location` is `None` and `document` is the finished value or `NOTHING`.
    """
    steps = pointer_keys(pointer)
    value, depth = document, 0
    if location is not None:
        for step, key in zip(steps, keys_to(location), strict=False):
            if step != str(key):
                break
            depth += 1
        if depth == len(steps):
            return "arriving"
        value = member(containers[depth], steps[depth]) if depth < len(containers) else NOTHING
        depth += 1
    if value is NOTHING:
        return "waiting"
    for step in steps[depth:]:
        value = member(value, step)
    return "absent" if value is NOTHING else "final"
