"""The commits that were made on a branch since some moment, as they stand now."""

from wherewasi.git.reflog import BranchReflog
from wherewasi.git.repository import Repository

_MOST = 500


def subjects_since(repository: Repository, reflog: BranchReflog, moment: float) -> list[str]:
    """The oldest first. One that was reset away is left out, and a reworded one has its new subject."""
    if not (made := reflog.commits_after(None, moment)[:_MOST]):
        return []
    originals = _log(repository, "--no-walk", "--ignore-missing", *made)
    standing = _log(repository, "--no-merges", f"--since=@{int(max(moment, 0))} +0000", reflog.tip or "HEAD")
    # A rebase changes a commit's id, and keeps its author and their time.
    rewritten = {origin for commit, (origin, _) in originals.items() if commit not in standing}
    own = [subject for it, (origin, subject) in standing.items() if it in originals or origin in rewritten]
    return own[::-1]


def _log(repository: Repository, *arguments: str) -> dict[str, tuple[str, str]]:
    listed = repository.git.read("log", "--format=%H%x00%at %ae%x00%s", *arguments, "--")
    rows = (line.split("\0", 2) for line in listed.split("\n") if line)
    return {commit: (origin, subject) for commit, origin, subject in rows}
