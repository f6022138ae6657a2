"""Git's answers about a repository, kept for as long as the files that they came from are unchanged.

Starting git costs more than all else in a card, and a server is asked about one repository again and again.
Which files have changed in the worktree is always asked afresh.
"""

import os
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from wherewasi.git.repository import Repository
from wherewasi.git.runner import GitResult
from wherewasi.model import limits

_ABOUT_HISTORY = frozenset(
    {"config", "for-each-ref", "log", "merge-base", "rev-list", "rev-parse", "show-ref", "symbolic-ref"}
)
# Git changes a file by renaming another onto it, so a folder's time speaks for all that is in it.
_TREES = ("refs", "logs", "reftable")
_CONFIGS = ("config", "config.worktree")
_SINGLES = ("", "HEAD", "objects/pack", "info/attributes", *_CONFIGS)
# A file this new could change again and show the same time.
_SETTLED_NS = 2 * 10**9
_MOST_REPOSITORIES, _MOST_ANSWERS, _MOST_ANSWER_CHARS = 8, 64, 256 * limits.KIB

_Stamp = tuple[tuple[int, ...] | None, ...]


@dataclass(frozen=True)
class _Kept:
    repository: Repository
    until: float
    files: list[str]
    stamp: _Stamp


class RememberedRepositories:
    """For looking only. A repository from here serves one request, and misses changes made during it."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._now = clock
        self._kept: dict[Path, _Kept] = {}
        self._lock = threading.Lock()

    def at(self, folder: Path) -> Repository:
        kept, now = self._kept.get(folder), self._now()
        if kept and 0 < kept.until - now <= limits.GIT_ANSWER_SECONDS and _stamp(kept.files) == kept.stamp:
            return kept.repository
        started, repository = time.time_ns(), Repository.at(folder)
        if folder != repository.root:  # a repository of its own could appear on the way there
            return repository
        files = _files_of(repository)
        stamp = _stamp(files)
        if not _is_settled(stamp, started) or _includes_config(repository):
            return repository
        repository = replace(repository, recall=_Answers(folder).recall)
        with self._lock:
            self._kept.pop(folder, None)
            self._kept[folder] = _Kept(repository, now + limits.GIT_ANSWER_SECONDS, files, stamp)
            if len(self._kept) > _MOST_REPOSITORIES:
                del self._kept[next(iter(self._kept))]
        return repository


class _Answers:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._known: dict[tuple[tuple[str, ...], _Stamp], GitResult] = {}

    def recall(self, arguments: tuple[str, ...], ask: Callable[[], GitResult]) -> GitResult:
        if arguments[0] in _ABOUT_HISTORY:
            stamp: _Stamp = ()
        elif arguments[0] == "diff-index" and "--" in arguments[:-1]:
            stamp = _stamp(self._root / each for each in arguments[arguments.index("--") + 1 :])
        else:
            return ask()
        if known := self._known.get((arguments, stamp)):
            return known
        is_settled, result = _is_settled(stamp, time.time_ns()), ask()
        # A status of 1 is git's "no". A failure may pass, so it is not kept.
        is_answer = result.status in (0, 1) or arguments[0] in ("rev-parse", "show-ref")
        has_room = len(self._known) < _MOST_ANSWERS and len(result.output) <= _MOST_ANSWER_CHARS
        if is_settled and is_answer and has_room:
            self._known[arguments, stamp] = result
        return result


def _files_of(repository: Repository) -> list[str]:
    files = [str(repository.root / ".git"), *_users_settings()]
    for folder in {repository.git_dir, repository.common_dir}:
        files += [str(folder / name) for name in _SINGLES]
        files += [each for name in _TREES for each, _, _ in os.walk(folder / name)]
    return files


def _users_settings() -> list[str]:
    folder = Path(os.getenv("XDG_CONFIG_HOME") or Path.home() / ".config", "git")
    config = os.getenv("GIT_CONFIG_GLOBAL") or Path.home() / ".gitconfig"
    # The null device stands for no settings, and its time moves with each write.
    return [str(each) for each in (config, folder / "config", folder / "attributes") if each != os.devnull]


def _includes_config(repository: Repository) -> bool:
    """An included file could name a filter unnoticed, and git would then run it."""
    files = (folder / name for folder in {repository.git_dir, repository.common_dir} for name in _CONFIGS)
    try:
        return any(file.exists() and b"include" in file.read_bytes().lower() for file in files)
    except OSError:
        return True


def _stamp(files: Iterable[str | Path]) -> _Stamp:
    return tuple(map(_state_of, files))


def _state_of(file: str | Path) -> tuple[int, ...] | None:
    try:
        found = os.stat(file)  # noqa: PTH116 - several times quicker
    except OSError:
        return None
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino


def _is_settled(stamp: _Stamp, moment_ns: int) -> bool:
    return all(state is None or state[0] < moment_ns - _SETTLED_NS for state in stamp)
