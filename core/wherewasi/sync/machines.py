"""The user's own machines: linking another, the recovery code, and putting one out."""

from msgspec import Struct

from wherewasi.engine import Engine
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.hub_protocol import LINK, RECOVERY, Code, hashed, to_text
from wherewasi.model.text import one_line, shorten
from wherewasi.sync import join_hub, key_rotation, known_hubs
from wherewasi.sync.all_hubs import alone
from wherewasi.sync.encryption import Ring, new_key, read_profile
from wherewasi.sync.hub_client import HubClient, new_secret
from wherewasi.sync.known_hubs import KnownHub
from wherewasi.sync.run import run


class Codes(Struct, frozen=True):
    code: str
    recovery_code: str | None
    """Only when there was none."""


class Machine(Struct, frozen=True):
    id: str
    name: str
    linked_at: float
    is_this: bool


class Unlinked(Struct, frozen=True):
    machine: Machine
    recovery_code: str


def link_code(engine: Engine, wanted: str | None = None) -> Codes:
    """The first one turns personal sync on."""
    hub = known_hubs.choose(engine.home, wanted)
    known_hubs.refuse_second_personal(engine.home, hub.id)
    with alone(engine, hub) as client:
        if not client.hub.ring:
            client.keep_ring(Ring((new_key(),)))
        ring = key_rotation.agree(client, client.ring)
        code = _offer(client, ring, LINK)
        return Codes(
            code, None if client.call("list_machines")["has_recovery"] else _offer(client, ring, RECOVERY)
        )


def recovery_code(engine: Engine) -> str:
    """The one before it ends."""
    with alone(engine, _personal(engine)) as client:
        return _offer(client, key_rotation.agree(client, client.ring), RECOVERY)


def machines(engine: Engine) -> list[Machine]:
    with alone(engine, _personal(engine)) as client:
        return _machines(client)


def unlink(engine: Engine, wanted: str | None) -> Unlinked:
    """This one, unless another is named. It keeps what it has, and can read nothing that is written later."""
    with alone(engine, _personal(engine)) as client:
        machine, secret = _only(_machines(client), wanted), new_secret()
        if machine.is_this:
            run(client, with_journal=True)
        ring = key_rotation.agree(client, client.ring, [machine.id], secret)
        if machine.is_this:
            join_hub.forget(engine, client.hub)
        return Unlinked(machine, _code(client.hub, ring, RECOVERY, secret))


def _personal(engine: Engine) -> KnownHub:
    if (hub := known_hubs.personal(engine.home)) is None:
        raise NotFoundError("Your journal does not sync.", "`wherewasi hub link` turns that on.")
    return hub


def _machines(client: HubClient) -> list[Machine]:
    ring, own = key_rotation.agree(client, client.ring), client.identity.machine_id
    return [
        Machine(
            it["id"],
            read_profile(ring, it["id"], it["card"]).get("name", "unknown"),
            it["created_at"],
            it["id"] == own,
        )
        for it in client.call("list_machines")["machines"]
    ]


def _only(known: list[Machine], wanted: str | None) -> Machine:
    found = [each for each in known if (wanted in (each.id, each.name) if wanted else each.is_this)]
    shown = shorten(one_line(wanted or ""), 100)
    if not found:
        raise NotFoundError(f"You have no machine “{shown}”.", "`wherewasi hub machines` lists them.")
    if len(found) > 1:
        ids = ", ".join(each.id for each in found)
        raise InvalidError(f"More than one machine is named “{shown}”.", f"Give one's id: {ids}.")
    return found[0]


def _offer(client: HubClient, ring: Ring, kind: str) -> str:
    client.call(
        "offer_link", key_id=ring.key_id, hash=hashed(secret := new_secret()), recovery=kind == RECOVERY
    )
    return _code(client.hub, ring, kind, secret)


def _code(hub: KnownHub, ring: Ring, kind: str, secret: str) -> str:
    return Code(kind, hub.url, hub.id, secret, hub.fingerprint, to_text(ring.keys[-1])).text()
