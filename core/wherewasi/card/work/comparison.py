"""Comparing earlier work with the branch as it is now. Both are seen as changes to the earlier commit."""

import os
from collections import Counter
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.capture.branch_state import BranchState
from wherewasi.capture.file_digests import digest_of
from wherewasi.card.work.changes import Changes, FileChange, bare, changes_of_edits, lines_apart
from wherewasi.git.diffs import Comparison, empty_tree, lines_changed_by
from wherewasi.git.new_commits import paths_changed_by
from wherewasi.git.own_commits import Divergence, diverged
from wherewasi.git.status import ListedFile, list_between
from wherewasi.git.uncommitted_work import read_edits
from wherewasi.model.snapshots import ChangedFile
from wherewasi.model.work import OVERWRITTEN, WorkSince

# Dropping so few of a file's lines is only editing.
_FEW_LINES = 10
# A new try stands for an edit of up to so many times its size.
_SHRINKING = 3


class WorkComparison(Struct, frozen=True, dict=True):
    branch_state: BranchState
    commit: str | None
    """The one that the earlier work was done on. None before the first."""
    earlier: Changes
    snapshot_work: "WorkComparison | None" = None
    """For commits that were lost, the comparison of the snapshot that had them."""

    def missing(self, is_stash: bool = False) -> Changes:
        """Return the earlier changes that are neither in the worktree nor in the branch's commits."""
        gone = {
            path: change
            for path, change in self.earlier.items()
            if not change.file.count
            and not self._is_in_its_file(change, is_stash)
            and (is_stash or not self._has_moved(change))
        }
        # A later commit may have taken out again what an earlier one committed.
        committed = lines_changed_by(self.branch_state.repository, self.divergence.gained, list(gone))
        return {
            path: change
            for path, change in gone.items()
            if not (path in committed and change.is_in({*map(bare, committed[path])}))
        }

    def work_since(self) -> WorkSince:
        """Measure what came after the earlier work. Committing it adds no lines, and nor does a pull."""
        missing, lines, unread = self.missing(), 0, 0
        for path in self.earlier.keys() | self._now.keys():
            before, after = None if path in missing else self.earlier.get(path), self._now.get(path)
            if (before and before.file.left_out) or (after and after.file.left_out):
                unread += self._unread_files_apart(before, after)
            elif apart := lines_apart(
                before.texts if before else [], after.texts if after else [], self._pulled(path)
            ):
                lines += apart
            elif after and not before and not after.lines:  # a rename, a new mode or an empty file
                unread += 1
        unread += sum(bool(change.file.left_out) for change in missing.values())
        # Squashing or rewording loses commits and no content.
        undone = len(self.divergence.lost) if self.lost_commits and self.lost_commits.missing() else 0
        return WorkSince(len(self.divergence.gained), undone, lines, unread)

    @cached_property
    def divergence(self) -> Divergence:
        state = self.branch_state
        if not state.commit:
            return Divergence()
        tips = state.tips
        bases = set() if tips.base and tips.base.name == tips.branch else set(tips.of_bases.values())
        return diverged(
            state.repository, state.reflog, self.commit, state.commit, set(tips.every.values()), bases
        )

    @cached_property
    def lost_commits(self) -> "WorkComparison | None":
        """Compare the commits that the branch no longer has, such as after a reset, if there are any."""
        repository, moved = self.branch_state.repository, self.divergence
        if not self.commit or not self.branch_state.commit or not moved.lost:
            return None
        fork = repository.git.probe("merge-base", self.commit, self.branch_state.commit)
        paths = set(paths_changed_by(repository, moved.lost))
        listed = list_between(repository, fork or empty_tree(repository), self.commit)
        edits = read_edits(
            Comparison(repository, fork, self.commit), [it for it in listed if it.path in paths]
        )
        # Since the fork, these files may also have been changed by commits that the branch still has.
        lost_lines = lines_changed_by(repository, moved.lost, sorted(paths))
        changes = {
            path: replace(
                change, lines=tuple(it for it in change.lines if it.text in lost_lines.get(path, ()))
            )
            for path, change in changes_of_edits(edits).items()
        }
        return WorkComparison(self.branch_state, fork, changes, snapshot_work=self)

    def _is_in_its_file(self, change: FileChange, is_stash: bool) -> bool:
        """Say whether enough of a file's edits are still there. Of a stash's, all must be."""
        file = change.file
        now = self._now.get(file.path) or self._renamed.get(file.path)
        if now is None:
            is_ignored_now = (
                file.is_new
                and not is_stash
                and os.path.lexists(self.branch_state.repository.root / file.path)
            )
            return is_ignored_now or self._is_unchanged(file)
        # A file that has only left the index is still on disk, unlike a deleted one.
        if now.file.status != file.status and (now.file.status == "deleted" or now.file.left_out == "hidden"):
            return now.file.left_out == "hidden" and not is_stash
        has_no_lines_to_compare = file.left_out or now.file.left_out or not change.lines
        if has_no_lines_to_compare or change.lines == now.lines:
            return True
        if file.lost == OVERWRITTEN:  # what took its place was no new try
            return change.is_in(now.bare_lines) and not change.has_more_than(now)
        parts = change.parts()
        changed = [part for part in parts if not part.is_in(now.bare_lines) and not part.is_reworded_in(now)]
        if is_stash and changed == parts and file.path in self._uncommitted:
            return False  # nothing shows that it was ever applied
        pulled = self._pulled(file.path)
        own = replace(now, lines=tuple(line for line in now.lines if line.text not in pulled)).parts()
        lost = sum(max(len(part.lines) - _SHRINKING * part.lines_in_its_place(own), 0) for part in changed)
        if is_stash:
            return not lost
        return lost < len(change.lines) and (lost <= _FEW_LINES or 3 * lost <= len(change.lines))

    def _has_moved(self, change: FileChange) -> bool:
        """Say whether another file has gained the lines that this one added."""
        if not any(line.text[0] == "+" for line in change.lines):
            return False
        since = self.snapshot_work or self
        for path, other in since._now.items():
            had = since.earlier[path].bare_lines if path in since.earlier else set()
            if path != change.file.path and change.is_in(other.bare_lines - had):
                return True
        return False

    def _unread_files_apart(self, before: FileChange | None, after: FileChange | None) -> int:
        old, new = ((change.file.count or 0) if change else 0 for change in (before, after))
        if old or new:
            return abs(new - old)
        return 0 if before and self._is_unchanged(before.file) else 1

    def _is_unchanged(self, file: ChangedFile) -> bool:
        return file.digest is not None and file.digest == digest_of(self.branch_state.repository.root, file)

    def _pulled(self, path: str) -> Counter[str]:
        return self._pulled_lines.get(path, Counter())

    @cached_property
    def _pulled_lines(self) -> dict[str, Counter[str]]:
        return lines_changed_by(self.branch_state.repository, self.divergence.pulled, list(self._now))

    @cached_property
    def _renamed(self) -> dict[str, FileChange]:
        return {change.file.old_path: change for change in self._now.values() if change.file.old_path}

    @cached_property
    def _uncommitted(self) -> dict[str, ChangedFile]:
        state = self.branch_state
        return {edit.file.path: edit.file for edit in state.edits or () if state.is_settled}

    @cached_property
    def _now(self) -> Changes:
        """Return how the branch differs from the earlier commit, in the files that the user has touched."""
        state, moved = self.branch_state, self.divergence
        repository = state.repository
        if state.commit == self.commit or not state.commit:
            return changes_of_edits(state.edits or () if state.is_settled else ())
        committed = list_between(repository, self.commit or empty_tree(repository), state.commit)
        if moved.pulled:
            mine = {
                *paths_changed_by(repository, (*moved.gained, *moved.lost, *moved.rewritten)),
                *self.earlier,
                *self._uncommitted,
            }
            committed = [file for file in committed if not mine.isdisjoint(file.paths)]
        files = {file.path: file for file in committed}
        for path, file in self._uncommitted.items():
            if path not in files or file.status in ("untracked", "deleted"):
                files[path] = ListedFile(
                    path, file.status, file.old_path, is_hidden=file.left_out == "hidden"
                )
        comparison = Comparison(repository, self.commit, None if state.is_settled else state.commit)
        return changes_of_edits(read_edits(comparison, list(files.values())))
