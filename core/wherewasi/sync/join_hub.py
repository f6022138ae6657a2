"""Joining a hub, following it to a new address, and leaving it."""

import getpass
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.engine import Engine
from wherewasi.model.errors import InvalidError, WherewasiError
from wherewasi.model.hub_protocol import REVOKED, Code, to_bytes
from wherewasi.model.teams import person_name
from wherewasi.store import meta, outbox
from wherewasi.sync import hub_client, key_rotation, known_hubs, team_copy
from wherewasi.sync.all_hubs import alone, one_at_a_time
from wherewasi.sync.encryption import Ring
from wherewasi.sync.http_transport import checked_url
from wherewasi.sync.known_hubs import HERE, KnownHub
from wherewasi.sync.run import run


class Joined(Struct, frozen=True):
    hub: str
    name: str
    team: str | None
    journal: bool
    """Whether personal sync is on."""


def join(engine: Engine, given: str, name: str | None = None, allow_http: bool = False) -> Joined:
    """Only a link or a recovery code turns personal sync on."""
    code = Code.read(given)
    with one_at_a_time(engine):
        hub = _remembered(engine, code, allow_http)
        try:
            return _enter(engine, hub, code, name)
        except WherewasiError as error:
            if error.reason != REVOKED:
                raise
        forget(engine, hub)
        return _enter(engine, _remembered(engine, code, allow_http), code, name)


def at_home(engine: Engine, name: str | None = None) -> KnownHub:
    """The stand-in for a hub that keeps teams on this machine."""
    if (hub := known_hubs.with_id(engine.home, HERE)) and hub.receipt:
        return hub
    with hub_client.opened(engine, KnownHub(HERE, "")) as client:
        receipt = client.call("join", machine_id=client.identity.machine_id, name=name or usual_name())[
            "receipt"
        ]
    return known_hubs.add(engine.home, KnownHub(HERE, "", receipt=receipt, name=receipt["name"]))


def move(engine: Engine, wanted: str | None, url: str, allow_http: bool, unpin: bool) -> KnownHub:
    """It is kept only if the hub answers there."""
    hub, url = known_hubs.choose(engine.home, wanted), checked_url(url, allow_http)
    with hub_client.opened(
        engine, replace(hub, url=url, fingerprint="" if unpin else hub.fingerprint)
    ) as client:
        client.call("list_machines")
        client.keep(url=url, fingerprint=client.hub.fingerprint)
        return client.hub


def leave(engine: Engine, wanted: str | None, force: bool = False) -> KnownHub:
    """Closes the account, for every machine and team. With `force`, this machine only forgets the hub."""
    hub = known_hubs.choose(engine.home, wanted)
    try:
        if not force:
            with alone(engine, hub) as client:
                client.call("close_account")
    except WherewasiError as error:
        if error.reason != REVOKED:
            raise
    with one_at_a_time(engine):
        forget(engine, hub)
    return hub


def set_name(engine: Engine, wanted: str | None, name: str) -> dict[str, str]:
    hub = at_home(engine) if wanted == HERE else known_hubs.choose(engine.home, wanted)
    with hub_client.opened(engine, hub) as client:
        answer = client.call("set_name", name=person_name(name))
        run(client, with_journal=False)
    return answer


def forget(engine: Engine, hub: KnownHub) -> None:
    """The user's own journal stays as it is."""
    if hub.ring:
        with engine.store.writing() as connection:
            outbox.stop(connection)
            meta.clear(connection, meta.SYNCED_AT)
    for team_id in hub.teams:
        team_copy.discard(engine.home, team_id)
    known_hubs.remove(engine.home, hub)
    with suppress(WherewasiError):
        engine.credentials.remove(hub.key_name)


def usual_name() -> str:
    from wherewasi.git.runner import Git

    with suppress(WherewasiError):
        return person_name(Git(Path.home()).probe("config", "user.name") or "")
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return ""


def _remembered(engine: Engine, code: Code, allow_http: bool) -> KnownHub:
    """The token is stored before it is sent, and goes to no address but the one that it was made for."""
    known = known_hubs.with_id(engine.home, code.hub_id)
    if code.hub_id == HERE or not code.hub_id.isalnum():
        raise InvalidError("That code names no hub.", "Ask for a new one.")
    if code.is_personal:
        known_hubs.refuse_second_personal(engine.home, code.hub_id)
    if (
        known
        and known.url == code.url.rstrip("/")
        and (known.receipt or known.fingerprint == code.fingerprint)
    ):
        return known
    if known and known.receipt:
        raise InvalidError(
            f"You know that hub at {known.url}, and the code says {code.url}.",
            "If both are its addresses, run `wherewasi hub move` with the second, and join again.",
        )
    hub = KnownHub(code.hub_id, checked_url(code.url, allow_http), code.fingerprint)
    hub_client.renew_identity(engine, hub)
    return known_hubs.add(engine.home, hub)


def _enter(engine: Engine, hub: KnownHub, code: Code, name: str | None) -> Joined:
    key = Ring((to_bytes(code.key),)) if code.is_personal else None
    with hub_client.opened(engine, hub) as client:
        if hub.receipt:  # after a restore, this brings the account back before the code makes another
            client.call("list_machines")
        answer = client.call(
            "join",
            secret=code.secret,
            machine_id=client.identity.machine_id,
            name=usual_name() if name is None else name,
            card=key and client.profile(key),
        )
        client.keep(receipt=answer["receipt"], name=answer["receipt"]["name"])
        if key:
            key_rotation.agree(client, key)
        run(client, with_journal=False)
        return Joined(
            hub.url, client.hub.name, client.hub.teams.get(answer["team_id"]), bool(client.hub.ring)
        )
