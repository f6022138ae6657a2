"""A real HTTP server on loopback, with a scripted answer for each path."""

import json
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from tests.support.model_servers import Handler, LoopbackServer, Reply

NOT_FOUND = Reply(404, {"message": "Not Found"})


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    """Still percent-encoded."""
    query: dict[str, str]
    headers: dict[str, str]
    body: Any


class _SiteHandler(Handler):
    def do_GET(self):
        raw, site, url = (
            self.rfile.read(int(self.headers["Content-Length"] or 0)),
            self.server.owner,
            urlsplit(self.path),
        )
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = site.answer(
            Call(self.command, url.path, dict(parse_qsl(url.query)), headers, json.loads(raw or "null"))
        )
        if reply.status:
            is_raw = isinstance(reply.body, bytes)
            content = reply.body if is_raw else json.dumps(reply.body).encode()
            kind = "text/html; charset=utf-8" if is_raw else "application/json"
            self.begin(reply.status, len(content), {"Content-Type": kind} | reply.headers)
            self.wfile.write(content)

    do_POST = do_HEAD = do_GET


@dataclass
class Site(LoopbackServer):
    routes: dict[str, Any] = field(default_factory=dict)
    """By path: a `Reply`, a JSON value, bytes of HTML, or a function from the `Call` to one of those."""
    otherwise: Reply = NOT_FOUND
    delay: float = 0
    calls: list[Call] = field(default_factory=list)

    handler = _SiteHandler

    @property
    def heard(self) -> str:
        """All that was sent, to look for what must not be."""
        return repr(self.calls)

    def answer(self, call: Call) -> Reply:
        self.calls.append(call)
        self.closing.wait(self.delay)
        found = self.routes.get(call.path, self.otherwise)
        found = found(call) if callable(found) else found
        return found if isinstance(found, Reply) else Reply(200, found)
