"""The conflicts that stand now: those that merging would bring, with the user's work committed or not."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from wherewasi.capture.branch_state import BranchState
from wherewasi.git.branch_refs import short_name
from wherewasi.git.changed_files import Edit
from wherewasi.git.filtered_files import paths_with_attribute
from wherewasi.git.merged import has_landed
from wherewasi.git.new_commits import paths_since_forking
from wherewasi.git.repository import Repository
from wherewasi.git.trial_merge import TrialMerge, trial_merge
from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.upstream_changes import CONFLICT, Change

_NEVER_READ = ("secret", "data", "hidden", "flood", "filtered", "unreadable")


class Conflict(Struct, frozen=True):
    path: str
    against: str | None
    """The other branch. None where git has stopped, and the file holds both sides."""
    merged: tuple[str, str] | None = None
    """The two commits of the trial merge, while it lasts. None if the file was not merged."""
    is_certain: bool = True
    """False if only running the file's git filter or merge driver could tell."""

    @property
    def text(self) -> str:
        if self.against is None:
            return f"{self.path} has a conflict to resolve"
        if self.merged is None:
            return f"{self.path} changed both here and on {self.against}"
        return f"{self.path} conflicts with {self.against}"


class ConflictCheck(Struct, frozen=True):
    conflicts: tuple[Change, ...]
    unchecked: tuple[str, ...]
    """A sentence for each branch that could not be compared with."""


def check_for_conflicts(branch_state: BranchState) -> ConflictCheck:
    found, unchecked = list[Conflict](), list(branch_state.tips.unchecked)
    if branch_state.edits is None:
        unchecked.append("Your uncommitted work could not be read. `git status` may say why.")
    if branch_state.commit is None and branch_state.tips.every:
        unchecked.append("This branch has no commit yet, so it cannot be compared with the others.")
    try:
        with conflict_finder(branch_state) as finder:
            found.extend(finder.conflicts())
    except UnavailableError as error:
        unchecked.append(f"Conflicts could not be foreseen. {error.message} {error.hint}")
    unchecked += [
        f"{it.path} changed on {it.against}, and only its filter or merge driver can tell if it conflicts."
        for it in found
        if not it.is_certain
    ]
    changes = (
        Change(CONFLICT, mask_secrets(it.text), mask_secrets(it.path)) for it in found if it.is_certain
    )
    return ConflictCheck(tuple(changes), tuple(map(mask_secrets, unchecked)))


class _Rival(Struct, frozen=True):
    """A followed branch that has commits which the user's lacks."""

    name: str
    tip: str
    earlier_form: str | None = None
    """The user's own commit that it builds on, if they have rewritten that since."""


class WorktreePaths(NamedTuple):
    merged: list[str]
    unread: set[str]


@contextmanager
def conflict_finder(branch_state: BranchState) -> Iterator["ConflictFinder"]:
    """Open a finder. It makes a scratch repository only if there is something to merge."""
    if rivals := _rivals(branch_state):
        with trial_merge(branch_state.repository) as trial:
            yield ConflictFinder(branch_state, rivals, trial)
    else:
        yield ConflictFinder(branch_state, [], None)


class ConflictFinder(Struct, frozen=True, dict=True):
    _branch_state: BranchState
    _rivals: list[_Rival]
    trial: TrialMerge | None

    def conflicts(self) -> Iterator[Conflict]:
        """Yield each conflicting path once. A failure comes after the conflicts that were found."""
        edits = self._branch_state.edits or ()
        found = {edit.file.path for edit in edits if edit.file.status == "conflicted"}
        yield from (Conflict(path, None) for path in sorted(found))
        for rival in self._rivals:
            for conflict in self._against(rival):
                if conflict.path not in found:
                    found.add(conflict.path)
                    yield conflict

    def _against(self, rival: _Rival) -> Iterator[Conflict]:
        repository, commit, trial = self._branch_state.repository, self._branch_state.commit or "", self.trial
        assert trial
        ours, theirs = self._ours, rival.tip
        if rival.earlier_form:
            ours = trial.grafted(ours, rival.earlier_form)
        paths = trial.conflicts(ours, theirs)
        # After a squash the user's commits clash with their own copy, and only uncommitted work matters.
        if paths and not rival.earlier_form and has_landed(repository, commit, rival.tip):
            theirs = trial.grafted(rival.tip, commit)
            paths = trial.conflicts(ours, theirs)
        yield from (Conflict(path, rival.name, (ours, theirs)) for path in paths)
        yield from self._not_merged(rival)

    def _not_merged(self, rival: _Rival) -> Iterator[Conflict]:
        """Yield the files that both sides changed, and that the trial merge cannot judge."""
        state, paths = self._branch_state, self._worktree_paths
        repository, commit = state.repository, state.commit or ""
        if not paths.unread and not repository.merge_drivers:
            return
        changed_there = paths_since_forking(repository, rival.earlier_form or commit, rival.tip)
        unverified = {edit.file.path for edit in state.edits or () if edit.file.unverified}
        for path in sorted(paths.unread & changed_there):
            yield Conflict(path, rival.name, is_certain=path not in unverified)
        if driven := paths_with_attribute(repository, changed_there, "merge", repository.merge_drivers):
            changed_here = paths_since_forking(repository, rival.tip, commit) | set(paths.merged)
            yield from (
                Conflict(path, rival.name, is_certain=False) for path in sorted(driven & changed_here)
            )

    @cached_property
    def _ours(self) -> str:
        """Return a commit of the user's work as it is."""
        state, paths = self._branch_state, self._worktree_paths.merged
        commit = state.commit or ""
        assert self.trial
        is_merging = state.head is not None and state.head.state == "merge"
        merging = state.repository.git.probe("rev-parse", "--verify", "MERGE_HEAD") if is_merging else None
        return self.trial.commit_with(commit, paths, merging) if paths or merging else commit

    @cached_property
    def _worktree_paths(self) -> WorktreePaths:
        state = self._branch_state
        is_on_another_commit = state.head is None or state.head.state in ("rebase", "bisect")
        return worktree_paths(state.repository, () if is_on_another_commit else state.edits or ())


def worktree_paths(repository: Repository, edits: Iterable[Edit]) -> WorktreePaths:
    """Sort the changed files into those that a trial merge may read, and those that it may not."""
    paths, unread = list[str](), set[str]()
    for file in sorted((edit.file for edit in edits), key=lambda file: file.is_new):
        on_disk = repository.root / file.path
        if (
            file.left_out in _NEVER_READ
            or len(paths) >= limits.SNAPSHOT_FILES
            or (on_disk.is_file() and on_disk.lstat().st_size > limits.MERGED_FILE_BYTES)
        ):
            unread.add(file.path)
        elif file.status == "deleted" or not on_disk.is_dir() or on_disk.is_symlink():
            paths += filter(None, (file.old_path, file.path))
        else:  # a submodule
            unread.add(file.path)
    return WorktreePaths(paths, unread)


def _rivals(state: BranchState) -> list[_Rival]:
    tips = state.tips
    if not state.commit:
        return []
    rivals = [_Rival(name, tip) for name, tip in _ahead(state, tips.of_base).items()]
    for reference, tip in tips.upstream.items():
        if tip != state.commit and reference not in tips.of_base:
            rivals += _upstream_rival(state, short_name(reference), tip)
    return rivals + [_Rival(name, tip) for name, tip in _ahead(state, tips.beneath).items()]


def _ahead(state: BranchState, copies: Mapping[str, str]) -> dict[str, str]:
    """Return those copies of one branch that neither the user's commit nor another copy has overtaken."""
    names = {
        tip: short_name(reference) for reference, tip in reversed(list(copies.items())) if tip != state.commit
    }
    if not names:
        return {}
    newest = state.repository.git.read("merge-base", "--independent", state.commit or "", *names).split()
    return {names[tip]: tip for tip in reversed(names) if tip in newest}


def _upstream_rival(state: BranchState, name: str, tip: str) -> list[_Rival]:
    """Count only what the user did not make, or a rebase would conflict with its own old commits."""
    reflog, repository = state.reflog, state.repository
    own = set(reflog.made_here if reflog else ())
    if reflog and reflog.birth and reflog.came_from_remote(repository):
        own.add(reflog.birth.commit)
    lacking = repository.git.read("rev-list", "--topo-order", tip, "--not", state.commit or "", "--").split()
    earlier_form = next((commit for commit in lacking if commit in own), None)
    return [_Rival(name, tip, earlier_form)] if lacking and earlier_form != tip else []
