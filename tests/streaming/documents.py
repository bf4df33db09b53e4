"""Generated documents, and the rule that a later frame takes nothing back."""

import json

from hypothesis import strategies as st

from tests.streaming.outcomes import cut

_scalars = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=8)
)
_keys = st.text("ab/~é", max_size=2)


def _containers(members):
    return st.lists(members, max_size=4) | st.dictionaries(_keys, members, max_size=4)


values = st.recursive(_scalars, _containers, max_leaves=12)
containers = _containers(values)


@st.composite
def deltas_of(draw, documents):
    """A document written as JSON in some style, and cut at some places."""
    style = {"ensure_ascii": draw(st.booleans()), "indent": draw(st.sampled_from([None, 1]))}
    text = json.dumps(draw(documents), **style)
    every = range(1, len(text))
    return cut(text, draw(st.just(every) | st.lists(st.integers(0, len(text)), max_size=12)))


def extends(later, earlier, *, none_is_absent=False):
    """Whether `later` shows everything that `earlier` did, and as the same types."""
    if earlier is None and none_is_absent:
        return True
    if type(later) is not type(earlier):
        return False
    if type(earlier) is str:
        return later.startswith(earlier)
    if isinstance(earlier, set):
        return later >= earlier
    if isinstance(earlier, list | tuple):
        later, earlier = dict(enumerate(later)), dict(enumerate(earlier))
    elif hasattr(earlier, "__dataclass_fields__") or hasattr(earlier, "__pydantic_fields__"):
        later, earlier = vars(later), vars(earlier)
    if not isinstance(earlier, dict):
        return later == earlier
    return all(
        key in later and extends(later[key], value, none_is_absent=none_is_absent)
        for key, value in earlier.items()
        if key != "__pydantic_serializer__"
    )
