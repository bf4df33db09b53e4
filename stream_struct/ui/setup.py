"""What the command line gave the app, which is the same for every visitor."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from stream_struct.files.recording import Recording


@dataclass(frozen=True, slots=True)
class Setup:
    """`recordings` are the streams of FILE, read as `plain` output or not.

    `reopen` reads FILE again with another `plain`, which standard input cannot do. `reading` holds
    the settings that a stream is read with until the visitor chooses others.
    """

    recordings: Sequence[Recording] = ()
    plain: bool = False
    reopen: Callable[[bool], Sequence[Recording]] | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)

    def streams(self, *, plain: bool) -> Sequence[Recording]:
        """Return the streams of FILE in one reading or the other."""
        return self.reopen(plain) if self.reopen and plain != self.plain else self.recordings
