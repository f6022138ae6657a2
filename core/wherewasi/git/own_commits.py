"""The commits that the user made on a branch, as opposed to those that they pulled."""

from collections import Counter
from collections.abc import Collection

from msgspec import Struct

from wherewasi.git.branch_refs import is_workspace
from wherewasi.git.commit_graph import Commit, reachable, read_commits
from wherewasi.git.reflog import BranchReflog
from wherewasi.git.repository import Repository
from wherewasi.model import limits

_MOST = 500
_LATEST = 5
# GitButler keeps this commit on top of the branches that are applied, and rewrites it at every step.
_TOOLS_SUBJECTS = ("GitButler Workspace Commit", "GitButler Integration Commit")


def is_tools_own(subject: str) -> bool:
    return subject in _TOOLS_SUBJECTS


def commits_since(
    repository: Repository, reflogs: Collection[BranchReflog], since: float
) -> dict[str, list[Commit]]:
    """List by branch the commits made since a time, the oldest first, as they are now."""
    made = {reflog: ids for reflog in reflogs if (ids := reflog.commits_after(since)[:_MOST])}
    originals = read_commits(repository, {each for ids in made.values() for each in ids}, "--no-walk")
    tips = {reflog.tip for reflog in made if reflog.tip}
    recent = read_commits(repository, tips, "--topo-order", f"--since=@{int(max(since, 0))} +0000")
    order = {commit: number for number, commit in enumerate(recent)}
    found: dict[str, list[Commit]] = {reflog.name: [] for reflog in reflogs}
    for reflog, ids in made.items():
        present = reachable(recent, reflog.tip)
        # A rebase changes a commit's id, and keeps its author and their time.
        rewritten = Counter(originals[it].origin for it in ids if it in originals and it not in present)
        own = []
        # The newest first, since the base may have a commit of the same author and second.
        for commit in sorted(present.values(), key=lambda it: order[it.id]):
            if commit.id in ids:
                own.append(commit)
            elif rewritten[commit.origin] > 0:
                rewritten[commit.origin] -= 1
                own.append(commit)
        found[reflog.name] = [it for it in own[::-1] if len(it.parents) < 2 and not is_tools_own(it.subject)]
    return found


def commits_made_between(
    repository: Repository, reflog: BranchReflog, start: float, end: float
) -> list[Commit]:
    """List the commits that were made on a branch within a span of time, the oldest first."""
    seconds = {entry.commit: entry.at for entry in reflog.entries}
    made = reflog.commits_after(start)[:_MOST][::-1]
    within = [each for each in made if start < _exact_time(repository, each, seconds[each]) <= end]
    return list(read_commits(repository, within, "--no-walk=unsorted").values())


def _exact_time(repository: Repository, commit: str, second: int) -> float:
    """Return when a commit was made. The reflog has whole seconds, and the object's file has the rest."""
    try:
        written_at = (repository.common_dir / "objects" / commit[:2] / commit[2:]).stat().st_mtime
    except OSError:
        return second
    return written_at if abs(written_at - second) < 2 else second


class Divergence(Struct, frozen=True):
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
