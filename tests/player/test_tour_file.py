import json
import os
import tomllib
from dataclasses import replace

import pytest

from stream_struct.errors import SourceError
from stream_struct.files.bundled import load_bundled
from stream_struct.player.scene import InitialState, prepare
from stream_struct.player.tour_file import TourFile, lesson_toml
from tests.player.lessons import words_of

LESSON = '[[lesson]]\ntitle = "The total lies"\ntext = "Look."\nrecording = "invoice"\n'
UNHEADED = LESSON.removeprefix("[[lesson]]\n")


@pytest.fixture
def write(tmp_path):
    def write_file(text, name="talk.toml", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        later = path.stat().st_mtime + 1 if path.exists() else 0
        path.write_bytes(text.encode(encoding))
        os.utime(path, (later, later))
        return TourFile(str(path))

    return write_file


def test_a_lesson_names_its_files_relative_to_the_tour(write):
    write('{"total": 420}', "captures/answer.txt")
    write('{"properties": {"total": {"title": "Sum"}}}', "total.schema.json")
    tour = write("""
        title = "Why it flickered"
        [[lesson]]
        title = "The total lies"
        text = '''It reads {4},
                  then `42`.'''
        recording = "captures/answer.txt"
        schema = "total.schema.json"
        at = "flicker:/total"
        speed = 2
        loop = true
        columns = ["eager", "stable"]
        code = '''
            raise SystemExit
        '''
    """).read()
    (lesson,) = tour.lessons
    assert (tour.title, words_of(lesson.text)) == ("Why it flickered", "It reads {4}, then 42.")
    assert lesson.code == "raise SystemExit"
    assert lesson.playable.recording.schema["properties"]["total"] == {"title": "Sum"}
    assert lesson.initial.at == len('{"total": 42')
    assert lesson.initial.settings == {"speed": 2, "loop": True, "columns": ["eager", "stable"]}


def test_a_lesson_reads_events_of_an_unknown_shape_by_a_pointer(write):
    write("\n".join(json.dumps({"x": "no", "y": y}) for y in ['{"a"', ": 1}"]), "log.jsonl")
    tour = write(LESSON.replace("invoice", "log.jsonl") + 'pointer = "/y"\nat = "final:"').read()
    assert tour.lessons[0].initial.at == len('{"a": 1}')


def test_a_tour_saved_on_windows_reads_the_same(write):
    tour = write(
        (LESSON + "code = '''\né\nb\n'''").replace("\n", "\r\n"), encoding="utf-8-sig"
    ).read()
    assert (tour.title, tour.lessons[0].code, tour.lessons[0].initial.at) == ("talk", "é\nb", None)


def test_lessons_on_one_stream_share_its_timeline(write):
    first, second = write(LESSON + LESSON + 'policy = "stable"').read().lessons
    assert first.playable is second.playable


def test_a_parser_that_a_column_names_is_compared(write):
    (lesson,) = write(LESSON + 'columns = ["eager", "jiter"]').read().lessons
    assert lesson.initial.settings["compare"] == ["jiter"]
    assert "jiter" in lesson.playable.timeline.channel().ways


def test_a_lesson_can_title_its_recording(write):
    (lesson,) = write(LESSON + 'recording_title = "Order 1041"').read().lessons
    assert (lesson.title, lesson.playable.recording.title) == ("The total lies", "Order 1041")


def test_a_tour_follows_the_edits_to_its_files(write):
    text = LESSON.replace("invoice", "a.txt") + 'at = "final:/n"\n'
    write('{"n": 1}', "a.txt")
    file = write(text)
    assert file.read() is file.read()
    write('{"m": 0, "n": 1}', "a.txt")
    assert file.read().lessons[0].initial.at == 16
    write(text + "oops")
    for _ in range(2):
        with pytest.raises(SourceError, match="not TOML"):
            file.read()
    write(text.replace("Look.", "See."))
    assert file.read().lessons[0].text == [{"tag": "p", "children": ["See."]}]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ('polcy = "eager"', "no key 'polcy'. Did you mean policy?"),
        ('policy = "lazy"', "policy cannot be 'lazy'. Use one of eager, growing, stable."),
        ("speed = 0", "speed cannot be 0. Use a number from 0.1 to 100."),
        ("speed = true", "speed cannot be True"),
        ('loop = "yes"', "loop cannot be 'yes'. Use true or false."),
        ("code = 3", "code cannot be 3. Use text in quotes."),
        ('at = "total"', "at cannot be 'total'. Use a position, start, end"),
        ("at = -1", "at cannot be -1"),
        ("at = 9999", "at: This stream has no position 9999. Use 0 to 192."),
        ('at = "flicker:/totl"', "at: The moment flicker:/totl does not occur"),
        ("channel = 3", "channel: This stream has no channel 3."),
        ("stream = 2", "stream: There is no stream 2"),
        ('schema = "none.json"', "schema: "),
        ('compare = "os:system"', "compare cannot be 'os:system'. Use any of jiter"),
    ],
)
def test_a_mistake_names_the_lesson_the_key_and_what_would_be_valid(write, line, advice):
    with pytest.raises(SourceError) as caught:
        write(LESSON + LESSON + line).read()
    assert str(caught.value).startswith("talk.toml, lesson 2 (The total lies): ")
    assert advice in str(caught.value)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("", "Begin each lesson with the line [[lesson]]"),
        (LESSON.replace("[[lesson]]", "[lesson]"), "[[lesson]]"),
        (LESSON.replace("[[lesson]]", "[[lessons]]"), "Did you mean lesson?"),
        (LESSON + 'at = "after:"total""', "line 5"),
        (LESSON.replace('text = "Look."', ""), "text is missing"),
        (LESSON.replace("invoice", "invoce"), "recording: There is no file or bundled recording"),
        (LESSON.replace("invoice", "-"), "recording: There is no file"),
        ("title = 1\n" + LESSON, "title cannot be 1"),
        (LESSON + UNHEADED, "only once in a lesson. Begin each lesson with the line [[lesson]]"),
        ('title = "Talk"\n' + UNHEADED, "Begin each lesson with the line [[lesson]]"),
        (UNHEADED + LESSON, "text stands outside any lesson. Begin each lesson"),
        pytest.param(LESSON + "at = " + "9" * 5000, "too many digits", id="digits"),
        pytest.param(LESSON + "code = 0x" + "f" * 5000, "too many digits", id="hexadecimal"),
        pytest.param(LESSON + "at = " + "[" * 5000 + "]" * 5000, "too deeply", id="arrays"),
    ],
)
def test_a_file_that_is_no_tour_says_how_to_make_it_one(write, text, advice):
    with pytest.raises(SourceError) as caught:
        write(text).read()
    assert advice in str(caught.value)


@pytest.mark.parametrize(("position", "at"), [(42, "flicker:/total"), (90, 'after:5 kg", "quan')])
def test_a_copied_lesson_names_its_moment_and_leads_back_to_it(write, position, at):
    title = 'It\'s "odd"\n\x7f🚀\\'
    playable = prepare(replace(load_bundled("invoice"), title=title))
    settings = {"policy": "eager", "view": "compare", "speed": 0.5}
    copied = lesson_toml(
        playable, InitialState(position, settings | {"present": True}), {"recording": "invoice"}
    )
    assert tomllib.loads(copied)["lesson"][0]["at"] == at
    (lesson,) = write(copied).read().lessons
    assert (lesson.title, lesson.initial.at, lesson.initial.settings) == (title, position, settings)
