"""The default branch, and the remotes that work lands on."""

from collections.abc import Mapping, Sequence

from wherewasi.git.branch_refs import USUAL_DEFAULTS, BranchRefs, is_long_lived, read_branch_refs, remote_ref
from wherewasi.git.repository import Repository

_RENAMED_AMONG = ("main", "master", "trunk")


def shared_remotes(repository: Repository) -> list[str]:
    """Return the remotes that work may land on, the likeliest first. A fork's `upstream` leads."""
    tracked = [it.remote for name, it in repository.tracking.items() if is_long_lived(name)]
    likely = [it for it in dict.fromkeys(("upstream", *tracked, "origin")) if it in repository.remotes]
    return likely or list(repository.remotes)


def default_name(refs: BranchRefs, remotes: Sequence[str]) -> str | None:
    """Return the default branch of the first remote that shows one, or else the usual one here."""
    usual = [*USUAL_DEFAULTS[:2], *filter(None, [refs.repository.initial_branch]), *USUAL_DEFAULTS[2:]]
    for remote in remotes:
        if stated := refs.stated_default(remote):
            return _successor(refs, remote, stated) or stated
        if found := next((name for name in usual if remote_ref(remote, name) in refs.tips), None):
            return found
    return next((name for name in usual if refs.named(name, ())), None)


def default_tips(repository: Repository) -> Mapping[str, str]:
    """Return the default branch's commit by full ref name, as last fetched from each remote and here."""
    refs, remotes = read_branch_refs(repository), shared_remotes(repository)
    name = default_name(refs, remotes)
    return refs.named(name, remotes) if name else {}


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


def _successor(refs: BranchRefs, remote: str, stated: str) -> str | None:
    """Return the usual default that has left the stated one behind. No fetch updates a remote's HEAD."""
    old = refs.tips.get(remote_ref(remote, stated))
    if not old or stated not in _RENAMED_AMONG or remote_ref(remote, "HEAD") in refs.asked_at:
        return None
    tips = {name: refs.tips.get(remote_ref(remote, name), old) for name in _RENAMED_AMONG}
    return next(
        (name for name, tip in tips.items() if tip != old and refs.repository.is_ancestor(old, tip)), None
    )
