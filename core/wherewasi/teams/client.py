"""Reaching a team: reading this machine's copy after asking the hub, and writing through the hub."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.errors import NotFoundError, UnavailableError, WherewasiError
from wherewasi.model.ids import derived_id, new_id
from wherewasi.model.teams import refuse_secrets
from wherewasi.store import meta
from wherewasi.sync import known_hubs
from wherewasi.sync.known_hubs import KnownHub
from wherewasi.sync.team_copy import Replica

if TYPE_CHECKING:
    from wherewasi.sync.hub_client import HubClient

_UNANSWERED = "unanswered "


@dataclass(frozen=True)
class KnownTeam:
    id: str
    name: str
    hub: KnownHub


def known_teams(engine: Engine) -> list[KnownTeam]:
    """As of the last sync."""
    return [KnownTeam(*pair, hub) for hub in known_hubs.every(engine.home) for pair in hub.teams.items()]


class Team:
    """Reading `replica` alone loads no network code, and asks no keyring."""

    def __init__(self, engine: Engine, known: KnownTeam, stack: ExitStack) -> None:
        self.id, self.name, self.hub = known.id, known.name, known.hub
        self._engine, self._stack = engine, stack
        self.replica = stack.enter_context(Replica(engine, known.id))

    def refresh(self) -> UnavailableError | None:
        """Returns why the hub could not be asked, if so. The copy is then as of `replica.synced_at`."""
        from wherewasi.sync.run import run

        try:
            run(self._link, with_journal=False)
        except UnavailableError as error:
            return error
        if self.id not in self._link.hub.teams:
            cause, hint = f"You are no longer in {self.name}.", "Ask one of its owners for an invite."
            raise NotFoundError(cause, hint).because("PROJECT_NOT_FOUND")
        return None

    def insist(self) -> None:
        """For what must not go by an old copy."""
        if error := self.refresh():
            raise error

    def call(self, action: str, /, **fields: Any) -> dict[str, Any]:
        """For a write that says how things are to stand, which the user may repeat."""
        self._prepare(fields)
        return self._write(action, new_id(self._engine.now()), fields)

    def add(self, action: str, /, **fields: Any) -> dict[str, Any]:
        """For a write that a repeat would double. One that got no answer keeps its request's id."""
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

    def ask(self, action: str, /, **fields: Any) -> dict[str, Any]:
        """For an action that adds no entry, and so may be repeated."""
        request_id = new_id(self._engine.now())
        return dict(self._link.call(action, team_id=self.id, request_id=request_id, **fields)["result"])

    def note_reading(self, what: str) -> None:
        """For the audit. A read does not fail for want of it."""
        with suppress(WherewasiError):
            self.ask("note_reading", what=what)

    def wait(self, seconds: float = limits.LONG_POLL_SECONDS) -> bool:
        """A long poll: whether `refresh` would bring news. With no hub it answers at once."""
        cursors = {self.id: self.replica.bookmark.cursor}
        return bool(self._link.call("wait", cursors=cursors, seconds=seconds)["news"])

    def _prepare(self, fields: dict[str, Any]) -> None:
        refuse_secrets(fields)
        self.insist()  # so that a hub which has been restored is mended before it judges this

    def _write(self, action: str, request_id: str, fields: dict[str, Any]) -> dict[str, Any]:
        answer = self._link.call(action, team_id=self.id, request_id=request_id, **fields)
        self.replica.take_written(answer)
        return dict(answer["result"])

    @cached_property
    def _link(self) -> "HubClient":
        from wherewasi.sync import hub_client

        return self._stack.enter_context(hub_client.opened(self._engine, self.hub))


@contextmanager
def opened(engine: Engine, known: KnownTeam) -> Iterator[Team]:
    with ExitStack() as stack:
        yield Team(engine, known, stack)
