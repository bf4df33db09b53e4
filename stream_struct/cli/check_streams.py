"""Run the check on every document of every stream in some files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import click

from stream_struct.analysis.channel import ChannelTimeline
from stream_struct.analysis.check import check
from stream_struct.analysis.check.playing import play_command, play_text_command
from stream_struct.analysis.check.report import Finding, Report
from stream_struct.analysis.foreign import FramesFile, OtherParser
from stream_struct.analysis.outcomes import Outcome
from stream_struct.analysis.timeline import build_timeline
from stream_struct.cli.options import Opening
from stream_struct.errors import SourceError, StreamStructError
from stream_struct.files.loading import STANDARD_INPUT
from stream_struct.wire.ending import Failure


@dataclass(frozen=True, slots=True)
class _Document:
    """A channel that has a document, and the FILE and options with which the app opens it."""

    channel: ChannelTimeline
    source: list[str]


def check_streams(
    way: str,
    parser: OtherParser,
    files: Sequence[str],
    opening: Opening,
    channel: int | None,
    promises: Sequence[str],
) -> Report:
    """Judge the parser that `way` names. A stream with no document gets a note."""
    found: dict[str, _Document | Failure | None] = {}
    for file in dict.fromkeys(files):
        found.update(_documents_in(file, opening, channel))
    documents = {
        name: document for name, document in found.items() if isinstance(document, _Document)
    }
    if not documents:
        cause = next(
            (f" {each.message}" for each in found.values() if isinstance(each, Failure)), ""
        )
        raise SourceError(f"There is no JSON document to try in {', '.join(found)}.{cause}")

    def command_for(finding: Finding) -> str | None:
        document = documents[finding.document]
        if document.source[0] == STANDARD_INPUT:  # it cannot be read again
            return play_text_command(way, finding)
        return play_command(way, document.source, document.channel.position_of(finding.at))

    texts = {name: document.channel.document for name, document in documents.items()}
    if isinstance(parser, FramesFile):
        run = partial(_frames_in, parser)
        lengths = _lengths_of_frames(parser, list(documents.values()))
        verdict = check(texts, run, promises, command_for, lengths)
    else:
        verdict = check(texts, parser.run, promises, command_for)
    empty = (f"{name} holds no JSON document." for name in found if name not in documents)
    return replace(verdict, notes=(*empty, *verdict.notes))


def _documents_in(
    file: str, opening: Opening, only: int | None
) -> Iterator[tuple[str, _Document | Failure | None]]:
    """Name each document. A stream without any is named too, with its failure if it had one."""
    recordings = opening.streams(file)
    for number, recording in enumerate(recordings, opening.stream or 1):
        name = "standard input" if file == STANDARD_INPUT else file
        source = [f"./{file}" if file.startswith("-") and file != STANDARD_INPUT else file]
        source += ["--pointer", opening.pointer] if opening.pointer else []
        source += ["--plain"] if opening.plain else []
        if opening.stream or len(recordings) > 1:
            name, source = f"{name} stream {number}", [*source, "--stream", str(number)]
        try:
            channels = build_timeline(recording).channels
        except StreamStructError as error:
            raise SourceError(f"{name} cannot be checked. {error}") from None
        wanted = [one for one in channels if one.length and only in (None, one.number)]
        if not wanted:
            yield name if only is None else f"{name} channel {only}", recording.failure
        for channel in wanted:
            if len(channels) == 1:
                yield name, _Document(channel, source)
            else:
                chosen = [*source, "--channel", str(channel.number)]
                yield f"{name} channel {channel.number}", _Document(channel, chosen)


def _lengths_of_frames(frames: FramesFile, documents: Sequence[_Document]) -> list[int]:
    """Return the prefixes that a file's parser was given: those of its frames and of the deltas."""
    if len(documents) > 1:
        raise click.UsageError(
            f"{frames.name} holds the frames of one document, but there are {len(documents)}. "
            "Name one FILE, and choose with --stream N and --channel N."
        )
    return sorted({*frames.values, *documents[0].channel.looks} - {0})


def _frames_in(frames: FramesFile, text: str, lengths: Sequence[int]) -> Iterator[Outcome]:
    outcomes = {outcome.length: outcome for outcome in frames.frames(text, lengths)}
    return (outcomes.get(length, Outcome(length)) for length in lengths)
