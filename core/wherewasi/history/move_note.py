"""Moving a note to another branch, and bringing an earlier one back.

Neither is typing a note: the user has not looked at the branch, so no change becomes seen and no work noted.
"""

from collections.abc import Mapping

from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.capture.branch_state import branch_commit, start_of
from wherewasi.capture.followed_tips import read_tips
from wherewasi.capture.take_note_off import read_blobs, take_note_off
from wherewasi.engine import Engine
from wherewasi.history.timeline import find_branch
from wherewasi.model.errors import InvalidError, NotFoundError, WherewasiError
from wherewasi.model.ids import new_id
from wherewasi.model.snapshots import LONG_NOTE_BLOB, MOVED, Note, Snapshot, position_after
from wherewasi.model.timeline import BranchLine
from wherewasi.store import branches, journal, projects, snapshots, timeline

# Less than lies between any two snapshots.
_JUST_AFTER = 0.00001


def move_note(engine: Engine, snapshot_id: str, branch_id: str) -> Snapshot:
    """Make a note the live one of another branch, and return the snapshot that holds it there.

    That is a copy of the snapshot from which the branch counts news and work, so both stay as they were.
    """
    line, now = _line_of(engine, branch_id), engine.now()
    if line.ended:
        raise InvalidError("A later branch has taken that one's name.", "Move the note to the later one.")
    tips = _present_tips(engine, line)
    with engine.store.writing() as connection:
        source, note = _load_noted(connection, snapshot_id)
        if branches.follow(connection, source.branch_id or "") == line.branch.id:
            raise InvalidError("The note is on that branch already.", "Choose another branch.")
        long_note = _blobs_of(connection, source).get(LONG_NOTE_BLOB)
        take_note_off(connection, source, note, now)
        if projects.follow(connection, source.project_id or "") != line.project.id:
            note = replace(note, carried_from=None)
        return _put_on_branch(connection, line.branch.id, note, long_note, tips, now)


def bring_back_note(engine: Engine, snapshot_id: str) -> Snapshot:
    """Make an earlier or retired note its branch's live one. News and work count from its snapshot again."""
    with engine.store.reading() as connection:
        snapshot, _ = _load_noted(connection, snapshot_id)
    line = _line_of(engine, snapshot.branch_id or "")
    tips = _present_tips(engine, line)
    with engine.store.writing() as connection:
        snapshot, note = _load_noted(connection, snapshot_id)
        newest = snapshots.newest_noted(connection, line.branch.id)
        if newest and newest.id != snapshot.id:
            note = replace(note, position=position_after(newest.note, note.order) or note.position)
        note = replace(note, retired_at=None, retired_by=None)
        revived = replace(snapshot, note=note, default_tips=tips or snapshot.default_tips)
        return snapshots.save(connection, revived, engine.now())


def is_live(engine: Engine, snapshot: Snapshot) -> bool:
    """Say whether the journal has a snapshot's note as the headline of its branch."""
    with engine.store.reading() as connection:
        newest = snapshots.newest_noted(connection, branches.follow(connection, snapshot.branch_id or ""))
    return newest is not None and newest.id == snapshot.id and newest.live_note is not None


def destinations(engine: Engine, snapshot_id: str) -> list[BranchLine]:
    """List the branches that a snapshot's note can move to, the last worked on first."""
    with engine.store.reading() as connection:
        snapshot, _ = _load_noted(connection, snapshot_id)
        own = branches.follow(connection, snapshot.branch_id or "")
        return [
            line for line in timeline.branch_lines(connection) if not line.ended and line.branch.id != own
        ]


def _put_on_branch(
    connection: Connection,
    branch_id: str,
    note: Note,
    long_note: str | None,
    tips: Mapping[str, str],
    now: float,
) -> Snapshot:
    noted = snapshots.newest_noted(connection, branch_id)
    start = start_of(connection, branch_id, noted)
    if start is None or (latest := snapshots.load(connection, start.id)) is None:
        raise _no_branch()
    texts = {role: text for role, text in _blobs_of(connection, latest).items() if role != LONG_NOTE_BLOB}
    if long_note:
        texts[LONG_NOTE_BLOB] = long_note
    note, entry_id = _as_next_after(noted, note), new_id(now)

    def holding(held: Note, state: Snapshot) -> Snapshot:
        position = latest.order + _JUST_AFTER
        return replace(state, id=entry_id, trigger=MOVED, position=position, note=held, recovered=())

    # What has been seen is read from a note's first revision, and everything else from its last.
    seen_at = start.note.at if start.note else start.at
    snapshots.save(connection, holding(replace(note, at=seen_at), start), now, texts)
    return snapshots.save(
        connection, holding(note, replace(latest, default_tips=tips or latest.default_tips)), now
    )


def _as_next_after(noted: Snapshot | None, note: Note) -> Note:
    """Make a note follow a branch's last. A next step that was typed alone takes that one's hypothesis."""
    position = position_after(noted.note if noted else None, note.at)
    if note.carried_from or (note.hypothesis and not note.inherited):
        return replace(note, position=position, retired_at=None, retired_by=None)
    if not (live := noted.live_note if noted else None) or not live.hypothesis:
        return Note(None, note.next, note.at, position=position)
    # Correcting and forgetting know an inherited hypothesis by its being later than the one it repeats.
    at = max(note.at, live.at + _JUST_AFTER)
    return Note(live.hypothesis, note.next, at, inherited=True, position=position)


def _present_tips(engine: Engine, line: BranchLine) -> Mapping[str, str]:
    """Return the tips that a merge is looked for in, so that one from before now does not retire the note."""
    try:
        found = find_branch(engine, line)
        return read_tips(
            engine.store, found.repository, found.place, found.reflog, branch_commit(found)
        ).landing
    except WherewasiError:  # without git, no merge is looked for either
        return {}


def _line_of(engine: Engine, branch_id: str) -> BranchLine:
    with engine.store.reading() as connection:
        followed = branches.follow(connection, branch_id)
        line = next((each for each in timeline.branch_lines(connection) if each.branch.id == followed), None)
    if line is None:
        raise _no_branch()
    return line


def _load_noted(connection: Connection, snapshot_id: str) -> tuple[Snapshot, Note]:
    snapshot = snapshots.load(connection, snapshot_id)
    if snapshot is None or snapshot.note is None:
        raise NotFoundError("That note has been moved or forgotten.", "Look for it in the timeline.")
    return snapshot, snapshot.note


def _blobs_of(connection: Connection, snapshot: Snapshot) -> dict[str, str]:
    revision = journal.current(connection, snapshot.id)
    return read_blobs(connection, revision) if revision else {}


def _no_branch() -> NotFoundError:
    return NotFoundError("That branch has no snapshot any more.", "Capture there, or choose another branch.")
