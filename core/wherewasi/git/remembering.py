"""Git's answers about a repository, kept for as long as the files that they came from are unchanged.

Starting git costs more than all else in a card, and a server is asked about one repository again and again.
"""

import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from wherewasi.git.kept_status import KeptStatus
from wherewasi.git.repository import Repository
from wherewasi.git.runner import GitResult
from wherewasi.git.stamps import Stamp, is_settled, stamp_of
from wherewasi.model import limits

_ABOUT_HISTORY = frozenset(
    {"config", "for-each-ref", "log", "merge-base", "rev-list", "rev-parse", "show-ref", "symbolic-ref"}
)
# Git changes a file by renaming another onto it, so a folder's time speaks for all that is in it.
_TREES = ("refs", "logs", "reftable")
_CONFIGS = ("config", "config.worktree")
_SINGLES = ("", "HEAD", "index", "objects/pack", "info/attributes", "info/exclude", *_CONFIGS)
_MOST_REPOSITORIES, _MOST_ANSWERS, _MOST_ANSWER_CHARS = 8, 64, 256 * limits.KIB


@dataclass(frozen=True)
class _Kept:
    repository: Repository
    until: float
    files: list[str]
    stamp: Stamp


class RememberedRepositories:
    """For looking only. A repository from here serves one request, and misses changes made during it."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._now = clock
        self._kept: dict[Path, _Kept] = {}
        self._lock = threading.Lock()

    def at(self, folder: Path) -> Repository:
        kept, now = self._kept.get(folder), self._now()
        if kept and 0 < kept.until - now <= limits.GIT_ANSWER_SECONDS and stamp_of(kept.files) == kept.stamp:
            return kept.repository
        started, repository = time.time_ns(), Repository.at(folder)
        if folder != repository.root:  # a repository of its own could appear on the way there
            return repository
        files = _files_of(repository)
        stamp = stamp_of(files)
        if not is_settled(stamp, started) or _includes_config(repository):
            return repository
        repository = replace(repository, recall=_Answers(repository).recall)
        with self._lock:
            self._kept.pop(folder, None)
            self._kept[folder] = _Kept(repository, now + limits.GIT_ANSWER_SECONDS, files, stamp)
            if len(self._kept) > _MOST_REPOSITORIES:
                del self._kept[next(iter(self._kept))]
        return repository


class _Answers:
    def __init__(self, repository: Repository) -> None:
        self._root = repository.root
        self._status = KeptStatus(repository)
        self._known: dict[tuple[tuple[str, ...], Stamp], GitResult] = {}

    def recall(self, arguments: tuple[str, ...], ask: Callable[[], GitResult]) -> GitResult:
        if arguments[0] == "status":
            return self._status.recall(arguments, ask)
        if arguments[0] in _ABOUT_HISTORY:
            stamp: Stamp = ()
        elif arguments[0] == "diff-index" and "--" in arguments[:-1]:
            stamp = stamp_of(self._root / each for each in arguments[arguments.index("--") + 1 :])
        else:
            return ask()
        if known := self._known.get((arguments, stamp)):
            return known
        is_lasting, result = is_settled(stamp, time.time_ns()), ask()
        # A status of 1 is git's "no". A failure may pass, so it is not kept.
        is_answer = result.status in (0, 1) or arguments[0] in ("rev-parse", "show-ref")
        has_room = len(self._known) < _MOST_ANSWERS and len(result.output) <= _MOST_ANSWER_CHARS
        if is_lasting and is_answer and has_room:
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
    return [str(each) for each in (config, folder / "config", folder / "attributes", folder / "ignore")]


def _includes_config(repository: Repository) -> bool:
    """An included file could name a filter unnoticed, and git would then run it."""
    files = (folder / name for folder in {repository.git_dir, repository.common_dir} for name in _CONFIGS)
    try:
        return any(file.exists() and b"include" in file.read_bytes().lower() for file in files)
    except OSError:
        return True
