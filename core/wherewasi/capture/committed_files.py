"""The files of a branch's own latest commits, which keep the user's place once nothing is uncommitted."""

from collections.abc import Sequence

from msgspec.structs import replace

from wherewasi.capture.followed_tips import FollowedTips
from wherewasi.git.changed_files import Edit
from wherewasi.git.diffs import Comparison, empty_tree
from wherewasi.git.new_commits import paths_changed_by
from wherewasi.git.own_commits import latest_own_commits
from wherewasi.git.repository import Repository
from wherewasi.git.runner import GitError
from wherewasi.git.status import list_between
from wherewasi.git.uncommitted_work import read_edits
from wherewasi.git.worktree_state import WorktreeState
from wherewasi.model import limits
from wherewasi.model.work import COMMITTED


def committed_edits(repository: Repository, worktree: WorktreeState, tips: FollowedTips) -> tuple[Edit, ...]:
    """Return the edits that stand for a worktree with nothing uncommitted, and none for any other."""
    is_dirty = any(not edit.file.unverified for edit in worktree.edits)
    if is_dirty or not (head := worktree.head.commit) or worktree.head.state in ("rebase", "bisect"):
        return ()
    commits = latest_own_commits(repository, worktree.reflog, head, set(tips.of_bases.values()))
    return edits_of_commits(repository, commits, head)


def edits_of_commits(repository: Repository, commits: Sequence[str], head: str) -> tuple[Edit, ...]:
    """Return the edits of the newest commit, and then the other files of those before it."""
    edits: list[Edit] = []
    for group in filter(None, (commits[:1], commits[1:])):
        listed = {edit.file.path for edit in edits}
        paths = [path for path in paths_changed_by(repository, group) if path not in listed]
        edits += _read_since(repository, group[-1], head, paths[: limits.CARD_FILES - len(edits)])
    edits.sort(key=lambda edit: edit.remoteness)
    return tuple(replace(edit, file=replace(edit.file, status=COMMITTED, crlf=None)) for edit in edits)


def _read_since(repository: Repository, oldest: str, head: str, paths: list[str]) -> list[Edit]:
    """Compare with HEAD, so that each line number is right for the file as it is now."""
    if not paths:
        return []
    parent, wanted = f"{oldest}^", set(paths)
    try:
        listed = list_between(repository, parent, head)
    except GitError:  # the first commit has no parent
        parent = empty_tree(repository)
        listed = list_between(repository, parent, head)
    files = [file for file in listed if file.path in wanted and file.status != "deleted"]
    edits = read_edits(Comparison(repository, parent, head), files)
    return sorted(edits, key=lambda edit: -(edit.file.added + edit.file.removed))
