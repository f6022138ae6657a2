"""The default branch, and whether another has been merged into it."""

from collections.abc import Collection, Mapping

from wherewasi.git.repository import Repository
from wherewasi.git.squashes import was_squashed

_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")
# A fork follows its upstream's default branch.
_REMOTES = ("upstream", "origin")


def default_tips(repository: Repository) -> Mapping[str, str]:
    """Return the default branch's commit by full ref name, here and as last fetched from each remote."""
    names = list(
        dict.fromkeys(filter(None, (*_USUAL_DEFAULTS[:2], repository.initial_branch, *_USUAL_DEFAULTS)))
    )
    prefixes = [*(f"refs/remotes/{remote}/" for remote in _REMOTES), "refs/heads/"]
    tips, targets = _list_refs(
        repository, [prefix + name for prefix in prefixes for name in ("HEAD", *names)]
    )
    for prefix in prefixes:
        name = targets.get(f"{prefix}HEAD", "").removeprefix(prefix)
        if name and name not in names:
            tips |= _list_refs(repository, [each + name for each in prefixes])[0]
        if name := name or next((each for each in names if prefix + each in tips), ""):
            return {each + name: tips[each + name] for each in prefixes if each + name in tips}
    return {}


def is_default(branch: str, tips: Mapping[str, str]) -> bool:
    return any(
        reference.split("/", 3 if reference.startswith("refs/remotes/") else 2)[-1] == branch
        for reference in tips
    )


def branch_names(repository: Repository) -> list[str]:
    """List the local branches, then those that `git switch` would make from a remote."""
    local = repository.git.read("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split("\n")
    remote = repository.git.read("for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes").split("\n")
    return [name for name in dict.fromkeys(local + remote) if name and name != "HEAD"]


def was_merged(repository: Repository, work: Collection[str], tip: str, before: str | None, now: str) -> bool:
    """Say whether a default branch took in the `work` commits, up to `tip`, between `before` and `now`."""
    base = repository.git.probe("merge-base", tip, now)
    if all(base == tip if commit == tip else repository.is_ancestor(commit, now) for commit in work):
        return not (before and all(repository.is_ancestor(commit, before) for commit in work))
    return bool(before and base and base != tip and was_squashed(repository, base, tip, before, now))


def is_side_commit(repository: Repository, commit: str, default: str) -> bool:
    """Say whether a commit is off the default branch's own line, and so somebody's branch work."""
    since = repository.git.probe("rev-list", "--first-parent", "--parents", f"{commit}..{default}", "--")
    return commit != default and (since or "").rpartition("\n")[2].split()[1:2] != [commit]


def _list_refs(repository: Repository, references: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    listed = repository.git.read("for-each-ref", "--format=%(refname) %(objectname) %(symref)", *references)
    rows = [line.split(" ") for line in listed.split("\n") if line]
    return {row[0]: row[1] for row in rows}, {row[0]: row[2] for row in rows if row[2]}
