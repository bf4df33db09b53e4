"""The `stream-struct` command. Each subcommand imports what it needs, so `--help` starts fast."""

import json
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

import click

from stream_struct.errors import StreamStructError
from stream_struct.parsing.machine import POLICIES, Policy
from stream_struct.sources.terminal import ProgressLine, note, report

if TYPE_CHECKING:
    from stream_struct.analysis.growth import Growth
    from stream_struct.sources.inspection import Inspection
    from stream_struct.sources.recording import Recording

_INCOMPLETE: Final = 1
_STALE: Final = 1
_UNUSABLE: Final = 2

_pointer_option: Final = click.option(
    "--pointer", metavar="P", help="JSON Pointer of the delta, for events of an unknown shape."
)


class _Commands(click.Group):
    """Runs `app` when no command is named, and turns every error into one line."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*self.commands, *ctx.help_option_names, "--version")
        with _errors_in_one_line():
            return super().parse_args(ctx, args if named else ["app", *args])

    def invoke(self, ctx: click.Context) -> Any:
        with _errors_in_one_line():
            return super().invoke(ctx)


@contextmanager
def _errors_in_one_line() -> Iterator[None]:
    try:
        yield
    except (StreamStructError, click.UsageError) as error:
        message = error.format_message() if isinstance(error, click.UsageError) else str(error)
        note(f"Error: {' '.join(message.split())}")
        sys.exit(_UNUSABLE)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="stream-struct")
def main() -> None:
    """Watch a model's JSON fill a form as it streams.

    With no command it starts the app, as in `stream-struct [FILE] [--port N] [--host ADDR]
    [--public] [--no-browser] [--pointer P]`.

    A FILE or RECORDING is a path, the name of a bundled recording, or - for standard input.
    """


@main.command()
@click.argument("file", required=False)
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="Port to listen on.")
@click.option(
    "--host", default="127.0.0.1", show_default=True, metavar="ADDR", help="Address to listen on."
)
@click.option("--public", is_flag=True, help="Use no key from the environment and no typed URL.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@_pointer_option
def app(
    file: str | None,
    port: int | None,
    host: str,
    public: bool,
    no_browser: bool,
    pointer: str | None,
) -> None:
    """Start the app, on FILE if given (the default command)."""
    from stream_struct.sources.loading import open_recordings

    if pointer and file is None:
        raise click.UsageError("--pointer needs a FILE to point into.")
    recordings = [] if file is None else open_recordings(file, pointer=pointer)

    from stream_struct.ui.launch import launch

    launch(recordings, port=port, host=host, public=public, browser=not no_browser)


@main.command()
@click.argument("file")
@click.option("--json", "in_json", is_flag=True, help="Print one JSON object.")
@click.option("--policy", type=click.Choice(POLICIES), help="Also list this policy's flickers.")
@click.option("--per-character", is_flag=True, help="Count them per character, not per delta.")
@_pointer_option
def inspect(
    file: str, in_json: bool, policy: Policy | None, per_character: bool, pointer: str | None
) -> None:
    """Print the provider, documents and ending of a stream.

    Exits with 0 if the stream is complete, 1 for any other ending, and 2 if it cannot be read.
    """
    from stream_struct.sources.inspection import as_json, as_text, inspect_recording
    from stream_struct.sources.loading import first_of, open_recordings

    if per_character and policy is None:
        raise click.UsageError("--per-character needs a --policy to count for.")
    recording = first_of(open_recordings(file, pointer=pointer))
    inspection = inspect_recording(recording)
    lines, more = as_text(inspection), {}
    if policy is not None:
        from stream_struct.analysis.score_report import report_lines, score_report
        from stream_struct.analysis.timeline import build_timeline

        timeline = build_timeline(recording)
        more["scores"] = score_report(timeline, policy, "character" if per_character else "delta")
        lines = chain(lines, report_lines(more["scores"]))
    report(as_json(inspection, **more) if in_json else "\n".join(lines))
    sys.exit(_exit_code(inspection))


@main.command()
@click.argument("recording", default="growth")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="An .svg, .png or .html file; growth.svg unless --json or --check is given.",
)
@click.option("--json", "in_json", is_flag=True, help="Print the measurements.")
@click.option(
    "--check", type=click.Path(path_type=Path), metavar="SVG", help="Say if this figure is stale."
)
@click.option("--policy", type=click.Choice(POLICIES), default="eager", show_default=True)
@click.option(
    "--channel", type=click.IntRange(0), metavar="N", help="By default, the first with a document."
)
@_pointer_option
def figure(
    recording: str,
    output: Path | None,
    in_json: bool,
    check: Path | None,
    policy: Policy,
    channel: int | None,
    pointer: str | None,
) -> None:
    """Measure and draw the growth figure.

    Exits with 1 if the checked figure is stale, or if the published numbers of the default
    recording, growth, no longer hold.
    """
    from stream_struct.analysis.figure_files import check_figure, write_figure
    from stream_struct.analysis.growth import measure_growth
    from stream_struct.analysis.timeline import build_timeline

    if check and output:
        raise click.UsageError("Give either --check or -o, not both.")
    timeline = build_timeline(_open_first(recording, pointer))
    growth = measure_growth(timeline.channel(channel))
    if timeline.ending != "complete":
        note(f"The stream's ending is {timeline.ending}. {timeline.message}")
    if in_json:
        report(json.dumps(growth.summary(policy)))
    if recording == "growth":
        _require_published_numbers(growth)
    if check is not None:
        if stale := check_figure(check, growth, policy):
            note(f"{check} is stale in: {', '.join(stale)}. Write it again with -o.")
            sys.exit(_STALE)
        note(f"{check} is up to date.")
    if output is not None or not (in_json or check):
        output = output or Path("growth.svg")
        write_figure(output, growth, policy)
        note(f"Wrote {output}.")


@main.command()
@click.argument("recording")
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), required=True, help="HTML file to write."
)
@_pointer_option
def export(recording: str, output: Path, pointer: str | None) -> None:
    """Write the player as one HTML file that plays offline."""
    from stream_struct.sources.files import write_atomically
    from stream_struct.ui.export import export_html
    from stream_struct.ui.scene import Cue, prepare

    # This also keeps a slip of the hand from replacing the recording itself.
    if output.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError(f"{output} must end in .html, or a browser will not open it.")
    write_atomically(output, export_html(prepare(_open_first(recording, pointer)), Cue()))
    note(f"Wrote {output}.")


@main.command()
@click.option(
    "--provider",
    metavar="NAME",
    help="openai-chat (the default), openai-responses, anthropic, gemini, or openai-compatible "
    "(the default with --base-url).",
)
@click.option("--model", help="By default, a small model of the provider's.")
@click.option("--prompt", help="What to ask.")
@click.option(
    "--schema", type=click.Path(path_type=Path), help="File with the answer's JSON Schema."
)
@click.option(
    "--preset", metavar="NAME", help="Prompt and schema: recipe, planets, ticket or story."
)
@click.option("--tool", is_flag=True, help="Force a tool call instead of structured text.")
@click.option(
    "--base-url", metavar="URL", help="Another server. It gets no key but that of --key-env."
)
@click.option("--key-env", metavar="NAME", help="Environment variable that holds the key.")
@click.option("--max-tokens", type=click.IntRange(1), default=4096, show_default=True, metavar="N")
@click.option("--title", help="For the header. By default, the start of the prompt.")
@click.option("--server-name", help="For the header. By default, the server's host.")
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), required=True, help="File to write."
)
def record(output: Path, title: str | None, server_name: str | None, **options: Any) -> None:
    """Make a live request and save it with its timing.

    Ctrl-C or SIGTERM stops it and saves what arrived. Exits with 0 if the stream is complete, 1 if
    it was saved with another ending, and 2 if nothing was saved.
    """
    from stream_struct.sources.inspection import describe_ending, inspect_recording
    from stream_struct.sources.live import recorder

    request = recorder.request_from_options(**options)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with closing(ProgressLine()) as progress:
        recording = recorder.record(request, output, progress.show, title=title, server=server_name)
    inspection = inspect_recording(recording)
    note(f"Saved {recording.chunks[-1].time:.1f} s of the stream to {output}.")
    note(describe_ending(inspection))
    sys.exit(_exit_code(inspection))


@main.command()
@click.argument("recording")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8600,
    show_default=True,
    metavar="N",
    help="0 takes a free port.",
)
@click.option(
    "--speed", type=float, default=1.0, metavar="X", help="2 is twice as fast; inf never waits."
)
@click.option("--chunk-size", type=click.IntRange(1), metavar="BYTES", help="Cut the chunks again.")
@click.option(
    "--stall-after", type=click.IntRange(0), metavar="BYTES", help="Then send nothing more."
)
@click.option(
    "--drop-after", type=click.IntRange(0), metavar="BYTES", help="Then drop the connection."
)
@_pointer_option
def serve(recording: str, port: int, pointer: str | None, **delivery: Any) -> None:
    """Replay a recording over HTTP on loopback, as its provider would."""
    from stream_struct.sources.server import Delivery, LoopbackServer, replay_app

    chosen = _open_first(recording, pointer)
    server = LoopbackServer(replay_app(chosen, Delivery(**delivery)), port)
    with suppress(KeyboardInterrupt):
        report(f"Serving {chosen.title!r} at {server.url} on every path. Ctrl-C stops it.")
        server.serve_until_stopped()


def _open_first(source: str, pointer: str | None) -> "Recording":
    """Open a source's first stream, and say how it was read."""
    from stream_struct.sources.loading import first_of, open_recordings

    recording = first_of(open_recordings(source, pointer=pointer))
    if recording.note:
        note(recording.note)
    return recording


def _require_published_numbers(growth: "Growth") -> None:
    from stream_struct.analysis.growth import PUBLISHED

    measured = growth.summary("eager")
    if measured != PUBLISHED:
        note(f"Error: growth measures {measured}, not the published {PUBLISHED}.")
        sys.exit(_STALE)


def _exit_code(inspection: "Inspection") -> int:
    return 0 if inspection.ending == "complete" else _INCOMPLETE
