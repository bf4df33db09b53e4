"""Step one of finding the document: split the text into prose, code, reasoning and call markup.

This module knows Markdown and the markers that models write, and no JSON. To teach it another
marker, add a row to `MARKERS`.

Nothing is decided while more text could change the decision, so the result does not depend on
where the deltas are cut.
"""

import re
from dataclasses import dataclass
from typing import Final, Literal

from stream_struct.parsing.grammar import LOOKAHEAD, scanner


@dataclass(frozen=True, slots=True)
class Marker:
    """The text that opens a span, and the text that closes it.

    Write an XML tag in its plainest form. `<think>` also stands for `<Think>`, `<mm:think>` and
    `<think id="1">`, and `<parameter=NAME>` for `<parameter=city>` and `<parameter name="city">`.
    Any other marker must match exactly. An opening that is a plain word counts only first in the
    text and joined to a sentence, as in `analysisWe need`.
    """

    span: Literal["reasoning", "call"]
    opening: str
    closing: str
    also_closed_by: str | None = None
    mid_line: bool = False  # whether it may open there, where a sentence might only be naming it
    before_tag: bool = False  # whether it opens only before a tag, as it may also wrap an answer


MARKERS: Final = (
    Marker("reasoning", "<think>", "</think>"),
    Marker("reasoning", "<thinking>", "</thinking>"),
    Marker("reasoning", "<thought>", "</thought>"),
    Marker("reasoning", "<thoughts>", "</thoughts>"),
    Marker("reasoning", "<reasoning>", "</reasoning>"),
    Marker("reasoning", "<scratchpad>", "</scratchpad>"),
    Marker("reasoning", "[THINK]", "[/THINK]"),  # Mistral
    Marker("reasoning", "◁think▷", "◁/think▷"),  # Kimi
    Marker("reasoning", "<|START_THINKING|>", "<|END_THINKING|>", mid_line=True),  # Cohere
    Marker("reasoning", "<|begin_of_thought|>", "<|end_of_thought|>", mid_line=True),
    Marker("reasoning", "<|inner_prefix|>", "<|inner_suffix|>", mid_line=True),  # Apertus
    Marker("reasoning", "<unused94>", "<unused95>", mid_line=True),  # MedGemma
    Marker("reasoning", "<|channel>thought", "<channel|>", mid_line=True),  # Gemma
    # The harmony format of gpt-oss, and what is left of it when a server skips special tokens
    Marker("reasoning", "<|channel|>analysis", "<|channel|>final", "<|end|>", mid_line=True),
    Marker("reasoning", "analysis", "assistantfinal", "assistantcommentary"),
    Marker("call", "<parameter=NAME>", "</parameter>", mid_line=True),  # Qwen, MiniMax, DeepSeek
    Marker("call", "<param=NAME>", "</param>", mid_line=True),
    Marker("call", "<argument=NAME>", "</argument>", mid_line=True),
    Marker("call", "<arg=NAME>", "</arg>", mid_line=True),
    Marker("call", "<invoke=NAME>", "</invoke>", mid_line=True),
    Marker("call", "<invoke>", "</invoke>", mid_line=True),
    Marker("call", "<arg_value>", "</arg_value>", mid_line=True),  # GLM
    Marker("call", "<parameters>", "</parameters>", mid_line=True, before_tag=True),
    Marker("call", "<arguments>", "</arguments>", mid_line=True, before_tag=True),
)

# In gpt-oss's harmony format this ends a message's header, and the message's own text follows.
_END_OF_HEADER: Final = "<|message|>"

Placement = Literal["first", "line", "introduced", "sentence"]
"""Where something begins: first in the text, at the start of a later line, straight after a colon
or the opening of inline code, or elsewhere in a sentence."""

PieceKind = Literal["text", "bracket", "json fence", "reasoning", "call", "unopened", "undecided"]
"""What `Splitter.read` has met. `unopened` is the closing marker of reasoning that never opened."""

_OPENED_BY: Final = {marker.opening: marker for marker in MARKERS}
_ENDS_REASONING: Final = {marker.closing for marker in MARKERS if marker.span == "reasoning"}
_SPELLINGS: Final = {
    _END_OF_HEADER,
    *(text for row in MARKERS for text in (row.opening, row.closing, row.also_closed_by) if text),
}
_BEGINNINGS: Final = {text[:end] for text in _SPELLINGS for end in range(1, len(text))}
_LONGEST: Final = max(map(len, _SPELLINGS))
_FIRST_CHARACTERS: Final = "".join(sorted({text[0] for text in _SPELLINGS}))
_FIRST_LETTERS: Final = "".join(filter(str.isalpha, _FIRST_CHARACTERS))
# The markers that are plain words. Scanning stops at these, whole or cut, and not at every letter.
_WORDS: Final = "|".join(sorted(filter(str.isalpha, _SPELLINGS)))
_CUT_WORDS: Final = "|".join(sorted(filter(str.isalpha, _BEGINNINGS)))
_EXACT_MARKER: Final = re.compile("|".join(map(re.escape, sorted(_SPELLINGS, reverse=True))))

_BAR: Final = "\uff5c"  # DeepSeek writes a tag's prefix between two of these wide bars
_TAG: Final = re.compile(
    rf"<(?P<slash>/?)(?:\w{{1,20}}:|{_BAR}\w{{1,20}}{_BAR})?(?P<name>\w{{1,20}})"
    r"(?P<attributes>[= \t][^<>\n]{0,100})?(?:(?<!/)(?P<end>>)|\Z)"
)
_CUT_TAG_NAME: Final = re.compile(rf"</?[\w:{_BAR}]{{0,42}}\Z")
_GIVES_NAME: Final = re.compile(r"=|.*\sname\s*=")
_NEXT_TAG: Final = re.compile(r"\s{0,40}+<\w")
_CUT_NEXT_TAG: Final = re.compile(r"\s{0,40}+<?\Z")
_SENTENCE_GOES_ON: Final = re.compile(r"[.,;)]| [^\W\d]")
_JOINED_SENTENCE: Final = re.compile(r"[A-Z][a-z']{0,20}+,? [^=]")
_CUT_JOINED_SENTENCE: Final = re.compile(r"(?:[A-Z][a-z']{0,20}+,? ?)?\Z")

_SHORTEST_FENCE: Final = 3
# A word after the label makes it part of a sentence, as in "in a ```json block".
_JSON_LABEL: Final = re.compile(
    r" ?[a-z]*json(?!net|path|ata|[-_]?schema)"  # those are other languages
    r"[\w-]*+[ \t]*+(?:\w+=[^\n]*+)?(?=[\r\n{\[\"'0-9-])",
    re.IGNORECASE,
)
_LABEL: Final = re.compile(
    r"(?P<space> ?)(?P<label>[a-zA-Z][\w+#.-]*+|\{\.?+(?!json)[a-zA-Z]++\})?"  # python or {python}
    r"[ \t]*+(?P<end>[\r\n]?)"
)
_CUT_LABEL: Final = re.compile(r" ?\{?[\w+#.-]*+\}?[ \t]*+(?:\w++(?:=.*)?)?")

_MARKDOWN_BRACKET: Final = re.compile(
    r"\[++\^"  # a footnote
    r"|\[(\[)?[0-9][-\u2013, 0-9]*+\](?(1)\])(?!\s*[\]}])"  # a citation
    r"|\[.*?\][(\[:]"  # a link
    r"|\[[^\]\n]*+\Z"  # a link that is cut
    r"|\[[ xX]\] "  # a box to tick
)


def _up_to_marker(or_one_of: str = "") -> str:
    """Return a pattern for the text before the next possible marker, or one of some characters."""
    plain = f"[^{re.escape(_FIRST_CHARACTERS + or_one_of)}]*+"
    cut_word = rf"(?=[a-zA-Z]++\Z)(?:{_CUT_WORDS})\Z"  # the first test is the quick one
    return f"{plain}(?:(?=[{_FIRST_LETTERS}])(?!{_WORDS}|{cut_word}).{plain})*+"


scan_link_text: Final = scanner(r"[^][{<\n]*+")
_scan_line: Final = scanner(_up_to_marker("[{`~\r\n") + r"[\r\n]?")
_scan_to_marker: Final = scanner(_up_to_marker())


class Splitter:
    """Follows which span the text is in, a piece at a time.

    >>> splitter, text = Splitter(), "Try `[1]`"
    >>> [splitter.read(text, pos, at_end=True) for pos in (0, 4, 5)]
    [('text', 4), ('text', 5), ('bracket', 5)]
    >>> splitter.in_code, splitter.placement
    (True, 'introduced')
    """

    marker: Marker | None = None  # of the reasoning or call markup that is open
    _code = ""  # the backticks or tildes that opened inline code, or a fence of another language
    _previous = ""  # the last character
    _visible = ""  # the last character that is no space
    _follows_document = False

    @property
    def in_code(self) -> bool:
        """Whether the text is in inline code, or in a fence labelled with another language."""
        return bool(self._code)

    @property
    def placement(self) -> Placement:
        """Where the next character stands."""
        if not self._visible:
            return "first"
        if self._visible in "\r\n":
            return "line"
        return "introduced" if self._visible == ":" or self._opens_inline_code else "sentence"

    def read(self, text: str, pos: int, *, at_end: bool) -> tuple[PieceKind, int]:
        """Read the piece at `pos`, which is one line at most, and return its kind and its end.

        A `bracket` in prose or code is left unread, for the caller to judge. So is an `undecided`
        piece, which needs more text. `at_end` says that no more will come.
        """
        if self.marker is not None:
            return self._read_to_closing(self.marker, text, pos, at_end)
        end = _scan_line(text, pos).end()
        if end == pos and text[pos] in _FIRST_CHARACTERS:
            found = _marker_at(text, pos, at_end)
            is_prose = None if found is None else self._is_prose(text, *found, at_end)
            if found is None or is_prose is None:
                return "undecided", pos
            if not is_prose and (piece := self._follow_marker(found[0])):
                return piece, found[1]
        if end == pos and text[pos] in "[{":
            return "bracket", pos
        if end == pos and text[pos] in "`~":
            piece, length = self._read_backticks(text[pos : pos + LOOKAHEAD], at_end)
            return piece, pos + length
        end = max(end, pos + 1)
        self.pass_over(text[pos:end])
        return "text", end

    def pass_over(self, text: str) -> None:
        """Move past text that neither opens nor closes a span."""
        if not text:
            return
        if self._in_inline_code and self._visible == "\n" and text.lstrip(" \t") in ("\r", "\n"):
            self._code = ""  # inline code cannot outlast its paragraph
        self._previous = text[-1]
        visible = text.rstrip(" \t")
        if visible.endswith("*") and (visible.rstrip("* \t")[-1:] or self._visible) == ":":
            visible = ":"  # as in **Answer:**
        self._visible = visible[-1:] or self._visible

    def pass_document(self) -> None:
        """Move past a document. What follows it counts as the start of a line."""
        self._previous, self._visible, self._follows_document = " ", "\n", True

    @property
    def _in_inline_code(self) -> bool:
        return 0 < len(self._code) < _SHORTEST_FENCE

    @property
    def _opens_inline_code(self) -> bool:
        return self._in_inline_code and self._visible == "`"

    def _is_prose(self, text: str, spelling: str, end: int, at_end: bool) -> bool | None:
        """Whether what stands around a marker makes it prose, as in `Use <invoke> for that`.

        The result is `None` if it is too soon to say.
        """
        if self._opens_inline_code:
            return True
        if spelling in _OPENED_BY and _OPENED_BY[spelling].before_tag:
            if not at_end and _CUT_NEXT_TAG.match(text, end):
                return None
            return _NEXT_TAG.match(text, end) is None
        if spelling.isalpha() and spelling in _OPENED_BY:
            if self._visible:
                return True
            if not at_end and _CUT_JOINED_SENTENCE.match(text, end):
                return None
            return _JOINED_SENTENCE.match(text, end) is None
        if spelling not in _OPENED_BY or self._previous != " " or self._visible in "\r\n>":
            return False
        if text[end : end + 2] in ("", " ") and not at_end:
            return None
        return _SENTENCE_GOES_ON.match(text, end) is not None

    def _follow_marker(self, spelling: str) -> PieceKind | None:
        """Act on a marker, or return `None` if it means nothing here."""
        if spelling in _ENDS_REASONING:
            return "unopened"
        if spelling == _END_OF_HEADER:
            self._code = self._previous = self._visible = ""
            return "text"
        marker = _OPENED_BY.get(spelling)
        if marker and (marker.mid_line or self._follows_document or self._visible in "\r\n"):
            self.marker = marker
            return marker.span
        return None

    def _read_to_closing(
        self, marker: Marker, text: str, pos: int, at_end: bool
    ) -> tuple[PieceKind, int]:
        end = _scan_to_marker(text, pos).end()
        if end > pos:
            return marker.span, end
        found = _marker_at(text, pos, at_end)
        if found is None:
            return "undecided", pos
        if found[0] not in (marker.closing, marker.also_closed_by):
            return marker.span, pos + 1
        self.marker = None
        return "text", found[1]

    def _read_backticks(self, window: str, at_end: bool) -> tuple[PieceKind, int]:
        """Read the backticks or tildes that the window begins with."""
        run = window[: len(window) - len(window.lstrip(window[0]))]
        rest, is_fence = window[len(run) :], len(run) >= _SHORTEST_FENCE
        label = _JSON_LABEL.match(rest) if is_fence else None
        if label and self._only_shows_fence(run, rest[label.end()]):
            self.pass_over(run)
            return "text", len(run)
        if label:
            self._code = ""
            self.pass_over(run)
            return "json fence", len(run) + label.end()
        may_grow = not at_end and len(window) < LOOKAHEAD
        if may_grow and (not rest or (is_fence and _CUT_LABEL.fullmatch(rest))):
            return "undecided", 0
        if is_fence:
            self._follow_fence(run, rest)
        elif run == self._code:
            self._code = ""
        elif run[0] == "`" and not self._code and not self._is_stray(run, rest):
            self._code = run
        self.pass_over(run)
        return "text", len(run)

    def _only_shows_fence(self, run: str, after_label: str) -> bool:
        """Whether a json fence is inside a longer fence or between quotes, and opens nothing."""
        is_quoted = after_label in "\"'" and after_label == self._previous
        return is_quoted or len(run) < len(self._code)

    def _follow_fence(self, run: str, rest: str) -> None:
        """Open or close a fence of another language. A fence with no label is read as prose."""
        line = _LABEL.match(rest)
        assert line is not None  # every part of the pattern is optional
        begins_line, ends_line = self._visible in "\r\n", bool(line["end"])
        if self._code and not self._in_inline_code:
            if run.startswith(self._code) and (begins_line or (ends_line and not line["label"])):
                self._code = ""
        elif line["label"] and (ends_line or (begins_line and not line["space"])):
            self._code = run
        else:
            self._code = ""

    def _is_stray(self, run: str, rest: str) -> bool:
        """Whether a backtick stands alone or serves as an apostrophe, and so opens no code."""
        follows_word = self._previous.isascii() and self._previous.isalnum()
        return follows_word or (run == "`" and rest[:1].isspace())


def find_unopened(text: str, pos: int, *, at_end: bool) -> tuple[int, int | None]:
    """Return the start and end of the next marker that closes reasoning.

    If there is none the end is `None`, and the start is where more text could yet make one.
    """
    while (pos := _scan_to_marker(text, pos).end()) < len(text):
        found = _marker_at(text, pos, at_end)
        if found is None:
            break
        if found[0] in _ENDS_REASONING:
            return pos, found[1]
        pos += 1
    return pos, None


def is_markdown_bracket(text: str, pos: int) -> bool:
    """Whether the bracket at `pos` opens a citation, a footnote, a link or a box to tick."""
    return _MARKDOWN_BRACKET.match(text, pos) is not None


def ends_line(rest: str) -> bool:
    """Whether this text begins with the end of a line or of code, spaces aside."""
    return rest.lstrip(" \t")[:1] in "\r\n`"


def up_to_fence(text: str) -> str:
    """Return the text before the next fence."""
    return text.partition("```")[0]


def _marker_at(text: str, pos: int, at_end: bool) -> tuple[str, int] | None:
    """Return the marker at `pos` as `MARKERS` spells it, and its end.

    The spelling is empty if there is no marker, and the result is `None` if it is too soon to say.
    """
    if exact := _EXACT_MARKER.match(text, pos):
        return exact[0], exact.end()
    is_cut = text[pos : pos + _LONGEST] in _BEGINNINGS or _CUT_TAG_NAME.match(text, pos)
    if is_cut and not at_end:
        return None
    if tag := _TAG.match(text, pos):
        plain = f"<{tag['slash']}{tag['name'].lower()}"
        named = f"{plain}=NAME>"
        if not tag["end"]:
            return None if not at_end and {named, f"{plain}>"} & _SPELLINGS else ("", pos)
        if named in _SPELLINGS and _GIVES_NAME.match(tag["attributes"] or ""):
            return named, tag.end()
        if f"{plain}>" in _SPELLINGS:
            return f"{plain}>", tag.end()
    return "", pos
