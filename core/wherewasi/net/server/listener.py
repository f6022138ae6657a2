"""Taking a port, and serving an application on it until told to stop."""

import asyncio
import errno
import os
import signal
import socket
import ssl
from contextlib import suppress
from pathlib import Path

import uvicorn
from msgspec import Struct
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, UnavailableError
from wherewasi.model.hosts import address_of, in_url
from wherewasi.model.text import one_line
from wherewasi.system.children import ENDING_SIGNALS

_FINISHING_SECONDS = 5
_TOO_SLOW = b"HTTP/1.1 408 Request Timeout\r\nconnection: close\r\ncontent-length: 0\r\n\r\n"
# Reserved for documentation. Nothing is sent to it: the system is only asked which way it would go.
_ANYWHERE = ("192.0.2.1", 9)


class Tls(Struct, frozen=True):
    certificate: Path
    key: Path | None = None
    """None if it is in the certificate's file."""


class Listener:
    """Connections queue from the moment that it is made."""

    def __init__(self, host: str, port: int) -> None:
        self._socket = _bound(host, port)
        self.address, self.port = self._socket.getsockname()[:2]
        self._host = host
        self._server: uvicorn.Server | None = None
        self._is_stopped = False

    @property
    def host(self) -> str:
        """Where a client finds it."""
        address = address_of(self.address)
        return _own_address() if address and address.is_unspecified else self._host.strip("[]")

    @property
    def is_stopping(self) -> bool:
        return self._is_stopped or bool(self._server and self._server.should_exit)

    def url(self, tls: Tls | None, host: str | None = None) -> str:
        return f"{'https' if tls else 'http'}://{in_url(host or self.host)}:{self.port}"

    def prepare(self, app: ASGIApp, tls: Tls | None, connections: int = limits.HTTP_CONNECTIONS) -> None:
        """From here on a signal stops it in good order."""
        config = uvicorn.Config(
            app,
            http=_ImpatientProtocol,
            loop="asyncio",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            server_header=False,
            proxy_headers=False,
            limit_concurrency=connections,
            timeout_graceful_shutdown=_FINISHING_SECONDS,
        )
        config.load()
        config.ssl = _context(tls) if tls else None
        self._server = uvicorn.Server(config)
        with suppress(ValueError):  # not the main thread
            for number in ENDING_SIGNALS:
                signal.signal(number, lambda *_: self.stop())

    def serve(self) -> None:
        if self._server and not self._is_stopped:
            self._server.run([self._socket])

    def stop(self) -> None:
        self._is_stopped = True
        if self._server:
            self._server.should_exit = True

    def close(self) -> None:
        self._socket.close()


class _ImpatientProtocol(H11Protocol):
    """uvicorn would wait for a request's head for ever, and enough such clients would shut out the rest."""

    _deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_head()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._await_head()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._deadline:
            self._deadline.cancel()
        super().connection_lost(exc)

    def _await_head(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = self.loop.call_later(limits.REQUEST_ARRIVAL_SECONDS, self._give_up)

    def _give_up(self) -> None:
        if (self.cycle is None or self.cycle.response_complete) and not self.transport.is_closing():
            self.transport.write(_TOO_SLOW)
            self.transport.close()


def _bound(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        both = address[0] == "::" and socket.has_dualstack_ipv6()
        listening = socket.create_server(address, family=family, backlog=1024, dualstack_ipv6=both)
    except (socket.gaierror, UnicodeError, TypeError) as error:
        hint = "Give one of this machine's addresses, or 0.0.0.0 for all."
        raise InvalidError(f"“{one_line(host)}” is not an address.", hint) from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            hint = "Stop what has it (the tray's server, or br8n's), or choose another with --port."
            raise UnavailableError(f"Port {port} is in use.", hint) from error
        cause = f"Cannot listen on {one_line(host)}, port {port}: {os.strerror(error.errno or 0)}."
        raise UnavailableError(
            cause, "Give one of this machine's addresses, and a port over 1023."
        ) from error
    # Connections inherit it. Without it each reply's body waits 40 ms for its head to be acknowledged.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def _context(tls: Tls) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    files = " and ".join(str(each) for each in (tls.certificate, tls.key) if each)
    try:
        context.load_cert_chain(tls.certificate, tls.key, password="")
    except ssl.SSLError as error:
        hint = "Give a certificate and its own key, both as PEM, and the key with no passphrase."
        raise InvalidError(f"{files} cannot be used for TLS.", hint) from error
    except OSError as error:
        raise InvalidError(f"Cannot read {files}: {error.strerror}.", "Check the paths.") from error
    return context


def _own_address() -> str:
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(_ANYWHERE)
        return str(probe.getsockname()[0])
    return socket.gethostname()
