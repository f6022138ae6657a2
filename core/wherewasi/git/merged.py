"""Whether one branch has taken in another's work: by a merge, a rebase or a squash."""

from collections.abc import Collection

from wherewasi.git.repository import Repository
from wherewasi.git.squashes import was_squashed


def was_merged(repository: Repository, work: Collection[str], tip: str, before: str | None, now: str) -> bool:
    """Say whether a branch took in the `work` commits, up to `tip`, between `before` and `now`."""
    base = repository.git.probe("merge-base", tip, now)
    if all(base == tip if commit == tip else repository.is_ancestor(commit, now) for commit in work):
        return not (before and all(repository.is_ancestor(commit, before) for commit in work))
    return bool(before and base and base != tip and was_squashed(repository, base, tip, before, now))


def has_landed(repository: Repository, tip: str, on: str) -> bool:
    """Say whether `on` has all the work up to `tip`, whenever it came."""
    fork = repository.git.probe("merge-base", tip, on)
    return fork is not None and (fork == tip or was_squashed(repository, fork, tip, fork, on))


def is_side_commit(repository: Repository, commit: str, default: str) -> bool:
    """Say whether a commit is off the default branch's own line, and so somebody's branch work."""
    since = repository.git.probe("rev-list", "--first-parent", "--parents", f"{commit}..{default}", "--")
    return commit != default and (since or "").rpartition("\n")[2].split()[1:2] != [commit]
