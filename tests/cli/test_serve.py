import signal

import httpx
import pytest

from stream_struct import replay
from tests.cli.running import interruptible, refusal


def test_serve_answers_until_ctrl_c():
    process = interruptible("serve", "growth", "--port", "0", "--speed", "inf")
    try:
        (url,) = [word for word in process.stdout.readline().split() if word.startswith("http")]
        assert httpx.post(f"{url}/v1/chat/completions").content == b"".join(replay("growth"))
    finally:
        process.send_signal(signal.SIGINT)
        output, _ = process.communicate(timeout=60)
    assert (process.returncode, output) == (0, "")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("serve growth --speed nan", "speed"),
        ("serve growth --drop-after 999999", "ends after"),
        ("serve growth --drop-after 1 --stall-after 1", "not both"),
    ],
)
def test_an_error_is_one_line_and_exit_2(args, cause):
    assert cause in refusal(*args.split())
