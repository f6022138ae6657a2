"""A branch's last explore, and its findings, which are entries like any other."""

import json

from msgspec import to_builtins
from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, select
from sqlalchemy.dialects import sqlite

from wherewasi.model.entries import surviving
from wherewasi.model.findings import FINDING, Baseline, Exploration, Finding
from wherewasi.model.ids import derived_id
from wherewasi.model.places import Place
from wherewasi.store import journal
from wherewasi.store.schema import explorations

_LOAD = select(explorations.c.body).where(explorations.c.branch_id == bindparam("branch"))


def load(connection: Connection, branch_id: str) -> Exploration | None:
    stored = connection.scalar(_LOAD, {"branch": branch_id})
    return _read(stored) if stored else None


def newest(connection: Connection) -> Exploration | None:
    """Of any branch."""
    return max(
        map(_read, connection.scalars(select(explorations.c.body))), key=lambda it: it.at, default=None
    )


def save(connection: Connection, branch_id: str, exploration: Exploration) -> None:
    row = {"branch_id": branch_id, "body": json.dumps(to_builtins(exploration))}
    connection.execute(sqlite.insert(explorations).prefix_with("OR REPLACE"), row)


def findings(connection: Connection, exploration: Exploration | None) -> list[Finding]:
    """Without any that have been forgotten."""
    if not exploration or not exploration.finding_ids:
        return []
    chains = journal.histories(connection, exploration.finding_ids)
    alive = (surviving(chains.get(each, ())) for each in exploration.finding_ids)
    return [Finding.from_revision(each[-1]) for each in alive if each]


def save_finding(connection: Connection, place: Place, finding: Finding, now: float) -> Finding:
    """Revises the entry with its key, unless that says the same. It must be masked already."""
    entry_id = derived_id(FINDING, place.branch.id, finding.key)
    body = finding.body() | {"branch_id": place.branch.id, "branch": place.branch.name}
    stored = journal.current(connection, entry_id)
    if not stored or any(stored.body.get(name) != value for name, value in body.items()):
        project_id = place.checkout.project.id
        journal.put(connection, entry_id, kind=FINDING, project_id=project_id, at=now, body=body, now=now)
    return replace(finding, id=entry_id)


def _read(stored: str) -> Exploration:
    body = json.loads(stored)
    covered = body["covered"] and Baseline(**body["covered"])
    return Exploration(
        body["at"],
        body.get("first_at", body["at"]),
        Baseline(**body["start"]),
        covered,
        *(tuple(body.get(name, ())) for name in ("unreached", "unchecked", "finding_ids")),
    )
