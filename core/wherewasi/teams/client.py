"""Reaching a team: reading this machine's copy after asking the hub, and writing through the hub."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from msgspec import Struct
from msgspec.structs import asdict

from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.checkpoint import Draft
from wherewasi.model.errors import NotFoundError, UnavailableError, WherewasiError
from wherewasi.model.ids import derived_id, new_id
from wherewasi.model.json_output import iso_time
from wherewasi.model.teams import OnConflict, refuse_secrets
from wherewasi.model.text import well_formed
from wherewasi.store import meta
from wherewasi.sync import known_hubs
from wherewasi.sync.known_hubs import KnownHub
from wherewasi.sync.team_copy import Replica
from wherewasi.teams.replies import AuditLine, Freshness, RoleChange, TeamAddress

if TYPE_CHECKING:
    from wherewasi.sync.hub_client import HubClient

_UNANSWERED = "unanswered "


class KnownTeam(Struct, frozen=True):
    id: str
    name: str
    hub: KnownHub

    @property
    def address(self) -> TeamAddress:
        return {"id": self.id, "name": self.name, "hub": self.hub.url or None}


HubAnswer = dict[str, Any]


def known_teams(engine: Engine) -> list[KnownTeam]:
    """Return the user's teams as of the last sync."""
    return [KnownTeam(*pair, hub) for hub in known_hubs.every(engine.home) for pair in hub.teams.items()]


class Team:
    """An open team, with a method for each of the hub's team actions, under that action's name.

    Reading `replica` alone loads no network code, and asks no keyring.
    """

    def __init__(self, engine: Engine, known: KnownTeam, stack: ExitStack) -> None:
        self.id, self.name, self.hub = known.id, known.name, known.hub
        self._engine, self._stack = engine, stack
        self.replica = stack.enter_context(Replica(engine, known.id))

    def refresh(self) -> UnavailableError | None:
        """Sync, and return why the hub could not be asked, if so."""
        from wherewasi.sync.run import run

        try:
            run(self._client, with_journal=False)
        except UnavailableError as error:
            return error
        if self.id not in self._client.hub.teams:
            cause, hint = f"You are no longer in {self.name}.", "Ask one of its owners for an invite."
            raise NotFoundError(cause, hint).because("PROJECT_NOT_FOUND")
        return None

    def check_freshness(self) -> Freshness:
        error = self.refresh()
        return Freshness(self.replica.synced_at, error.message if error else None)

    def require_fresh(self) -> None:
        """Sync or fail, before something that must not go by an old copy."""
        if error := self.refresh():
            raise error

    def publish(self, draft: Draft) -> str:
        """Return the new checkpoint's id."""
        return str(self._add("publish", **draft.fields())["id"])

    def retract(self, checkpoint_id: str) -> None:
        self.call("retract", checkpoint_id=checkpoint_id)

    def set_instructions(self, text: str) -> str:
        return str(self.call("set_instructions", instructions=text)["instructions"])

    def read_audit(self) -> list[AuditLine]:
        return [line | {"at": iso_time(line["at"])} for line in self._ask("read_audit")["audit"]]

    def invite(self, secret_hash: str, role: str, days: float, uses: int, rotate: bool) -> float:
        """Return when the invite expires."""
        made = self._ask("invite", role=role, days=days, uses=uses, rotate=rotate, hash=secret_hash)
        return float(made["expires_at"])

    def set_role(self, account_id: str, role: str) -> RoleChange:
        return cast(RoleChange, self.call("set_role", account_id=account_id, role=role))

    def remove_member(self, account_id: str) -> RoleChange:
        return cast(RoleChange, self.call("remove_member", account_id=account_id))

    def leave_team(self) -> RoleChange:
        return cast(RoleChange, self.call("leave_team"))

    def attach_ticket(self, key: str, title: str, status: str, url: str) -> bool:
        """Return whether the ticket is new."""
        return bool(self._on_ticket("attach_ticket", key, title=title, status=status, url=url)["created"])

    def remember_on_ticket(self, key: str, ref: str, body: str, way: OnConflict, kind: str) -> HubAnswer:
        return self._on_ticket("remember_on_ticket", key, source_ref=ref, body=body, kind=kind, **asdict(way))

    def correct_on_ticket(
        self, key: str, ref: str, body: str, way: OnConflict, kind: str, was_wrong: str, learning: str
    ) -> HubAnswer:
        texts = {"body": body, "kind": kind, "was_wrong": was_wrong, "learning": learning}
        return self._on_ticket("correct_on_ticket", key, source_ref=ref, **texts, **asdict(way))

    def delete_on_ticket(self, key: str, ref: str, way: OnConflict) -> HubAnswer:
        return self._on_ticket("delete_on_ticket", key, source_ref=ref, **asdict(way))

    def erase_on_ticket(self, key: str, ref: str, force: bool) -> HubAnswer:
        return self._on_ticket("erase_on_ticket", key, source_ref=ref, force=force)

    def restore_on_ticket(self, key: str, ref: str, revision: int, way: OnConflict) -> HubAnswer:
        return self._on_ticket("restore_on_ticket", key, source_ref=ref, revision=revision, **asdict(way))

    def approve_review(self, review_id: str, note: str) -> HubAnswer:
        return self.call("approve_review", pending_id=review_id, note=well_formed(note))

    def reject_review(self, review_id: str, note: str) -> HubAnswer:
        return self.call("reject_review", pending_id=review_id, note=well_formed(note))

    def note_reading(self, what: str) -> None:
        """Record a read in the audit. The read does not fail for want of it."""
        with suppress(WherewasiError):
            self._ask("note_reading", what=what)

    def wait(self, seconds: float = limits.LONG_POLL_SECONDS) -> bool:
        """Long-poll, and return whether `refresh` would bring anything. With no hub it answers at once."""
        cursors = {self.id: self.replica.bookmark.cursor}
        return bool(self._client.call("wait", cursors=cursors, seconds=seconds)["news"])

    def call(self, action: str, /, **fields: Any) -> HubAnswer:
        """Send a write that says how things are to stand, which the user may repeat."""
        self._prepare(fields)
        return self._write(action, new_id(self._engine.now()), fields)

    def _on_ticket(self, action: str, key: str, /, **fields: object) -> HubAnswer:
        sent = {name: well_formed(it) if isinstance(it, str) else it for name, it in fields.items()}
        return self.call(action, ticket=key, **sent)

    def _add(self, action: str, /, **fields: Any) -> HubAnswer:
        """Send a write that a repeat would double. One that got no answer keeps its request's id."""
        self._prepare(fields)
        mark = _UNANSWERED + derived_id(action, json.dumps(fields, sort_keys=True))
        with self.replica.engine.store.writing() as connection:
            meta.save(
                connection, mark, request_id := meta.read(connection, mark) or new_id(self._engine.now())
            )
        result = self._write(action, request_id, fields)
        with self.replica.engine.store.writing() as connection:
            meta.clear(connection, mark)
        return result

    def _ask(self, action: str, /, **fields: Any) -> HubAnswer:
        """Send an action that adds no entry, and so may be repeated."""
        request_id = new_id(self._engine.now())
        return dict(self._client.call(action, team_id=self.id, request_id=request_id, **fields)["result"])

    def _prepare(self, fields: dict[str, Any]) -> None:
        refuse_secrets(fields)
        self.require_fresh()  # so that a hub which has been restored is mended before it judges this

    def _write(self, action: str, request_id: str, fields: dict[str, Any]) -> dict[str, Any]:
        answer = self._client.call(action, team_id=self.id, request_id=request_id, **fields)
        self.replica.take_written(answer)
        return dict(answer["result"])

    @cached_property
    def _client(self) -> "HubClient":
        from wherewasi.sync import hub_client

        return self._stack.enter_context(hub_client.opened(self._engine, self.hub))


@contextmanager
def opened(engine: Engine, known: KnownTeam) -> Iterator[Team]:
    with ExitStack() as stack:
        yield Team(engine, known, stack)
