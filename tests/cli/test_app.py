import pytest

from stream_struct.files.loading import open_recordings
from tests.cli.running import refusal, run


def test_with_no_command_the_app_starts(launches):
    run()
    run("--port", 9000, "growth", "--public", "--no-browser")
    assert [(setup.recordings, options) for setup, options in launches] == [
        ([], {"port": None, "host": "127.0.0.1", "public": False, "browser": True}),
        (
            open_recordings("growth"),
            {"port": 9000, "host": "127.0.0.1", "public": True, "browser": False},
        ),
    ]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("nowhere.sse", "no file or bundled recording called 'nowhere.sse'"),
        ("--port x", "--port"),
        ("--pointer /a", "needs a FILE"),
    ],
)
def test_an_error_is_one_line_and_exit_2(args, cause, launches):
    assert cause in refusal(*args.split())
    assert launches == []
