"""Asking a chat model on a loopback server."""

import pytest
from msgspec.structs import replace

from tests.support.keyrings import without_keys
from tests.support.model_servers import ModelServer, Reply
from wherewasi.config.credentials.lookup import Credentials
from wherewasi.config.settings import ModelSettings
from wherewasi.model.errors import ForbiddenError, InvalidError, UnavailableError
from wherewasi.net.chat_model import CUT_OFF, complete


@pytest.fixture
def server(monkeypatch):
    without_keys(monkeypatch)
    with ModelServer() as server:
        yield server


@pytest.fixture(params=["openai", "ollama"])
def ask(request, server, home):
    def ask(question="Why?", **changes):
        choice = replace(ModelSettings(request.param, "small", server.url), **changes)
        return complete(choice, Credentials(home, "keyring"), "Be brief.", question)

    return ask


def test_a_server_with_no_key_answers(ask, server):
    assert ask("Why \udce9?") == "An answer."
    [request] = server.requests
    assert (request.key, request.body["model"], request.body["stream"]) == (None, "small", False)
    assert request.body["messages"] == [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": r"Why \xe9?"},
    ]


def test_the_named_key_is_sent_and_a_wrong_one_is_explained(ask, server, monkeypatch):
    server.key = "right"
    monkeypatch.setenv("WORK_API_KEY", "right")
    assert ask(key="work") == "An answer."
    monkeypatch.setenv("WORK_API_KEY", "wrong")
    with pytest.raises(ForbiddenError, match="refused the work key"):
        ask(key="work")


@pytest.mark.parametrize("reply", ["<think>a\nb</think>\n\nYes.", "a\n</think>Yes.", "Yes.<think>a"])
def test_thinking_is_left_out(ask, server, reply):
    server.chat_reply = reply
    assert ask() == "Yes."


def test_a_reply_that_was_cut_off_says_so(ask, server):
    server.chat_reply, server.cut_off = "Because the", True
    assert ask() == "Because the" + CUT_OFF
    server.chat_reply = "<think>Because the"
    with pytest.raises(UnavailableError, match="ran out of room"):
        ask()


def test_content_may_come_in_parts(ask, server):
    server.chat_reply = [{"type": "thinking"}, {"type": "text", "text": "Yes."}]
    assert ask() == "Yes."


@pytest.mark.parametrize("content", [None, "", 7, [7], {"text": "a"}])
def test_a_message_with_no_text_is_a_failure(ask, server, content):
    server.chat_reply = content
    with pytest.raises(UnavailableError):
        ask()


@pytest.mark.parametrize("body", [[], {}, {"choices": []}, {"message": None, "choices": [{"message": 1}]}])
def test_a_reply_of_another_shape_is_a_failure(ask, server, body):
    server.always = Reply(200, body)
    with pytest.raises(UnavailableError, match="holds no message"):
        ask()


@pytest.mark.parametrize(("setting", "value"), [("model", " "), ("provider", "off")])
def test_a_missing_setting_is_named(ask, server, setting, value):
    with pytest.raises(InvalidError) as raised:
        ask(**{setting: value})
    assert f"chat.{setting}" in raised.value.message + raised.value.hint
    assert not server.requests
