"""The check on the hard documents, against the parser's own calls plus ours."""

import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from stream_struct import parse_partial_json
from stream_struct.analysis.check import check
from stream_struct.analysis.child import ChildParser
from stream_struct.analysis.parsers import LIBRARIES, named_parser
from stream_struct.files.hard_documents import HARD_DOCUMENTS
from tests.benchmarks.tables import Table, at_most

TARGET = 2
ROUNDS = 9
PREFIXES = [text[: end + 1] for text in HARD_DOCUMENTS.values() for end in range(len(text))]
SOURCE = (
    "from stream_struct.analysis.parsers import named_parser\nparse = named_parser({!r}).function"
)


def run():
    yield Table(
        "Milliseconds for the hard documents, and `check` in times the parser's calls plus ours",
        ["Parser", "Its calls", "Ours", "`check` in process", "`check` with a child process"],
        [_row(name) for name in LIBRARIES],
    )


def _row(name):
    parser = named_parser(name)
    with TemporaryDirectory() as folder:
        file = Path(folder, "library.py")
        file.write_text(SOURCE.format(name))
        with closing(ChildParser(str(file), "parse")) as child:
            theirs, ours, *checks = _best_milliseconds(
                partial(_call_on_prefixes, parser.function),
                partial(_call_on_prefixes, partial(parse_partial_json, policy="stable")),
                partial(check, HARD_DOCUMENTS, parser.run),
                partial(check, HARD_DOCUMENTS, child.run),
            )
    return [name, theirs, ours, *(at_most(time / (theirs + ours), TARGET) for time in checks)]


def _call_on_prefixes(parse):
    for prefix in PREFIXES:
        with suppress(Exception):
            parse(prefix)


def _best_milliseconds(*jobs):
    """Time jobs in turns by the wall's clock, since part of the work is in another process."""
    rounds = [[_seconds(job) for job in jobs] for _ in range(ROUNDS)]
    return [min(times) * 1000 for times in zip(*rounds, strict=True)]


def _seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start
