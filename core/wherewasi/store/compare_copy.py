"""Comparing what a file holds with what the journal holds."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, func, select, true

from wherewasi.model.entries import FORGET, Revision
from wherewasi.store import bulk_import
from wherewasi.store.read_all import FORGETS_AN_ENTRY
from wherewasi.store.schema import blobs, entries, revision_blobs, revisions, thinned

_BATCH = 900


class Held(Struct, frozen=True):
    """A revision in an export or a backup, without its content."""

    id: str
    entry_id: str
    stamp: int
    has_note: bool
    blob_count: int


def count_missing(connection: Connection, held: Iterable[Held], project_id: str | None) -> int:
    """Count the entries of which a copy of the journal, or of one project, would lose something.

    What was forgotten or thinned here is meant to go, and does not count.
    """
    missing: set[str] = set()
    remaining = iter(held)
    while batch := list(islice(remaining, _BATCH)):
        written = _blob_counts(connection, [each.id for each in batch], project_id)
        absent = [each for each in batch if each.id not in written or written[each.id] < each.blob_count]
        if absent:
            missing.update(each.entry_id for each in _not_dropped(connection, absent, project_id))
    return len(missing)


def put_back_blobs(connection: Connection, copies: Iterable[Revision], texts: Mapping[str, bytes]) -> None:
    """Give revisions that are here the diffs and long notes that a repair could not read."""
    remaining = (each for each in copies if each.blobs)
    while batch := list(islice(remaining, _BATCH)):
        counts = _blob_counts(connection, [each.id for each in batch], None)
        short = [each for each in batch if each.id in counts and counts[each.id] < len(each.blobs)]
        for revision in short:
            roles = set(connection.scalars(select(revision_blobs.c.role).filter_by(revision_id=revision.id)))
            for role in revision.blobs.keys() - roles:
                digest = revision.blobs[role]
                bulk_import.insert_rows(connection, revision_blobs, [(revision.id, role, digest)])
                bulk_import.insert_rows(connection, blobs, [(digest, texts[digest])], "OR IGNORE")


def ids_without_key(connection: Connection, key_prefix: str) -> list[str]:
    """List the entries, forgotten ones too, whose natural key does not start with `key_prefix`."""
    keyed = select(entries.c.id).where(entries.c.natural_key.startswith(key_prefix))
    query = select(revisions.c.entry_id).distinct().where(revisions.c.entry_id.not_in(keyed))
    return list(connection.scalars(query))


def is_forgotten(connection: Connection, entry_id: str) -> bool:
    """Tell whether a tombstone is all that is left of an entry."""
    actions = connection.scalars(select(revisions.c.action).where(revisions.c.entry_id == entry_id))
    return set(actions) == {FORGET}


def machine_ids(connection: Connection) -> list[str]:
    """List the machines of which this journal has revisions."""
    return list(connection.scalars(select(revisions.c.machine_id).distinct()))


def _blob_counts(connection: Connection, ids: Collection[str], project_id: str | None) -> dict[str, int]:
    """Return the number of blobs of each of these revisions that a copy would have."""
    count = select(func.count()).where(revision_blobs.c.revision_id == revisions.c.id).scalar_subquery()
    query = select(revisions.c.id, count).where(revisions.c.id.in_(ids))
    return dict(connection.execute(query.where(_is_copied(project_id))).all())


def _is_copied(project_id: str | None) -> ColumnElement[bool]:
    if project_id is None:
        return true()
    owner = select(entries.c.project_id).where(entries.c.id == revisions.c.entry_id).scalar_subquery()
    return (owner == project_id) | FORGETS_AN_ENTRY


def _not_dropped(connection: Connection, absent: Sequence[Held], project_id: str | None) -> list[Held]:
    entry_ids = {each.entry_id for each in absent}
    tombstones = (
        select(revisions.c.entry_id, func.max(revisions.c.stamp))
        .where(revisions.c.entry_id.in_(entry_ids), revisions.c.action == FORGET, _is_copied(project_id))
        .group_by(revisions.c.entry_id)
    )
    erased_to = dict(connection.execute(tombstones).all())
    thinned_ids = set(connection.scalars(select(thinned.c.entry_id).where(thinned.c.entry_id.in_(entry_ids))))

    def was_dropped(revision: Held) -> bool:
        if revision.entry_id in erased_to and revision.stamp <= erased_to[revision.entry_id]:
            return True
        # Thinning never takes a note, so one in the file was typed where this journal did not see it.
        return revision.entry_id in thinned_ids and not revision.has_note

    return [each for each in absent if not was_dropped(each)]
