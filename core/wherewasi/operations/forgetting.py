"""Erasing an entry for good."""

from dataclasses import dataclass, replace

from sqlalchemy import Connection

from wherewasi.engine import Engine
from wherewasi.model.entries import Revision
from wherewasi.model.snapshots import DIFF_BLOB, SNAPSHOT, Snapshot
from wherewasi.operations.history import find_entry
from wherewasi.store import blobs, erasure, journal, memories, snapshots


@dataclass(frozen=True)
class Forgotten:
    id: str
    copies: int
    """Other snapshots that had inherited its note, and have lost it."""
    same_diff: list[str]
    """Other snapshots of the same changes, which stay."""


def forget(engine: Engine, wanted: str) -> Forgotten:
    """With every earlier value, from the journal, the index, the vectors and our backups."""
    now = engine.now()
    with engine.store.writing() as connection:
        current = find_entry(connection, wanted)
        copies = _copies_of_note(connection, current)
        for entry_id in memories.lineage(connection, current):
            journal.forget(connection, entry_id, now)
        for copy in copies:
            _take_note_from(connection, copy, now)
        sharing = snapshots.with_blob(connection, current.blobs.get(DIFF_BLOB))
    erasure.finish(engine.store)
    return Forgotten(current.entry_id, len(copies), sharing)


def _copies_of_note(connection: Connection, current: Revision) -> list[Revision]:
    """A note comes along to a new branch, and a next step typed alone repeats the hypothesis."""
    if current.kind != SNAPSHOT:
        return []
    note = Snapshot.from_revision(current).note
    if not note or note.carried_from or note.inherited:
        return []
    project_id = memories.project_of(connection, current.entry_id)
    return [
        revision
        for revision in snapshots.with_borrowed_notes(connection, project_id)
        if (copy := Snapshot.from_revision(revision).note)
        and copy.hypothesis == note.hypothesis
        and (copy.at == note.at or (copy.inherited and note.hypothesis and copy.at > note.at))
    ]


def _take_note_from(connection: Connection, revision: Revision, now: float) -> None:
    """Its revisions hold the text, so it is erased and written afresh."""
    snapshot = Snapshot.from_revision(revision)
    note = snapshot.note
    own_step = replace(note, hypothesis=None, inherited=None) if note and note.inherited else None
    diff = blobs.load(connection, revision.blobs.get(DIFF_BLOB))
    journal.forget(connection, revision.entry_id, now)
    snapshots.save(connection, replace(snapshot, note=own_step), now, {DIFF_BLOB: diff} if diff else None)
