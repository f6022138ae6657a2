"""Finding the user's repositories by looking at folders. It starts no program, not even git."""

import os
import re
import sys
import threading
import time
from collections import deque
from collections.abc import Collection, Iterator
from pathlib import Path

from msgspec import Struct

from wherewasi.projects.watch_offers import git_folders
from wherewasi.system.guarded_folders import guarded_folders
from wherewasi.system.paths import real_path

_DEPTH = 4
_SECONDS = 4.0
_MOST = 300
# Looked through first, so that a large Downloads does not use up the time.
_USUAL = frozenset(
    "code dev developer development git github gitlab go ideaprojects projects pycharmprojects repos "
    "repositories sites source sources src work workspace".split()
)
_VENDORED = frozenset(
    "__pycache__ _deps anaconda3 appdata bower_components carthage library miniconda3 miniforge3 "
    "node_modules pods site-packages snap third-party third_party vendor vendored venv".split()
)
_NETWORK_KINDS = (
    *("9p", "afpfs", "afs", "autofs", "ceph", "cifs", "davfs", "fuse.", "glusterfs", "lustre"),
    *("ncpfs", "nfs", "smb", "sshfs", "webdav"),
)
_MOUNT_TABLE = Path("/proc/self/mounts")
_OCTAL = re.compile(rb"\\([0-3][0-7]{2})")
_TOUCHED_BY_USE = ("logs/HEAD", "index", "HEAD", "reftable/tables.list")


class FoundRepository(Struct, frozen=True):
    """A repository that was found."""

    root: Path
    used_at: float


class Discovery(Struct, frozen=True):
    found: list[FoundRepository]
    """The most recently used first, and one worktree of each clone."""
    is_complete: bool


def discover(
    top: Path, seconds: float = _SECONDS, mount_table: Path = _MOUNT_TABLE, allowed: Collection[Path] = ()
) -> Discovery:
    """Search the folders under `top`. It is left out itself, as a home may be a repository of dotfiles.

    Of those for which macOS raises a dialog, it enters only the `allowed` ones.
    """
    clones: dict[Path, FoundRepository] = {}
    deadline, ended = time.monotonic() + seconds, threading.Event()

    def walk() -> None:
        avoided = _network_folders(mount_table) | set(guarded_folders()).difference(allowed)
        for root in _roots(top, avoided, deadline):
            own, common = git_folders(root)
            if (used_at := _used_at(own)) and (common not in clones or own == common):
                clones[common] = FoundRepository(root, used_at)
        if time.monotonic() < deadline:
            ended.set()

    # A thread that can be left behind, since one look at a dead disk may never return.
    walker = threading.Thread(target=walk, name="discovery", daemon=True)
    walker.start()
    walker.join(seconds)
    found = sorted(clones.copy().values(), key=lambda each: -each.used_at)
    return Discovery(found[:_MOST], ended.is_set() and len(found) <= _MOST)


def found_at(root: Path) -> FoundRepository:
    return FoundRepository(root, _used_at(git_folders(root)[0]))


def _network_folders(mount_table: Path) -> set[Path]:
    if sys.platform == "darwin":
        import psutil

        disks = psutil.disk_partitions(all=True)
        return {Path(each.mountpoint) for each in disks if each.fstype.startswith(_NETWORK_KINDS)}
    try:
        mounts = [line.split(b" ") for line in mount_table.read_bytes().split(b"\n")]
    except OSError:
        return set()
    folders = [each[1] for each in mounts if each[2:] and os.fsdecode(each[2]).startswith(_NETWORK_KINDS)]
    return {Path(os.fsdecode(_OCTAL.sub(lambda it: bytes([int(it[1], 8)]), each))) for each in folders}


def _roots(top: Path, avoided: set[Path], deadline: float) -> Iterator[Path]:
    top = real_path(top)
    avoided = {each for each in avoided if not top.is_relative_to(each)}
    children = _subfolders(top, avoided, with_links=True)
    usual = [each for name, each in children if name in _USUAL]
    for start in usual, [each for _, each in children if each not in usual]:
        queue = deque((each, 1) for each in start)
        while queue and time.monotonic() < deadline:
            folder, depth = queue.popleft()
            if os.path.lexists(folder / ".git"):
                yield folder
            elif depth < _DEPTH:
                queue.extend((each, depth + 1) for _, each in _subfolders(folder, avoided))


def _subfolders(folder: Path, avoided: set[Path], with_links: bool = False) -> list[tuple[str, Path]]:
    """Return the folders in one, each with its name in lower case.

    `~/code` is often a link to another disk.
    """
    found = []
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if (name := entry.name.lower()).startswith(".") or name in _VENDORED:
                    continue
                if entry.is_dir(follow_symlinks=False) and (path := Path(entry.path)) not in avoided:
                    found.append((name, path))
                elif with_links and entry.is_symlink() and (resolved := _target_of(folder, entry, avoided)):
                    found.append((name, resolved))
    except OSError:
        pass
    return found


def _target_of(folder: Path, link: os.DirEntry[str], avoided: set[Path]) -> Path | None:
    """Return where a link leads, unless that is to be avoided.

    Its text is read first, as resolving would touch a server or raise a dialog.
    """
    resolved = Path(os.path.normpath(folder / Path(link.path).readlink()))
    if not avoided.isdisjoint((resolved, *resolved.parents)):
        return None
    resolved = real_path(resolved)
    return (
        resolved
        if avoided.isdisjoint((resolved, *resolved.parents)) and not folder.is_relative_to(resolved)
        else None
    )


def _used_at(git_dir: Path) -> float:
    """Return when a repository was last used, or 0 for a `.git` that leads nowhere."""
    times = [0.0]
    for name in _TOUCHED_BY_USE:
        try:
            times.append((git_dir / name).stat().st_mtime)
        except (OSError, ValueError):
            continue
    return max(times)
