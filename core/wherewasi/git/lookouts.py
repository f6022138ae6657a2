"""Telling, without git, whether anything that is not ignored has changed in a worktree."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Set
from contextlib import suppress
from enum import Enum, auto
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Protocol

from wherewasi.git.inner_repositories import InnerRepositories
from wherewasi.git.stamps import is_settled, stamp_of
from wherewasi.model import limits
from wherewasi.system.mounts import is_local

_RULES = (".gitignore", ".gitattributes")
_WATCHES_ALLOWED = Path("/proc/sys/fs/inotify/max_user_watches")


class News(Enum):
    NONE = auto()
    FILES = auto()
    LOST = auto()
    """The lookout no longer covers the worktree."""


class Lookout(Protocol):
    skipped: set[str]
    """What it does not look at, which must stay ignored for it to be believed."""

    def news(self, ignored: Set[str]) -> News:
        """Since it was made, or last asked."""

    def catch_up(self, ignored: Set[str]) -> bool:
        """Starts looking at what it skipped and is not ignored. False if it cannot."""

    def close(self) -> None: ...


class _TooLargeError(Exception):
    """The worktree is too large for this kind of lookout."""


def look_out(root: Path, ignored: Set[str]) -> Lookout | None:
    for kind in (_Notified, _Stamped) if sys.platform == "linux" and is_local(root) else (_Stamped,):
        with suppress(OSError, _TooLargeError):
            return kind(root, ignored)
    return None


class _Notified:
    """By inotify, at any size. The kernel queues an event before the call that caused it returns.

    watchdog would hand it over later, from a thread, and so the queue is read here.
    """

    def __init__(self, root: Path, ignored: Set[str]) -> None:
        from inotify_simple import INotify

        # Editors need watches too, and all of a user's programs share one allowance.
        self._most = min(limits.WATCHED_FOLDERS, int(_WATCHES_ALLOWED.read_text()) // limits.WATCH_SHARES)
        self._root, self._identity = root, _identity(root)
        self._prefixes: dict[int, str] = {}
        self.skipped: set[str] = set()
        self._inner = InnerRepositories()
        self._inotify = INotify(nonblocking=True)
        try:
            self._enter("", ignored)
        except BaseException:
            self.close()
            raise

    def news(self, ignored: Set[str]) -> News:
        from inotify_simple import flags

        # Moving a folder above the worktree raises no event in it.
        if _identity(self._root) != self._identity:
            return News.LOST
        news = News.FILES if self._inner.may_have_moved() else News.NONE
        events = self._inotify.read(timeout=0)
        if any(_is_inside(self._prefixes.get(watch, ""), ignored) for watch in {it.wd for it in events}):
            return News.LOST  # a watched folder has become ignored, and its news would spoil every answer
        for watch, mask, _, name in events:
            path = self._prefixes.get(watch, "") + name
            is_content = mask & (flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE)
            if is_content and (path == ".git" or _is_passed_over(path, name, ignored)):
                continue
            # An overflow of the queue has no path, like an event of the root itself.
            if not path or name == ".git" or mask & (flags.MOVE_SELF | flags.UNMOUNT):
                return News.LOST
            if mask & flags.IGNORED:  # the folder has gone, and its watch with it
                self._prefixes.pop(watch, None)
            elif mask & flags.ISDIR and mask & (flags.CREATE | flags.MOVED_TO):
                self.skipped.add(path)
            news = News.FILES
        return news

    def catch_up(self, ignored: Set[str]) -> bool:
        try:
            for path in self.skipped - ignored:
                if _is_inside(path, ignored):
                    return False  # a watched folder has become ignored
                self.skipped.remove(path)
                self._enter(path, ignored)
        except (OSError, _TooLargeError):
            return False
        return True

    def _enter(self, folder: str, ignored: Set[str]) -> None:
        for path, entry in _walk(self._root, folder, ignored, self._inner, self._watch):
            if path in ignored and entry.is_dir(follow_symlinks=False):
                self.skipped.add(path)

    def _watch(self, folder: str, prefix: str) -> None:
        from inotify_simple import flags, masks

        if len(self._prefixes) >= self._most:
            raise _TooLargeError
        changes = masks.ALL_EVENTS & ~(flags.ACCESS | flags.OPEN | flags.CLOSE_NOWRITE)
        self._prefixes[self._inotify.add_watch(folder, changes | flags.ONLYDIR | flags.DONT_FOLLOW)] = prefix

    def close(self) -> None:
        self._inotify.close()


class _Stamped:
    """By each file's times and size. Past a few hundred files, git is the quicker."""

    def __init__(self, root: Path, ignored: Set[str]) -> None:
        started, self.skipped = time.time_ns(), set(ignored)
        self._inner = InnerRepositories()
        # A folder's time speaks for what comes and goes in it, and so for its symbolic links.
        counted = (
            entry.path
            for path, entry in _walk(root, "", ignored, self._inner)
            if not entry.is_symlink() and not _is_passed_over(path, entry.name, ignored)
        )
        self._files = [str(root), *islice(counted, limits.STAMPED_FILES)]
        if len(self._files) > limits.STAMPED_FILES:
            raise _TooLargeError
        stamp = stamp_of(self._files)
        self._stamp = stamp if is_settled(stamp, started) else None

    def news(self, ignored: Set[str]) -> News:
        if not self._stamp or stamp_of(self._files) != self._stamp:
            return News.LOST
        return News.FILES if self._inner.may_have_moved() else News.NONE

    def catch_up(self, ignored: Set[str]) -> bool:
        return False

    def close(self) -> None:
        """It holds nothing."""


def _walk(
    root: Path,
    start: str,
    ignored: Set[str],
    inner: InnerRepositories,
    before_listing: Callable[[str, str], None] | None = None,
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Each entry with its path as git writes it. An ignored folder is given, but not entered."""
    waiting = [(str(root / start), start and f"{start}/")]
    while waiting:
        folder, prefix = waiting.pop()
        try:
            if before_listing:
                before_listing(folder, prefix)
            with os.scandir(folder) as listing:
                entries = list(listing)
        except (FileNotFoundError, NotADirectoryError):  # its going shows in the folder above
            continue
        for entry in entries:
            path = prefix + entry.name
            # The folder around it is still entered, since the outer repository may track files there.
            if entry.name == ".git":
                if prefix:
                    inner.add(entry.path)
                continue
            if entry.is_dir(follow_symlinks=False) and path not in ignored:
                waiting.append((entry.path, f"{path}/"))
            yield path, entry


def _is_passed_over(path: str, name: str, ignored: Set[str]) -> bool:
    return path in ignored and name not in _RULES


def _is_inside(path: str, folders: Set[str]) -> bool:
    """Or is one of them."""
    inner = PurePosixPath(path)
    return any(str(each) in folders for each in (inner, *inner.parents))


def _identity(folder: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        found = folder.stat()
        return found.st_dev, found.st_ino
    return None
