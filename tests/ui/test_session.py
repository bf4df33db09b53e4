import pytest
import streamlit as st

from stream_struct.ui.session import Session
from stream_struct.ui.setup import Setup


def test_a_stale_sidebar_that_comes_with_an_address_is_no_click():
    session = Session(Setup())
    session.open({"recording": "invoice"}, "request")
    session.choose(recording="report")
    session.switch("Live")
    assert (session.place, session.move.kind) == ({"recording": "invoice"}, "link")
    session.begin_run()
    session.choose(recording="report")
    assert (session.place, session.move.kind) == ({"recording": "report"}, "choice")


def test_a_compared_parser_follows_to_the_next_recording_and_leniency_does_not():
    session = Session(Setup())
    session.open({"recording": "messy", "lenient": "1", "compare": "jiter"})
    session.begin_run()
    session.choose(recording="invoice")
    assert session.reading == {"compare": ["jiter"]}
    session.switch("Lessons")
    assert session.reading == {}


@pytest.mark.parametrize(
    ("state", "lesson"), [({"lesson": 3}, "3"), ({"lesson": "3 · An old title"}, "1"), ({}, "1")]
)
def test_a_label_that_a_list_no_longer_has_is_no_click(monkeypatch, state, lesson):
    monkeypatch.setattr(st, "session_state", state)
    session = Session(Setup(), source="Lessons")
    session.choose_number("lesson")
    assert session.place == {"lesson": lesson}
