import asyncio
import gc
import io
import json
import shutil
import subprocess
from itertools import pairwise

import pytest
from choreographer.errors import ChannelClosedError
from PIL import Image, ImageChops, ImageDraw, ImageSequence, ImageStat

from stream_struct.errors import SourceError
from stream_struct.player.animation.camera import Shot, _send
from stream_struct.player.animation.gif import encode_gif
from stream_struct.player.animation.video import encode_video
from tests.cli.running import refusal, run
from tests.support import chromium, unavailable


def shots_of(size):
    shots = []
    for left, frames in [(0, 2), (30, 1), (30, 1), (10, 26)]:
        image, png = Image.new("RGB", size, "#f5f6fa"), io.BytesIO()
        ImageDraw.Draw(image).rectangle((left, 5, left + 20, 40), "#6d3fd9", "white")
        image.save(png, "PNG")
        shots.append(Shot(png.getvalue(), size, frames))
    return shots


def frames_of(gif):
    return [(f.convert("RGB"), f.info["duration"]) for f in ImageSequence.Iterator(Image.open(gif))]


def program(name):
    return shutil.which(name) or unavailable(f"no {name} on PATH")


def test_a_gif_loops_through_its_shots_in_their_own_colours():
    shots = shots_of((80, 50))
    gif = io.BytesIO(encode_gif(shots))
    for (image, duration), shot in zip(frames_of(gif), shots, strict=True):
        assert (image.tobytes(), duration) == (shot.image().tobytes(), shot.frames * 40)
    assert Image.open(gif).info["loop"] == 0


@pytest.mark.parametrize(("suffix", "codec"), [(".mp4", "h264"), (".webm", "vp9")])
def test_a_video_has_even_sides_and_every_frame(suffix, codec, tmp_path):
    path = tmp_path / f"a{suffix}"
    path.write_bytes(encode_video(program("ffmpeg"), suffix, shots_of((81, 51))))
    probe = [program("ffprobe"), "-v", "error", "-count_frames", "-show_streams", "-of", "json"]
    (stream,) = json.loads(subprocess.check_output([*probe, path]))["streams"]
    wanted = ["codec_name", "pix_fmt", "width", "height", "nb_read_frames"]
    assert [stream[key] for key in wanted] == [codec, "yuv420p", 82, 52, "30"]


def test_an_ffmpeg_that_fails_is_quoted(tmp_path):
    broken = tmp_path / "ffmpeg"
    broken.write_text("#!/bin/sh\necho Unknown encoder >&2\nexit 1\n")
    broken.chmod(0o755)
    with pytest.raises(SourceError, match="Unknown encoder"):
        encode_video(str(broken), ".mp4", shots_of((800, 450)))


@pytest.mark.parametrize(
    ("name", "variable", "advice"),
    [("a.mp4", "PATH", "install ffmpeg"), ("a.gif", "BROWSER_PATH", "kaleido_get_chrome")],
)
def test_a_missing_program_is_one_line_and_keeps_the_old_file(name, variable, advice, tmp_path):
    (tmp_path / name).write_text("old")
    line = refusal("export", "growth", "-o", tmp_path / name, env={variable: str(tmp_path / "no")})
    assert advice in line
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.slow
def test_the_real_player_is_filmed_from_a_moment_at_its_own_pace(tmp_path):
    chromium()
    options = ["--at", "after:pasta", "--speed", "0.5", "--size", "641x361"]
    result = run("export", "growth", *options, "-o", tmp_path / "a.gif")
    assert (result.exit_code, "Filming" in result.stderr) == (0, True)
    images, durations = zip(*frames_of(tmp_path / "a.gif"), strict=True)
    assert [image.size for image in images] == [(641, 361)] * (1 + len(' water"}'))
    assert set(durations[1:-1]) <= {120, 160}  # 7 characters a second, at 25 frames
    assert durations[-1] >= 2000
    assert all(ImageChops.difference(*pair).getbbox() for pair in pairwise(images))


@pytest.mark.slow
def test_an_animation_past_the_limit_is_refused_before_filming(tmp_path):
    chromium()
    line = refusal("export", "report", "--speed", "0.1", "-o", tmp_path / "a.gif")
    assert "more than 180 s" in line
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_a_still_shows_the_moment_and_the_theme_that_are_asked_for(tmp_path):
    chromium()

    def still(*options):
        result = run("export", "growth", "--size", "641x361", *options, "-o", tmp_path / "a.png")
        assert result.exit_code == 0, result.stderr
        return Image.open(tmp_path / "a.png").convert("L")

    start, end, dark = still("--at", "start"), still(), still("--theme", "dark")
    assert start.size == (641, 361)
    assert ImageChops.difference(start, end).getbbox()
    assert ImageStat.Stat(dark).mean[0] < 64 < 192 < ImageStat.Stat(end).mean[0]


def test_a_command_that_is_cancelled_in_mid_write_logs_nothing(caplog):
    class TabThatIsWriting:
        async def send_command(self, command, parameters):
            try:
                await asyncio.Event().wait()
            except asyncio.CancelledError:
                raise ChannelClosedError from None  # as choreographer does

    async def cancel_a_command():
        task = asyncio.create_task(_send(TabThatIsWriting(), "Page.captureScreenshot"))
        await asyncio.sleep(0.01)
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)

    asyncio.run(cancel_a_command())
    gc.collect()  # asyncio logs an error that nobody has read when its task is collected
    assert [record.message for record in caplog.records if "send_command" in record.message] == []
