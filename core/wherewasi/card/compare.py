"""Compare: both sides of each conflict that stands on a branch."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath

from wherewasi.capture.branch_state import BranchState
from wherewasi.card.collisions import collisions_of
from wherewasi.card.conflicts import Conflict, conflict_finder
from wherewasi.engine import Engine
from wherewasi.git.filtered_files import filtered_paths
from wherewasi.git.repository import Repository
from wherewasi.git.status import list_worktree
from wherewasi.git.trial_merge import TrialMerge
from wherewasi.model import limits
from wherewasi.model.clashes import ConflictSides, find_clashes
from wherewasi.model.errors import InvalidError, UnavailableError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.private_files import is_secret_file
from wherewasi.model.text import decode, size
from wherewasi.projects.from_folder import locate, where_checked_out
from wherewasi.system.files import open_unfollowed
from wherewasi.system.paths import real_path


def compare(
    engine: Engine, folder: Path, branch: str | None, files: Collection[Path] = ()
) -> list[ConflictSides]:
    """Return the conflicts of the checkout around `folder`, or only those in or under `files`."""
    found = locate(engine, folder, branch)
    root = found.repository.root
    if outside := next((file for file in files if not real_path(file).is_relative_to(root)), None):
        raise InvalidError(f"{outside} is not in this repository.", "Name a file that the card lists.")
    paths = [real_path(file).relative_to(root).as_posix() for file in files]
    branch_state = BranchState.read(engine.store, where_checked_out(found))
    conflicts = conflict_sides(branch_state, paths) + _collision_sides(branch_state, paths)
    if not conflicts and (unchecked := branch_state.tips.unchecked):
        raise UnavailableError(
            f"There is nothing to compare with. {unchecked[0]}", "`wherewasi base` shows the base."
        )
    return conflicts


def conflict_sides(branch_state: BranchState, paths: Collection[str] = ()) -> list[ConflictSides]:
    with conflict_finder(branch_state) as finder:
        return _sides_of(branch_state.repository, finder.trial, finder.conflicts(), paths)


def _collision_sides(branch_state: BranchState, paths: Collection[str]) -> list[ConflictSides]:
    with collisions_of(branch_state) as (collisions, trial):
        return _sides_of(branch_state.repository, trial, collisions, paths)


def _sides_of(
    repository: Repository, trial: TrialMerge | None, conflicts: Iterable[Conflict], paths: Collection[str]
) -> list[ConflictSides]:
    wanted = (it for it in conflicts if not paths or any(map(PurePosixPath(it.path).is_relative_to, paths)))
    return [_sides(repository, trial, each) for each in islice(wanted, limits.COMPARED_CONFLICTS)]


def _sides(repository: Repository, trial: TrialMerge | None, conflict: Conflict) -> ConflictSides:
    path, against = mask_secrets(conflict.path), conflict.against
    if any(map(is_secret_file, _names_of(repository, trial, conflict))):
        return ConflictSides(path, against, remark="It looks like a secrets file, so it is not shown.")
    if filtered_paths(repository, [conflict.path]):
        return ConflictSides(path, against, remark="It has a git filter, such as LFS, so it is not shown.")
    if against is None:
        text, remark = (
            _read(repository.root / conflict.path),
            "It has no conflict markers. `git add` marks it as resolved.",
        )
    elif conflict.merged and trial:
        merged = trial.merged_file(*conflict.merged, conflict.path)
        text, remark = merged.text, _without_lines(against, merged.is_ours, merged.is_theirs)
    else:
        return ConflictSides(
            path, against, remark="Your version is not read, so git alone can say if they merge."
        )
    clashes = tuple(find_clashes(text))
    return ConflictSides(path, against, clashes, None if clashes else remark)


def _names_of(repository: Repository, trial: TrialMerge | None, conflict: Conflict) -> list[str]:
    """Return the file's name, and any that it had before one of the sides moved it."""
    if conflict.merged and trial:
        return [conflict.path, trial.moves(*conflict.merged).get(conflict.path, conflict.path)]
    # Where git has stopped, a move shows only as a deletion.
    deleted = (file.path for file in list_worktree(repository) if file.status == "deleted")
    return [conflict.path, *deleted]


def _without_lines(against: str, is_ours: bool, is_theirs: bool) -> str:
    if is_ours and is_theirs:
        return f"Both sides changed it. It is binary, a link, or over {size(limits.QUOTED_FILE_BYTES)}."
    if is_ours:
        return f"You changed it, and {against} deleted or moved it, or has a folder there."
    if is_theirs:
        return f"{against} changed it, and you deleted or moved it, or have a folder there."
    return "The two sides moved it to different places."


def _read(file: Path) -> str:
    with suppress(OSError), open_unfollowed(file) as content:
        return decode(content.read(limits.QUOTED_FILE_BYTES))
    return ""
