"""Floods: so many new files under one folder that a tool must have written them."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from posixpath import commonpath, dirname, splitext

from wherewasi.git.repository import Repository
from wherewasi.model import limits
from wherewasi.model.symbols import CODE_SUFFIXES

# All that is under these is installed or built, however it is spread over their folders.
_INSTALLED = frozenset({"node_modules", ".venv", "venv", ".tox", ".gradle", ".next", "bower_components"})
_PAUSE_SECONDS = 30


def find_floods(repository: Repository, commit: str | None, new_paths: Sequence[str]) -> dict[str, str]:
    """Return the folder of each file that is in a flood, such as `node_modules/`, or `./` for the root."""
    if len(new_paths) <= limits.FLOOD_FILES or not (floods := _crowded_folders(new_paths)):
        return {}
    tracked = _tracked_folders(repository, commit, list(floods))
    by_new_folder = defaultdict[str, list[str]](list)
    for folder, paths in floods.items():
        if folder.rpartition("/")[2] not in _INSTALLED:
            typed = _written_apart(repository.root, paths)
            rare = _of_another_kind(paths)
            typed |= rare if folder in tracked else {it for it in rare if splitext(it)[1] in CODE_SUFFIXES}
            paths = [path for path in paths if path not in typed]
        top = next((each for each in _from_the_top(folder) if each not in tracked), folder)
        by_new_folder[top] += paths
    found: dict[str, str] = {}
    # Floods side by side in one new folder make one line.
    for paths in filter(None, by_new_folder.values()):
        shared = commonpath({dirname(path) for path in paths})
        found |= dict.fromkeys(paths, f"{shared or '.'}/")
    return found


def _crowded_folders(paths: Sequence[str]) -> dict[str, list[str]]:
    """Go from the deepest folders up, so that a flood takes none of the files around it."""
    below = defaultdict[str, list[str]](list)
    for path in paths:
        below[dirname(path)].append(path)
    floods = {"": below.pop("", [])}
    folders = {each for folder in below for each in _from_the_top(folder)}
    for folder in sorted(folders, key=len, reverse=True):
        is_inside_installed = not _INSTALLED.isdisjoint(dirname(folder).split("/"))
        if len(below[folder]) > limits.FLOOD_FILES and not is_inside_installed:
            floods[folder] = below[folder]
        else:
            below[dirname(folder)] += below[folder]
    return {folder: files for folder, files in floods.items() if len(files) > limits.FLOOD_FILES}


def _from_the_top(folder: str) -> Iterator[str]:
    """Yield `a`, `a/b` and `a/b/c` for `a/b/c`."""
    names = folder.split("/")
    return ("/".join(names[: depth + 1]) for depth in range(len(names)))


def _tracked_folders(repository: Repository, commit: str | None, folders: Sequence[str]) -> set[str]:
    """Return the root, and those of the folders and their parents that the commit has."""
    tops = {folder.partition("/")[0] for folder in folders if folder}
    if not commit or not tops:
        return {""}
    listed = repository.git.read("ls-tree", "-r", "-d", "-z", "--name-only", commit, "--", *tops)
    return set(listed.split("\0"))


def _written_apart(root: Path, paths: Sequence[str]) -> set[str]:
    """Return the few files that were saved well before or after all the rest."""
    times = {}
    for path in paths:
        with suppress(OSError):
            times[path] = os.lstat(f"{root}/{path}").st_mtime
    ordered = sorted(times.values())
    if len(ordered) <= 2 * limits.FEW_NEW_FILES:
        return set()
    start = ordered[limits.FEW_NEW_FILES] - _PAUSE_SECONDS
    end = ordered[-limits.FEW_NEW_FILES - 1] + _PAUSE_SECONDS
    return {path for path, time in times.items() if not start <= time <= end}


def _of_another_kind(paths: Sequence[str]) -> set[str]:
    """Return the few files with a rare ending, such as one `.py` among a thousand `.json`."""
    endings = Counter(splitext(path)[1] for path in paths)
    rare = {path for path in paths if endings[splitext(path)[1]] <= limits.FEW_NEW_FILES}
    return rare if len(rare) <= limits.FEW_NEW_FILES else set()
