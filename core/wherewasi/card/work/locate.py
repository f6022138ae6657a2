"""Saying where the work is: present, committed, in a stash, or discarded."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from msgspec import Struct

from wherewasi.capture.branch_state import BranchState
from wherewasi.card.work.changes import Changes, FileChange, bare, changes_of_edits, changes_of_snapshot
from wherewasi.card.work.comparison import WorkComparison
from wherewasi.git.branch_refs import STASH
from wherewasi.git.diffs import lines_changed_by
from wherewasi.git.head import read_head
from wherewasi.git.repository import Repository
from wherewasi.git.stashes import Stash, list_stashes
from wherewasi.git.uncommitted_work import read_stashed_edits, read_worktree_edits
from wherewasi.git.worktrees import worktree_roots
from wherewasi.model import limits
from wherewasi.model.errors import WherewasiError
from wherewasi.model.snapshots import DISCARD, Snapshot
from wherewasi.model.work import COMMITTED, DISCARDED, NONE, PRESENT, STASHED, Work

_COMMITS_ELSEWHERE = 200


class SavedWork(Struct, frozen=True):
    """A snapshot with its diff."""

    snapshot: Snapshot
    diff: str
    is_from_here: bool
    """False if it was taken in another checkout, or on another machine."""
    only_lost_files: bool = False
    """For a snapshot of vanished work, that later ones answer for its other files."""

    def compare(self, branch_state: BranchState) -> WorkComparison | None:
        """Compare it with the branch, unless it was not read from git or this clone lacks its commit."""
        snapshot = self.snapshot
        commit = snapshot.commit
        if not snapshot.fingerprint or (
            commit and commit != branch_state.commit and not branch_state.repository.has_commit(commit)
        ):
            return None
        return WorkComparison(branch_state, commit, changes_of_snapshot(snapshot, self.diff))


class WorkLocator(Struct, frozen=True, dict=True):
    branch_state: BranchState
    compared: Iterable[tuple[SavedWork, WorkComparison]]
    """The snapshots whose work should still be somewhere, the newest first."""
    first_seen_at: float | None
    """When the branch had its first snapshot. An older stash counts only on its own commit."""

    def locate(self) -> Work:
        """Return the last discard, or the missing work that has the most files, or else where the work is."""
        found: list[Work] = []
        had_changes = False
        for saved, comparison in self.compared:
            lost = list(self._lost(saved, comparison))
            # An earlier snapshot may have more files, but that of a discard has their last state.
            if saved.snapshot.trigger == DISCARD and (discarded := [work for work in lost if work.paths]):
                return discarded[0]
            found += lost
            had_changes |= any(not change.file.left_out for change in comparison.earlier.values())
        found += self._stashed_on_branch()
        if found:
            return max(found, key=lambda work: (work.files, work.state == DISCARDED))
        if self.branch_state.is_dirty:
            return Work(PRESENT)
        return Work(COMMITTED if had_changes or self.branch_state.latest_commits else NONE)

    def _lost(self, saved: SavedWork, comparison: WorkComparison) -> Iterator[Work]:
        """Find out what became of a snapshot's changes that the branch no longer has."""
        state = self.branch_state
        if state.head and not state.is_settled:  # a rebase may have put them aside for now
            return
        if saved.snapshot.state not in (None, "detached"):
            return
        lost_commits = None if saved.only_lost_files else comparison.lost_commits
        for judged in filter(None, (comparison, lost_commits)):
            missing = judged.missing()
            if saved.only_lost_files:
                missing = {path: it for path, it in missing.items() if it.file.lost}
            # Beside other work, a new file that was never kept is mostly a tool's leftover.
            if any(not it.file.left_out for it in judged.earlier.values()) or not saved.snapshot.note:
                missing = {
                    path: it for path, it in missing.items() if not (it.file.left_out and it.file.is_new)
                }
            if missing:
                yield from self._trace(saved, judged.commit, missing)

    def _trace(self, saved: SavedWork, commit: str | None, missing: Changes) -> Iterator[Work]:
        for stash in self._stashes:
            if held := [
                it for it in missing.values() if self._is_in_stash(it, commit, stash, saved.snapshot.at)
            ]:
                yield self._stashed(stash, len(self._changes_in(stash)))
                missing = _without(missing, held)
        for place, held in self._elsewhere(missing):
            if held := [it for it in held if it.file.path in missing]:
                yield place
                missing = _without(missing, held)
            if not missing:
                return
        if missing and saved.is_from_here:
            yield Work(DISCARDED, saved.snapshot.id, len(missing), paths=tuple(missing))
        elif missing:
            yield Work(PRESENT if self.branch_state.is_dirty else NONE, elsewhere="in another checkout")

    def _elsewhere(self, missing: Changes) -> Iterator[tuple[Work, list[FileChange]]]:
        """Look on other branches and in other worktrees, where `git switch` may have carried the changes."""
        if not missing:
            return
        state = self.branch_state
        repository = state.repository
        for reference, commits in _commits_elsewhere(state, list(missing)).items():
            lines = lines_changed_by(repository, commits, list(missing))
            held = [
                it for path, it in missing.items() if path in lines and it.is_in({*map(bare, lines[path])})
            ]
            yield Work(COMMITTED, elsewhere=f"on {reference}"), held
        for root in worktree_roots(repository):
            if root == repository.root and state.head:
                continue
            with suppress(WherewasiError):
                other = Repository.at(root)
                head = read_head(other)
                there = changes_of_edits(read_worktree_edits(other, head.commit))
                held = [
                    it for path, it in missing.items() if path in there and it.is_in(there[path].bare_lines)
                ]
                yield Work(PRESENT, elsewhere=f"on {head.branch or 'a detached HEAD'}"), held

    def _stashed_on_branch(self) -> Iterator[Work]:
        """Find the newest stash of this branch that has not been applied. No snapshot need have seen it."""
        state = self.branch_state
        names = (state.reflog.name, *state.reflog.former_names) if state.reflog else (None,)
        born_at = state.reflog.birth.at if state.reflog and state.reflog.birth else 0
        for stash in (each for each in self._stashes if each.branch in names and each.at >= born_at):
            is_recent = state.reflog and self.first_seen_at and stash.at >= int(self.first_seen_at)
            if stash.parents[0] == state.commit or is_recent:
                comparison = WorkComparison(state, stash.parents[0], self._changes_in(stash))
                if missing := comparison.missing(is_stash=True):
                    yield self._stashed(stash, len(missing))
                    return

    def _is_in_stash(self, change: FileChange, commit: str | None, stash: Stash, saved_at: float) -> bool:
        stashed = self._changes_in(stash).get(change.file.path)
        if stashed is None:
            return False
        if change.file.lost and stash.at < int(saved_at):  # it may hold only an earlier try
            return change.bare_lines <= stashed.bare_lines
        return (
            not change.lines
            or change.is_in(stashed.bare_lines)
            or (stash.parents[0] == commit and bool(change.lines_in_its_place([stashed])))
        )

    def _stashed(self, stash: Stash, files: int) -> Work:
        return Work(STASHED, stash.name, files, stash_commit=stash.commit)

    def _changes_in(self, stash: Stash) -> Changes:
        if stash.commit not in self._read_stashes:
            edits = read_stashed_edits(self.branch_state.repository, stash.commit, stash.parents)
            self._read_stashes[stash.commit] = changes_of_edits(edits)
        return self._read_stashes[stash.commit]

    @cached_property
    def _read_stashes(self) -> dict[str, Changes]:
        return {}

    @cached_property
    def _stashes(self) -> list[Stash]:
        state = self.branch_state
        return (
            list_stashes(state.repository, limits.SEARCHED_STASHES) if STASH in state.tips.refs.tips else []
        )


def _without(changes: Changes, taken: Sequence[FileChange]) -> Changes:
    paths = {change.file.path for change in taken}
    return {path: change for path, change in changes.items() if path not in paths}


def _commits_elsewhere(state: BranchState, paths: Sequence[str]) -> dict[str, list[str]]:
    """Return the latest commits to these files that other branches have and this one lacks, by branch."""
    given = [*([f"^{state.commit}"] if state.commit else []), "--", *(it for it in paths if "\n" not in it)]
    options = (
        "--no-merges",
        "--source",
        "--format=%H %S",
        f"--max-count={_COMMITS_ELSEWHERE}",
        "--no-follow",
    )
    listed = state.repository.git.read_given(
        "".join(f"{it}\n" for it in given), "log", *options, "--branches", "--remotes", "--stdin"
    )
    commits: dict[str, list[str]] = {}
    for commit, _, reference in (line.partition(" ") for line in listed.splitlines()):
        commits.setdefault(reference, []).append(commit)
    return commits
