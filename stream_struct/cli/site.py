"""`stream-struct site`: write a folder for a static host."""

import re
import shlex
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from stream_struct.cli.compare import compare_option
from stream_struct.cli.interruption import exiting_on_sigterm
from stream_struct.cli.options import Opening, opening_options, runtime_option
from stream_struct.cli.terminal import ProgressLine, note
from stream_struct.errors import SourceError

if TYPE_CHECKING:
    from stream_struct.analysis.foreign import OtherParser


def _check_url(_: click.Context, __: click.Parameter, url: str | None) -> str | None:
    if url is not None and not re.fullmatch(r"https?://[\w.:-]+(/[^\s?#]*)?", url):
        raise click.BadParameter("give the whole address, as in https://example.org/streams/.")
    return url


@click.command(short_help="Write a static site.")
@click.argument("file", required=False)
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    metavar="DIR",
    help="Folder to write. Other files in it are left as they are.",
)
@click.option(
    "--lessons",
    metavar="TOUR",
    help="A tour of lessons: a TOML file, or the bundled `tour` or `course`.",
)
@click.option("--description", metavar="TEXT", help="What a link's preview card says of the site.")
@click.option(
    "--url",
    callback=_check_url,
    metavar="URL",
    help="Where the site will be. Most preview cards need this to show their picture.",
)
@runtime_option
@compare_option
@opening_options(reading=True, labels=True)
@exiting_on_sigterm()
def site(
    file: str | None,
    output: Path,
    lessons: str | None,
    description: str | None,
    url: str | None,
    runtime: Path | None,
    parsers: "list[OtherParser]",
    opening: Opening,
) -> None:
    """Write a site on which anyone can watch, paste a stream and write a parser.

    It holds FILE, or else the bundled recordings and tours. --title names the site as well.
    """
    from stream_struct.engine.files import engine_files
    from stream_struct.site.catalogue import build_catalogue
    from stream_struct.site.folder import write_folder
    from stream_struct.site.page import (
        DEFAULT_DESCRIPTION,
        DEFAULT_TITLE,
        LinkCard,
        preview_png,
        site_files,
    )

    recordings = (opening if file else replace(opening, title=None)).streams(file)
    reading = {"lenient": opening.lenient, "multiple": opening.multiple}
    compare = {"compare": [parser.name for parser in parsers]} if parsers else {}
    with closing(ProgressLine()) as line:
        catalogue = build_catalogue(recordings, reading | compare, lessons, parsers)
        engine = engine_files(runtime, lambda name: line.show("Downloading", name))
    try:
        preview = preview_png(catalogue.first)
    except SourceError as error:
        preview = None
        note(f"Warning: link cards will have no picture. {error}")

    title = opening.title or catalogue.title or DEFAULT_TITLE
    card = LinkCard(title, description or DEFAULT_DESCRIPTION, preview, url)
    write_folder(output, site_files(catalogue, engine, card))
    serve = shlex.join(["python", "-m", "http.server", "--directory", str(output)])
    note(f"Wrote {output}. To try it, run: {serve}")
    if file or lessons:
        note("It holds each stream's raw bytes, which anyone who opens the site can read.")
