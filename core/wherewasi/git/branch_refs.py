"""A clone's branches and those of its remotes, as far as they have been fetched."""

import re
import time
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct, field

from wherewasi.git.last_fetch import HEAD, FetchedRemote, fetched_remotes, last_fetch_time, last_move_time
from wherewasi.git.new_commits import present
from wherewasi.git.repository import Repository
from wherewasi.model.upstream_changes import FetchedTip

LOCAL = "refs/heads/"
STASH = "refs/stash"
USUAL_DEFAULTS = ("main", "master", "trunk", "develop")
_INTEGRATION = re.compile(
    r"main|master|trunk|dev|devel|develop|development|next|staging|production|releases?/.*"
)
_RELEASE = re.compile(
    r"(?:releases?|stable|support|maint|maintenance)(?:[/_-]v?\d[\dx._-]*)?|v?\d+\.[\dx.]+(?:-stable)?"
)


def is_release(name: str) -> bool:
    """Say whether a branch of this name keeps one release going, apart from the default branch."""
    return bool(_RELEASE.fullmatch(name))


def is_workspace(name: str) -> bool:
    """Say whether this is the branch on which GitButler merges the user's own."""
    return name in ("gitbutler/workspace", "gitbutler/integration")


def is_long_lived(name: str) -> bool:
    """Say whether branches of this name are ones that work lands on."""
    return bool(_INTEGRATION.fullmatch(name)) or is_release(name)


def remote_ref(remote: str, name: str) -> str:
    return f"refs/remotes/{remote}/{name}"


def short_name(reference: str) -> str:
    """Return `origin/main` for a remote's branch, and `main` for a local one."""
    return reference.split("/", 2)[2]


class BranchRefs(Struct):
    repository: Repository
    own: dict[str, str]
    """What the user's refs hold, by full name: a commit, or for a remote's HEAD the ref that it names.

    What they fetched into no ref is here too, under the name that a full clone would give it.
    """
    tips: dict[str, str]
    """The same, brought up to date with what explore has fetched."""
    asked_at: dict[str, float] = {}
    """When explore last asked about a ref. If `tips` lacks it, the remote has no such branch."""
    pruned: set[str] = field(default_factory=set)
    """The refs whose newer commits explore fetched, and git has collected since."""
    fetched_last: set[str] = field(default_factory=set)
    """The refs that the user's last fetch asked for."""
    overtaken: list[str] = []
    """The refs of which that fetch has contradicted what was stored."""
    lost_defaults: list[str] = []
    """The remotes' HEADs whose branch that fetch has shown to be gone."""

    def stated_default(self, remote: str) -> str | None:
        """Return the branch that a remote was last known to call its default."""
        return self.branch_of(self.tips.get(remote_ref(remote, HEAD), ""))

    def named(self, name: str, remotes: Iterable[str]) -> dict[str, str]:
        """Return the tips of a branch on these remotes, and then here."""
        references = (*(remote_ref(remote, name) for remote in remotes), LOCAL + name)
        return {reference: self.tips[reference] for reference in references if reference in self.tips}

    def names(self, remotes: Iterable[str]) -> set[str]:
        """Return the names of all branches, here and on these remotes."""
        prefixes = (LOCAL, *(remote_ref(remote, "") for remote in remotes))
        names = {it.removeprefix(prefix) for prefix in prefixes for it in self.tips if it.startswith(prefix)}
        return names - {HEAD}

    def fetched_at(self, reference: str) -> float:
        """Return the last time that a remote's branch is known to have been asked for."""
        own = (
            last_fetch_time(self.repository)
            if reference in self.fetched_last
            else last_move_time(self.repository, reference)
        )
        return max(own or 0, self.asked_at.get(reference, 0))

    def remote_of(self, reference: str) -> str | None:
        # A remote's name may hold a slash.
        remotes = (it for it in self.repository.remotes if reference.startswith(remote_ref(it, "")))
        return max(remotes, key=len, default=None)

    def branch_of(self, reference: str) -> str | None:
        """Return the branch's name in a ref, without its remote. Return None for any other kind of ref."""
        if reference.startswith(LOCAL):
            return reference.removeprefix(LOCAL)
        remote = self.remote_of(reference)
        name = reference.removeprefix(remote_ref(remote, "")) if remote else None
        return None if name == HEAD else name

    def resolve(self, typed: str) -> str | None:
        """Return the branch that a name stands for, as in `develop` or `origin/develop`."""
        references = (typed, LOCAL + typed, f"refs/{typed}", f"refs/remotes/{typed}")
        return next((self.branch_of(each) for each in references if each in self.tips), None)


def read_branch_refs(repository: Repository, explored: Sequence[FetchedTip] = ()) -> BranchRefs:
    """Read every branch's tip. `explored` is what explore has fetched without moving the user's refs."""
    listed = repository.git.read(
        "for-each-ref", "--format=%(refname) %(symref) %(objectname)", LOCAL, "refs/remotes/", STASH
    )
    own = {}
    for line in listed.split("\n")[:-1]:
        reference, target, commit = line.split(" ")
        own[reference] = target if target and reference.endswith(f"/{HEAD}") else commit
    refs = BranchRefs(repository, own, dict(own))
    fetched = fetched_remotes(repository)
    refs.overtaken = [each.reference for each in explored if _is_overtaken(refs, each, fetched)]
    current = [each for each in explored if each.reference not in refs.overtaken]
    # Once the user's ref has moved, they have fetched for themselves.
    _apply_explored(refs, [it for it in current if it.is_default and it.replaces == own.get(it.reference)])
    _apply_last_fetch(refs, fetched)
    _apply_explored(
        refs, [it for it in current if not it.is_default and it.replaces == own.get(it.reference)]
    )
    return refs


def _is_overtaken(refs: BranchRefs, explored: FetchedTip, fetched: Mapping[str, FetchedRemote]) -> bool:
    """Say whether a later fetch of every branch contradicts explore, though the user's ref did not move."""
    repository, remote = refs.repository, refs.remote_of(explored.reference)
    seen = (
        fetched.get(repository.remotes[remote]) if remote in repository.mirrored_remotes and remote else None
    )
    # A time in the future means that the clock was set back, and tells nothing.
    if not seen or not seen.is_whole or not explored.at < (last_fetch_time(repository) or 0) <= time.time():
        return False
    if explored.is_default:
        return refs.branch_of(explored.tip) not in seen.tips
    return explored.tip != seen.tips.get(refs.branch_of(explored.reference) or "", "")


def _apply_last_fetch(refs: BranchRefs, fetched: Mapping[str, FetchedRemote]) -> None:
    """Add the branches that were fetched into no ref, and drop a default that the remote no longer has."""
    repository = refs.repository
    for remote, address in repository.remotes.items():
        if not (seen := fetched.get(address)):
            continue
        head, default = remote_ref(remote, HEAD), refs.stated_default(remote)
        refs.fetched_last |= {remote_ref(remote, name) for name in seen.tips}
        if remote not in repository.mirrored_remotes:
            default = default or next((it for it in USUAL_DEFAULTS if LOCAL + it in refs.tips), HEAD)
            for name, commit in seen.tips.items():
                reference = remote_ref(remote, default if name == HEAD else name)
                if reference != head and reference not in refs.own:
                    refs.own[reference] = refs.tips[reference] = commit
                    refs.fetched_last.add(reference)
        elif default and seen.is_whole and default not in seen.tips and head not in refs.asked_at:
            _drop_default(refs, head)
            refs.lost_defaults.append(head)


def _drop_default(refs: BranchRefs, head: str) -> None:
    branch = refs.tips.pop(head, "")
    refs.tips.pop(branch, None)


def _apply_explored(refs: BranchRefs, explored: Sequence[FetchedTip]) -> None:
    # A fetched commit hangs from no ref, so git may have collected it.
    here = present(refs.repository, (each.tip for each in explored if each.tip != each.replaces))
    for each in explored:
        if each.is_default and not each.tip:
            _drop_default(refs, each.reference)
            continue  # the remote has still to be asked for its new default
        if not each.tip:
            refs.tips.pop(each.reference, None)
        elif each.is_default or each.tip in here or each.tip == each.replaces:
            refs.tips[each.reference] = each.tip
        else:
            refs.pruned.add(each.reference)
            continue
        refs.asked_at[each.reference] = each.at
