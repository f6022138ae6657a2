"""Erasing an entry for good."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.code_index.erase import drop_missing_files
from wherewasi.editors import last_command
from wherewasi.engine import Engine
from wherewasi.entries.read import find_entry, find_version
from wherewasi.model.entries import Revision, surviving
from wherewasi.model.errors import WherewasiError
from wherewasi.model.snapshots import DIFF_BLOB, SNAPSHOT, Note, Snapshot
from wherewasi.model.text import counted
from wherewasi.model.versions import Version
from wherewasi.store import (
    blobs,
    erasure,
    journal,
    memories,
    same_content,
    snapshots,
    version_erasure,
    versions,
)


class Forgotten(Struct, frozen=True):
    id: str
    copies: int
    """Other snapshots that had inherited its note, and have lost it."""
    same_diff: list[str]
    """Other snapshots of the same changes, which stay."""
    same_note: list[str]
    """Those that still have its hypothesis or its next step, such as the one that it was inherited from."""
    same_lines: list[str]
    """Those whose diffs still hold any line that it added, other than a trivial one."""
    versions: int = 0
    """The versions of its files that held such a line, and have gone with it."""
    same_versions: list[str] = []
    """The versions that still hold such a line."""


def forget(engine: Engine, wanted: str) -> Forgotten:
    """With every earlier value, from the journal, the index, the vectors and our backups."""
    with engine.store.reading() as connection:
        version = find_version(connection, wanted)
    if version:
        return _forget_version(engine, version)
    now = engine.now()
    with engine.store.writing() as connection:
        current = find_entry(connection, wanted)
        snapshot = Snapshot.from_revision(current) if current.kind == SNAPSHOT else None
        note = snapshot.note if snapshot else None
        project_id = memories.project_of(connection, current.entry_id)
        chain = surviving(journal.history(connection, current.entry_id)) if snapshot else []
        lines = same_content.added_lines(connection, chain)
        versions_before = versions.count(connection)
        heirs = _copies(connection, project_id, note) if note else []
        for entry_id in memories.lineage(connection, current):
            journal.forget(connection, entry_id, now)
        for copy, kept in heirs:
            _rewrite(connection, copy, kept, now)
        versions_erased = versions_before - versions.count(connection)
    if snapshot and (snapshot.command or snapshot.failures) and snapshot.worktree:
        last_command.discard(Path(snapshot.worktree))  # or the next snapshot would take the command in again
    erasure.finish(engine.store)
    if snapshot and snapshot.worktree:
        with suppress(WherewasiError):  # the index's next use does the same
            drop_missing_files(engine.home, Path(snapshot.worktree))
    # This reads every diff, so it holds no lock.
    with engine.store.reading() as connection:
        own_diff = [current.blobs[DIFF_BLOB]] if DIFF_BLOB in current.blobs else []
        return Forgotten(
            id=current.entry_id,
            copies=len(heirs),
            same_diff=sorted(blobs.entries_using(connection, own_diff), reverse=True),
            same_note=same_content.with_note(connection, chain),
            same_lines=same_content.with_lines(connection, lines),
            versions=versions_erased,
            same_versions=version_erasure.with_lines(connection, project_id, lines),
        )


def _forget_version(engine: Engine, version: Version) -> Forgotten:
    with engine.store.writing() as connection:
        lines = same_content.lines_added_by([versions.patch_of(connection, version)])
        version_erasure.erase(connection, [version.id])
    erasure.finish(engine.store)
    with engine.store.reading() as connection:
        return Forgotten(
            id=version.id,
            copies=0,
            same_diff=[],
            same_note=[],
            same_lines=same_content.with_lines(connection, lines),
            same_versions=version_erasure.with_lines(connection, version.project_id, lines),
        )


def describe_copies(gone: Forgotten, most_named: int) -> list[str]:
    """Return a sentence for each kind of copy that is left, and one on how to erase them."""
    other_diffs = sorted(set(gone.same_lines) - set(gone.same_diff), reverse=True)
    kinds = (
        ("The same note is", "other snapshot", gone.same_note),
        ("The same diff is", "other snapshot", gone.same_diff),
        ("Lines that it added are", "other snapshot", other_diffs),
        ("Lines that it added are", "other version", gone.same_versions),
    )
    sentences = []
    for subject, holder, ids in kinds:
        if ids:
            more = f" and {len(ids) - most_named:,} more" if len(ids) > most_named else ""
            named = " ".join(ids[:most_named])
            sentences.append(f"{subject} still in {counted(len(ids), holder)}: {named}{more}")
    if sentences:
        sentences.append(
            "To erase a text from every entry, run `wherewasi forget --text -` and give it there."
        )
    return sentences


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
    journal.forget(connection, revision.entry_id, now, keep_versions=True)
    snapshots.save(connection, replace(Snapshot.from_revision(revision), note=note), now, texts)
