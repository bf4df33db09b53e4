"""`stream-struct record`: make a live request and save it."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from stream_struct.cli.terminal import ProgressLine, note


@click.command(short_help="Save a live request, or all that your app receives.")
@click.option(
    "--provider",
    metavar="NAME",
    help="openai-chat (the default), openai-responses, anthropic, gemini, or openai-compatible "
    "(the default with --base-url).",
)
@click.option("--model", help="The model to ask. By default, a small one of the provider's.")
@click.option("--prompt", help="What to ask.")
@click.option(
    "--schema", type=click.Path(path_type=Path), help="File with the answer's JSON Schema."
)
@click.option(
    "--preset", metavar="NAME", help="Prompt and schema: recipe, planets, ticket or story."
)
@click.option("--tool", is_flag=True, help="Force a tool call instead of structured text.")
@click.option(
    "--base-url", metavar="URL", help="Ask this server. It gets a key only if --key-env names one."
)
@click.option("--key-env", metavar="NAME", help="Environment variable that holds the key.")
@click.option(
    "--max-tokens",
    type=click.IntRange(1),
    default=4096,
    show_default=True,
    metavar="N",
    help="The most tokens that the answer may take.",
)
@click.option("--title", help="The recording's title. By default, the start of the prompt.")
@click.option("--server-name", help="What the recording calls the server. By default, its host.")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    help="File to write; with --proxy, a folder.",
)
@click.option(
    "--proxy",
    metavar="UPSTREAM",
    help="Make no request, but pass your app's requests on to this base URL.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8600,
    show_default=True,
    metavar="N",
    help="The proxy's port. 0 takes a free one.",
)
def record(
    output: Path,
    title: str | None,
    server_name: str | None,
    proxy: str | None,
    port: int,
    **options: Any,
) -> None:
    """Make a live request and save it with its timing, or save all that your own app receives.

    Ctrl-C, SIGTERM or SIGHUP stops it and saves what arrived. Exits with 0 if the stream is
    complete, 1 if it was saved with another ending, and 2 if nothing was saved.

    With --proxy it listens on loopback until it is stopped, and saves each response as 001.jsonl,
    002.jsonl and so on. It then exits with 0, or with 1 if a response could not be saved.
    """
    _refuse_options_of_the_other_mode(has_proxy=proxy is not None)
    if proxy is not None:
        from stream_struct.cli.proxy import run_proxy

        sys.exit(0 if run_proxy(proxy, port, output) else 1)

    from stream_struct.cli.inspection import describe_ending, exit_code, inspect_recording
    from stream_struct.live import recorder

    request = recorder.request_from_options(**options)
    with closing(ProgressLine()) as progress:
        recording = recorder.record(request, output, progress.show, title=title, server=server_name)
    inspection = inspect_recording(recording)
    note(f"Saved {recording.chunks[-1].time:.1f} s of the stream to {output}.")
    note(describe_ending(inspection))
    sys.exit(exit_code(inspection))


def _refuse_options_of_the_other_mode(*, has_proxy: bool) -> None:
    context = click.get_current_context()
    for name in context.params:
        if name == "output" or context.get_parameter_source(name) is ParameterSource.DEFAULT:
            continue
        flag = f"--{name.replace('_', '-')}"
        if has_proxy and name not in ("proxy", "port"):
            raise click.UsageError(f"{flag} does not go with --proxy: your app makes the requests.")
        if name == "port" and not has_proxy:
            raise click.UsageError("--port needs --proxy.")
