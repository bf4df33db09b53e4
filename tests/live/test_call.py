"""Calls are prepared here and never sent."""

from dataclasses import replace

import anthropic
import pytest

from stream_struct import SourceError
from stream_struct.live import SERVICES, LiveRequest, key_source
from stream_struct.live.call import prepare

ASK = LiveRequest("openai-chat", "m", "Hi")
URL = "http://server.test/v1"


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    for service in SERVICES.values():
        for name in filter(None, [*service.key_variables, service.url_variable]):
            monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", "from-environment")


def sent(*, public=False, **changes):
    request = prepare(replace(ASK, **changes), public=public).request
    return str(request.url), request.headers.get("authorization")


def test_an_environment_key_goes_to_the_default_or_environment_url(monkeypatch):
    assert sent() == ("https://api.openai.com/v1/chat/completions", "Bearer from-environment")
    monkeypatch.setenv("OPENAI_BASE_URL", URL)
    assert sent() == (f"{URL}/chat/completions", "Bearer from-environment")


@pytest.mark.parametrize("provider", ["openai-chat", "openai-compatible"])
@pytest.mark.parametrize("url", [URL, f" {URL}/ ", f"{URL}/chat/completions"])
def test_a_typed_url_gets_only_a_typed_key(provider, url):
    assert sent(provider=provider, base_url=url) == (f"{URL}/chat/completions", None)
    assert sent(provider=provider, base_url=url, api_key="typed\n")[1] == "Bearer typed"


def test_a_public_app_uses_only_the_visitors_key(monkeypatch):
    assert sent(public=True, api_key="typed")[1] == "Bearer typed"
    with pytest.raises(SourceError, match="your own key"):
        sent(public=True)
    with pytest.raises(SourceError, match="does not call a URL"):
        sent(public=True, api_key="typed", base_url=URL)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{URL}?token=operators")
    with pytest.raises(SourceError, match="credentials in OPENAI_BASE_URL"):
        sent(public=True, api_key="typed")


def test_anthropics_token_is_sent_unless_its_key_is_set_too(monkeypatch):
    for name in ("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, name.lower())
        assert key_source("anthropic", " ", None, public=False) == name
        assert sent(provider="anthropic")[1] == anthropic.Anthropic().auth_headers["Authorization"]


def test_a_models_name_cannot_change_the_path(monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "second-choice")
    request = prepare(replace(ASK, provider="gemini", model="../x?y"), public=False).request
    assert request.url.raw_path == b"/v1beta/models/..%2Fx%3Fy:streamGenerateContent?alt=sse"
    assert request.headers["x-goog-api-key"] == "second-choice"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"provider": "anthropic"}, "set ANTHROPIC_API_KEY"),
        ({"provider": "other"}, "no provider"),
        ({"provider": "openai-compatible"}, "base URL"),
        ({"base_url": "ftp://a:hidden@server.test"}, "http or https"),
        ({"base_url": "http://server.test:hidden"}, "http or https"),
        ({"base_url": "http://a:hidden@server.test", "api_key": "hidden"}, "not both"),
        ({"api_key": "hidden\nkey"}, "Copy it again"),
        ({"model": " "}, "model"),
        ({"prompt": ""}, "prompt"),
        ({"max_tokens": 0}, "token limit"),
        ({"tool": True}, "needs a JSON Schema"),
        ({"schema": {"properties": {"a": {"type": "text"}}}}, "/a/type: .* one of .*'string'"),
        ({"schema": {"items": {"$ref": "#/$defs/a"}}}, "#/.defs/a.* points at nothing"),
        ({"schema": {"const": float("nan")}}, "cannot be used"),
    ],
)
def test_a_bad_request_is_refused_without_quoting_a_secret(changes, cause):
    with pytest.raises(SourceError, match=cause) as caught:
        sent(**changes)
    assert "hidden" not in f"{caught.value} {replace(ASK, **changes)!r}"
