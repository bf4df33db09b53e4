"""The player as a GIF, a video, a still picture or slides."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Final

from stream_struct.analysis.pacing import Progress
from stream_struct.files.disk import check_writable, write_atomically
from stream_struct.player.animation.camera import Look, film, photograph, print_slides
from stream_struct.player.animation.gif import FRAME_RATE as GIF_FRAME_RATE
from stream_struct.player.animation.gif import encode_gif
from stream_struct.player.animation.video import FRAME_RATE as VIDEO_FRAME_RATE
from stream_struct.player.animation.video import encode_video, find_ffmpeg
from stream_struct.player.scene import InitialState, Playable, build_scene
from stream_struct.player.tour import Tour

DEFAULT_SIZE: Final = (800, 450)
DEFAULT_STILL_SIZE: Final = (1600, 900)

_PROJECTED: Final = {"present": True, "embed": False}


def write_animation(
    path: Path, playable: Playable, initial: InitialState, look: Look, on_progress: Progress
) -> None:
    """Film a stream to its end, as the `.gif`, `.mp4` or `.webm` that `path` names."""
    check_writable(path)
    suffix = path.suffix.lower()
    if suffix == ".gif":
        data = encode_gif(film(playable, initial, look, GIF_FRAME_RATE, on_progress))
    else:
        ffmpeg = find_ffmpeg(suffix)
        data = encode_video(
            ffmpeg, suffix, film(playable, initial, look, VIDEO_FRAME_RATE, on_progress)
        )
    write_atomically(path, data)


def still_png(playable: Playable, initial: InitialState, look: Look) -> bytes:
    """Return a picture of the player at `initial.at`, or at the end if that is `None`."""
    png = io.BytesIO()
    photograph(playable, initial, look).image().save(png, "PNG")
    return png.getvalue()


def slides_pdf(tour: Tour, look: Look, on_progress: Progress) -> bytes:
    """Return a page for each lesson, as a projector shows it at its moment or else at its end."""
    scenes = []
    for number, lesson in enumerate(tour.lessons, 1):
        # The camera asks for reduced motion, so a lesson with no moment opens at its end.
        projected = replace(lesson.initial, settings=lesson.initial.settings | _PROJECTED)
        scenes.append(build_scene(lesson.playable, projected, tour.card(number)))
    return print_slides(tour.title, scenes, look, on_progress)
