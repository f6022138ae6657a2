"""Typing a note onto a snapshot, correcting it, and retiring it."""

from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.capture.asides import close_asides
from wherewasi.model import limits
from wherewasi.model.errors import NotFoundError
from wherewasi.model.ids import new_id
from wherewasi.model.notes import TypedNote
from wherewasi.model.places import Place
from wherewasi.model.snapshots import DIFF_BLOB, LONG_NOTE_BLOB, MANUAL, Note, Snapshot, position_after
from wherewasi.store import blobs, journal, project_settings, projects, snapshots, visits
from wherewasi.store.database import Store

DONE = "done"
MERGE = "merge"


def compose_note(
    connection: Connection, branch_id: str, typed: TypedNote, now: float, carried: Note | None = None
) -> Note:
    """Make a note from what was typed.

    A new hypothesis drops the old next step, while a next step alone keeps the hypothesis.
    """
    noted = snapshots.newest_noted(connection, branch_id)
    position = position_after(noted.note if noted else None, now)
    if typed.hypothesis is None and (live := noted.live_note if noted else carried):
        return Note(live.hypothesis, typed.next, now, inherited=True, position=position)
    return Note(typed.hypothesis, typed.next, now, position=position)


def note_texts(typed: TypedNote | None) -> dict[str, str]:
    """Return the blob for the part of a note that is too long for the card, if there is one."""
    return {LONG_NOTE_BLOB: typed.overflow} if typed and typed.overflow else {}


def attach_note(store: Store, place: Place, snapshot_id: str, typed: TypedNote, now: float) -> Snapshot:
    """Put a note on a snapshot that was saved before the prompt was answered.

    A snapshot that has a note already keeps it, and a copy takes the new one.
    """
    with store.writing() as connection:
        revision = journal.current(connection, snapshot_id)
        if revision is None:
            raise NotFoundError("The snapshot for this note is gone.", "Capture again; your text is kept.")
        snapshot, texts = Snapshot.from_revision(revision), note_texts(typed)
        if snapshot.note:
            newest = snapshots.newest_on_branch(connection, place.branch.id)
            snapshot = replace(
                snapshot, id=new_id(now), at=now, trigger=MANUAL, position=position_after(newest, now)
            )
            if diff := blobs.load(connection, revision.blobs.get(DIFF_BLOB)):
                texts[DIFF_BLOB] = diff
        note = compose_note(connection, place.branch.id, typed, now)
        visits.record(connection, place, baseline=snapshot.fingerprint)
        noted = replace(snapshot, note=note, attended=True)
        return snapshots.save(connection, noted, now, texts)


def revise_note(connection: Connection, snapshot_id: str, typed: TypedNote, now: float) -> Snapshot:
    """Correct a snapshot's note.

    The note keeps its place in time, so an old one stays old, and a retired one retired.
    """
    revision = journal.current(connection, snapshot_id)
    if revision is None:
        raise NotFoundError("The snapshot for this note is gone.", "Copy your text, and capture it afresh.")
    snapshot, texts = Snapshot.from_revision(revision), note_texts(typed)
    if not (old := snapshot.note):
        note = Note(typed.hypothesis, typed.next, snapshot.at, position=_place_of(connection, snapshot))
        return snapshots.save(connection, replace(snapshot, note=note), now, texts)
    note = replace(old, hypothesis=typed.hypothesis, next=typed.next)
    if note.hypothesis != old.hypothesis:
        note = replace(note, inherited=None)
    if LONG_NOTE_BLOB in revision.blobs and not _keeps_a_cut_part(old, note):
        texts.setdefault(LONG_NOTE_BLOB, "")
    _correct_copies(connection, snapshot, old, note, now)
    return snapshots.save(connection, replace(snapshot, note=note), now, texts)


def _place_of(connection: Connection, snapshot: Snapshot) -> float | None:
    """Return where a late note sorts.

    The note of an earlier snapshot may have been typed after this one was taken.
    """
    noted = snapshots.newest_noted(connection, snapshot.branch_id or "")
    earlier = noted.note if noted and noted.order < snapshot.order else None
    return position_after(earlier, snapshot.order) or snapshot.position


def _keeps_a_cut_part(old: Note, new: Note) -> bool:
    kept = {old.hypothesis, old.next} & {new.hypothesis, new.next}
    return any(part and part.endswith("…") and len(part) > limits.NOTE_CHARS / 2 for part in kept)


def _correct_copies(connection: Connection, snapshot: Snapshot, old: Note, new: Note, now: float) -> None:
    """Correct the notes that were inherited from this one.

    Forgetting finds a note's copies by their text, so they must go on repeating it.
    """
    project_id = projects.follow(connection, snapshot.project_id or "")
    for revision in snapshots.with_borrowed_notes(connection, project_id) if not old.carried_from else ():
        other = Snapshot.from_revision(revision)
        if not (copy := other.note) or other.id == snapshot.id or copy.hypothesis != old.hypothesis:
            continue
        if copy.carried_from and copy.at == old.at:
            step = new.next if copy.next == old.next else copy.next
            copy = replace(copy, hypothesis=new.hypothesis, next=step, inherited=new.inherited)
        elif copy.inherited and not old.inherited and copy.at > old.at:
            copy = replace(copy, hypothesis=new.hypothesis)
        if copy != other.note:
            snapshots.save(connection, replace(other, note=copy), now)


def last_done_at(connection: Connection, place: Place, noted: Snapshot | None) -> float:
    """Return when the branch's work was last done or merged, or 0. `noted` has its newest note."""
    pressed_at = project_settings.of_branch(connection, place, project_settings.DONE_AT)
    retired_at = noted.note.retired_at if noted and noted.note else None
    return max(float(pressed_at or 0), retired_at or 0)


def last_cleared_at(connection: Connection, place: Place, noted: Snapshot | None) -> float:
    """Return when a note or Done last cleared the branch's failures, or 0."""
    return max(last_done_at(connection, place, noted), noted.note.at if noted and noted.note else 0)


def retire_note(connection: Connection, branch_id: str, reason: str, now: float) -> Snapshot | None:
    """Retire the branch's live note and its asides. Return the note's snapshot, if it has one."""
    close_asides(connection, branch_id, now)
    noted = snapshots.newest_noted(connection, branch_id)
    if not noted or not (live := noted.live_note):
        return None
    retired = replace(noted, note=replace(live, retired_at=now, retired_by=reason))
    return snapshots.save(connection, retired, now)
