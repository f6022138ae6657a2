"""A real HTTP server on loopback that speaks OpenAI's and Ollama's embeddings and chat."""

import hashlib
import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict[str, str]
    body: Any

    @property
    def key(self) -> str | None:
        return self.headers.get("authorization", "").removeprefix("Bearer ") or None


@dataclass(frozen=True)
class Reply:
    """A body of bytes goes out as it is, and anything else as JSON. Status 0 hangs up without a word."""

    status: int = 200
    body: Any = b""
    headers: dict[str, str] = field(default_factory=dict)


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def begin(self, status, length, headers):
        self.send_response(status)
        for name, value in ({"Content-Length": length} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()


class LoopbackServer:
    handler: type[Handler]

    def __enter__(self):
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self.handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.01,))
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()
        self._thread.join()


class _ModelHandler(Handler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        owner = self.server.owner
        reply = owner.answer(Request(self.path, headers, body))
        if not reply.status:
            return
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.begin(reply.status, len(content), reply.headers)
        while owner.drip and content and not owner.closing.wait(owner.drip):
            self.wfile.write(content[:1])
            content = content[1:]
        self.wfile.write(content)


@dataclass
class ModelServer(LoopbackServer):
    """`url` suits both providers. Every field may be changed while it runs."""

    dimensions: int = 64
    chat_reply: str = "An answer."
    cut_off: bool = False
    key: str | None = None
    """If set, any other key gets a 401."""
    delay: float = 0
    """Seconds before each reply."""
    drip: float = 0
    """Seconds before each byte of a reply."""
    script: list[Reply] = field(default_factory=list)
    """Sent first, one for each request."""
    always: Reply | None = None
    """Sent for every request, once the script has run out."""
    requests: list[Request] = field(default_factory=list)

    handler = _ModelHandler

    @property
    def embedded(self) -> list[str]:
        return [text for request in self.requests for text in request.body.get("input", ())]

    def vector(self, text: str) -> list[float]:
        """A bag of hashed words, so texts that share words are close. Not of unit length."""
        vector = [0.01] * self.dimensions
        for word in re.findall(r"\w+", text.lower()):
            vector[int.from_bytes(hashlib.sha256(word.encode()).digest()[:4]) % self.dimensions] += 1
        return vector

    def answer(self, request: Request) -> Reply:
        self.requests.append(request)
        self.closing.wait(self.delay)
        if scripted := (self.script.pop(0) if self.script else self.always):
            return scripted
        if self.key and request.key != self.key:
            return Reply(401, {"error": {"message": f"Incorrect API key provided: {request.key}"}})
        vectors = [self.vector(text) for text in request.body.get("input", ())]
        message = {"role": "assistant", "content": self.chat_reply}
        reason = "length" if self.cut_off else "stop"
        bodies = {
            "/embeddings": {"data": [{"index": n, "embedding": each} for n, each in enumerate(vectors)]},
            "/chat/completions": {"choices": [{"message": message, "finish_reason": reason}]},
            "/api/embed": {"embeddings": vectors},
            "/api/chat": {"message": message, "done": True, "done_reason": reason},
        }
        body = bodies.get(request.path.removeprefix("/v1"))
        return Reply(200, body) if body else Reply(404, b"404 page not found")
