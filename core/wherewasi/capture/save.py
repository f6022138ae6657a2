"""Storing a worktree's state as a snapshot."""

import socket
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from wherewasi.capture.committed_files import committed_edits
from wherewasi.capture.file_digests import digest_of
from wherewasi.capture.file_order import last_edit, ordered_files
from wherewasi.capture.followed_tips import FollowedTips, read_tips
from wherewasi.capture.merged_notes import is_merged, retire_if_current
from wherewasi.capture.notes import compose_note, note_texts
from wherewasi.git.changed_files import Edit
from wherewasi.git.default_branch import is_default
from wherewasi.git.head import commit_before_operation
from wherewasi.git.reflog import branched_off, read_branch_reflog
from wherewasi.git.repository import Repository
from wherewasi.git.worktree_state import WorktreeState
from wherewasi.model.cursors import EditorView
from wherewasi.model.drafts import draft_headline, fresh_todo
from wherewasi.model.errors import UnavailableError
from wherewasi.model.ids import new_id
from wherewasi.model.notes import TypedNote
from wherewasi.model.places import Checkout, Place
from wherewasi.model.snapshots import DIFF_BLOB, DISCARD, Note, RecoveredFile, Snapshot, position_after
from wherewasi.model.work import COMMITTED
from wherewasi.projects.branch_identity import identify_branch, identify_place, record_branch
from wherewasi.projects.detached_lines import record_line
from wherewasi.store import snapshots, visits
from wherewasi.store.database import Store

# Reflog times are whole seconds, rounded down.
_REFLOG_GRAIN_SECONDS = 1


@dataclass(frozen=True)
class CaptureRequest:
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


@dataclass(frozen=True)
class Captured:
    """A snapshot that was taken, and where."""

    place: Place
    snapshot: Snapshot
    stored: bool
    """False if it equalled the last one, which `snapshot` then is."""
    unexplained: bool
    """Whether there is work that no note has described."""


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
        snapshot = _relate_to_note(store, repository, place, worktree, snapshot, tips.landing, now)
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
    return Captured(place, snapshot, stored, unexplained=baseline != worktree.fingerprint)


def _adds_nothing(snapshot: Snapshot, last: Snapshot, titled_file: str | None) -> bool:
    """Say whether a snapshot repeats the last. With no changes, reading another file counts as new."""
    reading = [
        it.path
        for it in snapshot.files[:1]
        if it.status != COMMITTED or it.tab == 0 or it.path == titled_file
    ]
    reading_another = not snapshot.totals.files and reading and reading != [it.path for it in last.files[:1]]
    # The card does not look for the user's cursors in an agent's snapshot.
    has_come_back = snapshot.attended and not last.attended and any(it.tab == 0 for it in snapshot.files)
    is_same_work = snapshot.fingerprint == last.fingerprint and last.trigger != DISCARD
    return is_same_work and not reading_another and not has_come_back


def _brought_up_to_date(connection: Connection, last: Snapshot, same: Snapshot, now: float) -> Snapshot:
    """Update the last snapshot with a repeat's tips, cursors and command.

    A note may be about to attach to `last`, and a merge from before that note must not retire it.
    """
    tips = same.default_tips or last.default_tips
    latest = replace(last, default_tips=tips, upstream_tips=same.upstream_tips)
    latest = replace(latest, editor=same.editor or last.editor, command=same.command or last.command)
    if same.attended and any(file.tab is not None for file in same.files):
        latest = replace(latest, files=same.files)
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
    head, edits, editor_context = worktree.head, worktree.edits, worktree.editor_context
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
        draft=draft_headline(
            branch=head.branch,
            state=head.state,
            files=sorted((it for it in files if not it.unverified), key=lambda it: it.path != last.path),
            symbol=last.symbol,
            previous=last.previous,
            todo=fresh_todo(edit.patch for edit in edits[:10]),
            subject=head.subject,
            subject_is_own=own_commit is not None and own_commit == head.commit,
        ),
    )


def _relate_to_note(
    store: Store,
    repository: Repository,
    place: Place,
    worktree: WorktreeState,
    snapshot: Snapshot,
    landing: Mapping[str, str],
    now: float,
) -> Snapshot:
    """Bring a note along onto a new branch, or retire one whose branch was merged."""
    with store.reading() as connection:
        noted = snapshots.newest_noted(connection, place.branch.id)
        is_first = not snapshots.count(connection, place.branch.id)
    if is_first:
        noted = _noted_before_branching(store, repository, place, worktree, landing, now)
        return replace(snapshot, note=_carried(noted)) if noted else snapshot
    if noted and noted.live_note and is_merged(repository, noted, snapshot, worktree.reflog, landing):
        retire_if_current(store, place.branch, noted, now)
    return snapshot


def _noted_before_branching(
    store: Store,
    repository: Repository,
    place: Place,
    worktree: WorktreeState,
    landing: Mapping[str, str],
    now: float,
) -> Snapshot | None:
    reflog = worktree.reflog
    if not reflog or not reflog.birth or not (parent := branched_off(repository, reflog)):
        return None
    parent_reflog = read_branch_reflog(repository, parent)
    parent_place = identify_branch(store, repository, place.checkout, parent_reflog, now)
    with store.reading() as connection:
        noted = snapshots.newest_noted(connection, parent_place.branch.id)
    if not noted or not noted.live_note or noted.live_note.at >= reflog.birth.at + _REFLOG_GRAIN_SECONDS:
        return None
    beyond = {name: tip for name, tip in landing.items() if not is_default(parent, {name: tip})}
    return None if is_merged(repository, noted, noted, parent_reflog, beyond) else noted


def _carried(noted: Snapshot) -> Note | None:
    return noted.note and replace(noted.note, carried_from=noted.branch or "detached HEAD", position=None)
