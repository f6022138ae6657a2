"""The commits that the user made on a branch, as opposed to those that they pulled."""

from collections.abc import Collection
from dataclasses import dataclass

from wherewasi.git.branch_refs import is_workspace
from wherewasi.git.reflog import BranchReflog
from wherewasi.git.repository import Repository
from wherewasi.model import limits

_MOST = 500
_LATEST = 5
# GitButler keeps this commit on top of the branches that are applied, and rewrites it at every step.
_TOOLS_SUBJECTS = ("GitButler Workspace Commit", "GitButler Integration Commit")


def is_tools_own(subject: str) -> bool:
    return subject in _TOOLS_SUBJECTS


def subjects_since(repository: Repository, reflog: BranchReflog, since: float) -> list[str]:
    """List the subjects of those made since a time, the oldest first, as they are now."""
    if not (made := reflog.commits_after(since)[:_MOST]):
        return []
    originals = _log(repository, "--no-walk", "--ignore-missing", *made)
    present = _log(repository, "--no-merges", f"--since=@{int(max(since, 0))} +0000", reflog.tip or "HEAD")
    # A rebase changes a commit's id, and keeps its author and their time.
    rewritten = {origin for commit, (origin, _) in originals.items() if commit not in present}
    own = [subject for it, (origin, subject) in present.items() if it in originals or origin in rewritten]
    return own[::-1]


@dataclass(frozen=True)
class Divergence:
    """How a branch has moved from one commit to another, without merges and mere rebases."""

    gained: tuple[str, ...] = ()
    """The user's own new commits."""
    pulled: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    """Those that it had and no longer has."""
    rewritten: tuple[str, ...] = ()
    """Both forms of each commit that was amended, which is neither gained nor lost."""


def diverged(
    repository: Repository,
    reflog: BranchReflog | None,
    old: str | None,
    new: str,
    shared: Collection[str],
    bases: Collection[str],
) -> Divergence:
    """Compare two commits of a branch.

    `shared` are the tips that commits are pulled from, and `bases` those of them that are other branches'.
    """
    if old == new:
        return Divergence()
    span = ("--no-merges", f"--max-count={limits.ARRIVED_COMMITS}")
    if old:
        both = (*span, "--cherry-pick", f"{old}...{new}")
        gained, lost = (_log(repository, side, *both) for side in ("--right-only", "--left-only"))
    else:
        gained, lost = _log(repository, *span, new), {}
    unshared = set(
        repository.git.read("rev-list", *span, new, "--not", *filter(None, [old]), *shared, "--").split()
    )
    if gained.keys() - unshared and (email := repository.git.probe("config", "user.email")):
        # What the user pushed to this branch from another machine is their work too.
        author = ("--fixed-strings", f"--author=<{email}>")
        unshared |= set(
            repository.git.read(
                "rev-list", *span, *author, new, "--not", *filter(None, [old]), *bases, "--"
            ).split()
        )
    made = reflog.made_here[:_MOST] if reflog and gained.keys() - unshared else []
    # A commit of the user's that was rebased and pushed has kept only its author, their time and its subject.
    pushed = set(_log(repository, "--no-walk", "--ignore-missing", *made).values()) if made else set()
    own = {commit: mark for commit, mark in gained.items() if commit in unshared or mark in pushed}
    amended = set(own.values()) & set(lost.values())
    return Divergence(
        gained=tuple(commit for commit, mark in own.items() if mark not in amended),
        pulled=tuple(commit for commit in gained if commit not in own),
        lost=tuple(commit for commit, mark in lost.items() if mark not in amended),
        rewritten=tuple(commit for commit, mark in (own | lost).items() if mark in amended),
    )


def latest_own_commits(
    repository: Repository, reflog: BranchReflog | None, commit: str, base_tips: Collection[str]
) -> list[str]:
    """List the branch's own latest commits, the newest first.

    They are those that its base lacks. Once all are merged or pushed there, they are the last ones made here.
    """
    git, line = repository.git, ["rev-list", "--first-parent", "--no-merges", commit]
    if reflog and is_workspace(reflog.name):
        line[1:2] = ["--invert-grep", *(f"--grep=^{subject}$" for subject in _TOOLS_SUBJECTS)]
    if base_tips and (unmerged := git.probe(*line, f"--max-count={_LATEST}", "--not", *base_tips, "--")):
        return unmerged.split()
    if not reflog or not (made := set(reflog.made_here)):
        return []
    # The first commit of all is mostly an import, and stands for the place only while it is alone.
    recent = (git.probe(*line, f"--max-count={_MOST}", "--min-parents=1", "--") or commit).split()
    return [each for each in recent if each in made][:_LATEST]


def _log(repository: Repository, *arguments: str) -> dict[str, tuple[str, str]]:
    listed = repository.git.read("log", "--format=%H%x00%at %ae%x00%s", *arguments, "--")
    rows = (line.split("\0", 2) for line in listed.split("\n") if line)
    return {commit: (origin, subject) for commit, origin, subject in rows if not is_tools_own(subject)}
