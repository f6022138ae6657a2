"""What a card would read of a worktree's edits."""

from wherewasi.git.edits import count_worktree_edits
from wherewasi.git.head import read_head


def edits_in(repository):
    return count_worktree_edits(repository, read_head(repository).commit)


def paths_of(edits):
    return {each.path for each in edits}
