"""`stream-struct export`: write the player as a file."""

from pathlib import Path

import click

from stream_struct.cli.options import Opening, opening_options
from stream_struct.cli.terminal import note


@click.command()
@click.argument("recording")
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), required=True, help="HTML file to write."
)
@opening_options(labels=True)
def export(recording: str, output: Path, opening: Opening) -> None:
    """Write the player as one HTML file that plays offline."""
    from stream_struct.files.disk import write_atomically
    from stream_struct.player.export import export_html
    from stream_struct.player.scene import Cue, prepare

    # This also keeps a slip of the hand from replacing the recording itself.
    if output.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError(f"{output} must end in .html, or a browser will not open it.")
    write_atomically(output, export_html(prepare(opening.one(recording)), Cue()))
    note(f"Wrote {output}.")
