"""Typing a note onto a snapshot, and retiring it."""

from dataclasses import replace

from sqlalchemy import Connection

from wherewasi.errors import NotFoundError
from wherewasi.git.branches import default_tips
from wherewasi.git.reflog import read_branch_life
from wherewasi.git.repository import Repository
from wherewasi.model.coverage import WorkSince
from wherewasi.model.ids import new_id
from wherewasi.model.notes import TypedNote
from wherewasi.model.places import Branch, Place
from wherewasi.model.snapshots import DIFF_BLOB, LONG_NOTE_BLOB, MANUAL, Note, Snapshot, position_after
from wherewasi.resume.progress import is_merged
from wherewasi.store import blobs, journal, snapshots, visits
from wherewasi.store.database import Store

DONE = "done"
MERGE = "merge"


def compose_note(
    connection: Connection, branch_id: str, typed: TypedNote, now: float, carried: Note | None = None
) -> Note:
    """A new hypothesis drops the old next step, while a next step alone keeps the hypothesis."""
    noted = snapshots.newest_noted(connection, branch_id)
    position = position_after(noted.note if noted else None, now)
    if typed.hypothesis is None and (live := noted.live_note if noted else carried):
        return Note(live.hypothesis, typed.next, now, inherited=True, position=position)
    return Note(typed.hypothesis, typed.next, now, position=position)


def note_texts(typed: TypedNote | None) -> dict[str, str]:
    return {LONG_NOTE_BLOB: typed.overflow} if typed and typed.overflow else {}


def attach_note(store: Store, place: Place, snapshot_id: str, typed: TypedNote, now: float) -> Snapshot:
    """A snapshot that has a note already keeps it, and a copy takes the new one."""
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
        noted = replace(snapshot, note=note, attended=True, work=WorkSince())
        return snapshots.save(connection, noted, now, texts)


def retire_note(connection: Connection, branch_id: str, reason: str, now: float) -> Snapshot | None:
    """The snapshot whose note was retired; None if the branch had no live note."""
    noted = snapshots.newest_noted(connection, branch_id)
    if not noted or not (live := noted.live_note):
        return None
    retired = replace(noted, note=replace(live, retired_at=now, retired_by=reason))
    return snapshots.save(connection, retired, now)


def retire_merged(store: Store, repository: Repository, candidates: list[Branch], now: float) -> None:
    tips = default_tips(repository)
    for branch in candidates:
        with store.reading() as connection:
            noted = snapshots.newest_noted(connection, branch.id)
            newest = snapshots.newest_on_branch(connection, branch.id)
        if not (branch.name and noted and newest and noted.live_note) or noted.default_tips == tips:
            continue
        if is_merged(repository, noted, newest, read_branch_life(repository, branch.name), tips):
            retire_if_current(store, branch, noted, now)


def retire_if_current(store: Store, branch: Branch, noted: Snapshot, now: float) -> None:
    """Git was asked outside the transaction, and a newer note may have come in since."""
    with store.writing() as connection:
        if snapshots.newest_noted(connection, branch.id) == noted:
            retire_note(connection, branch.id, MERGE, now)
