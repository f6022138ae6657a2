"""Whether a file with a content filter has changed, judged without running the filter.

With filters off, git compares such a file with its filtered form once its times differ, and finds it changed.
"""

import os
import re
import stat
from collections.abc import Collection, Mapping
from contextlib import suppress
from enum import Enum

from msgspec import Struct

from wherewasi.git import lfs
from wherewasi.git.repository import Repository
from wherewasi.model import limits

_COMMAND_LINE_CHARS = 24_000
_INDEX_ENTRY = re.compile(
    r"([^\0]*+)\0  ctime: (\d+):(\d+)\n  mtime: (\d+):(\d+)\n  dev: .*\n  uid: .*\n  size: (\d+)\t.*\n"
)
_INDEX_SIZES = 2**32
_NANOSECONDS = 10**9


class Verdict(Enum):
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    UNKNOWN = "unknown"


class _Recorded(Struct, frozen=True):
    """What the index says of a file on disk, from when git last found it unchanged."""

    changed_ns: int
    modified_ns: int
    size: int
    """It is 0 where git does not know."""


def filtered_paths(repository: Repository, paths: Collection[str]) -> set[str]:
    """Return the files that have a content filter. With it off, a diff would show what git-crypt hides."""
    return paths_with_attribute(repository, paths, "filter", repository.filters)


def paths_with_attribute(
    repository: Repository, paths: Collection[str], attribute: str, values: Collection[str]
) -> set[str]:
    if not values or not paths:
        return set()
    given = "".join(f"{path}\0" for path in paths)
    parts = repository.git.read_given(given, "check-attr", "-z", "--stdin", attribute).split("\0")
    return {path for path, name in zip(parts[::3], parts[2::3], strict=False) if name in values}


def judge(repository: Repository, blobs: Mapping[str, str]) -> dict[str, Verdict]:
    """Judge the files that have a filter, among some that seem edited. `blobs` are their ids in the index."""
    on_disk = _regular_files(repository, filtered_paths(repository, blobs))
    recorded = _read_index(repository, on_disk)
    verdicts = {path: _by_size_and_times(found, recorded.get(path)) for path, found in on_disk.items()}
    unknown = [path for path, verdict in verdicts.items() if verdict is Verdict.UNKNOWN]
    pointers = lfs.read_pointers(repository.git, {blobs[path] for path in unknown})
    room = limits.HASHED_LFS_BYTES
    for path in sorted(unknown, key=lambda each: (on_disk[each].st_size, each)):
        if not (pointer := pointers.get(blobs[path])):
            continue
        if pointer.size != on_disk[path].st_size:
            verdicts[path] = Verdict.CHANGED
        elif pointer.size <= room:
            room -= pointer.size
            if digest := lfs.hash_file(repository.root / path, on_disk[path]):
                verdicts[path] = Verdict.UNCHANGED if digest == pointer.sha256 else Verdict.CHANGED
    return verdicts


def _regular_files(repository: Repository, paths: Collection[str]) -> dict[str, os.stat_result]:
    """Leave out links and submodules, which git never filters."""
    files = {}
    for path in paths:
        with suppress(OSError):
            if stat.S_ISREG((found := (repository.root / path).lstat()).st_mode):
                files[path] = found
    return files


def _read_index(repository: Repository, paths: Collection[str]) -> dict[str, _Recorded]:
    """Read sizes and times, which only `--debug` shows. Should its layout change, none is known."""
    if not paths:
        return {}
    named = paths if sum(len(path) + 1 for path in paths) < _COMMAND_LINE_CHARS else ()
    output = repository.git.read("ls-files", "-z", "--debug", "--", *named)
    recorded, position = {}, 0
    while entry := _INDEX_ENTRY.match(output, position):
        changed, changed_ns, modified, modified_ns, size = map(int, entry.groups()[1:])
        recorded[entry[1]] = _Recorded(
            changed * _NANOSECONDS + changed_ns, modified * _NANOSECONDS + modified_ns, size
        )
        position = entry.end()
    return recorded


def _by_size_and_times(found: os.stat_result, recorded: _Recorded | None) -> Verdict:
    if not recorded or not recorded.size:
        return Verdict.UNKNOWN
    if recorded.size != found.st_size % _INDEX_SIZES:  # git itself looks no further
        return Verdict.CHANGED
    # git doubts a file that was written in the same second as the index. Finer times settle that.
    is_untouched = (recorded.changed_ns, recorded.modified_ns) == (found.st_ctime_ns, found.st_mtime_ns)
    return Verdict.UNCHANGED if is_untouched and recorded.modified_ns % _NANOSECONDS else Verdict.UNKNOWN
