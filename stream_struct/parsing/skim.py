"""Read one long text quickly, by letting the standard library's C scanner take what is finished.

One pass outlines the brackets. Each container that closes is then decoded whole, and each that
stays open is decoded up to its last finished member, so no character is decoded twice. The machine
reads the rest. At the first thing that the C scanner refuses, the machine takes over for good: so
errors, limits and repairs are always the machine's own.
"""

import json
import re
from typing import Any, Final, NoReturn

from stream_struct.parsing.document import Document
from stream_struct.parsing.grammar import HIGH_SURROGATE, MAX_DEPTH, MAX_NUMBER_LENGTH

_TEXT: Final = r'[^"\[\]{}]*+(?:"[^"]*+"[^"\[\]{}]*+)*+'
_NEXT_BRACKET: Final = re.compile(rf'{_TEXT}(?:([\[{{])|([\]}}])|"|\Z)')
_HIDING_ESCAPE: Final = re.compile(r'\\[\\"]')
_HIGH_SURROGATE: Final = re.compile(HIGH_SURROGATE)
# A number past the limit fills one of the stretches of this length that the text divides into.
_STRETCH: Final = MAX_NUMBER_LENGTH // 2
_ALL_NUMBER: Final = re.compile(rf"[-+.0-9eE]{{{_STRETCH}}}")
_LONGEST_ESCAPE: Final = len(r"\ud83d\ude80")


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


_decode: Final = json.JSONDecoder(strict=False, parse_constant=_refuse).decode


class Skimmer(Document):
    """A document that is given all of its text at once, through `skim`."""

    __slots__ = ("_masked", "_outlined", "_unclosed")

    def skim(self, text: str) -> None:
        """Read the whole text, and settle what more text would have decided."""
        # With the escapes that could hide one masked, every quote opens or closes a string.
        self._masked = _HIDING_ESCAPE.sub("__", text) if "\\" in text else text
        self._outlined = 0  # the offset up to which brackets are known
        self._unclosed: dict[int, tuple[int, int]] = {}
        if any(_ALL_NUMBER.match(text, pos) for pos in range(0, len(text), _STRETCH)):
            self._masked = ""
        self.feed(text)
        self._masked = ""
        self.settle_prefix()

    def _open(self, text: str, pos: int) -> int:
        if not self._masked or (pos < self._outlined and pos not in self._unclosed):
            return super()._open(text, pos)
        if pos >= self._outlined and self._outline(pos):
            end, closer = self._outlined, ""
        else:
            end, closer = self._members_end(pos), "}" if text[pos] == "{" else "]"
        members = self._take(text[pos:end] + closer) if end > pos else None
        after = super()._open(text, pos)
        if not members:
            return after
        self._container, self._step = members, Skimmer._after_member
        if self._key is not None:
            self._key = next(reversed(members))
        return end if closer else end - 1

    def _outline(self, start: int) -> bool:
        """Follow the brackets from `start`, and say whether the first one closes.

        For each that does not, note where its last closed member ends, and where its text does.
        """
        opened: list[int] = []
        closed = [0] * (MAX_DEPTH + 1)  # by depth
        room = MAX_DEPTH - self.depth
        for token in _NEXT_BRACKET.finditer(self._masked, start):
            end, kind = token.end(), token.lastindex
            if kind == 2:
                opened.pop()
                if not opened:
                    self._outlined = end
                    return True
                closed[len(opened)] = end
            elif kind == 1 and len(opened) < room:
                opened.append(end - 1)
            else:
                break
        self._outlined = len(self._masked)
        ends = [*opened[1:], end - (kind == 1)]
        self._unclosed = dict(zip(opened, zip(closed[1:], ends, strict=False), strict=False))
        return False

    def _members_end(self, pos: int) -> int:
        """Return where the finished members of an unclosed container end, or `pos` for none."""
        closed, end = self._unclosed.get(pos, (pos, pos))
        masked, start = self._masked, max(pos, closed)
        comma = masked.rfind(",", start, end)
        while comma > 0 and masked.count('"', start, comma) % 2:
            comma = masked.rfind(",", start, masked.rfind('"', start, comma))
        return max(start, comma)

    def _open_string(self, end: int) -> None:
        super()._open_string(end)
        if self._masked and self._quote == '"':
            self._step = Skimmer._long_string

    def _long_string(self, text: str, pos: int) -> int:
        self._step = Skimmer._string
        end = self._masked.find('"', pos)
        if end < 0:  # leave the last escapes, which may be unfinished, to the machine
            end = self._masked.find("\\", max(pos, len(text) - _LONGEST_ESCAPE))
            if end < 0:
                end = len(text)
            elif _HIGH_SURROGATE.match(self._masked, max(pos, end - 6), end):
                end -= 6
        run = self._take(f'"{text[pos:end]}"')
        if not run:
            return pos
        self._append(run, end)
        return end

    def _take(self, text: str) -> Any:
        try:
            return _decode(text)
        except (ValueError, RecursionError):
            self._masked = ""
            return None
