"""Calling a hub over HTTP. Every action may be repeated, so a dropped one is simply sent again."""

import hashlib
import json
import ssl
import time
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import httpx

from wherewasi.model import limits
from wherewasi.model.errors import (
    ForbiddenError,
    InvalidError,
    NotFoundError,
    UnavailableError,
    WherewasiError,
)
from wherewasi.model.hosts import is_loopback
from wherewasi.model.hub_protocol import ACTIONS_PATH, PROTOCOL, PROTOCOL_HEADER
from wherewasi.model.text import one_line, shorten, size
from wherewasi.net.client import DROPPED, OverLimitError, new_client, read_capped
from wherewasi.sync.known_hubs import KnownHub

_ERRORS = {each.code: each for each in (InvalidError, NotFoundError, ForbiddenError, UnavailableError)}
_PAUSES = (0.1, 0.5)
_QUOTED_CHARS = 600
_QUICK_SECONDS = 15


def checked_url(url: str, allow_http: bool) -> str:
    with suppress(ValueError):
        parts = urlsplit(url := url.strip().rstrip("/"))
        is_plain = url.isascii() and url.isprintable() and not any(each in url for each in " @?#")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and is_plain:
            if parts.scheme == "https" or allow_http or is_loopback(parts.hostname):
                return url
            raise ForbiddenError(
                f"{url} is plain HTTP, so anyone on the way could read your token and the team's notes.",
                "Have the hub served with TLS. On a network that encrypts already, add --allow-http.",
            )
    raise InvalidError("That is not a hub's address.", "Give one such as https://hub.example.net:8003.")


class HttpTransport:
    def __init__(self, hub: KnownHub, token: str) -> None:
        self._url, parts = hub.url, urlsplit(hub.url)
        headers = {
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            PROTOCOL_HEADER: str(PROTOCOL),
        }
        try:
            pinned = _pinned(hub) if parts.scheme == "https" and hub.fingerprint else None
        except (OSError, ValueError) as error:
            raise self._unreachable(error) from None
        # A proxy could read plain HTTP, and a hub with its own certificate is on the user's own network.
        self._client = new_client(
            direct=parts.scheme != "https" or bool(pinned), pinned=pinned, headers=headers
        )

    def send(self, action: str, fields: dict[str, Any]) -> dict[str, Any]:
        content = json.dumps(fields).encode()
        is_bulky = fields.get("personal") or fields.get("payloads")
        seconds = limits.SYNC_SECONDS if is_bulky else _QUICK_SECONDS + fields.get("seconds", 0)
        try:
            for pause in _PAUSES:
                with suppress(*DROPPED):
                    return self._post(action, content, seconds)
                time.sleep(pause)
            return self._post(action, content, seconds)
        except OverLimitError:
            raise UnavailableError(
                f"What answered at {self._url} sent over {size(limits.SYNC_REPLY_BYTES)} in one reply.",
                "If the hub has moved, run `wherewasi hub move URL`.",
            ) from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
            raise self._unreachable(error) from None

    def close(self) -> None:
        self._client.close()

    def _post(self, action: str, content: bytes, seconds: float) -> dict[str, Any]:
        timeout = httpx.Timeout(seconds, connect=limits.HUB_CONNECT_SECONDS)
        url = f"{self._url}{ACTIONS_PATH}/{action}"
        with self._client.stream("POST", url, content=content, timeout=timeout) as reply:
            body = read_capped(reply, limits.SYNC_REPLY_BYTES)
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            if isinstance(answer := json.loads(body), dict) and reply.is_success:
                return answer
            raise _refusal(answer["error"])
        raise UnavailableError(
            f"What answered at {self._url} is not a working hub (HTTP {reply.status_code}).",
            "Try again. If the hub has moved, run `wherewasi hub move URL`.",
        )

    def _unreachable(self, error: Exception) -> UnavailableError:
        cause = shorten(one_line(str(error)), 200) or type(error).__name__
        return UnavailableError(
            f"Cannot reach the hub at {self._url} ({cause}).",
            "Check the connection and try again. If the hub has moved, run `wherewasi hub move URL`.",
        )


def _refusal(error: dict[str, str]) -> WherewasiError:
    message, hint = (shorten(one_line(error[name]), _QUOTED_CHARS) for name in ("message", "hint"))
    return _ERRORS.get(error["code"], UnavailableError)(message, hint).because(error.get("reason", ""))


def _pinned(hub: KnownHub) -> ssl.SSLContext:
    """Trusts the one certificate whose fingerprint the code carried, under any name."""
    parts = urlsplit(hub.url)
    shown = ssl.get_server_certificate(
        (parts.hostname or "", parts.port or 443), timeout=limits.HUB_CONNECT_SECONDS
    )
    if hashlib.sha256(ssl.PEM_cert_to_DER_cert(shown)).hexdigest() != hub.fingerprint:
        raise ForbiddenError(
            f"{hub.url} shows another certificate than the hub's, so nothing was sent.",
            f"If its operator has given it a trusted one, run `wherewasi hub move {hub.url} --unpin`.",
        )
    context = ssl.create_default_context(cadata=shown)
    context.check_hostname = False
    return context
