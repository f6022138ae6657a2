"""What every request must pass: its host, its origin, its token and its size."""

from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from msgspec import Struct
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.errors import WherewasiError
from wherewasi.model.hosts import address_of, is_loopback
from wherewasi.net.server.json_replies import RefusedError, failure
from wherewasi.net.server.request_body import bearer, received
from wherewasi.setup import tokens
from wherewasi.setup.tokens import Token

ACCESS_PATH = "/v1/access"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types worker"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Rules(Struct, frozen=True):
    names: Collection[str] = ()
    """Hosts beside loopback's."""
    proxies: Collection[str] = ()
    """Those of the names whose pages may come by another scheme and port than ours."""
    any_address: bool = False
    needs_token: bool = True


class Guard:
    def __init__(self, app: ASGIApp, engine: Engine, rules: Rules, open_paths: Collection[str]) -> None:
        self._app, self._engine, self._rules, self._open_paths = app, engine, rules, open_paths

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    sent.setdefault(name, value)
            await send(message)

        headers = Headers(scope=scope)
        try:
            self._check_host(headers.get("host", ""))
            if scope["path"] not in self._open_paths:
                self._check_origin(headers, scope["scheme"])
                scope["token"] = self._token(headers, scope["method"], scope["path"])
            receive = await received(headers, receive, limits.REQUEST_BYTES, limits.REQUEST_ARRIVAL_SECONDS)
        except WherewasiError as error:
            await failure(error)(scope, receive, send_marked)
        except ClientDisconnect:
            return
        else:
            await self._app(scope, receive, send_marked)

    def _check_host(self, header: str) -> None:
        """A page whose name has been pointed at this machine still sends that name. An address is safe."""
        host = _host_in(f"//{header}")
        if not (
            is_loopback(host) or host in self._rules.names or (self._rules.any_address and address_of(host))
        ):
            hint = "Use the address that the server printed, or start it with --allow-host NAME."
            raise RefusedError(421, "The server does not answer to that host name.", hint)

    def _check_origin(self, headers: Headers, scheme: str) -> None:
        origin = headers.get("origin", "").lower()
        is_own = (
            origin in ("", f"{scheme}://{headers['host'].lower()}") or _host_in(origin) in self._rules.proxies
        )
        # A page can send a GET with no origin, as for an image.
        if not is_own or headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            raise RefusedError(403, "Other sites' pages may not call this server.", "Call it from a program.")

    def _token(self, headers: Headers, method: str, path: str) -> Token | None:
        token = tokens.find(self._engine, secret) if (secret := bearer(headers)) else None
        if token is None:
            if self._rules.needs_token:
                cause = "That token is wrong, or has ended." if secret else "The request has no token."
                hint = "Send `Authorization: Bearer TOKEN`. `wherewasi tokens add NAME` makes one."
                raise RefusedError(401, cause, hint)
        elif token.expires_at is not None:
            if (method, path) != ("POST", ACCESS_PATH):
                raise RefusedError(401, "That is a pairing code.", f"POST it to {ACCESS_PATH} for a token.")
        elif token.read_only and method != "GET" and path != ACCESS_PATH:
            raise RefusedError(403, "That token can only read.", "Use one that was made without --read-only.")
        return token


def _host_in(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        return "" if "@" in parts.netloc else (parts.hostname or "").removesuffix(".")
    return ""
