"""What a new snapshot does to earlier notes: it brings one along to a new branch, or retires a merged one."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.capture.asides import carry_asides
from wherewasi.capture.merged_notes import is_merged, last_said, retire_if_current
from wherewasi.git.default_branch import is_default
from wherewasi.git.reflog import BranchReflog, branched_off, read_branch_reflog
from wherewasi.git.repository import Repository
from wherewasi.git.worktree_state import WorktreeState
from wherewasi.model.places import Place
from wherewasi.model.snapshots import Note, Snapshot
from wherewasi.projects.branch_identity import identify_branch
from wherewasi.store import asides, snapshots
from wherewasi.store.database import Store

# Reflog times are whole seconds, rounded down.
_REFLOG_GRAIN_SECONDS = 1


class _Parent(Struct, frozen=True):
    branch_id: str
    reflog: BranchReflog
    left_before: float


def relate_to_note(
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
        noted = last_said(connection, place)
        is_first = not snapshots.count(connection, place.branch.id)
    if is_first and worktree.reflog:
        bring_asides_along(store, repository, place, worktree.reflog, now)
        return replace(snapshot, note=_carried_note(store, repository, place, worktree.reflog, landing, now))
    if noted and is_merged(repository, noted, snapshot, worktree.reflog, landing):
        retire_if_current(store, place, noted, now)
    return snapshot


def bring_asides_along(
    store: Store, repository: Repository, place: Place, reflog: BranchReflog, now: float
) -> None:
    """At a branch's first snapshot, give it the asides of the one that `git switch -c` went on from."""
    with store.reading() as connection:
        if snapshots.count(connection, place.branch.id) or not asides.are_any_open(connection):
            return
    if parent := _parent_of(store, repository, place, reflog, now):
        with store.writing() as connection:
            carry_asides(connection, parent.branch_id, place, parent.left_before, now)


def _carried_note(
    store: Store,
    repository: Repository,
    place: Place,
    reflog: BranchReflog,
    landing: Mapping[str, str],
    now: float,
) -> Note | None:
    """Return a copy of the live note of the branch that `git switch -c` went on from."""
    if not (parent := _parent_of(store, repository, place, reflog, now)):
        return None
    with store.reading() as connection:
        noted = snapshots.newest_noted(connection, parent.branch_id)
    if not noted or not (note := noted.live_note) or note.at >= parent.left_before:
        return None
    beyond = {name: tip for name, tip in landing.items() if not is_default(parent.reflog.name, {name: tip})}
    if is_merged(repository, noted, noted, parent.reflog, beyond):
        return None
    return replace(note, carried_from=noted.branch or "detached HEAD", position=None)


def _parent_of(
    store: Store, repository: Repository, place: Place, reflog: BranchReflog, now: float
) -> _Parent | None:
    if not reflog.birth or not (name := branched_off(repository, reflog)):
        return None
    parent_reflog = read_branch_reflog(repository, name)
    branch = identify_branch(store, repository, place.checkout, parent_reflog, now).branch
    return _Parent(branch.id, parent_reflog, reflog.birth.at + _REFLOG_GRAIN_SECONDS)
