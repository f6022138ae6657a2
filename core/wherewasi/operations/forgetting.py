"""Erasing an entry for good."""

from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Connection

from wherewasi import shells
from wherewasi.engine import Engine
from wherewasi.model.entries import Revision
from wherewasi.model.snapshots import DIFF_BLOB, SNAPSHOT, Note, Snapshot
from wherewasi.operations.history import find_entry
from wherewasi.store import blobs, erasure, journal, memories, snapshots


@dataclass(frozen=True)
class Forgotten:
    id: str
    copies: int
    """Other snapshots that had inherited its note, and have lost it."""
    same_diff: list[str]
    """Other snapshots of the same changes, which stay."""
    same_note: list[str]
    """Those that still have its hypothesis, such as the one that it was inherited from."""


def forget(engine: Engine, wanted: str) -> Forgotten:
    """With every earlier value, from the journal, the index, the vectors and our backups."""
    now = engine.now()
    with engine.store.writing() as connection:
        current = find_entry(connection, wanted)
        snapshot = Snapshot.from_revision(current) if current.kind == SNAPSHOT else None
        note = snapshot.note if snapshot else None
        project_id = memories.project_of(connection, current.entry_id)
        copies = _copies(connection, project_id, note) if note else []
        for entry_id in memories.lineage(connection, current):
            journal.forget(connection, entry_id, now)
        for copy, kept in copies:
            _rewrite(connection, copy, kept, now)
        repeating = snapshots.with_hypothesis(connection, project_id, note.hypothesis) if note else []
        sharing = snapshots.with_blob(connection, current.blobs.get(DIFF_BLOB))
    if snapshot and snapshot.command and snapshot.worktree:
        shells.discard(Path(snapshot.worktree))  # or the next snapshot would take the command in again
    erasure.finish(engine.store)
    return Forgotten(current.entry_id, len(copies), sharing, repeating)


def _copies(connection: Connection, project_id: str | None, note: Note) -> list[tuple[Revision, Note | None]]:
    """The snapshots that repeat what was typed into this note, and what is left of their notes without it.

    A note comes along to a new branch, and a next step typed alone repeats the hypothesis before it.
    """
    found: list[tuple[Revision, Note | None]] = []
    for revision in snapshots.with_borrowed_notes(connection, project_id) if not note.carried_from else ():
        copy = Snapshot.from_revision(revision).note
        if not copy or copy.hypothesis != note.hypothesis:
            continue
        if copy.carried_from and copy.at == note.at:
            found.append((revision, replace(copy, next=None) if note.inherited and copy.hypothesis else None))
        elif copy.inherited and note.hypothesis and not note.inherited and copy.at > note.at:
            found.append((revision, replace(copy, hypothesis=None, inherited=None)))
    return found


def _rewrite(connection: Connection, revision: Revision, note: Note | None, now: float) -> None:
    """Its revisions hold the text, so it is erased and written afresh. A long note is only ever its own."""
    texts = {
        role: text for role, digest in revision.blobs.items() if (text := blobs.load(connection, digest))
    }
    journal.forget(connection, revision.entry_id, now)
    snapshots.save(connection, replace(Snapshot.from_revision(revision), note=note), now, texts)
