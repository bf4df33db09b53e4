import pytest

from tests.cli.running import refusal, run

LESSON = '[[lesson]]\ntitle = "Mine"\ntext = "Look."\nrecording = "invoice"\n'


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_export_writes_the_stream_into_one_page_and_says_what_it_holds(tmp_path):
    result = run("export", "-", "-o", "a.html", input='{"dish": "Okra </script>"}')
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert (result.exit_code, "Okra" in page, "Okra </script>" in page) == (0, True, False)
    assert "the stream's raw bytes" in result.stderr


@pytest.mark.parametrize(("plotly", "most"), [("inline", 2_300_000), ("cdn", 250_000)])
def test_the_page_is_small(plotly, most, tmp_path):
    run("export", "growth", "--plotly", plotly, "-o", "a.html")
    assert (tmp_path / "a.html").stat().st_size < most


def test_a_page_does_not_tell_where_its_files_were(tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private" / "a.txt").write_text('{"a": 1}')
    (tmp_path / "talk.toml").write_text(LESSON.replace("invoice", "private/a.txt"))
    run("export", "private/a.txt", "--lessons", "talk.toml", "--plotly", "cdn", "-o", "a.html")
    assert "private" not in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_a_title_names_a_tour(tmp_path):
    (tmp_path / "talk.toml").write_text(LESSON)
    run("export", "--lessons", "talk.toml", "--title", "A <b>", "--plotly", "cdn", "-o", "a.html")
    assert "<title>A &lt;b&gt; ·" in (tmp_path / "a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("growth", "--output"),
        ("-o a.html", "Name a RECORDING"),
        ("growth -o growth.jsonl", "must end in .html, .pdf, .png, .gif, .mp4 or .webm"),
        ("growth -o a.html --size 800x450", "--size is for an animation"),
        ("growth -o a.gif --plotly cdn", "--plotly is for an .html file"),
        ("--lessons tour -o a.gif", "--lessons is for an .html or a .pdf file"),
        ("growth -o a.pdf", "give --lessons and no RECORDING"),
        ("--lessons tour -o a.pdf --plotly cdn", "--plotly is for an .html file"),
        ("--lessons tour -o nowhere/a.pdf", "nowhere"),
        ("--lessons tour --lenient -o a.html", "--lenient needs a RECORDING"),
        ("--lessons nowhere.toml -o a.html", "There is no file nowhere.toml"),
        ("growth -o a.gif --size 800", "use WxH"),
        ("growth -o a.gif --size 9000x450", "use WxH"),
        ("growth -o a.html --speed nan", "from 0.1 to 100"),
        ("growth -o a.html --at middle", "first-field"),
        ("growth -o a.html --at 151", "0 to 150"),
        ("growth -o a.gif --at flicker:/title", "flicker:/rating"),
        ("growth -o a.png --theme blue", "'light', 'dark'"),
        ("growth -o nowhere/a.png", "cannot be written"),
        ("growth -o nowhere/a.gif", "cannot be written"),
    ],
)
def test_an_error_is_one_line_and_leaves_no_file(args, cause, tmp_path):
    assert cause in refusal("export", *args.split())
    assert list(tmp_path.iterdir()) == []
