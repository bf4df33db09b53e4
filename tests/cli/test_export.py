import pytest

from tests.cli.running import refusal, run


def test_export_writes_the_stream_into_one_page(tmp_path):
    result = run("export", "-", "-o", tmp_path / "a.html", input='{"dish": "Okra </script>"}')
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert (result.exit_code, "Okra" in page, "Okra </script>" in page) == (0, True, False)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("export growth", "--output"),
        ("export growth -o growth.jsonl", "must end in .html"),
    ],
)
def test_an_error_is_one_line_and_exit_2(args, cause):
    assert cause in refusal(*args.split())
