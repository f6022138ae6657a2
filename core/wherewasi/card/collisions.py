"""Collisions: files in which the work in two worktrees of a clone will conflict, committed or not."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from wherewasi.capture.branch_state import BranchState
from wherewasi.card.conflicts import Conflict, worktree_paths
from wherewasi.git.diffs import Comparison
from wherewasi.git.head import Head, read_head
from wherewasi.git.merged import has_landed
from wherewasi.git.repository import Repository
from wherewasi.git.status import ListedFile, list_worktree
from wherewasi.git.trial_merge import TrialMerge, trial_merge
from wherewasi.git.uncommitted_work import read_edits
from wherewasi.git.worktrees import worktree_roots
from wherewasi.model import limits
from wherewasi.model.errors import WherewasiError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.upstream_changes import COLLISION, Change

_READ_AT_ONCE = 4


class WorktreeWork(Struct, frozen=True, eq=False, dict=True):
    """What one worktree has that the shared branches lack."""

    repository: Repository
    head: Head
    files: Sequence[ListedFile]
    """The uncommitted ones."""
    shared_tips: Collection[str]

    @property
    def label(self) -> str:
        return self.head.branch or f"the worktree {self.repository.root.name}"

    @cached_property
    def paths(self) -> set[str]:
        """In a rebase or a bisect there are none, since the files belong to another commit."""
        if not self.head.commit or self.head.state in ("rebase", "bisect"):
            return set()
        paths = {path for file in self.files if not file.is_unverified for path in file.paths}
        if self.head.commit in self.shared_tips:
            return paths
        options = ("--format=", "--name-only", "--no-renames", "-z", f"--max-count={limits.ARRIVED_COMMITS}")
        listed = self.repository.git.probe(
            "log", *options, self.head.commit, "--not", *self.shared_tips, "--"
        )
        return paths | set((listed or "").split("\0")) - {""}

    @cached_property
    def fork(self) -> str | None:
        """Return the newest shared commit that it stands on."""
        if not self.shared_tips:
            return None
        return self.repository.git.probe("merge-base", self.head.commit or "", *self.shared_tips)

    @cached_property
    def is_finished(self) -> bool:
        """Say whether a squash or a rebase has taken all of it in, and only the folder is left."""
        commit = self.head.commit or ""
        return not self.files and any(has_landed(self.repository, commit, tip) for tip in self.shared_tips)


def read_worktrees(
    roots: Iterable[Path], shared_tips: Collection[str], opened: Repository | None = None
) -> list[WorktreeWork]:
    """Read worktrees side by side, leaving out any that git cannot. One may be `opened` already."""

    def read(root: Path) -> WorktreeWork | None:
        with suppress(WherewasiError):
            repository = opened if opened and opened.root == root else Repository.at(root)
            return WorktreeWork(repository, read_head(repository), list_worktree(repository), shared_tips)
        return None

    with ThreadPoolExecutor(_READ_AT_ONCE) as pool:
        return list(filter(None, pool.map(read, roots)))


class CollisionFinder:
    def __init__(self, trial: TrialMerge) -> None:
        self.trial = trial
        self._commits: dict[WorktreeWork, str] = {}

    def between(self, one: WorktreeWork, other: WorktreeWork) -> list[Conflict]:
        """Return the collisions as `one` sees them. Branches that share no history have none."""
        if not (common := one.paths & other.paths):
            return []
        with suppress(WherewasiError):
            ours, theirs = self._commit_of(one), self._commit_of(other)
            paths = common.intersection(self.trial.conflicts(ours, theirs))
            # A clash with a shared commit that only one of them has is a conflict with the base.
            if paths and one.fork and other.fork and one.fork != other.fork:
                paths -= {*self.trial.conflicts(ours, other.fork), *self.trial.conflicts(theirs, one.fork)}
            if paths and not one.is_finished and not other.is_finished:
                return [Conflict(path, other.label, (ours, theirs)) for path in sorted(paths)]
        return []

    def _commit_of(self, work: WorktreeWork) -> str:
        """Return a commit of a worktree's work as it is."""
        if work not in self._commits:
            repository, commit = work.repository, work.head.commit or ""
            edits = read_edits(Comparison(repository, commit), list(work.files)) if work.files else ()
            if paths := worktree_paths(repository, edits).merged:
                commit = self.trial.in_worktree(repository).commit_with(commit, paths, None)
            self._commits[work] = commit
        return self._commits[work]


@contextmanager
def collisions_of(state: BranchState) -> Iterator[tuple[list[Conflict], TrialMerge | None]]:
    """Yield a branch's collisions, with the trial that can show them."""
    repository = state.repository
    others = [root for root in worktree_roots(repository) if root != repository.root]
    if not others or state.head is None:
        yield [], None
        return
    files = [ListedFile(it.file.path, it.file.status, it.file.old_path) for it in state.edits or ()]
    own = WorktreeWork(repository, state.head, files, state.tips.shared)
    rivals = [
        it for it in read_worktrees(others if own.paths else (), own.shared_tips) if it.paths & own.paths
    ]
    if not rivals:
        yield [], None
        return
    with trial_merge(repository) as trial:
        finder = CollisionFinder(trial)
        yield [each for rival in rivals for each in finder.between(own, rival)], trial


def check_for_collisions(state: BranchState) -> tuple[Change, ...]:
    with suppress(WherewasiError), collisions_of(state) as (found, _):
        texts = {f"{each.path} will conflict with the work on {each.against}": each.path for each in found}
        return tuple(Change(COLLISION, mask_secrets(text), mask_secrets(texts[text])) for text in texts)
    return ()
