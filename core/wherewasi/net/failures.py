"""What each way of failing means to the user, and what to do about it."""

import json

from msgspec import Struct

from wherewasi.config.credentials.lookup import remedy_for
from wherewasi.model.errors import (
    ForbiddenError,
    InvalidError,
    NotFoundError,
    UnavailableError,
    WherewasiError,
)
from wherewasi.model.text import one_line, shorten
from wherewasi.net.service import Service

TIMED_OUT = "timed_out"
_QUOTED_CHARS = 200


class ServiceReply(Struct, frozen=True):
    status: int
    body: bytes
    retry_after: float | None

    @property
    def is_out_of_credit(self) -> bool:
        return self.status == 402 or (self.status == 429 and b"insufficient_quota" in self.body)

    @property
    def is_passing_failure(self) -> bool:
        return self.status in (408, 409, 429, 500, 502, 503, 504, 529) and not self.is_out_of_credit


def refusal(service: Service, path: str, reply: ServiceReply) -> WherewasiError:
    who, section, status = service.label, service.section, reply.status
    if status in (401, 403):
        # Not quoted: servers repeat part of the key.
        cause = f"refused the {service.key_name} key" if service.key else "wants a key"
        return ForbiddenError(f"{who} {cause} (HTTP {status}).", remedy_for(service.key_name))
    if reply.is_out_of_credit:
        return ForbiddenError(f"The account at {who} is out of credit.", "Add some, or use another provider.")
    if 300 <= status < 400:
        return UnavailableError(
            f"{who} redirects to another address (HTTP {status}), which is not followed.",
            f"Set `{section}.url` to the final address.",
        )
    cause = _explanation(service, reply)
    detail = f"HTTP {status}: {cause}" if cause else f"HTTP {status}"
    if status == 404:
        hint = f"Check `{section}.model` and `{section}.url`"
        is_ollama = path.startswith("/api/")
        hint += ". `ollama pull MODEL` fetches a model." if is_ollama else ", which usually ends in /v1."
        return NotFoundError(f"{who} has no such model, or nothing at {path} ({detail}).", hint)
    if reply.is_passing_failure:
        state = "is limiting requests" if status == 429 else "failed"
        return UnavailableError(f"{who} {state} ({detail}).", "Try again later.")
    return (UnavailableError if status >= 500 else InvalidError)(
        f"{who} did not accept the request ({detail}).",
        f"Check that `{section}.model` names a model for {section}, and `{section}.url` its server.",
    )


def timed_out(service: Service, seconds: float) -> WherewasiError:
    return UnavailableError(
        f"{service.label} timed out after {seconds:g} s.",
        f"Try again, as it may be loading the model, or check `{service.section}.url`.",
    ).because(TIMED_OUT)


def unreachable(service: Service, error: Exception) -> WherewasiError:
    remedy = "Start the server" if service.is_loopback else "Check the connection"
    return UnavailableError(
        f"Cannot reach {service.label} ({_quoted(service, str(error)) or type(error).__name__}).",
        f"{remedy}, or correct `{service.section}.url`.",
    )


def garbled(service: Service, fault: str) -> WherewasiError:
    section = service.section
    return UnavailableError(
        f"The reply from {service.label} {fault}.",
        f"Check that `{section}.url` is the address of its API, and `{section}.model` a model for {section}.",
    )


def _explanation(service: Service, reply: ServiceReply) -> str:
    """OpenAI sends `{error: {message}}`, and Ollama `{error}`."""
    try:
        error = json.loads(reply.body)["error"]
        return _quoted(service, error if isinstance(error, str) else str(error["message"]))
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""


def _quoted(service: Service, text: str) -> str:
    text = one_line(text)
    return shorten(text.replace(service.key, "…") if service.key else text, _QUOTED_CHARS).rstrip(". ")
