"""This machine's client of one hub. A team with no hub has the same client, of a hub database kept here."""

import secrets
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from msgspec.structs import replace

from wherewasi.engine import Engine
from wherewasi.model.errors import ForbiddenError, UnavailableError, WherewasiError
from wherewasi.model.hub_protocol import UNKNOWN_TOKEN, to_bytes, to_text
from wherewasi.sync import known_hubs
from wherewasi.sync.encryption import Identity, Ring, new_key
from wherewasi.sync.known_hubs import KnownHub

# The file's permissions are all that guards a hub database kept here.
_AT_HOME = Identity(bytes(32))
_LINK_AGAIN = "Run `wherewasi hub leave --force`, and join again with a link or recovery code."


class Transport(Protocol):
    def send(self, action: str, fields: dict[str, Any]) -> dict[str, Any]: ...

    def close(self) -> None: ...


@dataclass
class HubClient:
    engine: Engine
    hub: KnownHub
    identity: Identity
    transport: Transport

    def call(self, action: str, /, **fields: Any) -> dict[str, Any]:
        try:
            return self.transport.send(action, fields)
        except WherewasiError as error:
            if error.reason != UNKNOWN_TOKEN or not self.hub.receipt:
                raise
        # The hub has been restored to a time before this machine joined.
        self.transport.send(
            "readmit", {**self.hub.receipt, "card": self.profile(self.ring) if self.hub.ring else None}
        )
        return self.transport.send(action, fields)

    def profile(self, ring: Ring) -> str:
        return self.identity.profile(ring, socket.gethostname())

    @property
    def ring(self) -> Ring:
        if (ring := self.identity.safe.unwrap(self.hub.ring)) is None:
            raise ForbiddenError("This machine cannot open its sync key.", _LINK_AGAIN)
        return ring

    def keep(self, **changes: Any) -> None:
        self.hub = known_hubs.change(self.engine.home, self.hub, lambda stored: replace(stored, **changes))

    def keep_ring(self, ring: Ring) -> None:
        self.keep(ring=self.identity.safe.wrap(ring))


@contextmanager
def opened(engine: Engine, hub: KnownHub) -> Iterator[HubClient]:
    identity = _identity(engine, hub) if hub.url else _AT_HOME
    with closing(_transport(engine, hub, identity.token)) as transport:
        yield HubClient(engine, hub, identity, transport)


def renew_identity(engine: Engine, hub: KnownHub) -> None:
    engine.credentials.set(hub.key_name, to_text(new_key()))


def new_secret() -> str:
    return secrets.token_hex(16)


def _identity(engine: Engine, hub: KnownHub) -> Identity:
    if (seed := engine.credentials.get(hub.key_name)) is None:
        raise UnavailableError(
            f"This machine's key for {hub.url} is not in the {engine.credentials.kind}.",
            f"Set `credentials` back to what it was. Otherwise: {_LINK_AGAIN}",
        )
    return Identity(to_bytes(seed))


def _transport(engine: Engine, hub: KnownHub, token: str) -> Transport:
    if hub.url:
        from wherewasi.sync.http_transport import HttpTransport

        return HttpTransport(hub, token)
    from wherewasi.sync.local_transport import LocalTransport

    return LocalTransport(engine, token)
