"""Taking a note off its snapshot, and out of the notes that repeat it, as if it was never typed there."""

from collections.abc import Callable

from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.model.entries import Revision, surviving
from wherewasi.model.masked_revisions import as_first_written, tombstone
from wherewasi.model.snapshots import DIFF_BLOB, LONG_NOTE_BLOB, MOVED, SNAPSHOT, Note, Snapshot
from wherewasi.store import blobs, branches, journal, projects, snapshots


def take_note_off(connection: Connection, snapshot: Snapshot, note: Note, now: float) -> None:
    """Leave a snapshot with its files and diff alone. The note's copies go back to the note before."""
    branch_id = branches.follow(connection, snapshot.branch_id or "")
    earlier = _note_before(connection, branch_id, note)
    carried, inherited = _copies(connection, snapshot, note)
    for entry_id in carried:
        _rewrite(connection, entry_id, lambda copy: _carried_instead(copy, earlier), now)
    for entry_id in inherited:
        _rewrite(connection, entry_id, lambda copy: _inherited_instead(copy, earlier), now)
    if snapshot.trigger == MOVED and snapshots.count(connection, branch_id) > 1:
        _erase_known_revisions(connection, snapshot.id)  # it was made only to hold the note
    else:
        _rewrite(connection, snapshot.id, lambda _: None, now)


def read_blobs(connection: Connection, revision: Revision) -> dict[str, str]:
    """Return a revision's large texts, by role."""
    return {role: text for role, digest in revision.blobs.items() if (text := blobs.load(connection, digest))}


def _note_before(connection: Connection, branch_id: str, note: Note) -> Note | None:
    """Return the note that was live on the branch when this one was typed."""
    for snapshot in snapshots.noted_before(connection, branch_id, note.order):
        # A note that was brought back sorts after the next steps that were typed under it.
        if snapshot.note and not _inherits(snapshot.note, note):
            return snapshot.live_note
    return None


def _inherits(copy: Note, note: Note) -> bool:
    is_own = bool(note.hypothesis) and not note.inherited
    return is_own and bool(copy.inherited) and copy.hypothesis == note.hypothesis and copy.at > note.at


def _copies(connection: Connection, snapshot: Snapshot, note: Note) -> tuple[list[str], list[str]]:
    """Return the snapshots that the note came along to, and those whose next step was typed under it."""
    project_id = projects.follow(connection, snapshot.project_id or "")
    borrowers = map(Snapshot.from_revision, snapshots.with_borrowed_notes(connection, project_id))
    copies = [
        (each.id, branches.follow(connection, each.branch_id or ""), each.note)
        for each in borrowers
        if each.note and each.id != snapshot.id and each.note.hypothesis == note.hypothesis
    ]
    carried = {
        entry_id: branch_id
        for entry_id, branch_id, copy in copies
        if copy.carried_from and copy.at == note.at and not note.carried_from
    }
    # The same words may have been typed on another branch too, whose next steps are not this note's.
    reached = {branches.follow(connection, snapshot.branch_id or ""), *carried.values()}
    heirs = [(entry_id, branch_id, copy) for entry_id, branch_id, copy in copies if _inherits(copy, note)]
    times = {copy.at for _, branch_id, copy in heirs if branch_id in reached}
    return list(carried), [entry_id for entry_id, _, copy in heirs if copy.at in times]


def _carried_instead(copy: Note, earlier: Note | None) -> Note | None:
    if earlier is None:
        return None
    return replace(
        copy, hypothesis=earlier.hypothesis, next=earlier.next, at=earlier.at, inherited=earlier.inherited
    )


def _inherited_instead(copy: Note, earlier: Note | None) -> Note:
    hypothesis = earlier.hypothesis if earlier else None
    return replace(copy, hypothesis=hypothesis, inherited=True if hypothesis else None)


def _has_diff_elsewhere(connection: Connection, chain: list[Revision]) -> bool:
    """Say whether sync may have left a snapshot's diff on another machine, where erasing would lose it."""
    is_foreign = as_first_written(chain[0]).machine_id != journal.machine_id(connection)
    has_changes = Snapshot.from_revision(chain[-1]).totals.files > 0
    return is_foreign and has_changes and DIFF_BLOB not in chain[-1].blobs


def _revise(
    connection: Connection, snapshot: Snapshot, change: Callable[[Note], Note | None], now: float
) -> None:
    note = change(snapshot.note) if snapshot.note else None
    snapshots.save(connection, replace(snapshot, note=note), now, None if note else {LONG_NOTE_BLOB: ""})


def _erase_known_revisions(connection: Connection, entry_id: str) -> None:
    """Erase what this machine has of an entry. Unlike forgetting, this spares another's unsynced edit."""
    journal.merge(connection, [tombstone(surviving(journal.history(connection, entry_id))[-1])])


def _rewrite(
    connection: Connection, entry_id: str, change: Callable[[Note], Note | None], now: float
) -> None:
    """Erase a snapshot's revisions, and write them again with another note.

    Forgetting the note in its new place must leave no copy in the old. The first revisions are written again
    too, since they say what the user had seen.
    """
    chain = surviving(journal.history(connection, entry_id))
    if _has_diff_elsewhere(connection, chain):
        _revise(connection, Snapshot.from_revision(chain[-1]), change, now)
        return
    first_noted = next(each for each in chain if each.body.get("note"))
    kept = {each.id: each for each in (chain[0], first_noted, chain[-1])}
    rewritten = [(each, read_blobs(connection, each)) for each in kept.values()]
    _erase_known_revisions(connection, entry_id)
    for revision, texts in rewritten:
        snapshot = Snapshot.from_revision(revision)
        note = change(snapshot.note) if snapshot.note else None
        if note is None:
            texts.pop(LONG_NOTE_BLOB, None)
        body = {**revision.body, "note": replace(snapshot, note=note).body()["note"]}
        journal.put(
            connection,
            entry_id,
            kind=SNAPSHOT,
            project_id=revision.project_id,
            at=revision.at,
            body=body,
            now=now,
            texts=texts,
        )
