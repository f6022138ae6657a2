"""The default branch, and whether another has been merged into it."""

from collections.abc import Collection, Mapping

from wherewasi.git.repository import Repository

_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")
# A fork follows its upstream's default branch.
_REMOTES = ("upstream", "origin")
_SEARCHED_COMMITS = 300


def default_tips(repository: Repository) -> dict[str, str]:
    """Commits by full ref name: the default branch here, and as last fetched from each remote."""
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
    """Local branches, then those that `git switch` would make from a remote."""
    local = repository.git.read("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split("\n")
    remote = repository.git.read("for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes").split("\n")
    return [name for name in dict.fromkeys(local + remote) if name and name != "HEAD"]


def was_merged(repository: Repository, work: Collection[str], tip: str, before: str | None, now: str) -> bool:
    """Whether a default branch took in the `work` commits, ending at `tip`, between `before` and `now`."""
    if all(repository.is_ancestor(commit, now) for commit in work):
        return not (before and all(repository.is_ancestor(commit, before) for commit in work))
    return (
        before is not None
        and not repository.is_ancestor(tip, now)
        and _was_squashed(repository, tip, before, now)
    )


def is_side_commit(repository: Repository, commit: str, default: str) -> bool:
    """Whether a commit is off the default branch's own line, and so somebody's branch work."""
    since = repository.git.probe("rev-list", "--first-parent", "--parents", f"{commit}..{default}", "--")
    return commit != default and (since or "").rpartition("\n")[2].split()[1:2] != [commit]


def _was_squashed(repository: Repository, tip: str, before: str, now: str) -> bool:
    """Squashing and rebasing make new commits, but leave the files exactly as the branch has them."""
    git = repository.git
    if not (base := git.probe("merge-base", tip, now)):
        return False
    raw = ("--raw", "--no-abbrev", "--no-renames", "-z")
    wanted = dict(_blobs(git.probe("diff-tree", "-r", *raw, base, tip)))
    if not wanted:
        return False
    span = (f"--max-count={_SEARCHED_COMMITS}", "--reverse", f"{before}..{now}", "--")
    matching: set[str] = set()
    for path, blob in _blobs(git.probe("log", "--first-parent", "--no-merges", "--format=", *raw, *span)):
        if wanted.get(path) == blob:
            matching.add(path)
        else:
            matching.discard(path)
        if len(matching) == len(wanted):
            return True
    return False


def _blobs(raw: str | None) -> list[tuple[str, str]]:
    """Each changed path with its new content's id."""
    parts = (raw or "").split("\0")
    return [(path, change.split()[3]) for change, path in zip(parts[::2], parts[1::2], strict=False)]


def _list_refs(repository: Repository, references: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    listed = repository.git.read("for-each-ref", "--format=%(refname) %(objectname) %(symref)", *references)
    rows = [line.split(" ") for line in listed.split("\n") if line]
    return {row[0]: row[1] for row in rows}, {row[0]: row[2] for row in rows if row[2]}
