"""What to show of a bracket whose role is not yet known.

The text `[1` may become the document `[1, 2]` or the citation `[1] Smith`. What is shown of it in
the meantime is a guess, which is taken back if the bracket turns out to be prose.
"""

import re
from typing import Final

from stream_struct.parsing.brackets import SCALAR_ARRAY, try_parsing
from stream_struct.parsing.grammar import BLANKS, scanner
from stream_struct.parsing.machine import Machine
from stream_struct.parsing.policies import SHOWS
from stream_struct.parsing.spans import Placement

_scan_brackets: Final = scanner(rf"[\[{{{BLANKS}]*")


def guess_at(held: str, placement: Placement, document: Machine) -> Machine | None:
    """Return a machine that shows the text that a document holds back, if any is to be shown.

    `eager` shows all that parses. The others show only leading brackets, which hold no field.
    """
    shows_all = SHOWS[document.policy].numbers
    may_be_citation = placement == "line" and re.match(SCALAR_ARRAY, held)
    if not (placement == "first" or (shows_all and may_be_citation)):
        return None
    if not shows_all:
        if "]" in held:  # the guess stays as it is until the role is known
            return document.guesser
        held = _scan_brackets(held, 0)[0]
    machine = try_parsing(held, lenient=document.lenient, policy=document.policy) if held else None
    return machine if machine and machine.has_value else None
