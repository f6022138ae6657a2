"""Telling whether a change has just been saved in a checkout."""

from wherewasi.editors.known_files import written_at
from wherewasi.git.repository import Repository
from wherewasi.git.worktree_state import read_worktree_state


def has_change_saved_between(repository: Repository, start: float, end: float) -> bool:
    """Say whether a file with uncommitted changes was written in a span of time.

    It goes by the files' times, since nothing may have read the checkout when the span began.
    """
    paths = (repository.root / edit.file.path for edit in read_worktree_state(repository).edits)
    return any(start < written_at(path) <= end for path in paths)
