"""Telling whether a branch was checked out at a given time, since a run belongs to the branch it ran on."""

from functools import cached_property

from msgspec import Struct

from wherewasi.editors.known_files import written_at
from wherewasi.git.head import Head
from wherewasi.git.reflog import BranchReflog, ReflogEntry, branched_off, read_reflog
from wherewasi.git.repository import Repository

_ENTRIES_READ = 500


class BranchTimes(Struct, frozen=True, dict=True):
    repository: Repository
    reflog: BranchReflog | None
    """None on a detached HEAD."""
    head: Head | None
    """None if the branch is not checked out now."""

    @property
    def is_checked_out(self) -> bool:
        """A bisect does not count, since it runs the tests on old commits."""
        return self.head is not None and self.head.state != "bisect"

    def includes(self, at: float) -> bool:
        """Say whether it was, or else the branch that `git switch -c` went on from."""
        if self._head_written_at and at > self._head_written_at:
            return self.is_checked_out
        entries = self._head_reflog
        if not entries or at < entries[-1].at:
            return False
        later = [entry.switched_from for entry in entries if entry.switched_from and entry.at >= int(at)]
        if not later:
            return self.is_checked_out
        if self.reflog is None:
            return False
        if self.reflog.birth and at < self.reflog.birth.at + 1 and later[-1] == self._parent:
            return True
        return later[-1] in (self.reflog.name, *self.reflog.former_names)

    @cached_property
    def _head_written_at(self) -> float | None:
        """It is exact where the reflog has whole seconds, and spares a run of git."""
        git_dir = self.repository.git_dir
        return None if (git_dir / "reftable").is_dir() else written_at(git_dir / "HEAD")

    @cached_property
    def _head_reflog(self) -> tuple[ReflogEntry, ...]:
        return read_reflog(self.repository, "HEAD", _ENTRIES_READ)

    @cached_property
    def _parent(self) -> str | None:
        return branched_off(self.repository, self.reflog) if self.reflog else None
