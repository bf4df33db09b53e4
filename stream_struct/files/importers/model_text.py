"""Read the model's own text, with no events around it."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Final

from stream_struct.controls import USE_PLAIN
from stream_struct.errors import InvalidJSONError, LimitError, SourceError
from stream_struct.files.importers.pointer import decode
from stream_struct.files.importers.untimed import from_deltas
from stream_struct.files.recording import Recording
from stream_struct.parsing.document import Document

OR_PLAIN: Final = f"If the model wrote this text, {USE_PLAIN}."

_OPENING: Final = re.compile(r"[\[{`~]")  # of a container, or of a fence
_TOKEN_LENGTH: Final = 4  # characters; about what a tokenizer gives
_MOST_DELTAS: Final = 20_000
_BLOCK: Final = 4096  # characters; the search stops at the block in which a document starts


def import_plain(text: str) -> Recording:
    """Return the text cut into even deltas, if a document starts anywhere in it."""
    text = text.rstrip("\n")  # an editor's last newline would land inside a cut string
    if not holds_document(text):
        raise SourceError(
            "The input holds no JSON and no stream. It should be a recording, an event stream, "
            "JSON Lines, a cassette, a HAR file or a model's output with JSON in it."
        )
    size = max(_TOKEN_LENGTH, math.ceil(len(text) / _MOST_DELTAS))
    recording = from_deltas(text[at : at + size] for at in range(0, len(text), size))
    return recording.with_note(
        f"Read as plain model output, cut into deltas of {size:,} characters."
    )


def holds_document(text: str) -> bool:
    """Whether a document starts in the text, valid or not, or the text is one JSON string."""
    document = Document("stable", forgiving=True)
    with suppress(InvalidJSONError):
        for at in range(0, len(text), _BLOCK):
            document.feed(text[at : at + _BLOCK])
            if document.started:
                break
    return document.started or document.needs_the_end or isinstance(decode(text), str)


def lenient_document() -> Document:
    """Return a reader that follows a document however the model wrote it."""
    return Document("stable", forgiving=True, lenient=True)


def join_into_document(strings: Sequence[str]) -> bool:
    """Whether a JSON document begins in one string and continues in the next, as deltas do."""
    if not _OPENING.search("".join(strings)):  # which is far quicker than reading them
        return False
    document = lenient_document()
    was_open = False
    with suppress(InvalidJSONError, LimitError):
        for text, end in zip(strings, accumulate(map(len, strings)), strict=True):
            document.feed(text)
            error = document.error
            valid_to = error.offset if isinstance(error, InvalidJSONError) else end
            if was_open and valid_to > end - len(text):
                return True
            was_open = document.started and not document.done and error is None
    return False
