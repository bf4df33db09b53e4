"""Save the responses of a run as `001.jsonl`, `002.jsonl` and so on, never over another file."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from stream_struct.errors import SourceError
from stream_struct.files.disk import check_writable, write_new
from stream_struct.files.loading import recording_files
from stream_struct.files.recording import Recording
from stream_struct.files.saving import recording_file


class RunFolder:
    """Makes the folder if it is missing, and numbers new files after those that are there."""

    def __init__(self, path: Path) -> None:
        try:
            path.mkdir(parents=True, exist_ok=True)
        except FileExistsError:
            raise SourceError(f"{path} is a file. Name a folder for the recordings.") from None
        except OSError as error:
            raise SourceError(f"{path} cannot be made: {error.strerror}.") from None
        self._path = path
        taken = (int(file.stem) for file in recording_files(path) if file.stem.isdecimal())
        first = max(taken, default=0) + 1
        self._numbers = count(first)
        check_writable(self._file(first))

    def next_number(self) -> int:
        """Reserve a number, so that files are in the order in which their requests arrived."""
        return next(self._numbers)

    def save(self, number: int, recording: Recording) -> Path:
        """Write a recording under its number, or under a later one if that has been taken."""
        data = recording_file(recording)
        while True:
            with suppress(FileExistsError):  # another process writes to this folder too
                write_new(self._file(number), data)
                return self._file(number)
            number = self.next_number()

    def _file(self, number: int) -> Path:
        return self._path / f"{number:03}.jsonl"
