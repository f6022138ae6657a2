"""The hubs that this machine has joined. Reading the list loads nothing slow, and asks no keyring."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import fields

from wherewasi.config.credentials.private_table import PrivateTable
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.ids import derived_id
from wherewasi.system.home import Home

HERE = "local"
"""The id of the stand-in that keeps teams on this machine alone."""


class KnownHub(Struct, frozen=True):
    id: str
    url: str
    fingerprint: str = ""
    receipt: Mapping[str, str] = {}
    """The hub's word that this machine joined. Empty until it has."""
    name: str = ""
    """The user's, there."""
    ring: str = ""
    """The personal keys, under this machine's own. Empty unless the journal syncs through this hub."""
    teams: Mapping[str, str] = {}
    """Names by id."""

    @property
    def label(self) -> str:
        return self.url or "this machine"

    @property
    def account_id(self) -> str:
        return self.receipt["account_id"]

    @property
    def key_name(self) -> str:
        """Hashed to fit, since a code can give any id, such as one that ends as another hub's does."""
        return f"hub-{derived_id(self.id)[-20:]}"


def every(home: Home) -> list[KnownHub]:
    return [hub for hub in (_read(home, each) for each in _file(home).read().values()) if hub.receipt]


def with_id(home: Home, hub_id: str) -> KnownHub | None:
    """Also one whose joining was cut short."""
    stored = _file(home).read().get(hub_id)
    return _read(home, stored) if stored else None


def personal(home: Home) -> KnownHub | None:
    return next((each for each in every(home) if each.ring), None)


def refuse_second_personal(home: Home, hub_id: str) -> None:
    if (own := personal(home)) and own.id != hub_id:
        message = f"Your journal syncs through {own.url} already."
        raise InvalidError(message, "Run `wherewasi hub unlink` first.")


def choose(home: Home, wanted: str | None) -> KnownHub:
    """By any part of its address. With none named, the journal's, or the only one."""
    joined = [each for each in every(home) if each.url]
    found = [it for it in joined if wanted in it.url or wanted == it.id] if wanted else joined
    found = [it for it in found if (it.url == wanted if wanted else it.ring)] or found
    if not found:
        cause = "You have joined no such hub." if joined else "You have not joined a hub."
        raise NotFoundError(cause, "`wherewasi hub join CODE` joins one, and `wherewasi hub` lists them.")
    if len(found) > 1:
        urls = ", ".join(each.url for each in found)
        raise InvalidError("You are on more than one hub.", f"Name one with --hub: {urls}.")
    return found[0]


def add(home: Home, hub: KnownHub) -> KnownHub:
    _file(home).change(hub.id, to_builtins(hub))
    return hub


def change(home: Home, hub: KnownHub, changes: Callable[[KnownHub], KnownHub]) -> KnownHub:
    """From what is stored now, which another process may have changed or removed."""
    with _file(home).changing() as table:
        if hub.id not in table:
            return changes(hub)
        table[hub.id] |= to_builtins(changed := changes(_read(home, table[hub.id])))
    return changed


def remove(home: Home, hub: KnownHub) -> None:
    _file(home).change(hub.id, None)


def _read(home: Home, stored: dict[str, Any]) -> KnownHub:
    with suppress(TypeError, AttributeError, KeyError):
        hub = KnownHub(**{each.name: stored[each.name] for each in fields(KnownHub) if each.name in stored})
        texts = [hub.id, hub.url, hub.fingerprint, hub.name, hub.ring, *hub.teams.values()]
        if all(isinstance(each, str) for each in [*texts, hub.account_id if hub.receipt else ""]):
            return hub
    raise _file(home).damaged()


def _file(home: Home) -> PrivateTable[dict[str, Any]]:
    remedy = "Put a backup in its place, or delete it and join again with a link or recovery code."
    return PrivateTable(home.data_dir / "hubs.json", dict, remedy)
