"""The words with which a message names a control, in each place where the message is read.

One option is an argument in Python, a flag in the terminal, a key in a lesson and a button on the
page. A message is written once, for Python, with one of the phrases below. Whoever shows it in
another place passes it through `reword` with that place's table.
"""

import re
from collections.abc import Mapping
from typing import Final

USE_LENIENT: Final = "pass lenient=True (--lenient)"
USE_MULTIPLE: Final = "pass multiple=True (--multiple)"
USE_PLAIN: Final = "pass the text itself as a list of deltas"
USE_POINTER: Final = "as the argument pointer"
USE_STREAM: Final = "with the argument stream"

Wording = Mapping[str, str | None]
"""What one place says for each phrase, or `None` if that place has no such control."""

IN_TERMINAL: Final[Wording] = {
    USE_LENIENT: "pass --lenient",
    USE_MULTIPLE: "pass --multiple",
    USE_PLAIN: "pass --plain",
    USE_POINTER: "with --pointer",
    USE_STREAM: "with --stream N",
}
IN_LESSON: Final[Wording] = {
    USE_LENIENT: "add lenient = true",
    USE_MULTIPLE: "add multiple = true",
    USE_PLAIN: "add plain = true",
    USE_POINTER: "as the lesson's pointer",
    USE_STREAM: "as the lesson's stream",
}
ON_PAGE: Final[Wording] = {
    # The player has a button for these two only when it helps, and `player.payload` then names it.
    USE_LENIENT: None,
    USE_MULTIPLE: None,
    USE_PLAIN: "choose Plain output under “Read as”",
    USE_POINTER: "under “JSON Pointer to the delta”",
    USE_STREAM: None,  # the app lists the streams, and an exported page holds only one
}

_BETWEEN_SENTENCES: Final = re.compile(r"(?<=\.) (?=[A-Z])")


def reword(message: str, wording: Wording) -> str:
    """Name a place's own controls in a message, and drop a sentence about one that it lacks.

    >>> message = f"The key has no quotes. To mend that, {USE_LENIENT}."
    >>> reword(message, IN_TERMINAL)
    'The key has no quotes. To mend that, pass --lenient.'
    >>> reword(message, ON_PAGE)
    'The key has no quotes.'
    """
    for phrase, words in wording.items():
        if words is not None:
            message = message.replace(phrase, words)
        elif phrase in message:
            sentences = _BETWEEN_SENTENCES.split(message)
            message = " ".join(sentence for sentence in sentences if phrase not in sentence)
    return message
