"""The branches that a branch follows: its upstream and its base, as far as they have been fetched."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from wherewasi.git.base_branch import Base, BaseFinder
from wherewasi.git.branch_refs import LOCAL, BranchRefs, read_branch_refs, remote_ref, short_name
from wherewasi.git.default_branch import default_name, shared_remotes
from wherewasi.git.fetch import RemoteBranch
from wherewasi.git.last_fetch import last_fetch_time
from wherewasi.git.reflog import BranchReflog
from wherewasi.git.repository import Repository
from wherewasi.model.errors import UnavailableError
from wherewasi.model.places import Place
from wherewasi.model.upstream_changes import FetchedTip
from wherewasi.store import fetched_tips, project_settings
from wherewasi.store.database import Store


class FollowedTips(Struct, frozen=True):
    """Each mapping has commits by full ref name, and none has the branch's own ref."""

    refs: BranchRefs
    remotes: Sequence[str]
    """Those that the work may land on."""
    branch: str | None
    default: str | None
    base: Base | None
    failure: str | None = None
    """Why the branches could not be read."""

    @property
    def upstream(self) -> dict[str, str]:
        """Return where the branch itself is pushed. With no upstream set, that is a remote's namesake."""
        references = (each.here for each in self._upstream_branches)
        return {
            reference: self.refs.tips[reference] for reference in references if reference in self.refs.tips
        }

    @property
    def of_base(self) -> dict[str, str]:
        return self._named(self.base.name if self.base else None)

    @property
    def beneath(self) -> dict[str, str]:
        """Return the long-lived branch under a stacked base."""
        return self._named(self.base.beneath if self.base else None)

    @property
    def of_bases(self) -> dict[str, str]:
        return {**self.of_base, **self.beneath}

    @property
    def every(self) -> dict[str, str]:
        return {**self.upstream, **self.of_bases}

    @property
    def landing(self) -> dict[str, str]:
        """Return the branches whose taking in this one ends its work."""
        defaults = self.refs.named(self.default, self.remotes) if self.default else {}
        return {**defaults, **self.of_bases}

    @property
    def shared(self) -> set[str]:
        """Return the tips of every branch that others' work lands on."""
        finder = BaseFinder(self.refs, self.remotes, self.default, None, None)
        return {tip for name in finder.shared_names for tip in self.refs.named(name, self.remotes).values()}

    @property
    def to_fetch(self) -> list[RemoteBranch]:
        """List the remote branches to ask for, whether or not a ref here tracks them."""
        names = filter(None, (self.base.name, self.base.beneath) if self.base else ())
        bases = (_remote_branch(remote, name) for name in names for remote in self.remotes)
        return list(dict.fromkeys((*bases, *self._upstream_branches)))

    @property
    def fetched_at(self) -> float | None:
        """Return when the base was last fetched, or None if no remote has it."""
        on_remotes = (each for each in self.of_bases or self.upstream if not each.startswith(LOCAL))
        return max(map(self.refs.fetched_at, on_remotes), default=0) or None

    @property
    def unchecked(self) -> tuple[str, ...]:
        """Return a sentence for each branch that should be compared with and cannot be."""
        if self.failure:
            return (f"The other branches could not be read. {self.failure}",)
        return (*self._missing_base(), *self._missing_upstream(), *self._out_of_date())

    def _out_of_date(self) -> Iterator[str]:
        refs = self.refs
        for reference in (each.here for each in self.to_fetch if each.here in refs.pruned):
            yield f"git has pruned what explore fetched of {short_name(reference)}. Explore fetches it again."
        # If no remote has the base, that is said already.
        for remote in self.remotes if any(not each.startswith(LOCAL) for each in self.of_bases) else ():
            if not any(each.startswith(remote_ref(remote, "")) for each in (*refs.tips, *refs.asked_at)):
                yield f"Nothing has been fetched from {remote}. Explore does that."

    def _missing_base(self) -> Iterator[str]:
        if not self.base:
            if self.remotes:
                yield f"No branch of {self.remotes[0]} is known to compare with. Explore asks it."
            return
        for name in filter(None, (self.base.name, self.base.beneath)):
            on_remotes = [remote_ref(remote, name) for remote in self.remotes]
            is_fetched = any(each in self.refs.tips for each in on_remotes)
            is_only_here = all(each in self.refs.asked_at for each in on_remotes)
            # The parent in a stack need not have been pushed.
            is_only_here |= name == self.base.name and self.base.beneath is not None
            if not is_fetched and not is_only_here:
                yield f"{short_name(on_remotes[0])} has not been fetched. Explore fetches it."
            elif not is_fetched and not self.refs.named(name, ()) and name != self.branch:
                yield f"The base, {name}, is gone. Choose another with `wherewasi base`."

    def _missing_upstream(self) -> Iterator[str]:
        repository = self.refs.repository
        tracked = repository.tracking.get(self.branch or "")
        if not tracked or tracked.remote == ".":
            return
        if tracked.remote not in repository.remotes:
            yield "The upstream is an address, which is not fetched. Make it a remote with `git remote add`."
            return
        reference = remote_ref(tracked.remote, tracked.name)
        # Where every branch is fetched, a missing one was deleted.
        is_fetched_with_the_rest = tracked.remote in repository.mirrored_remotes and tracked.merge.startswith(
            LOCAL
        )
        if not (reference in self.refs.tips or reference in self.refs.asked_at or is_fetched_with_the_rest):
            yield f"{short_name(reference)} has not been fetched. Explore fetches it."

    @property
    def _upstream_branches(self) -> list[RemoteBranch]:
        if not self.branch:
            return []
        repository = self.refs.repository
        tracked = repository.tracking.get(self.branch)
        branches = []
        if tracked and tracked.remote in repository.remotes:
            branches.append(
                RemoteBranch(tracked.remote, tracked.merge, remote_ref(tracked.remote, tracked.name))
            )
        if not branches or branches[0].there != LOCAL + self.branch:
            branches += [_remote_branch(remote, self.branch) for remote in self.remotes]
        return branches

    def _named(self, name: str | None) -> dict[str, str]:
        tips = self.refs.named(name, self.remotes) if name else {}
        return {reference: tip for reference, tip in tips.items() if reference != f"{LOCAL}{self.branch}"}


def read_tips(
    store: Store, repository: Repository, place: Place, reflog: BranchReflog | None, commit: str | None
) -> FollowedTips:
    """Work out the base of a branch that is at `commit`, and read the tips that it follows."""
    with store.reading() as connection:
        chosen = project_settings.of_branch(connection, place, project_settings.CHOSEN_BASE)
        named = chosen or project_settings.of_branch(connection, place, project_settings.PROPOSED_BASE)
    try:
        refs = read_refs(store, repository, place.checkout.repository_id)
        remotes = _remotes_of(refs, place.branch.name, reflog, named)
        default = default_name(refs, remotes)
        base = BaseFinder(refs, remotes, default, commit, reflog).find(
            named and (refs.branch_of(named) or named)
        )
    except UnavailableError as error:  # a damaged ref must not cost the user a note
        return FollowedTips(BranchRefs(repository, {}, {}), [], place.branch.name, None, None, error.message)
    return FollowedTips(refs, remotes, place.branch.name, default, base)


def read_refs(store: Store, repository: Repository, repository_id: str) -> BranchRefs:
    """Read the clone's branches, and keep what its last fetch showed, which the next overwrites."""
    with store.reading() as connection:
        stored = fetched_tips.in_repository(connection, repository_id)
    refs = read_branch_refs(repository, stored)
    if refs.overtaken or refs.lost_defaults:
        fetched_at = last_fetch_time(repository) or 0
        with store.writing() as connection:
            for reference in refs.overtaken:
                fetched_tips.remove(connection, repository_id, reference)
            for head in refs.lost_defaults:
                fetched_tips.save(connection, FetchedTip(repository_id, head, "", refs.own[head], fetched_at))
    return refs


def _remotes_of(
    refs: BranchRefs, branch: str | None, reflog: BranchReflog | None, named: str | None
) -> list[str]:
    """Add to the shared remotes any that this branch tracks, began on, or was told to land on."""
    repository = refs.repository
    tracked = repository.tracking.get(branch or "")
    start = reflog.start_point.removeprefix("refs/").removeprefix("remotes/") if reflog else ""
    own = (
        tracked.remote if tracked else None,
        refs.remote_of(f"refs/remotes/{start}"),
        refs.remote_of(named or ""),
    )
    return [
        it for it in dict.fromkeys((*shared_remotes(repository), *own)) if it and it in repository.remotes
    ]


def _remote_branch(remote: str, name: str) -> RemoteBranch:
    return RemoteBranch(remote, LOCAL + name, remote_ref(remote, name))
