import pytest

from stream_struct.streaming.reader import Listener, Reader
from stream_struct.wire.ending import reason_for
from tests.streaming.bodies import body, chat
from tests.streaming.outcomes import chunkings


class Echo(Listener):
    def on_delta(self, channel, text, _event, _is_whole_event, /):
        return [(channel.kind, text, channel.document.frame())]


@pytest.mark.parametrize("name", ["rules", "channels", "outcome", "notes", "finished"])
def test_nobody_else_can_set_what_a_reader_holds(name):
    with pytest.raises(AttributeError):
        setattr(Reader(), name, None)


def test_nobody_else_can_add_a_channel():
    with pytest.raises(TypeError):
        Reader().channels["text", 0, 0] = None


def test_a_listener_sees_each_delta_just_after_it_is_read_on_either_path():
    parts = chat('["a', 'b"]')
    for chunks in [[part.encode() for part in parts], *chunkings(body(parts))]:
        reader = Reader()
        seen = [result for chunk in chunks for result in reader.feed(chunk, Echo())]
        assert seen == [("text", '["a', ["a"]), ("text", 'b"]', ["ab"])]


def test_a_reader_that_was_aborted_is_never_complete():
    reader = Reader()
    assert reader.read(chat("[1]")).ending == "complete"
    reader.abort(reason_for(KeyboardInterrupt()))
    assert (reader.outcome.ending, reader.outcome.message) == ("truncated", "It was stopped.")
