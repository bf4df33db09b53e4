"""Write the shell command that opens the app at the moment of a finding."""

import json
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Final

from stream_struct.analysis.check.report import Finding
from stream_struct.analysis.loads import LOADS
from stream_struct.analysis.outcomes import Parse
from stream_struct.files.hard_documents import HARD, HARD_DOCUMENTS
from stream_struct.parsing.policies import POLICIES

_LONGEST_TYPED_TEXT: Final = 500


def play_command(way: str, source: Sequence[str], position: int) -> str:
    """Show a way at a position of the stream that `source` opens, which is a FILE and its options.

    >>> play_command("my parser.py:parse", ["turn.sse"], 12)
    "stream-struct app turn.sse --compare 'my parser.py:parse' --view compare --at 12"
    """
    if way in POLICIES:
        shown = ["--policy", way]
    else:
        shown = [*(["--compare", way] if way != LOADS else []), "--view", "compare"]
    return " ".join(map(_quoted, ["stream-struct", "app", *source, *shown, "--at", str(position)]))


def play_text_command(way: str, finding: Finding) -> str | None:
    """Play a document that is in no file: a bundled one by name, or a short one through a pipe."""
    text = finding.text
    if HARD_DOCUMENTS.get(finding.document) == text:
        return play_command(way, [HARD + finding.document], finding.at)
    if len(text) > _LONGEST_TYPED_TEXT or not text.isprintable() or os.name == "nt":
        return None
    return f"printf %s {_quoted(text)} | {play_command(way, ['-', '--plain'], finding.at)}"


def way_for(parse: Parse) -> str | None:
    """Name a function as a command would, if it can: it has no name for a lambda or a closure."""
    if parse is json.loads:
        return LOADS
    name = getattr(parse, "__name__", "")
    module = sys.modules.get(getattr(parse, "__module__", ""))
    if module is None or getattr(module, name, None) is not parse:
        return None
    if module.__package__:
        return f"{module.__name__}:{name}"
    file = Path(getattr(module, "__file__", None) or "")
    if file.suffix != ".py":
        return None
    return f"{file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file}:{name}"


def _quoted(word: str) -> str:
    quoted = shlex.quote(word)
    if os.name == "nt" and quoted != word:  # PowerShell doubles a quote inside quotes
        return "'" + word.replace("'", "''") + "'"
    return quoted
