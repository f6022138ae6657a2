"""Where a branch stands: the user's work on it, and the tips of the branches that it follows."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from sqlalchemy import Connection

from wherewasi.git import new_commits
from wherewasi.git.default_branch import default_tips
from wherewasi.git.head import Head
from wherewasi.git.reflog import BranchReflog
from wherewasi.git.repository import Repository
from wherewasi.git.uncommitted_work import count_worktree_edits
from wherewasi.model.errors import UnavailableError
from wherewasi.model.findings import Baseline, Exploration
from wherewasi.model.places import Checkout, Place
from wherewasi.model.snapshots import ChangedFile, Snapshot
from wherewasi.store import fetched_tips, journal, snapshots
from wherewasi.store.database import Store


@dataclass(frozen=True)
class Tips:
    """The commits at the tips of a branch's upstream and of the default branches, by full ref name."""

    upstream: Mapping[str, str]
    defaults: Mapping[str, str]
    fetched_at: float | None
    """None if none of them is a remote's."""

    @property
    def every(self) -> dict[str, str]:
        return {**self.upstream, **self.defaults}


@dataclass(frozen=True)
class BranchState:
    """A branch as it is now, with its snapshots and the branches that it follows."""

    repository: Repository
    reflog: BranchReflog | None
    head: Head | None
    """None for a branch that is not checked out here."""
    tips: Tips
    newest: Snapshot | None
    start: Snapshot | None
    """As it was when its note was typed: the branch's last with a note, or else its first."""

    @classmethod
    def read(
        cls,
        store: Store,
        repository: Repository,
        place: Place,
        reflog: BranchReflog | None,
        head: Head | None,
    ) -> "BranchState":
        with store.reading() as connection:
            newest = snapshots.newest_here(connection, place, attended_only=True)
            newest = newest or snapshots.newest_on_branch(connection, place.branch.id)
            start = start_of(connection, place.branch.id, snapshots.newest_noted(connection, place.branch.id))
        return cls(repository, reflog, head, read_tips(store, repository, place), newest, start)

    @property
    def commit(self) -> str | None:
        """Return the branch's commit. In a rebase HEAD is on the way, while the branch has not moved yet."""
        if self.head and self.head.state not in ("rebase", "bisect"):
            return self.head.commit
        return (
            (self.reflog and self.reflog.tip)
            or (self.head and self.head.commit)
            or (self.newest and self.newest.commit)
            or None
        )

    @cached_property
    def uncommitted(self) -> tuple[ChangedFile, ...] | None:
        """Return the changed files, or None if git cannot say. A damaged index must not hide the note."""
        with suppress(UnavailableError):
            if self.head:
                return count_worktree_edits(self.repository, self.head.commit)
        return None

    @cached_property
    def emails(self) -> set[str | None]:
        """Return the addresses that the user's commits may carry."""
        git, own = self.repository.git, self.reflog.own_commit if self.reflog else None
        return {git.probe("config", "user.email"), own and git.probe("log", "-1", "--format=%ae", own, "--")}

    @property
    def paths(self) -> set[str]:
        """Return the files that the user was in, without those of the branch's commits."""
        listed = [each.files for each in (self.newest, self.start) if each]
        files = [file for each in (*listed, self.uncommitted or ()) for file in each]
        return {path for file in files for path in (file.path, file.old_path) if path}

    def baseline(self, exploration: Exploration | None) -> Baseline | None:
        """Return what the user has seen, as of their last note or explore, or else their first snapshot."""
        covered = exploration.covered if exploration else None
        if not (start := self.start):
            return covered
        at = start.note.at if start.note else start.at
        if covered and covered.at >= at:
            return covered
        return Baseline(at, {**start.default_tips, **start.upstream_tips}, start.commit)

    def with_tips(self, tips: Tips) -> "BranchState":
        return replace(self, tips=tips)


def read_tips(store: Store, repository: Repository, place: Place) -> Tips:
    """Read the tips of the branch's upstream and of the default branches."""
    upstream, defaults = new_commits.upstream_tips(repository, place.branch.name), default_tips(repository)
    return with_fetched(store, repository, place.checkout, upstream, defaults)


def with_fetched(
    store: Store,
    repository: Repository,
    checkout: Checkout,
    upstream: Mapping[str, str],
    defaults: Mapping[str, str],
) -> Tips:
    """Replace each of the user's refs with the tip that explore fetched, if that is newer."""
    refs = {**upstream, **defaults}
    if not any(name.startswith("refs/remotes/") for name in refs):
        return Tips(upstream, defaults, None)
    with store.reading() as connection:
        ours = fetched_tips.in_repository(connection, checkout.repository_id)
    ours = [each for each in ours if each.reference in refs and each.replaces == refs[each.reference]]
    # They hang from no ref, so git may have collected them.
    here = new_commits.present(repository, (each.tip for each in ours if each.tip != each.replaces))
    ours = [each for each in ours if each.tip in here or each.tip == each.replaces]
    newer = {each.reference: each.tip for each in ours}
    times = [*(each.at for each in ours), new_commits.last_fetch(repository) or 0]
    upstream, defaults = (
        {name: newer.get(name, tip) for name, tip in it.items()} for it in (upstream, defaults)
    )
    return Tips(upstream, defaults, max(times) or None)


def start_of(connection: Connection, branch_id: str, noted: Snapshot | None) -> Snapshot | None:
    """Return the snapshot from which news is counted: `noted` as it was first noted, or else the oldest."""
    if not (entry_id := noted.id if noted else snapshots.oldest_id(connection, branch_id)):
        return None
    # Later revisions follow the tips, so only the first with the note shows what had been seen by then.
    states = (Snapshot.from_revision(each) for each in journal.history(connection, entry_id) if each.body)
    return next(each for each in states if each.note or not noted)
