"""The commits that were made on a branch since some time, as they are now."""

from wherewasi.git.reflog import BranchReflog
from wherewasi.git.repository import Repository

_MOST = 500


def subjects_since(repository: Repository, reflog: BranchReflog, since: float) -> list[str]:
    """List their subjects, the oldest first, without one that was reset away, and as last reworded."""
    if not (made := reflog.commits_after(None, since)[:_MOST]):
        return []
    originals = _log(repository, "--no-walk", "--ignore-missing", *made)
    present = _log(repository, "--no-merges", f"--since=@{int(max(since, 0))} +0000", reflog.tip or "HEAD")
    # A rebase changes a commit's id, and keeps its author and their time.
    rewritten = {origin for commit, (origin, _) in originals.items() if commit not in present}
    own = [subject for it, (origin, subject) in present.items() if it in originals or origin in rewritten]
    return own[::-1]


def _log(repository: Repository, *arguments: str) -> dict[str, tuple[str, str]]:
    listed = repository.git.read("log", "--format=%H%x00%at %ae%x00%s", *arguments, "--")
    rows = (line.split("\0", 2) for line in listed.split("\n") if line)
    return {commit: (origin, subject) for commit, origin, subject in rows}
