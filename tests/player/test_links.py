import re

import pytest

from stream_struct.player.links import CARRIED_OVER, Link, parse_link, setting_rules, write_settings
from tests.support import ROOT


def test_a_link_names_a_moment():
    query = {"recording": "growth", "policy": "stable", "at": "68", "channel": "0", "speed": "0.5"}
    settings = {"channel": 0, "policy": "stable", "speed": 0.5}
    assert parse_link(query | {"utm_source": "x"}) == Link("growth", None, 68, settings)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("recording", "../pyproject.toml"),
        ("recording", "recordings/growth.jsonl"),
        ("lesson", "0"),
        ("lesson", "10"),
        ("at", "-1"),
        ("at", "²"),
        ("at", "9" * 5000),
        ("policy", "Eager"),
        ("speed", "nan"),
        ("speed", "0"),
        ("view", ""),
        ("at", "after"),
        ("at", "middle:/a"),
        ("lenient", "yes"),
        ("compare", "os:system"),
        ("compare", "jiter,frames.jsonl"),
        ("columns", "eager,mine.py:parse"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_parameter_is_ignored_and_named(name, value):
    link = parse_link({name: value, "panel": "wire"}, lessons=9)
    (problem,) = link.problems
    assert link == Link(settings={"panel": "wire"}, problems=[problem])
    assert f"{name}={value[:60]} is ignored" in problem


def test_settings_survive_being_written_as_a_link():
    settings = {"channel": 0, "pace": "recorded", "step": "delta", "lenient": True}
    settings |= {"compare": ["jiter", "mine.py:parse"], "columns": ["eager", "jiter"]}
    query = write_settings(settings | {"multiple": False})
    assert parse_link(query, others=["jiter", "mine.py:parse"]) == Link(settings=settings)


@pytest.mark.parametrize("at", ["end", "flicker", "flicker:/total", "final:", "after:a: b"])
def test_a_moment_may_be_named(at):
    assert parse_link({"at": at}) == Link(at=at)


def test_only_address_js_writes_the_history():
    writes = re.compile(r"(push|replace)State\(|location\.\w+ = |query_params(?!\.(get|to_dict))")
    sources = [
        path for path in (ROOT / "stream_struct").rglob("*") if path.suffix in (".py", ".js")
    ]
    writers = [path.name for path in sources if writes.search(path.read_text(encoding="utf-8"))]
    assert writers == ["address.js"]


def test_the_manual_lists_the_settings_that_carry_over():
    manual = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").rglob("*.md"))
    listed = {"everywhere": [], "between recordings": [], "nowhere": []}
    for name in setting_rules():
        listed[CARRIED_OVER.get(name, "nowhere")].append(name)
    rows = [set(re.findall(r"`(\w+)`", cell)) for cell in re.findall(r"(?m)^\| (.+?) \|", manual)]
    assert all(set(names) in rows for names in listed.values())
