import signal

import httpx
import pytest

from stream_struct import replay
from tests.cli.running import interruptible, refusal


@pytest.mark.parametrize("option", ["--stall-after", "--drop-after"])
@pytest.mark.slow
def test_ctrl_c_ends_serve_in_silence_though_a_response_is_unfinished(option):
    process = interruptible("serve", "growth", "--port", "0", "--speed", "inf", option, "9")
    (url,) = [word for word in process.stdout.readline().split() if word.startswith("http")]
    with httpx.stream("POST", f"{url}/v1/chat/completions") as response:
        chunks = response.iter_raw()
        first = next(chunks)
        process.send_signal(signal.SIGINT)
        output, _ = process.communicate(timeout=60)
    assert (first, process.returncode, output) == (next(replay("growth"))[:9], 0, "")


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
