"""Serving a hub: from a database and an address to a socket, its TLS, and the first invite."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from msgspec import Struct

from wherewasi.config.settings import ServeSettings
from wherewasi.hub import erasure, invites, old_retractions, served_address
from wherewasi.hub.database import HubDatabase
from wherewasi.hub.routes import build_app
from wherewasi.model import limits
from wherewasi.model.hosts import is_loopback
from wherewasi.net.server import certificates
from wherewasi.net.server.listener import Listener, Tls
from wherewasi.system.atomic_write import write_atomically
from wherewasi.system.home import Home, make_private_folder


class Hub(Struct, frozen=True):
    listener: Listener
    url: str
    invite: str | None
    """For the first account, while there is none."""


@contextmanager
def opened(
    home: Home,
    hub_database: HubDatabase,
    wanted: ServeSettings,
    url: str | None = None,
    is_proxied: bool = False,
) -> Iterator[Hub]:
    """`url` is where clients find it, if that is not where it listens."""
    with closing(Listener(wanted.host, wanted.port)) as listener, _finishing_erasures(hub_database):
        signs_its_own = wanted.tls and not (
            wanted.tls_cert or wanted.tls_key or is_loopback(listener.address)
        )
        tls = (
            _own_certificate(home, hub_database)
            if signs_its_own
            else certificates.chosen(home, wanted, listener)
        )
        app = build_app(hub_database, is_proxied, lambda: listener.is_stopping)
        listener.prepare(app, tls, limits.HUB_CONNECTIONS)
        names = certificates.names_in(tls.certificate) if tls and not signs_its_own else set()
        url = url or listener.url(tls, certificates.best_name(names, listener.host))
        pinned = certificates.fingerprint(tls.certificate) if tls and signs_its_own and not is_proxied else ""
        served_address.save(hub_database, url, pinned.replace(":", "").lower())
        first = invites.for_an_account(hub_database, only_the_first=True)
        yield Hub(listener, url, first and served_address.account_code(hub_database, first))


def _own_certificate(home: Home, hub_database: HubDatabase) -> Tls:
    """Clients know it by the fingerprint in their codes. So it is in the database, and in its backups."""
    make_private_folder(home.data_dir)
    file = home.data_dir / "hub-certificate.pem"
    write_atomically(file, hub_database.kept("tls", certificates.lasting).encode())
    return Tls(file)


@contextmanager
def _finishing_erasures(hub_database: HubDatabase) -> Iterator[None]:
    """Finish, unasked, the erasures that a request had to put off."""
    erasure.stop_sampling(hub_database)
    old_retractions.erase(hub_database)
    erasure.finish(hub_database, any_size=True)
    stopping = threading.Event()
    worker = threading.Thread(
        target=_keep_finishing, args=(hub_database, stopping), name="erasures", daemon=True
    )
    worker.start()
    try:
        yield
    finally:
        stopping.set()
        worker.join()


def _keep_finishing(hub_database: HubDatabase, stopping: threading.Event) -> None:
    while not stopping.wait(limits.HUB_REWRITE_SECONDS):
        erasure.finish(hub_database, any_size=True)
