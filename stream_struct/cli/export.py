"""`stream-struct export`: write the player as a page, an animation, a still or slides."""

from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

import click

from stream_struct.cli.compare import compare_option, warn_of_ways
from stream_struct.cli.interruption import exiting_on_sigterm
from stream_struct.cli.options import Opening, opening_options, read_size
from stream_struct.cli.terminal import ProgressLine, note
from stream_struct.parsing.policies import POLICIES

if TYPE_CHECKING:
    from stream_struct.analysis.foreign import OtherParser
    from stream_struct.player.html_page import PlotlySource, Theme
    from stream_struct.player.moments import Moment
    from stream_struct.player.scene import InitialState, Playable
    from stream_struct.player.tour import Tour

_PAGES: Final = (".html", ".htm")
_PICTURES: Final = (".png", ".gif", ".mp4", ".webm")
_SLIDES: Final = ".pdf"
# The options that suit only some outputs: their suffixes, and what a message calls them.
_ONLY_FOR: Final = {
    "lessons": ((*_PAGES, _SLIDES), "an .html or a .pdf file"),
    "plotly": (_PAGES, "an .html file"),
    "size": ((*_PICTURES, _SLIDES), "an animation, a still or slides"),
}


@click.command(short_help="Write a page, slides, a still or an animation.")
@click.argument("recording", required=False)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    help="File to write: .html, .pdf, .png, .gif, .mp4 or .webm.",
)
@click.option(
    "--lessons",
    metavar="TOUR",
    help="A tour of lessons: a TOML file, or the bundled `tour` or `course`.",
)
@click.option("--policy", type=click.Choice(POLICIES), help="The policy to show.")
@click.option("--view", type=click.Choice(["form", "compare"]), help="One form, or side by side.")
@click.option("--at", metavar="MOMENT", help="Where to start, as in 42 or flicker:/total.")
@click.option("--speed", type=float, metavar="X", help="How many times faster to play.")
@click.option(
    "--size",
    metavar="WxH",
    callback=read_size,
    help="Size of an animation [800x450] or a still [1600x900], or the shape of slides.",
)
@click.option(
    "--theme",
    type=click.Choice(["light", "dark"]),
    help="The colours. Without it a page follows its viewer's system, and a picture is light.",
)
@click.option(
    "--plotly",
    type=click.Choice(["inline", "cdn"]),
    help="Include Plotly in the page (the default), or link to it.",
)
@compare_option
@opening_options(reading=True, labels=True)
@exiting_on_sigterm()
def export(
    recording: str | None,
    output: Path,
    lessons: str | None,
    size: tuple[int, int] | None,
    theme: "Theme | None",
    plotly: "PlotlySource | None",
    parsers: "list[OtherParser]",
    opening: Opening,
    **given: object,
) -> None:
    """Write RECORDING or a tour as a page, an animation, a still or slides.

    An .html file plays offline. A .pdf file has a page for each lesson of the tour.
    """
    from stream_struct.player.moments import initial_state_at
    from stream_struct.player.settings import measure, read_settings
    from stream_struct.player.tour_file import TourFile

    _check_choices(recording, output, {"lessons": lessons, "plotly": plotly, "size": size})
    at, settings = read_settings(given)
    tour = None if lessons is None else TourFile(lessons, parsers).read()
    if recording is None:
        assert tour is not None
        initial, tour = _open_on_tour(tour, opening, at, settings)
        if output.suffix.lower() == _SLIDES:
            _write_slides(output, initial, tour, size, theme or "light")
        else:
            _write_page(output, None, initial, tour, plotly, theme)
        return

    reading: dict[str, Any] = {"lenient": opening.lenient, "multiple": opening.multiple}
    reading["compare"] = [parser.name for parser in parsers]
    settings |= {name: value for name, value in reading.items() if value}
    opened = opening.one(recording)
    with closing(ProgressLine()) as line:
        playable = measure(opened, settings, parsers, lambda n: line.show("Measuring", f"{n:.0%}"))
    warn_of_ways(playable.timeline)
    initial = initial_state_at(playable.timeline, at, settings)
    if output.suffix.lower() in _PAGES:
        named = replace(playable, link={"recording": recording})
        _write_page(output, named, initial, tour, plotly, theme)
    elif output.suffix.lower() == ".png":
        _write_still(output, playable, initial, size, theme or "light")
    else:
        # Without the moment's channel, so that the form goes on to later documents.
        _write_animation(
            output, playable, replace(initial, settings=settings), size, theme or "light"
        )


def _check_choices(recording: str | None, output: Path, options: dict[str, object]) -> None:
    # This also keeps a slip of the hand from replacing the recording itself.
    suffix = output.suffix.lower()
    if suffix not in (*_PAGES, *_PICTURES, _SLIDES):
        raise click.UsageError(f"{output} must end in .html, .pdf, .png, .gif, .mp4 or .webm.")
    if suffix == _SLIDES and recording is not None:
        raise click.UsageError(
            "A .pdf file holds the slides of a tour, so give --lessons and no RECORDING. "
            "For one recording, write a .png, or draw its chart with `stream-struct figure`."
        )
    for name, (suffixes, kind) in _ONLY_FOR.items():
        if options[name] is not None and suffix not in suffixes:
            raise click.UsageError(f"--{name} is for {kind}, which {output} is not.")
    if recording is None and options["lessons"] is None:
        raise click.UsageError("Name a RECORDING to export, or a tour with --lessons.")


def _open_on_tour(
    tour: "Tour", opening: Opening, at: "Moment | None", settings: dict[str, Any]
) -> "tuple[InitialState, Tour]":
    for name, value in asdict(opening).items():
        if value and name != "title":
            raise click.UsageError(f"--{name} needs a RECORDING. In a tour, it is a lesson's key.")
    initial = tour.lessons[0].initial_state_with(at, settings)
    return initial, replace(tour.with_settings(settings), title=opening.title or tour.title)


def _write_page(
    output: Path,
    playable: "Playable | None",
    initial: "InitialState",
    tour: "Tour | None",
    plotly: "PlotlySource | None",
    theme: "Theme | None",
) -> None:
    from stream_struct.files.disk import write_atomically
    from stream_struct.player.export import export_html

    write_atomically(output, export_html(playable, initial, tour, plotly or "inline", theme))
    whose = "each stream's" if tour else "the stream's"
    note(f"Wrote {output}. It holds {whose} raw bytes, which anyone who gets the file can read.")


def _write_still(
    output: Path,
    playable: "Playable",
    initial: "InitialState",
    size: tuple[int, int] | None,
    theme: "Theme",
) -> None:
    from stream_struct.files.disk import check_writable, write_atomically
    from stream_struct.player.animation import DEFAULT_STILL_SIZE, still_png
    from stream_struct.player.animation.camera import Look

    check_writable(output)
    write_atomically(output, still_png(playable, initial, Look(size or DEFAULT_STILL_SIZE, theme)))
    note(f"Wrote {output}.")


def _write_slides(
    output: Path,
    opening: "InitialState",
    tour: "Tour",
    size: tuple[int, int] | None,
    theme: "Theme",
) -> None:
    from stream_struct.files.disk import check_writable, write_atomically
    from stream_struct.player.animation import DEFAULT_STILL_SIZE, slides_pdf
    from stream_struct.player.animation.camera import Look

    check_writable(output)
    first, *others = tour.lessons
    tour = replace(tour, lessons=(replace(first, initial=opening), *others))
    look = Look(size or DEFAULT_STILL_SIZE, theme)
    with closing(ProgressLine()) as line:
        pdf = slides_pdf(tour, look, lambda share: line.show("Drawing", f"{share:.0%}"))
    write_atomically(output, pdf)
    note(f"Wrote {output}, with a page for each lesson.")


def _write_animation(
    output: Path,
    playable: "Playable",
    initial: "InitialState",
    size: tuple[int, int] | None,
    theme: "Theme",
) -> None:
    from stream_struct.player.animation import DEFAULT_SIZE, write_animation
    from stream_struct.player.animation.camera import Look

    def show(share: float) -> None:
        line.show(*(("Filming", f"{share:.0%}") if share < 1 else ("Encoding", output.name)))

    with closing(ProgressLine()) as line:
        write_animation(output, playable, initial, Look(size or DEFAULT_SIZE, theme), show)
    note(f"Wrote {output}.")
