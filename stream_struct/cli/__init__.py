"""The `stream-struct` command. Each subcommand imports what it needs, so `--help` starts fast."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

import click

from stream_struct.cli import app, check, export, figure, inspect, record, serve, site
from stream_struct.cli.terminal import note
from stream_struct.errors import StreamStructError
from stream_struct.files.disk import protecting_inputs

_UNUSABLE: Final = 2


class _Commands(click.Group):
    """Runs `app` when no command is named, and turns every error into one line."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*self.commands, *ctx.help_option_names, "--version")
        with _errors_in_one_line():
            return super().parse_args(ctx, args if named else ["app", *args])

    def invoke(self, ctx: click.Context) -> Any:
        with _errors_in_one_line(), protecting_inputs():
            return super().invoke(ctx)


@contextmanager
def _errors_in_one_line() -> Iterator[None]:
    try:
        yield
    except (StreamStructError, click.UsageError) as error:
        message = error.format_message() if isinstance(error, click.UsageError) else str(error)
        note(f"Error: {' '.join(message.split())}")
        sys.exit(_UNUSABLE)


@click.group(
    cls=_Commands,
    commands=[
        app.app,
        inspect.inspect,
        check.check,
        figure.figure,
        export.export,
        site.site,
        record.record,
        serve.serve,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="stream-struct")
def main() -> None:
    """Watch a model's JSON fill a form as it streams.

    With no command it starts the app, as in `stream-struct [FILE] [--port N]`. For its other
    options, see `stream-struct app --help`.

    A FILE or RECORDING is a saved stream, a folder of recordings, the name of a bundled recording
    such as growth, or - for standard input.
    """
