"""Git's answers about a repository, kept for as long as the files that they came from are unchanged.

Starting git costs more than all else in a card, and a server is asked about one repository again and again.
"""

import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from wherewasi.git.kept_worktree import KeptWorktree
from wherewasi.git.memo import Memo
from wherewasi.git.repository import Repository
from wherewasi.git.runner import GitResult
from wherewasi.git.stamps import Stamp, is_settled, stamp_of
from wherewasi.git.status import WITH_IGNORED, WITH_NEW_FILES, parse_ignored
from wherewasi.model import limits

_ABOUT_HISTORY = frozenset(
    {"config", "for-each-ref", "log", "merge-base", "rev-list", "rev-parse", "show-ref", "symbolic-ref"}
)
_ABOUT_CONTENT = frozenset({"--name-status", "--numstat", "--patch"})
# Git changes a file by renaming another onto it, so a folder's time speaks for all that is in it.
_TREES = ("refs", "logs", "reftable")
_CONFIGS = ("config", "config.worktree")
_SINGLES = ("", "HEAD", "index", "objects/pack", "info/attributes", "info/exclude", *_CONFIGS)
_MOST_REPOSITORIES, _MOST_ANSWERS, _MOST_ANSWER_CHARS = 8, 64, 256 * limits.KIB


@dataclass(frozen=True)
class _Kept:
    answers: "_Answers"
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
            return kept.answers.for_a_request()
        started, repository = time.time_ns(), Repository.at(folder)
        if folder != repository.root:  # a repository of its own could appear on the way there
            return repository
        files = _files_of(repository)
        stamp = stamp_of(files)
        if not is_settled(stamp, started) or _includes_config(repository):
            return repository
        with self._lock:
            earlier = self._kept.pop(folder, None)
            answers = _Answers(repository, earlier.answers.worktree if earlier else KeptWorktree(folder))
            self._kept[folder] = _Kept(answers, now + limits.GIT_ANSWER_SECONDS, files, stamp)
            if len(self._kept) > _MOST_REPOSITORIES:
                self._kept.pop(next(iter(self._kept))).answers.worktree.close()
        return answers.for_a_request()

    def close(self) -> None:
        with self._lock:
            while self._kept:
                self._kept.popitem()[1].answers.worktree.close()


class _Answers:
    def __init__(self, repository: Repository, worktree: KeptWorktree) -> None:
        self._repository, self.worktree = repository, worktree
        self._known: dict[tuple[str, ...], GitResult] = {}

    def for_a_request(self) -> Repository:
        memo = self.worktree.memo(self)
        return replace(self._repository, recall=partial(self._recall, memo), memo=memo)

    def _recall(self, memo: Memo, arguments: tuple[str, ...], ask: Callable[[], GitResult]) -> GitResult:
        if known := self._known.get(arguments):
            return known
        is_watched = WITH_NEW_FILES in arguments and self.worktree.is_worth_watching()
        result = self._repository.git.run(*arguments, WITH_IGNORED) if is_watched else ask()
        # A status of 1 is git's "no". A failure may pass, so it is not kept.
        if result.status not in (0, 1) and arguments[0] not in ("rev-parse", "show-ref"):
            memo.has_failed = True
        elif is_watched and not result.status:
            self.worktree.learn(memo, parse_ignored(result.output))
        elif _is_about_history(arguments) and self._has_room(result):
            self._known[arguments] = result
        return result

    def _has_room(self, result: GitResult) -> bool:
        return len(self._known) < _MOST_ANSWERS and len(result.output) <= _MOST_ANSWER_CHARS


def _is_about_history(arguments: tuple[str, ...]) -> bool:
    """Lines and renames are not: the worktree's attributes say which files are binary."""
    return arguments[0] in _ABOUT_HISTORY and _ABOUT_CONTENT.isdisjoint(arguments)


def _files_of(repository: Repository) -> list[str]:
    files = [str(repository.root / ".git"), *_users_settings()]
    files += [str(repository.root / each) for each in repository.rule_files]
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
