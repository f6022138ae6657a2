"""Serving the journal: from the settings to a socket, its TLS, its rules and its token."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from msgspec import Struct

from wherewasi.api.app import build_app
from wherewasi.api.background_explores import Explores
from wherewasi.api.guard import Rules
from wherewasi.config.settings import ServeSettings
from wherewasi.engine import Engine
from wherewasi.model.errors import InvalidError
from wherewasi.model.hosts import is_loopback
from wherewasi.net.server import certificates
from wherewasi.net.server.listener import Listener
from wherewasi.setup import tokens


class Server(Struct, frozen=True):
    listener: Listener
    url: str
    token: str
    fingerprint: str | None
    """Of a certificate that we made, for the user to compare with what the browser shows."""


@contextmanager
def opened(engine: Engine, wanted: ServeSettings, needs_token: bool = True) -> Iterator[Server]:
    if not needs_token and (wanted.allow_hosts or not is_loopback(wanted.host)):
        raise InvalidError(
            "Without a token, the journal is served on loopback only.",
            "Leave out --no-token, or --host and --allow-host.",
        )
    # Opened now, so that a damaged journal stops the start, and so that all threads share it.
    _ = engine.store
    with closing(Listener(wanted.host, wanted.port)) as listener, closing(Explores(engine)) as explores:
        tls, is_open = certificates.chosen(engine.home, wanted, listener), not is_loopback(listener.address)
        certified = certificates.names_in(tls.certificate) if tls else set()
        proxies = {name.lower() for name in wanted.allow_hosts}
        names = {*proxies, *certified, wanted.host.lower(), *(certificates.own_names() if is_open else ())}
        listener.prepare(build_app(engine, explores, Rules(names, proxies, is_open, needs_token)), tls)
        is_own = tls and not wanted.tls_cert
        url = listener.url(tls, None if is_own else certificates.best_name(certified, listener.host))
        with tokens.while_serving(engine, url) as token:
            yield Server(
                listener, url, token, certificates.fingerprint(tls.certificate) if tls and is_own else None
            )
