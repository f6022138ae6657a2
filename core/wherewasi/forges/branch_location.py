"""Where a branch is on its forge, from the repository's remotes and settings alone."""

import re

from msgspec import Struct

from wherewasi.forges.context import ForgeContext
from wherewasi.forges.hosts import GITHUB, Forge, forge_for
from wherewasi.git.branch_refs import is_long_lived
from wherewasi.git.default_branch import default_tips, is_default
from wherewasi.git.repository import normalise_url

_SETTINGS = r"^(branch\..*\.(remote|pushremote|merge)|remote\.pushdefault|user\.email|git(hub|lab)\.user)$"
# As `gh pr checkout` and `glab mr checkout` leave it.
_PROPOSAL_REF = re.compile(r"refs/(?:pull|merge-requests)/(\d{1,9})/head")
_PRIVATE_EMAIL = re.compile(r"(?:\d+[+-])?([^@]+)@users\.noreply\.(.+)")
_SEGMENT = re.compile(r"(?!\.+$)[\w.-]+", re.ASCII)


class Head(Struct, frozen=True):
    """A branch as the forge knows it, or would after a push."""

    project: str
    branch: str
    is_pushed: bool


class BranchLocation(Struct, frozen=True):
    forge: Forge
    home: str
    """The project that has the issues: for a fork, the one that it was forked from."""
    head: Head | None
    targets: tuple[str, ...]
    """The projects that a proposal from this branch could be in, the likeliest first."""
    number: int | None
    """Of the proposal in the first target, if the branch was checked out from one."""
    logins: frozenset[str]
    """What the user is called there, as far as the repository tells."""


class NoForgeError(Exception):
    """No remote is on a forge that we know."""


def locate(context: ForgeContext, branch: str | None) -> BranchLocation:
    repository = context.repository
    listed = repository.git.run("config", "-z", "--get-regexp", _SETTINGS).output.split("\0")[:-1]
    settings = {key: value for key, _, value in (entry.partition("\n") for entry in listed)}
    tracked, merge = (settings.get(f"branch.{branch}.{key}", "") for key in ("remote", "merge"))
    pushed_to = settings.get(f"branch.{branch}.pushremote") or settings.get("remote.pushdefault", "")
    forge, projects = _projects(context, [pushed_to, tracked, "origin", "upstream", *repository.remotes])
    own = next(iter(projects.values()))
    shared = [projects[name] for name in ("upstream", "origin") if name in projects] or [own]
    logins = _logins(forge, settings, projects)
    if tracked in projects and (numbered := _PROPOSAL_REF.fullmatch(merge)):
        return BranchLocation(forge, projects[tracked], None, (projects[tracked],), int(numbered[1]), logins)
    if not branch:
        return BranchLocation(forge, shared[0], None, (), None, logins)
    head = _head(context, branch, projects, tracked, merge)
    targets = list(dict.fromkeys([*shared, head.project]))
    if is_default(head.branch, default_tips(context.repository)):
        # Only a fork's default branch is proposed to anyone.
        targets = targets[: targets.index(head.project)]
    return BranchLocation(forge, shared[0], head, tuple(targets), None, logins)


def project_at(context: ForgeContext, address: str) -> tuple[Forge, str] | None:
    """Return the forge and the project that a remote's `host/path` names, if it names one."""
    host, _, path = address.partition("/")
    if host and (forge := forge_for(context, host)):
        project = path.removeprefix(forge.folder)
        return (forge, project) if is_project(forge, project) else None
    return None


def is_project(forge: Forge, path: str) -> bool:
    """Only GitLab has groups within groups."""
    segments = path.split("/")
    has_depth = len(segments) == 2 if forge.kind == GITHUB else len(segments) >= 2
    return has_depth and all(map(_SEGMENT.fullmatch, segments))


def _projects(context: ForgeContext, remotes: list[str]) -> tuple[Forge, dict[str, str]]:
    """The first of these remotes' forges, and the project of each remote on it, in their order."""
    repository, found = context.repository, dict[Forge, dict[str, str]]()
    for name in remotes:
        # A branch may name an address in place of a remote.
        address = repository.remotes.get(name) or (
            normalise_url(name, repository.root) if ":" in name else ""
        )
        if hosted := project_at(context, address):
            forge, project = hosted
            found.setdefault(forge, {})[name] = project
    if not found:
        hosts = (each.partition("/")[0] for each in repository.remotes.values())
        example = next(filter(None, hosts), "HOST")
        raise NoForgeError(
            "no remote is on GitHub or GitLab; for a self-hosted one, put "
            f'github = "https://{example}" or gitlab = "https://{example}" under [explore.endpoints]'
        )
    return next(iter(found.items()))


def _head(context: ForgeContext, branch: str, projects: dict[str, str], tracked: str, merge: str) -> Head:
    """What a branch tracks may be only where it started, so a remote's branch of its own name comes first."""
    references = {f"refs/remotes/{name}/{branch}": project for name, project in projects.items()}
    present = context.repository.git.read("for-each-ref", "--format=%(refname)", *references).split("\n")
    if project := next((references[each] for each in references if each in present), None):
        return Head(project, branch, is_pushed=True)
    there = merge.removeprefix("refs/heads/")
    is_trunk = is_long_lived(there) or is_default(there, default_tips(context.repository))
    if tracked in projects and there and (there == branch or not is_trunk):
        return Head(projects[tracked], there, is_pushed=True)
    # A merged branch that was pruned looks like one that was never pushed.
    name = next((each for each in projects if each != "upstream"), "upstream")
    return Head(projects[name], branch, is_pushed=False)


def _logins(forge: Forge, settings: dict[str, str], projects: dict[str, str]) -> frozenset[str]:
    logins = {settings.get(f"{forge.kind}.user", "")}
    if (email := _PRIVATE_EMAIL.fullmatch(settings.get("user.email", ""))) and email[2] == forge.host:
        logins.add(email[1])
    fork, parent = (projects.get(name, "").partition("/")[0] for name in ("origin", "upstream"))
    if parent and fork != parent:
        logins.add(fork)
    return frozenset(each.lower() for each in logins if each)
