import json

from stream_struct.analysis import timeline
from stream_struct.live import LiveRequest
from stream_struct.ui.live_run import LiveRun
from tests.live.servers import replaying, wait_until


def start(server):
    request = LiveRequest("openai-compatible", "model", "prompt", base_url=server.url)
    return LiveRun(request, public=False)


def tick_until(run, condition):
    messages = []
    wait_until(lambda: messages.append(run.tick()) or condition(messages))
    return messages


def text_of(messages):
    patches = (json.loads(patch) for one in messages for patch in one["patches"])
    return "".join(channel["text"] for patch in patches for channel in patch["channels"])


def test_each_patch_is_sent_once_and_again_only_after_a_gap():
    with replaying("growth", stall_after=3000) as server:
        run = start(server)
        messages = tick_until(run, lambda sent: "serves" in text_of(sent))
        assert text_of(messages).startswith('{"title": "Lemon linguine", "serves')
        run.resend_from(0)
        again = run.tick()
        assert again["first"] == 0
        assert text_of([again]).startswith(text_of(messages))
        run.stop()
        assert server.closed.wait(20)


def test_a_stream_past_the_players_limit_is_stopped_and_what_came_is_kept(monkeypatch):
    monkeypatch.setattr(timeline, "MAX_CHARACTERS", 30)
    with replaying("growth", stall_after=6000) as server:
        run = start(server)
        tick_until(run, lambda _: run.finished)
        assert server.closed.wait(20)
    patch = json.loads(run.playable.patch)
    assert (patch["ending"], "limit of 30 characters" in patch["message"]) == ("error", True)
    assert patch["channels"][0]["trace"]["nodes"]["keys"] == ["", "title"]
    assert run.playable.recording.chunks


def test_a_lenient_run_mends_the_stream_as_it_arrives():
    with replaying("messy") as server:
        request = LiveRequest("openai-compatible", "model", "prompt", base_url=server.url)
        run = LiveRun(request, public=False, lenient=True)
        tick_until(run, lambda _: run.finished)
    assert run.label == "complete · prompt"
