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
