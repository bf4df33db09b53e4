import json

from tests.cli.running import run


def test_inspect_scores_another_parser_beside_a_policy():
    arguments = [
        "inspect",
        "growth",
        "--policy",
        "growing",
        "--compare",
        "jiter",
        "--per-character",
    ]
    ours, theirs = json.loads(run(*arguments, "--json").stdout)["scores"]
    assert (ours["policy"], ours["taken_back"]) == ("growing", 0)
    assert (theirs["policy"], theirs["sampled"]) == ("jiter", False)
    assert "  /rating at 68: 4 -> nothing (growing avoids it)" in run(*arguments).stdout


def test_a_flicker_gives_its_place_in_the_document_where_that_differs_from_the_stream():
    printed = run("inspect", "night-sky", "--policy", "eager", "--per-character").stdout
    assert " at 158 (78 in the document): " in printed
