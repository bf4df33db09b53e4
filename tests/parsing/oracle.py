"""The three policies worked out the slow way, sharing no code with the parser.

The oracle is given the finished document as well as the cut, so it never meets a broken token: it
notes where every value starts and ends, and asks of each whether the policy would show it.
"""

import json
import re
from dataclasses import dataclass

ABSENT = object()

_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|[\[\]{}]|[^\s\[\]{},:"]+')
_STRING_UNIT = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)
_HIGH_SURROGATE = re.compile(r"\\u[dD][89abAB]..")


@dataclass(frozen=True)
class _Span:
    start: int
    end: int
    members: list


def shown(document, cut, policy):
    """Return what `policy` shows of the first `cut` characters of a valid document, or `ABSENT`."""
    tokens = _TOKEN.finditer(document)
    return _show(document, _span(next(tokens), tokens), cut, policy, in_array=False)


def states_at(document, cut):
    """Return the state of each value at a cut, and of a member that each one will never have."""
    tokens = _TOKEN.finditer(document)
    return dict(_states(document, _span(next(tokens), tokens), cut, ""))


def loads_strictly(text, *, strict=True):
    """`json.loads` without its extension for `NaN` and the infinities."""

    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    return json.loads(text, strict=strict, parse_constant=refuse)


def same(first, second):
    """Compare so that 1, 1.0 and True differ, as do two orders of keys."""
    return repr(first) == repr(second)


def grows_into(earlier, later):
    """Whether `later` takes back nothing of `earlier`."""
    if earlier is ABSENT:
        return True
    if type(earlier) is not type(later):
        return False
    if isinstance(earlier, dict):
        return all(key in later and grows_into(earlier[key], later[key]) for key in earlier)
    if isinstance(earlier, list):
        return len(earlier) <= len(later) and all(map(grows_into, earlier, later))
    return later.startswith(earlier) if isinstance(earlier, str) else earlier == later


def _span(first, tokens):
    members, last = [], first
    if first[0] in ("[", "{"):
        while (last := next(tokens))[0] not in ("]", "}"):
            members.append(_span(last, tokens))
    return _Span(first.start(), last.end(), members)


def _show(document, span, cut, policy, in_array):
    if cut <= span.start:
        return ABSENT
    source, arrived = document[span.start : span.end], cut - span.start
    if source[0] in "-0123456789":
        if cut > span.end or (policy == "eager" and source[:arrived][-1].isdigit()):
            return json.loads(source[:arrived])
        return ABSENT
    if cut >= span.end:
        return json.loads(source)
    if source[0] in "tfn" or (policy == "stable" and (in_array or source[0] == '"')):
        return ABSENT
    if source[0] == '"':
        return _open_string(source[1:-1], arrived - 1)
    if source[0] == "[":
        items = [_show(document, item, cut, policy, in_array=True) for item in span.members]
        return [item for item in items if item is not ABSENT]
    return {
        json.loads(document[key.start : key.end]): value
        for key, member in zip(span.members[::2], span.members[1::2], strict=True)
        if (value := _show(document, member, cut, policy, in_array=False)) is not ABSENT
    }


def _states(document, span, cut, path):
    is_final = cut >= span.end + (document[span.start] in "-0123456789")
    yield path, "final" if is_final else "arriving" if cut > span.start else "waiting"
    yield f"{path}/none/deeper", "absent" if is_final else "waiting"
    members = enumerate(span.members)
    if document[span.start] == "{":
        keys = (json.loads(document[key.start : key.end]) for key in span.members[::2])
        members = zip(keys, span.members[1::2], strict=True)
    for key, member in members:
        step = str(key).replace("~", "~0").replace("/", "~1")
        yield from _states(document, member, cut, f"{path}/{step}")


def _open_string(body, arrived):
    units = [unit for unit in _STRING_UNIT.finditer(body) if unit.end() <= arrived]
    # A lone high surrogate waits until a whole escape or character shows that it has no partner.
    waiting = units and _HIGH_SURROGATE.fullmatch(units[-1][0])
    if waiting and not _HIGH_SURROGATE.match(body, units[-1].end(), arrived):
        units.pop()
    return json.loads(f'"{"".join(unit[0] for unit in units)}"')
