"""The conflicts that merging would now bring, with the user's work as it is: committed or not."""

from collections.abc import Callable, Collection, Sequence

from wherewasi.capture.branch_state import BranchState
from wherewasi.card.followed_branch import FollowedBranch, paths_of
from wherewasi.git.trial_merge import trial_merge
from wherewasi.model import limits

_NEVER_READ = ("secret", "data", "hidden", "flood", "filtered", "unreadable")


def find_conflicts(
    branch_state: BranchState, tips: Collection[str], branches: Callable[[], Sequence[FollowedBranch]]
) -> dict[str, str]:
    """Return a sentence for each path that would now conflict, unless it did before and has not changed.

    The tips are merged first, while the branches' commits are still being listed.
    """
    if not (commit := branch_state.commit) or not (tips := set(tips) - {commit}):
        return {}
    found: dict[str, str] = {}
    with trial_merge(branch_state.repository) as trial:
        paths, unread = _worktree_paths(branch_state)
        ours = trial.commit_with(commit, paths) if paths else commit
        merges = {tip: trial.conflicts(ours, tip) for tip in tips}
        for followed in (each for each in branches() if each.tip in merges):
            now, touched = merges[followed.tip], paths_of(followed.commits)
            if followed.has_my_commits:
                now = trial.conflicts(ours, trial.grafted(followed.tip, commit))
            old = [] if touched.issuperset(now) else trial.conflicts(ours, followed.before)
            for path in (each for each in now if each in touched or each not in old):
                found.setdefault(path, f"{path} now conflicts with {followed.name}")
            for path in sorted(unread & touched):
                found.setdefault(path, f"{path} changed both here and on {followed.name}")
    return found


def marked_up(
    branch_state: BranchState, branches: Sequence[FollowedBranch], wanted: Sequence[str]
) -> dict[str, str]:
    """Return the files with git's conflict markers in them, by path."""
    if not (commit := branch_state.commit):
        return {}
    with trial_merge(branch_state.repository) as trial:
        paths = _worktree_paths(branch_state)[0]
        ours = trial.commit_with(commit, paths) if paths else commit
        tips = [trial.grafted(it.tip, commit) if it.has_my_commits else it.tip for it in reversed(branches)]
        merges = [trial.marked_up(ours, tip, wanted) for tip in tips]
    return {path: text for files in merges for path, text in files.items()}


def _worktree_paths(branch_state: BranchState) -> tuple[list[str], set[str]]:
    """Return the paths to merge with, and those that are not read. In mid-merge there are none."""
    paths, unread = list[str](), set[str]()
    settled = branch_state.head is not None and branch_state.head.state in (None, "detached")
    tracked_first = sorted(branch_state.uncommitted or (), key=lambda file: file.is_new)
    for file in tracked_first if settled else ():
        if file.left_out in _NEVER_READ or len(paths) >= limits.SNAPSHOT_FILES:
            unread.add(file.path)
            continue
        on_disk = branch_state.repository.root / file.path
        if on_disk.is_file() and on_disk.lstat().st_size > limits.MERGED_FILE_BYTES:
            unread.add(file.path)
        elif not on_disk.is_dir() or on_disk.is_symlink():
            paths += filter(None, (file.old_path, file.path))
    return paths, unread
