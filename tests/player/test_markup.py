import re
import tomllib
from importlib.resources import files

import pytest

from stream_struct.player.markup import read_markup


def outline(markup):
    """Write the elements as HTML would, with a bar between their names and any text."""
    return "".join(
        node if isinstance(node, str) else f"{node['tag']}|{outline(node['children'])}|"
        for node in markup
    )


def as_released(text):
    """Before lessons had Markdown, a text was one paragraph, in which backticks marked code."""
    return "p|" + re.sub("`([^`]+)`", r"code|\1|", " ".join(text.split())) + "|"


BUNDLED = tomllib.loads((files("stream_struct.player") / "tour.toml").read_text("utf-8"))


@pytest.mark.parametrize(
    "text",
    [
        *(lesson["text"] for lesson in BUNDLED["lesson"]),
        "Match /lines/*/price and /tags/*, or **kwargs and **rest.",
        "Call __init__, _private_ and stream_partial_json.",
        "<b>bold</b> <script>alert(1)</script> <!-- gone --> <https://example.org>",
        "&amp; &lt; &#65; AT&T",
        r"A quote is \", a backslash \\, a star \* and a rocket \ud83d\ude80.",
        "It ends in a backslash \\\nand two spaces  \nthen goes on.",
        "# of fields: 8",
        "It is\n> 4 and\n# 5",
        "A title\n=======\nor\n---",
        "420. That was the total.",
        "The number of fields is\n1. Then it grows.",
        "The price\n- which had vanished - is back.",
        "* marks any element",
        "The model wraps it in\n```json and the parser skips that.",
        "~~~ is a fence too, ~~and this~~ is not struck out",
        "    An indented text,\n        and more so.",
        "Call parsers[0](text), [x](javascript:alert(1)), [y](/here) or [z](data:text/html,a).",
        "[total]: https://example.org",
        "| a | b |\n| - | - |",
        "Code may `wrap\n   around` a line, and `<b>&amp;\\n` stays.",
    ],
)
def test_text_that_was_written_before_markdown_reads_as_it_did(text):
    assert outline(read_markup(text)) == as_released(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One\ntwo.\n\nThree.", "p|One two.|p|Three.|"),
        ("Do:\n- `a`\n- b", "p|Do:|ul|li|p|code|a|||li|p|b|||"),
        ("Do:\n\n        1. a\n        2. b\n    ", "p|Do:|ol|li|p|a||li|p|b|||"),
        (
            "See:\n```python\nif a:\n\n    b = '<i>'\n```\nThen.",
            "p|See:|pre|if a:\n\n    b = '<i>'|p|Then.|",
        ),
    ],
)
def test_a_text_has_paragraphs_lists_and_code(text, expected):
    assert outline(read_markup(text)) == expected


def test_a_link_keeps_its_address_and_a_list_its_first_number():
    (paragraph,) = read_markup("[JSON](https://www.json.org/?a=1&b=2)")
    link = {"tag": "a", "children": ["JSON"], "href": "https://www.json.org/?a=1&b=2"}
    assert paragraph["children"] == [link]
    assert read_markup("3. a\n4. b")[0]["start"] == 3


def test_a_picture_is_never_fetched():
    assert outline(read_markup("![x](https://example.org/x.png)")) == "p|!a|x||"
