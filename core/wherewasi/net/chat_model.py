"""One question to a chat model, on an OpenAI-compatible server or Ollama."""

import re

from wherewasi.config.credentials.lookup import Credentials
from wherewasi.config.settings import ModelSettings
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, UnavailableError
from wherewasi.model.text import well_formed
from wherewasi.net import failures
from wherewasi.net.model_servers import USUAL_URLS, model_service
from wherewasi.net.service import Service

CUT_OFF = " … [cut off]"


def complete(choice: ModelSettings, credentials: Credentials, system: str, user: str) -> str:
    _check(choice)
    service = model_service(choice, credentials, "chat")
    messages = [
        {"role": "system", "content": well_formed(system)},
        {"role": "user", "content": well_formed(user)},
    ]
    content, cut_off = _ask(service, choice, messages)
    if not (answer := _without_thinking(well_formed(content))):
        cause = "ran out of room before it answered" if cut_off else "gave an empty answer"
        raise UnavailableError(f"{choice.model} {cause}.", "Ask again, or set `chat.model` to another.")
    return answer + CUT_OFF if cut_off else answer


def _check(choice: ModelSettings) -> None:
    if choice.provider not in USUAL_URLS:
        raise InvalidError(
            "No chat model is set up.",
            'In config.toml, set `chat.provider` to "openai" or "ollama", and `chat.model` to its model.',
        )
    if not choice.model.strip():
        raise InvalidError(
            "`chat.model` is not set.", "In config.toml, under [chat], name a model that the server has."
        )


def _ask(service: Service, choice: ModelSettings, messages: list[dict[str, str]]) -> tuple[str, bool]:
    from wherewasi.net.json_request import post_json

    is_ollama = choice.provider == "ollama"
    # No temperature or token limit: servers disagree on their names, and reasoning models refuse some.
    body = {"model": choice.model, "messages": messages, "stream": False}
    path = "/api/chat" if is_ollama else "/chat/completions"
    reply = post_json(service, path, body, seconds=limits.CHAT_SECONDS, retries=limits.SERVICE_RETRIES)
    try:
        turn = reply if is_ollama else reply["choices"][0]
        content = turn["message"].get("content") or turn["message"].get("refusal") or ""
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
        return content.strip(), turn.get("done_reason" if is_ollama else "finish_reason") == "length"
    except (LookupError, TypeError, AttributeError):
        raise failures.garbled(service, "holds no message") from None


def _without_thinking(text: str) -> str:
    """A reply that is cut off lacks the closing tag, and some templates supply the opening one themselves."""
    return re.sub(r"(?s)<think>.*?(?:</think>|\Z)", "", text).rpartition("</think>")[2].strip()
