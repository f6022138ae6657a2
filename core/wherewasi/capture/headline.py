"""Giving a snapshot its standing failures and its draft."""

from functools import cache

from msgspec.structs import replace

from wherewasi.capture.editor_context import read_lines
from wherewasi.capture.followed_tips import FollowedTips
from wherewasi.capture.notes import last_cleared_at
from wherewasi.drafts.choose import DraftEvidence, choose_draft, draft_while_failing
from wherewasi.drafts.commits import BranchReader
from wherewasi.drafts.from_edits import EditReader
from wherewasi.failures.branch_times import BranchTimes
from wherewasi.failures.standing import read_failures
from wherewasi.git.branch_refs import is_long_lived
from wherewasi.git.repository import Repository
from wherewasi.git.worktree_state import WorktreeState
from wherewasi.model.places import Place
from wherewasi.model.snapshots import Snapshot
from wherewasi.store import project_settings, snapshots
from wherewasi.store.database import Store


def with_failures(
    store: Store, repository: Repository, place: Place, worktree: WorktreeState, snapshot: Snapshot
) -> Snapshot:
    """Add the runs that have failed on this branch, and have not passed or been cleared since."""
    with store.reading() as connection:
        last = snapshots.newest_here(connection, place)
        cleared_at = last_cleared_at(connection, place, snapshots.newest_noted(connection, place.branch.id))
    if carried := snapshot.note:
        cleared_at = max(cleared_at, carried.at)
    times = BranchTimes(repository, worktree.reflog, None if worktree.was_left else worktree.head)
    standing = read_failures(times, last, [file.path for file in snapshot.files], cleared_at, snapshot.at)
    return replace(snapshot, failures=standing.failures, checks_read_until=standing.read_until)


def with_draft(
    store: Store,
    repository: Repository,
    place: Place,
    worktree: WorktreeState,
    tips: FollowedTips,
    snapshot: Snapshot,
) -> Snapshot:
    with store.reading() as connection:
        ticket_title = project_settings.of_branch(connection, place, project_settings.TICKET_TITLE)
    files, name = [file for file in snapshot.files if not file.unverified], worktree.head.branch
    edits = EditReader(
        worktree.committed or worktree.edits,
        read_file=cache(lambda path: read_lines(repository.root / path)),
        trail=snapshot.trail,
        in_front=next((file.path for file in files if file.tab == 0 or file.read_at), None),
    )
    is_shared = name is not None and (name == tips.default or is_long_lived(name))
    branch = BranchReader(repository, worktree.head, worktree.reflog, set(tips.of_bases.values()), is_shared)
    draft = choose_draft(
        DraftEvidence(head=worktree.head, files=files, edits=edits, branch=branch, ticket_title=ticket_title)
    )
    failing = draft_while_failing(draft, snapshot.failures, edits)
    shown = failing or draft
    return replace(
        snapshot, draft=shown.text, draft_source=shown.source, draft_once_passing=draft if failing else None
    )
