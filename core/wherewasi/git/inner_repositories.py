"""Submodules and other repositories inside a worktree, whose HEAD shows in its status."""

import os
import time
from contextlib import suppress
from pathlib import Path

from wherewasi.git.stamps import Stamp, is_settled, stamp_of

_POINTER_BYTES = 8192


class InnerRepositories:
    def __init__(self) -> None:
        self._dot_gits: set[str] = set()
        self._files: list[str] = []
        self._stamp: Stamp | None = ()

    def add(self, dot_git: str) -> None:
        self._dot_gits.add(dot_git)
        self._stamp = None

    def may_have_moved(self) -> bool:
        """Since it was last asked."""
        if stamp_of(self._files) == self._stamp:
            return False
        started = time.time_ns()
        self._files = [file for each in self._dot_gits for file in _files_behind(Path(each))]
        stamp = stamp_of(self._files)
        self._stamp = stamp if is_settled(stamp, started) else None
        return True


def _files_behind(dot_git: Path) -> list[str]:
    """Git changes a file by renaming another onto it, so a folder's time speaks for all that is in it."""
    git_dir = _named_in(dot_git) or dot_git
    files = [str(dot_git), str(git_dir / "HEAD")]
    for folder in {git_dir, _named_in(git_dir / "commondir") or git_dir}:
        files += [str(folder), str(folder / "reftable")]
        files += [each for each, _, _ in os.walk(folder / "refs")]
    return files


def _named_in(pointer: Path) -> Path | None:
    with suppress(OSError, ValueError):
        if pointer.is_file() and pointer.stat().st_size <= _POINTER_BYTES:
            text = os.fsdecode(pointer.read_bytes()).partition("\0")[0]
            return pointer.parent / text.removeprefix("gitdir: ").rstrip("\r\n")
    return None
