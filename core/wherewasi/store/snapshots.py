"""Snapshots in the journal: saving one, and the indexed questions that a card asks."""

import sys
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Executable, Row, Select, bindparam, func, select, text

from wherewasi.model.entries import Revision
from wherewasi.model.places import Place
from wherewasi.model.snapshots import DIFF_BLOB, DISCARD, SNAPSHOT, Snapshot, SnapshotSummary
from wherewasi.store import blobs, bodies, journal
from wherewasi.store.schema import (
    IS_DISCARD_OR_RECOVERY,
    branch_tallies,
    branches,
    checkouts,
    entries,
    revision_blobs,
    revisions,
)

_SUMMARIES = select(
    entries.c.id,
    entries.c.at,
    entries.c.trigger,
    entries.c.hypothesis,
    entries.c.summary,
    entries.c.attended,
    entries.c.retired,
)
_NEWEST_FIRST = entries.c.position.desc()
_HAS_NOTE = entries.c.note_position.is_not(None)
_ON_BRANCH = entries.c.branch_id == bindparam("branch")


def _of_first(found: Select[*tuple[Any, ...]], *columns: Any) -> Select[*tuple[Any, ...]]:
    """Columns of the current revision of the first entry that is found."""
    first = found.with_only_columns(entries.c.revision_id).limit(1).scalar_subquery()
    return select(*columns).where(revisions.c.id == first)


_BY_TIME = select(entries).where(_ON_BRANCH).order_by(_NEWEST_FIRST)
_BY_NOTE = select(entries).where(_ON_BRANCH, _HAS_NOTE).order_by(entries.c.note_position.desc())
_WITH_ID, _NEWEST, _NEWEST_NOTED = (
    (_of_first(found, revisions))
    for found in (select(entries).filter_by(id=bindparam("id"), kind=SNAPSHOT), _BY_TIME, _BY_NOTE)
)
_NEWEST_CHECKOUT = _BY_TIME.with_only_columns(entries.c.checkout_id).limit(1)
_FIELD = func.json_extract(revisions.c.body, bindparam("path"))
_NEWEST_FIELD = select(*(_of_first(it, _FIELD).scalar_subquery() for it in (_BY_TIME, _BY_NOTE)))
_OLDEST = select(entries.c.id).where(_ON_BRANCH).order_by(entries.c.position).limit(1)
_NEWEST_OF_KIND = (
    select(entries.c.position, entries.c.id)
    .where(_ON_BRANCH, entries.c.checkout_id.is_not_distinct_from(bindparam("checkout")))
    .where(entries.c.attended == bindparam("attended"), entries.c.position <= bindparam("until"))
    .order_by(_NEWEST_FIRST)
    .limit(1)
)
_COUNT = select(branch_tallies.c.snapshots).filter_by(branch_id=bindparam("branch"))
_LATEST_SUMMARIES = _SUMMARIES.where(_ON_BRANCH).order_by(_NEWEST_FIRST).limit(bindparam("most"))
_PLACE = select(entries.c.branch_id, entries.c.position, entries.c.note_position).filter_by(
    id=bindparam("id")
)
_BEFORE = _BY_TIME.with_only_columns(entries.c.revision_id).where(entries.c.position < bindparam("position"))
_DIFF_BEFORE, _NOTED_DIFF_BEFORE = (
    select(revision_blobs.c.hash).filter_by(role=DIFF_BLOB, revision_id=found.limit(1).scalar_subquery())
    for found in (_BEFORE, _BEFORE.where(_HAS_NOTE))
)
_DISCARDS_AND_RECOVERIES = _SUMMARIES.where(
    _ON_BRANCH, entries.c.position > bindparam("since"), text(IS_DISCARD_OR_RECOVERY)
).order_by(_NEWEST_FIRST)
_UNATTENDED = (
    _SUMMARIES.where(entries.c.checkout_id == bindparam("checkout"), ~entries.c.attended, ~_HAS_NOTE)
    .where(entries.c.at > bindparam("since"), (entries.c.at > bindparam("checkout_since")) | _ON_BRANCH)
    .order_by(entries.c.at.desc())
    .limit(bindparam("most"))
)


class LoggedSnapshot(Struct, frozen=True):
    moment: SnapshotSummary
    branch: str | None


def save(
    connection: Connection, snapshot: Snapshot, now: float, texts: Mapping[str, str] | None = None
) -> Snapshot:
    revision = journal.put(
        connection,
        snapshot.id,
        kind=SNAPSHOT,
        project_id=snapshot.project_id,
        at=snapshot.at,
        body=_news(snapshot, journal.current(connection, snapshot.id)),
        now=now,
        texts=texts,
    )
    return Snapshot.from_revision(revision)


def _news(snapshot: Snapshot, stored: Revision | None) -> dict[str, Any]:
    """Only the fields that changed: writing the others again would drop what a newer release put in them."""
    body = snapshot.body()
    if stored is None:
        return body
    known = Snapshot.from_revision(stored).body()
    news = {name: value for name, value in body.items() if value != known[name]}
    if news.get("note") and known["note"]:
        news["note"] |= {
            name: value
            for name, value in stored.body["note"].items()
            if name not in known["note"] | news["note"]
        }
    return news


def load(connection: Connection, entry_id: str | None) -> Snapshot | None:
    return _one(connection, _WITH_ID, id=entry_id) if entry_id else None


def _one(connection: Connection, query: Executable, **given: str) -> Snapshot | None:
    row = connection.execute(query, given).first()
    return _parsed(connection, row) if row else None


@lru_cache(maxsize=2)  # a card's newest snapshot is often the one with its note too
def _parsed(connection: Connection, row: Any) -> Snapshot:
    body = bodies.load(connection, row.kind, row.body)
    return Snapshot.from_revision(Revision(**row._asdict() | {"body": body}))


def newest_on_branch(connection: Connection, branch_id: str) -> Snapshot | None:
    return _one(connection, _NEWEST, branch=branch_id)


def newest_until(connection: Connection, branch_id: str, until: float) -> Snapshot | None:
    query = _BY_TIME.with_only_columns(entries.c.id).where(entries.c.at <= until).limit(1)
    return load(connection, connection.scalar(query, {"branch": branch_id}))


def newest_checkout_id(connection: Connection, branch_id: str) -> str | None:
    found: str | None = connection.scalar(_NEWEST_CHECKOUT, {"branch": branch_id})
    return found


def newest_text(connection: Connection, branch_id: str, field: str) -> str | None:
    """A field that `Snapshot` does not hold: of the newest snapshot, or else of the newest with a note."""
    found = connection.execute(_NEWEST_FIELD, {"branch": branch_id, "path": f"$.{field}"}).one()
    return next((each for each in found if isinstance(each, str)), None)


def oldest_id(connection: Connection, branch_id: str) -> str | None:
    found: str | None = connection.scalar(_OLDEST, {"branch": branch_id})
    return found


def newest_here(
    connection: Connection, place: Place, attended_only: bool = False, until: float = sys.float_info.max
) -> Snapshot | None:
    """A snapshot that names no checkout counts for every checkout of its branch."""
    kinds = [(place.checkout.id, True), (None, True), (place.checkout.id, False)][: 2 if attended_only else 3]
    # One seek each: a single query with OR would walk the branch's whole history.
    found = [
        row
        for checkout_id, attended in kinds
        for row in connection.execute(
            _NEWEST_OF_KIND,
            {"branch": place.branch.id, "checkout": checkout_id, "attended": attended, "until": until},
        )
    ]
    return load(connection, max(found).id) if found else None


def newest_noted(connection: Connection, branch_id: str) -> Snapshot | None:
    """The snapshot with the branch's newest note, retired or not."""
    return _one(connection, _NEWEST_NOTED, branch=branch_id)


def noted_before(connection: Connection, branch_id: str, order: float) -> Iterator[Snapshot]:
    """Yield the snapshots whose notes sort before a given one, the latest first."""
    query = _BY_NOTE.with_only_columns(entries.c.id).where(entries.c.note_position < order)
    for entry_id in connection.scalars(query, {"branch": branch_id}).all():
        if snapshot := load(connection, entry_id):
            yield snapshot


def diff_before(connection: Connection, entry_id: str) -> str:
    """Return the diff of the branch's snapshot before, or if this has a note, of the noted one before."""
    if not (own := connection.execute(_PLACE, {"id": entry_id}).first()):
        return ""
    query = _DIFF_BEFORE if own.note_position is None else _NOTED_DIFF_BEFORE
    digest = connection.scalar(query, {"branch": own.branch_id, "position": own.position})
    return blobs.load(connection, digest) or ""


def all_on_branch(connection: Connection, branch_id: str) -> list[Snapshot]:
    """Return a branch's snapshots, the oldest first."""
    ids = connection.scalars(_BY_TIME.with_only_columns(entries.c.id), {"branch": branch_id}).all()
    return [snapshot for entry_id in reversed(ids) if (snapshot := load(connection, entry_id))]


def count(connection: Connection, branch_id: str) -> int:
    return connection.scalar(_COUNT, {"branch": branch_id}) or 0


def summaries(connection: Connection, branch_id: str, most: int) -> list[SnapshotSummary]:
    return [
        SnapshotSummary(*row)
        for row in connection.execute(_LATEST_SUMMARIES, {"branch": branch_id, "most": most})
    ]


def discards_and_recoveries(connection: Connection, branch_id: str, since: float) -> list[SnapshotSummary]:
    """Return a branch's snapshots of work that vanished or was brought back, the newest first."""
    rows = connection.execute(_DISCARDS_AND_RECOVERIES, {"branch": branch_id, "since": since})
    return [SnapshotSummary(*row) for row in rows]


def unattended(
    connection: Connection, place: Place, branch_since: float, checkout_since: float, most: int
) -> list[SnapshotSummary]:
    """Return what happened in this checkout since the user left it, and on this branch since they left that.

    A snapshot that holds a note is the user's own, even if the note only came along to a new branch.
    """
    where = {"checkout": place.checkout.id, "branch": place.branch.id}
    when = {"since": min(branch_since, checkout_since), "checkout_since": checkout_since}
    return [SnapshotSummary(*row) for row in connection.execute(_UNATTENDED, {**where, **when, "most": most})]


def log(
    connection: Connection, project_id: str, branch_id: str | None, notes_only: bool, most: int
) -> list[LoggedSnapshot]:
    scope: ColumnElement[bool] = (
        entries.c.branch_id == branch_id if branch_id else entries.c.project_id == project_id
    )
    query = _SUMMARIES.add_columns(branches.c.name).join(branches, branches.c.id == entries.c.branch_id)
    query = query.where(scope, *([_HAS_NOTE] if notes_only else [])).order_by(_NEWEST_FIRST).limit(most)
    return [_logged(row) for row in connection.execute(query)]


def discards(connection: Connection, project_id: str, since: float, most: int) -> list[Snapshot]:
    """Return the project's snapshots that were taken of vanishing work, the newest first."""
    query = select(entries.c.id).filter_by(project_id=project_id, trigger=DISCARD)
    query = query.where(entries.c.position >= since).order_by(_NEWEST_FIRST).limit(most)
    return [found for each in connection.scalars(query).all() if (found := load(connection, each))]


def _logged(row: Row[*tuple[Any, ...]]) -> LoggedSnapshot:
    *moment, branch = row
    return LoggedSnapshot(SnapshotSummary(*moment), branch)


def with_borrowed_notes(connection: Connection, project_id: str | None) -> list[Revision]:
    """The project's snapshots whose hypothesis was typed on another."""
    borrowed = [
        func.json_extract(revisions.c.body, f"$.note.{name}") for name in ("carried_from", "inherited")
    ]
    query = select(entries.c.id).join(revisions, revisions.c.id == entries.c.revision_id)
    query = query.where(entries.c.project_id == project_id, _HAS_NOTE, func.coalesce(*borrowed).is_not(None))
    return [found for each in connection.scalars(query).all() if (found := journal.current(connection, each))]


def newest_by_checkout(connection: Connection) -> dict[str, str]:
    """Return the id of the newest snapshot in each of this machine's checkouts, by the checkout's folder."""
    # Beside max(), SQLite takes the other columns from the row that has the maximum.
    query = select(checkouts.c.path, entries.c.id, func.max(entries.c.position))
    query = query.join(checkouts, checkouts.c.id == entries.c.checkout_id).group_by(entries.c.checkout_id)
    return {row.path: row.id for row in connection.execute(query)}
