"""Shots as an MP4 or WebM video, through ffmpeg."""

import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from stream_struct.errors import SourceError
from stream_struct.player.animation.camera import Shot

FRAME_RATE: Final = 30

_CODECS: Final = {
    ".mp4": "-c:v libx264 -crf 18 -tune animation -movflags +faststart",
    ".webm": "-c:v libvpx-vp9 -crf 28 -b:v 0 -cpu-used 4 -row-mt 1",
}
# Slide programs and browsers play only 4:2:0 colour, which needs even sides.
_PLAYS_ANYWHERE: Final = (
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white,scale=out_color_matrix=bt709 "
    "-colorspace bt709 -pix_fmt yuv420p"
)


def find_ffmpeg(suffix: str) -> str:
    """Return the program's path, or say how to get it before any time is spent on filming."""
    path = shutil.which("ffmpeg")
    if path is None:
        raise SourceError(
            f"Writing {suffix} needs ffmpeg on the PATH. Install it, as with `brew install ffmpeg` "
            "or `apt install ffmpeg`, or write a .gif."
        )
    return path


def encode_video(ffmpeg: str, suffix: str, shots: Sequence[Shot]) -> bytes:
    """Return the video in the format that the suffix names."""
    width, height = shots[0].size
    source = f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {FRAME_RATE} -i -"
    options = f"-loglevel error {source} {_PLAYS_ANYWHERE} {_CODECS[suffix]}".split()
    with TemporaryDirectory() as folder:
        video, log = Path(folder, f"video{suffix}"), Path(folder, "log")
        with (
            suppress(BrokenPipeError),  # its status and its log say why it left
            log.open("wb") as errors,
            subprocess.Popen(
                [ffmpeg, *options, video], stdin=subprocess.PIPE, stderr=errors
            ) as run,
        ):
            assert run.stdin is not None
            for shot in shots:
                run.stdin.writelines([shot.image().tobytes()] * shot.frames)
        if run.returncode:
            reason = log.read_text(errors="replace").strip().partition("\n")[0]
            raise SourceError(
                f"ffmpeg could not write {suffix}: {reason}. Install a full build, or write a .gif."
            )
        return video.read_bytes()
