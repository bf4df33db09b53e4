from unittest.mock import Mock

import pytest

from stream_struct.ui import live_panel


@pytest.mark.parametrize(("state", "resent"), [({"feed": {"resend": 3}}, [3]), ({}, [])])
def test_a_request_to_resend_is_obeyed_unless_the_feed_has_gone(monkeypatch, state, resent):
    asked = []
    run = Mock(finished=False, tick=dict, resend_from=asked.append)
    monkeypatch.setattr(live_panel.st, "session_state", state)
    monkeypatch.setattr(
        live_panel.components, "feed", lambda on_resend_change, **_: on_resend_change()
    )
    live_panel.forward.__wrapped__(run, "scene")
    assert asked == resent
