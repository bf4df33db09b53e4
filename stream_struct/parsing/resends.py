"""Find where tool arguments begin again, as when a proxy sends all of them so far each time.

This works on the text alone, so that the result does not depend on the cuts. Valid JSON can repeat
its own beginning, as `{"a": {"a": 1}}` does, so a repeat counts only once it has broken the JSON.
"""

from typing import Final, NamedTuple

from stream_struct.errors import InvalidJSONError, LimitError
from stream_struct.parsing.machine import Machine

_FIRST_COMPARED: Final = 64  # characters to compare before copying a long text to compare it all
# A resend breaks the JSON within a delta or two. If the text is still valid this many characters
# after a repeat, the repeat was nesting, and holding it any longer would freeze the frames.
_LONGEST_HOLD: Final = 128


class Piece(NamedTuple):
    """A stretch of the text, and whether it repeats all that was new before it."""

    offset: int
    text: str
    repeats: bool = False


class Resends:
    """Cuts the text of an object into what is new and what is sent again."""

    def __init__(self, offset: int) -> None:
        self.are_resends: bool | None = None  # said of the repeats, once it is known
        self._offset = offset  # of the text that is held
        self._new = ""
        self._held = 0  # how much of the new text is being repeated
        self._undecided: list[Piece] = []  # from the first repeat on, until that is known
        self._strict = Machine("stable", strict=False)

    @property
    def is_idle(self) -> bool:
        """Whether nothing is held, so that text with no opening brace is new."""
        return not (self._held or self._undecided)

    def feed(self, text: str) -> list[Piece]:
        """Return the pieces that the text settles. Pass each one through `weigh`."""
        new, self._new = self._new, ""  # so that `+=` can extend it in place
        if self._held:
            if self._held + len(text) < len(new) and new.startswith(text, self._held):
                self._new, self._held = new, self._held + len(text)
                return []
            text, self._held = new[: self._held] + text, 0
        pieces, pos = [], 0
        while pos < len(text):
            if new and text.startswith(new, pos):
                piece = Piece(self._offset + pos, new, repeats=True)
            elif (
                len(text) - pos < len(new)
                and new.startswith(text[pos : pos + _FIRST_COMPARED])
                and new.startswith(text[pos:])
            ):
                self._held = len(text) - pos
                break
            else:
                end = text.find("{", pos + 1)
                piece = Piece(self._offset + pos, text[pos : end if end > 0 else None])
                new += piece.text
            pieces.append(piece)
            pos += len(piece.text)
        self._new = new
        self._offset += pos
        return pieces

    def weigh(self, piece: Piece, *, expects_value: bool) -> list[Piece]:
        """Return the pieces whose meaning is known. `expects_value` is about the text before."""
        if self.are_resends is None and (self._undecided or piece.repeats):
            self._undecided.append(piece)
            self.are_resends = self._test(piece, expects_value=expects_value)
            return [] if self.are_resends is None else self._release()
        return [piece._replace(repeats=False) if piece.repeats and not self.are_resends else piece]

    def close(self) -> list[Piece]:
        """Return all that is held. A resend that is cut short is marked as a repeat."""
        if self._held:
            self._undecided.append(Piece(self._offset, self._new[: self._held], repeats=True))
            self._held = 0
        return self._release()

    def _test(self, piece: Piece, *, expects_value: bool) -> bool | None:
        """Read on strictly, and say whether it is a repeat that breaks the JSON."""
        first = self._undecided[0]
        start = first.offset - len(first.text)
        try:
            self._strict.feed(piece.text * 2 if piece is first else piece.text)
        except LimitError:
            return False
        except InvalidJSONError as error:
            if error.offset < len(first.text):  # another habit came first
                return not expects_value
            if piece.repeats:
                return True
            previous = self._undecided[-2]
            after_quote = previous.repeats and previous.text.endswith('"')
            return after_quote and start + error.offset == piece.offset
        held = piece.offset + len(piece.text) - (first.offset + len(first.text))
        return False if self._strict.done or (held > _LONGEST_HOLD and not piece.repeats) else None

    def _release(self) -> list[Piece]:
        pieces, self._undecided = self._undecided, []
        return pieces if self.are_resends else [piece._replace(repeats=False) for piece in pieces]
