"""Git's status of a small worktree, kept for as long as every file and folder in it is unchanged.

Looking at a few hundred files costs less than starting git. In a large worktree git is the quicker.
"""

import os
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from wherewasi.errors import UnavailableError
from wherewasi.git.repository import Repository
from wherewasi.git.runner import GitResult
from wherewasi.git.stamps import Stamp, is_settled, stamp_of
from wherewasi.git.status import list_ignored
from wherewasi.model import limits

_RULES = (".gitignore", ".gitattributes")
_INDEX_BYTES_A_FILE = 100


@dataclass(frozen=True)
class _Kept:
    arguments: tuple[str, ...]
    files: list[str]
    stamp: Stamp
    result: GitResult


class KeptStatus:
    """Whoever holds this drops it when git's own files change, the index among them."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._asked = count(1)
        self._kept: _Kept | None = None

    def recall(self, arguments: tuple[str, ...], ask: Callable[[], GitResult]) -> GitResult:
        if (kept := self._kept) and kept.arguments == arguments:
            if stamp_of(kept.files) == kept.stamp:
                return kept.result
            self._kept = None
        # Finding the files costs more than one answer, so it is done once, and not for a lone request.
        if next(self._asked) != 2:
            return ask()
        started, files = time.time_ns(), _files_that_count(self._repository)
        stamp, result = stamp_of(files), ask()
        if files and not result.status and is_settled(stamp, started):
            self._kept = _Kept(arguments, files, stamp, result)
        return result


def _files_that_count(repository: Repository) -> list[str]:
    """None at all where they are too many, or cannot all be known."""
    try:
        # This spares a large worktree the search for ignored files.
        if (repository.git_dir / "index").stat().st_size > limits.KEPT_STATUS_FILES * _INDEX_BYTES_A_FILE:
            return []
        files = _walk(repository.root, list_ignored(repository))
        excludes = repository.git.probe("config", "--path", "core.excludesFile")
    except (OSError, UnavailableError):
        return []
    return [*files, str(repository.root / excludes)] if files and excludes else files


def _walk(root: Path, ignored: Collection[str]) -> list[str]:
    """A folder's time speaks for what comes and goes in it, and so for its symbolic links."""
    files, waiting = [str(root)], [(str(root), "")]
    while waiting:
        folder, prefix = waiting.pop()
        with os.scandir(folder) as entries:
            for entry in entries:
                path = prefix + entry.name
                if path == ".git" or entry.is_symlink() or (path in ignored and entry.name not in _RULES):
                    continue
                # A repository inside has files of its own that count.
                if entry.name == ".git" or len(files) >= limits.KEPT_STATUS_FILES:
                    return []
                files.append(entry.path)
                if entry.is_dir():
                    waiting.append((entry.path, f"{path}/"))
    return files
