from stream_struct.ui.setup import Setup
from stream_struct.ui.visit import Visit


def test_a_stale_sidebar_that_comes_with_an_address_is_no_click():
    visit = Visit(Setup())
    visit.open({"recording": "invoice"}, "request")
    visit.choose(recording="report")
    visit.switch("Live")
    assert (visit.place, visit.move.kind) == ({"recording": "invoice"}, "link")
    visit.begin_run()
    visit.choose(recording="report")
    assert (visit.place, visit.move.kind) == ({"recording": "report"}, "choice")


def test_a_compared_parser_follows_to_the_next_recording_and_leniency_does_not():
    visit = Visit(Setup())
    visit.open({"recording": "messy", "lenient": "1", "compare": "jiter"})
    visit.begin_run()
    visit.choose(recording="invoice")
    assert visit.reading == {"compare": ["jiter"]}
    visit.switch("Lessons")
    assert visit.reading == {}
