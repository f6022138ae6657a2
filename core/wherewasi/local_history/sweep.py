"""Finding written files by their times alone, so that git is run only once somebody has done something."""

import os
import time
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from posixpath import dirname, join

from wherewasi.git.repository import Repository
from wherewasi.git.stamps import Stamp, lstat, stamp_of
from wherewasi.git.status import new_files_option
from wherewasi.model import limits
from wherewasi.model.text import decode, encode

EVERYTHING = "."
"""The path that stands for the whole worktree."""

# A file's time comes from a coarser clock than ours.
_CLOCK_GRAIN_SECONDS = 0.02
_NEW_FOLDERS = 50
_UNTRACKED_FOLDERS = 500


def list_tracked(repository: Repository) -> bytes:
    """Return the paths that should be on disk, compressed, since the tray keeps them.

    An untracked folder is one path that ends in a slash, even if it is empty.
    """
    git = repository.git
    listed = git.read("ls-files", "-z", "-t", "--cached", "--directory", *new_files_option(git))
    records = listed.split("\0")[:-1]
    return zlib.compress(encode("\0".join(each[2:] for each in records if not each.startswith("S "))))


class Sweep:
    """This looks at the time of each tracked file of one checkout, and for new files in their folders."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._swept_at = 0.0
        self._reported: dict[str, Stamp] = {}
        self._new_folders: list[str] = []

    def written_since(
        self, read_at: float, tracked: bytes, changed: Mapping[str, Stamp], is_wanted: Callable[[str], bool]
    ) -> list[str]:
        """Return what was written since the last sweep, and since git read the whole worktree at `read_at`.

        `changed` has the files that are known to be changed. For a flood it gives `EVERYTHING`.
        """
        since = max(self._swept_at, read_at) - _CLOCK_GRAIN_SECONDS
        self._swept_at = time.time()
        paths = decode(zlib.decompress(tracked)).split("\0")
        found = dict(self._written_among([path for path in paths if not path.endswith("/")], since))
        untracked = [*self._new_folders, *(path[:-1] for path in paths if path.endswith("/"))]
        folders = _folders_above([*paths, *changed]).difference(untracked)
        folders.update(islice(self._folders_within(untracked, is_wanted), _UNTRACKED_FOLDERS))
        for folder in folders:
            found.update(self._new_in(folder, folders, since))
        # A missing file, or one dated by another machine's clock, would be found again every time.
        reported, self._reported = self._reported, found
        written = [
            path for path, stamp in found.items() if stamp not in (reported.get(path), changed.get(path))
        ]
        return written if len(written) <= limits.FLOOD_FILES else [EVERYTHING]

    def _folders_within(self, tops: list[str], is_wanted: Callable[[str], bool]) -> Iterator[str]:
        """Yield untracked folders and those inside them, the shallowest first."""
        waiting = deque(dict.fromkeys(tops))
        while waiting:
            if is_wanted(folder := waiting.popleft()):
                yield folder
                with suppress(OSError), os.scandir(self._root / folder) as entries:
                    inner = [it.name for it in entries if it.is_dir(follow_symlinks=False)]
                    waiting += [] if ".git" in inner else [join(folder, name) for name in inner]

    def _written_among(self, paths: list[str], since: float) -> Iterator[tuple[str, Stamp]]:
        root = f"{self._root}/"
        for path in filter(None, paths):
            about = lstat(root + path)
            if about is None or _touched_at(about) >= since:
                yield path, stamp_of(about)

    def _new_in(self, folder: str, known_folders: set[str], since: float) -> Iterator[tuple[str, Stamp]]:
        about = lstat(f"{self._root}/{folder}")
        if about is None or _touched_at(about) < since:
            return
        with suppress(OSError), os.scandir(self._root / folder) as entries:
            for entry in entries:
                path = join(folder, entry.name)
                about = lstat(entry.path)
                if entry.name == ".git" or path in known_folders or not about or _touched_at(about) < since:
                    continue
                if entry.is_dir(follow_symlinks=False) and path not in self._new_folders:
                    self._new_folders = [path, *self._new_folders][:_NEW_FOLDERS]  # its files may come later
                yield path, stamp_of(about)


def _folders_above(paths: list[str]) -> set[str]:
    folders = {""}
    for folder in {path.rpartition("/")[0] for path in paths}:
        while folder not in folders:
            folders.add(folder)
            folder = dirname(folder)
    return folders


def _touched_at(about: os.stat_result) -> float:
    """A file that is moved or copied into place may keep its old time of writing."""
    return max(about.st_mtime, about.st_ctime)
