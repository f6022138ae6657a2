"""Where a branch stands: the user's work on it, and the tips of the branches that it follows."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.capture.followed_tips import FollowedTips, read_tips
from wherewasi.git.changed_files import Edit
from wherewasi.git.diffs import Comparison
from wherewasi.git.head import Head, commit_before_operation
from wherewasi.git.own_commits import latest_own_commits
from wherewasi.git.reflog import BranchReflog
from wherewasi.git.repository import Repository
from wherewasi.git.status import list_worktree
from wherewasi.git.uncommitted_work import read_edits
from wherewasi.model.errors import UnavailableError
from wherewasi.model.findings import Baseline, Exploration
from wherewasi.model.places import Place
from wherewasi.model.snapshots import Snapshot
from wherewasi.model.work import COMMITTED
from wherewasi.projects.from_folder import CheckoutContext
from wherewasi.store import journal, snapshots
from wherewasi.store.database import Store


class BranchState(Struct, frozen=True, dict=True):
    """A branch as it is now, with its snapshots and the branches that it follows."""

    repository: Repository
    reflog: BranchReflog | None
    head: Head | None
    """None for a branch that is not checked out here."""
    commit: str | None
    tips: FollowedTips
    edits: tuple[Edit, ...] | None
    """The uncommitted work, with each file of a flood by itself. None if git could not read it."""
    newest: Snapshot | None
    start: Snapshot | None
    """As it was when its note was typed: the branch's last with a note, or else its first."""

    @classmethod
    def read(cls, store: Store, found: CheckoutContext) -> "BranchState":
        repository, place = found.repository, found.place
        # Most of the time goes on waiting for git, so the worktree is read beside the rest.
        with ThreadPoolExecutor(1) as pool:
            edits = pool.submit(_read_edits, repository, found.head)
            with store.reading() as connection:
                newest = snapshots.newest_here(connection, place, attended_only=True)
                newest = newest or snapshots.newest_on_branch(connection, place.branch.id)
                start = start_of(
                    connection, place.branch.id, snapshots.newest_noted(connection, place.branch.id)
                )
            commit = branch_commit(found) or (newest.commit if newest else None)
            tips = read_tips(store, repository, place, found.reflog, commit)
            return cls(repository, found.reflog, found.head, commit, tips, edits.result(), newest, start)

    @property
    def is_dirty(self) -> bool:
        return any(not edit.file.unverified for edit in self.edits or ())

    @property
    def is_settled(self) -> bool:
        """Say whether the worktree holds this branch, with no rebase, merge or the like under way."""
        return self.head is not None and self.head.state in (None, "detached")

    @cached_property
    def latest_commits(self) -> list[str]:
        """Return the user's own latest commits here, the newest first."""
        if not self.commit:
            return []
        return latest_own_commits(self.repository, self.reflog, self.commit, set(self.tips.of_bases.values()))

    @cached_property
    def emails(self) -> set[str | None]:
        """Return the addresses that the user's commits may carry."""
        git, own = self.repository.git, self.reflog.own_commit if self.reflog else None
        return {git.probe("config", "user.email"), own and git.probe("log", "-1", "--format=%ae", own, "--")}

    @property
    def paths(self) -> set[str]:
        """Return the files that the user was in, which may lack those of the branch's commits."""
        files = [file for each in (self.newest, self.start) if each for file in each.files]
        files += [edit.file for edit in self.edits or ()]
        return {path for file in files for path in (file.path, file.old_path) if path}

    @property
    def committed_paths(self) -> set[str]:
        """Return those of `paths` that a snapshot lists only for a commit."""
        files = (file for each in (self.newest, self.start) if each for file in each.files)
        return {file.path for file in files if file.status == COMMITTED and file.tab is None}

    def baseline(self, exploration: Exploration | None) -> Baseline | None:
        """Return what the user has seen, as of their last note or explore, or else their first snapshot."""
        covered = exploration.covered if exploration else None
        if not (start := self.start):
            return covered
        at = start.note.at if start.note else start.at
        if covered and covered.at >= at:
            return covered
        return Baseline(at, {**start.default_tips, **start.upstream_tips}, start.commit)

    def with_new_tips(self, store: Store, place: Place) -> "BranchState":
        """Read the followed branches again, as after a fetch."""
        return replace(self, tips=read_tips(store, self.repository, place, self.reflog, self.commit))


def branch_commit(found: CheckoutContext) -> str | None:
    """Return the branch's commit. In a rebase HEAD is on the way, while the branch has not moved yet."""
    head, reflog = found.head, found.reflog
    if head and head.state not in ("rebase", "bisect"):
        return head.commit
    if reflog and not reflog.entries:  # a bare clone keeps no reflogs
        return found.repository.git.probe("rev-parse", "--quiet", "--verify", f"refs/heads/{reflog.name}")
    if reflog:
        return reflog.tip
    return commit_before_operation(found.repository, head) if head else None


def _read_edits(repository: Repository, head: Head | None) -> tuple[Edit, ...] | None:
    if head is None:
        return ()
    with suppress(UnavailableError):  # a damaged index must not hide the note
        return tuple(read_edits(Comparison(repository, head.commit), list_worktree(repository)))
    return None


def start_of(connection: Connection, branch_id: str, noted: Snapshot | None) -> Snapshot | None:
    """Return the snapshot from which news is counted: `noted` as it was first noted, or else the oldest."""
    if not (entry_id := noted.id if noted else snapshots.oldest_id(connection, branch_id)):
        return None
    # Later revisions follow the tips, so only the first with the note shows what had been seen by then.
    states = (Snapshot.from_revision(each) for each in journal.history(connection, entry_id) if each.body)
    return next(each for each in states if each.note or not noted)
