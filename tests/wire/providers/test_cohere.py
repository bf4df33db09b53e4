from tests.wire.answers import cohere
from tests.wire.reading import read


def test_an_error_is_given_in_coheres_words():
    end = {"type": "message-end", "delta": {"finish_reason": "ERROR", "error": "No capacity"}}
    reading = read(*cohere(["[1"], stop=None), end)
    assert (reading.ending, reading.message) == ("error", "finish_reason is ERROR: No capacity")


def test_a_citation_is_not_text():
    *events, end = cohere(["[1]"])
    citation = {"type": "citation-start", "delta": {"message": {"citations": {"text": "1"}}}}
    assert read(*events, citation, end).channels == [("text", None, "[1]")]
