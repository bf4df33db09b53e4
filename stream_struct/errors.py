"""Every error the package raises, in order of precedence."""

from typing import Any, Literal

Habit = Literal[
    "trailing-comma", "missing-comma", "comment", "single-quotes", "bare-key", "python-literal",
    "bad-escape", "inner-quote", "encoded-twice", "resent",
]  # fmt: skip


class StreamStructError(Exception):
    """The base of every error here.

    `partial` is what the policy showed just before the fault, or `None` if nothing was shown.

    >>> from stream_struct import stream_partial_json
    >>> try:
    ...     frames = list(stream_partial_json(['{"to": "Ada", "amount": 12']))
    ... except StreamStructError as error:
    ...     print(type(error).__name__, error.partial)
    TruncatedError {'to': 'Ada'}
    """

    def __init__(self, message: str, *, partial: Any = None) -> None:
        super().__init__(message)
        self.partial = partial


class LimitError(StreamStructError):
    """The input is past a documented limit of size or nesting."""


class InvalidJSONError(StreamStructError, ValueError):
    """No continuation can make the text valid JSON.

    `offset` counts the characters before the fault; `line` and `column` start at 1; `path` is the
    JSON Pointer of the value being read; `expected` says what could have come instead. `text`
    is all the text so far. `habit` is the kind of repair that the fault looks like, `"multiple"`
    for a second document, or `None`.
    """

    def __init__(
        self,
        message: str,
        *,
        partial: Any = None,
        offset: int = 0,
        line: int = 1,
        column: int = 1,
        path: str = "",
        expected: str = "",
        text: str = "",
        habit: Habit | Literal["multiple"] | None = None,
    ) -> None:
        super().__init__(message, partial=partial)
        self.offset = offset
        self.line = line
        self.column = column
        self.path = path
        self.expected = expected
        self.text = text
        self.habit = habit


class ProviderError(StreamStructError):
    """The provider reported an error, or sent an event that cannot be read."""


class RefusalError(ProviderError):
    """The model or a content filter refused to answer."""


class TruncatedError(StreamStructError):
    """The input ended inside the document, or at a token limit before it."""


class NoDocumentError(StreamStructError):
    """The stream ended with no JSON in it."""


class SchemaError(StreamStructError, ValueError):
    """The finished document does not fit the class; `path` is the JSON Pointer of the misfit."""

    def __init__(self, message: str, *, partial: Any = None, path: str = "") -> None:
        super().__init__(message, partial=partial)
        self.path = path


class SourceError(StreamStructError):
    """A file, recording or request cannot be used."""
