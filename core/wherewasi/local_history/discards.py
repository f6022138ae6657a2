"""Making sure that vanished work is in no commit, stash or other file, and storing its last state."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.capture.branch_state import BranchState
from wherewasi.capture.save import CaptureRequest, save_snapshot
from wherewasi.card.recover.disk import LeftAloneError, digest_of, read_text
from wherewasi.card.work.locate import SavedWork, WorkLocator
from wherewasi.engine import Engine
from wherewasi.git.reflog import read_branch_reflog
from wherewasi.git.worktree_state import WorktreeState
from wherewasi.model.errors import NotFoundError
from wherewasi.model.places import Place
from wherewasi.model.snapshots import DISCARD, RECOVER, Snapshot
from wherewasi.projects.from_folder import CheckoutContext, locate
from wherewasi.store import snapshots

_RECENT_SNAPSHOTS = 10
_RECENT_SECONDS = 60
# Hook runners such as pre-commit, and `--autostash`, take changes out of the worktree for a while.
_PUTTING_WORK_ASIDE = frozenset({"commit", "push", "pull", "merge", "rebase"})


class Discard(Struct, frozen=True):
    """Work that has vanished, and the snapshot that has it."""

    place: Place
    snapshot_id: str
    paths: tuple[str, ...]
    saved_at: float
    """When the last of the files was saved."""


def record_discard(
    engine: Engine, place: Place, before: WorktreeState, kinds: Mapping[str, str], is_attended: bool
) -> Discard | None:
    """Snapshot `before`, if any of these files' changes are nowhere else. `kinds` says how each went."""
    found = _locate(engine, place)
    saved_at = max(edit.modified_at for edit in before.edits if edit.file.path in kinds)
    if not (lost := _found_nowhere(engine, found, _marked(before, kinds), saved_at)):
        return None
    branch = before.head.branch
    before = replace(
        _marked(before, {path: kinds[path] for path in lost}),
        reflog=read_branch_reflog(found.repository, branch) if branch else None,
    )
    request = CaptureRequest(DISCARD, attended=is_attended, always=True)
    captured = save_snapshot(engine.store, found.repository, place.checkout, before, request, engine.now())
    return Discard(captured.place, captured.snapshot.id, lost, saved_at)


def just_recovered(engine: Engine, place: Place) -> set[str]:
    """Return the files that hold what `recover` or Restore has just written, as the user asked."""
    with engine.store.reading() as connection:
        recent = snapshots.summaries(connection, place.branch.id, _RECENT_SNAPSHOTS)
        ids = [it.id for it in recent if it.trigger == RECOVER and it.at > engine.now() - _RECENT_SECONDS]
        written = [file for each in ids if (it := snapshots.load(connection, each)) for file in it.recovered]
    paths = set()
    for file in written:
        with suppress(LeftAloneError):
            if digest_of(read_text(place.checkout.path, file.path)) == file.digest:
                paths.add(file.path)
    return paths


def may_be_put_aside(root: Path) -> bool:
    """Say whether a git command is running here that may bring the work back by itself."""
    import psutil

    for process in psutil.process_iter(["name"]):
        with suppress(psutil.Error):
            is_git = process.info["name"] in ("git", "git.exe")
            if is_git and _PUTTING_WORK_ASIDE.intersection(process.cmdline()) and Path(process.cwd()) == root:
                return True
    return False


def _locate(engine: Engine, place: Place) -> CheckoutContext:
    """Return the branch that the work was on, which a forced switch has left, or else the present one."""
    try:
        return locate(engine, place.checkout.path, place.branch.name)
    except NotFoundError:
        return locate(engine, place.checkout.path)


def _marked(worktree: WorktreeState, kinds: Mapping[str, str]) -> WorktreeState:
    edits = (
        replace(edit, file=replace(edit.file, lost=kinds.get(edit.file.path))) for edit in worktree.edits
    )
    return replace(worktree, edits=tuple(edits))


def _found_nowhere(
    engine: Engine, found: CheckoutContext, before: WorktreeState, at: float
) -> tuple[str, ...]:
    """Look for the marked changes as the card does, so that the two agree."""
    files = tuple(edit.file for edit in before.edits)
    unsaved = Snapshot(
        "", at, None, DISCARD, commit=before.head.commit, fingerprint=before.fingerprint, files=files
    )
    saved = SavedWork(unsaved, before.diff, is_from_here=True, only_lost_files=True)
    branch_state = BranchState.read(engine.store, found)
    if branch_state.edits is None or not (comparison := saved.compare(branch_state)):
        return ()
    return WorkLocator(branch_state, [(saved, comparison)], first_seen_at=None).locate().paths
