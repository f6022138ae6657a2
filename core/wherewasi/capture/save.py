"""Storing a worktree's state as a snapshot."""

import socket
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.capture.carried_notes import bring_asides_along, relate_to_note
from wherewasi.capture.committed_files import committed_edits
from wherewasi.capture.file_digests import digest_of
from wherewasi.capture.file_order import last_edit, ordered_files
from wherewasi.capture.followed_tips import FollowedTips, read_tips
from wherewasi.capture.headline import with_draft, with_failures
from wherewasi.capture.notes import compose_note, last_cleared_at, note_texts
from wherewasi.git.changed_files import Edit
from wherewasi.git.head import commit_before_operation
from wherewasi.git.repository import Repository
from wherewasi.git.worktree_state import WorktreeState
from wherewasi.model import drafts
from wherewasi.model.cursors import EditorView
from wherewasi.model.errors import UnavailableError
from wherewasi.model.ids import new_id
from wherewasi.model.notes import TypedNote
from wherewasi.model.places import Checkout, Place
from wherewasi.model.snapshots import DIFF_BLOB, DISCARD, RecoveredFile, Snapshot, position_after
from wherewasi.model.text import HOUR
from wherewasi.model.work import COMMITTED
from wherewasi.projects.branch_identity import identify_place, record_branch
from wherewasi.projects.detached_lines import record_line
from wherewasi.store import snapshots, visits
from wherewasi.store.database import Store


class CaptureRequest(Struct, frozen=True):
    """Why a snapshot is being taken, and what goes with it."""

    trigger: str
    attended: bool = True
    note: TypedNote | None = None
    always: bool = False
    """Store it even if it equals the last one."""
    open_file: str | None = None
    seen_at: float | None = None
    """When the user was last there, if not now: idleness is noticed long after it begins."""
    leaving: bool = False
    view: EditorView | None = None
    recovered: tuple[RecoveredFile, ...] = ()


class Captured(Struct, frozen=True):
    """A snapshot that was taken, and where."""

    place: Place
    snapshot: Snapshot
    stored: bool
    """False if it equalled the last one, which `snapshot` then is."""
    unexplained: bool
    """Whether there is a change, a commit or a failure that no note has described."""
    reading_seconds: int = 0
    """How long the user has read files that no note has described."""


def save_snapshot(
    store: Store,
    repository: Repository,
    checkout: Checkout,
    worktree: WorktreeState,
    request: CaptureRequest,
    now: float,
) -> Captured:
    """Store the state as a snapshot, unless it repeats the last one, and record the user's visit."""
    place = identify_place(store, repository, checkout, worktree.head, worktree.reflog, now)
    own_commit = commit_before_operation(repository, worktree.head)
    # A note vouches for all that the card has shown, which includes what explore fetched.
    tips = read_tips(store, repository, place, worktree.reflog, own_commit)
    with suppress(UnavailableError):  # a partial clone may lack the old files, and the snapshot matters more
        worktree = replace(worktree, committed=committed_edits(repository, worktree, tips))
    snapshot = _describe(place, worktree, tips, request, now)
    if request.note is None or request.note.hypothesis is None:
        snapshot = relate_to_note(store, repository, place, worktree, snapshot, tips.landing, now)
    elif worktree.reflog:
        bring_asides_along(store, repository, place, worktree.reflog, now)
    snapshot = with_failures(store, repository, place, worktree, snapshot)
    snapshot = with_draft(store, repository, place, worktree, tips, snapshot)
    with store.writing() as connection:
        if worktree.reflog:
            place = record_branch(connection, repository, checkout, worktree.reflog, now)
        else:
            record_line(connection, place, own_commit, now)
        last = snapshots.newest_here(connection, place)
        stored = True
        if (
            last
            and not request.always
            and not request.note
            and _adds_nothing(snapshot, last, request.open_file)
        ):
            snapshot, stored = _brought_up_to_date(connection, last, snapshot, now), False
        else:
            newest = snapshots.newest_on_branch(connection, place.branch.id)
            snapshot = replace(snapshot, branch_id=place.branch.id, position=position_after(newest, now))
            if request.note:
                note = compose_note(connection, place.branch.id, request.note, now, carried=snapshot.note)
                snapshot = replace(snapshot, note=note)
            texts = note_texts(request.note) | ({DIFF_BLOB: worktree.diff} if worktree.diff else {})
            snapshot = snapshots.save(connection, snapshot, now, texts)
        baseline = visits.load(connection, place).baseline
        if request.note or baseline is None:
            baseline = worktree.fingerprint
        changes: dict[str, float | str] = {"baseline": baseline}
        if request.attended:
            changes["seen_at"] = request.seen_at or now
        if request.leaving:
            changes["present"] = False
        visits.record(connection, place, **changes)
        reading = 0 if request.note else _reading_since_note(connection, place, snapshot)
    has_failed = bool(snapshot.failures) and not request.note
    return Captured(place, snapshot, stored, baseline != worktree.fingerprint or has_failed, reading)


def _reading_since_note(connection: Connection, place: Place, snapshot: Snapshot) -> int:
    """Count the seconds spent in files that the user was not in at their last note."""
    if not (read := [file for file in snapshot.files if file.read_at]):
        return 0
    noted = snapshots.newest_noted(connection, place.branch.id)
    cleared_at = last_cleared_at(connection, place, noted)
    known = _paths_worked_in(noted) if noted else set()
    return sum(it.read_seconds or 0 for it in read if it.path not in known and (it.read_at or 0) > cleared_at)


def _paths_worked_in(snapshot: Snapshot) -> set[str]:
    return {file.path for file in snapshot.files if file.read_at or file.is_uncommitted}


def _adds_nothing(snapshot: Snapshot, last: Snapshot, titled_file: str | None) -> bool:
    """Say whether a snapshot repeats the last. With no changes, reading another file counts as new."""
    reading = [
        it.path
        for it in snapshot.files[:1]
        if it.status != COMMITTED or it.tab == 0 or it.path == titled_file or it.read_at
    ]
    reading_another = not snapshot.totals.files and reading and reading != [it.path for it in last.files[:1]]
    # The card does not look for the user's cursors in an agent's snapshot.
    has_come_back = snapshot.attended and not last.attended and any(it.tab == 0 for it in snapshot.files)
    # Stand-up notes and History would miss a day that was spent on the same files.
    has_read_on = snapshot.at - last.at > HOUR and any(
        (it.read_at or 0) > last.at + HOUR for it in snapshot.files
    )
    # A note must not come to stand for files that were read after it.
    has_read_on |= last.note is not None and not _paths_worked_in(snapshot) <= _paths_worked_in(last)
    is_same_work = snapshot.fingerprint == last.fingerprint and last.trigger != DISCARD
    return is_same_work and not reading_another and not has_come_back and not has_read_on


def _brought_up_to_date(connection: Connection, last: Snapshot, same: Snapshot, now: float) -> Snapshot:
    """Update the last snapshot with a repeat's tips, cursors, commands and draft.

    A note may be about to attach to `last`, and a merge from before that note must not retire it.
    """
    tips = same.default_tips or last.default_tips
    latest = replace(last, default_tips=tips, upstream_tips=same.upstream_tips)
    latest = replace(latest, editor=same.editor or last.editor, command=same.command or last.command)
    latest = replace(latest, failures=same.failures, checks_read_until=same.checks_read_until)
    has_places = same.attended and any(file.tab is not None or file.read_at for file in same.files)
    if has_places:
        latest = replace(latest, files=same.files)
    if has_places or same.failures != last.failures or same.draft_source != drafts.HEAD:
        latest = replace(
            latest,
            draft=same.draft,
            draft_source=same.draft_source,
            draft_once_passing=same.draft_once_passing,
        )
    return last if latest == last else snapshots.save(connection, latest, now)


def revise_cursors(store: Store, snapshot_id: str, worktree: WorktreeState, now: float) -> None:
    """Update a snapshot's cursors, if it is still there and shows the same work as `worktree`."""
    with store.writing() as connection:
        last = snapshots.load(connection, snapshot_id)
        if (
            last
            and last.fingerprint == worktree.fingerprint
            and any(it.tab == 0 for it in worktree.editor_context.positions.values())
        ):
            committed = tuple(Edit(replace(it, tab=None)) for it in last.files if it.status == COMMITTED)
            files = ordered_files(replace(worktree, committed=committed), None)
            digests = {file.path: file.digest for file in last.files}
            files = tuple(replace(file, digest=digests.get(file.path)) for file in files)
            latest = replace(last, files=files, editor=worktree.editor_context.editor)
            if latest != last:
                snapshots.save(connection, latest, now)


def _describe(
    place: Place, worktree: WorktreeState, tips: FollowedTips, request: CaptureRequest, now: float
) -> Snapshot:
    head, editor_context = worktree.head, worktree.editor_context
    files, last = ordered_files(worktree, request.open_file), last_edit(worktree)
    own_commit = worktree.reflog.own_commit if worktree.reflog else None
    return Snapshot(
        id=new_id(now),
        at=now,
        project_id=place.checkout.project.id,
        trigger=request.trigger,
        branch_id=place.branch.id,
        branch=head.branch,
        checkout_id=place.checkout.id,
        worktree=str(place.checkout.path),
        machine=socket.gethostname(),
        attended=request.attended,
        commit=head.commit,
        subject=head.subject,
        own_commit=own_commit,
        default_tips=tips.of_bases,
        upstream_tips=tips.upstream,
        state=head.state,
        fingerprint=worktree.fingerprint,
        files=tuple(replace(file, digest=digest_of(place.checkout.path, file)) for file in files),
        totals=worktree.totals,
        cuts=worktree.cuts,
        snippet=last.snippet,
        snippet_path=last.path if last.snippet else None,
        editor=editor_context.editor,
        trail=editor_context.trail,
        command=editor_context.command,
        recovered=request.recovered,
    )
