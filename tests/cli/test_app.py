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


@pytest.mark.parametrize(
    ("name", "content", "option", "cause"),
    [
        ("talk.toml", '[[lesson]]\ntitle = "A"\npolicy = "eger"', "--lessons", "lesson 1 (A)"),
        ("frames.jsonl", '{"at": 999, "value": 1}', "--compare", "a frame at 999"),
    ],
)
def test_a_mistaken_tour_or_frames_file_is_refused_before_the_app_starts(
    name, content, option, cause, tmp_path, monkeypatch
):
    monkeypatch.setattr("streamlit.App", lambda *_, **__: pytest.fail("the app started"))
    (tmp_path / name).write_text(content)
    assert cause in refusal(option, tmp_path / name)
