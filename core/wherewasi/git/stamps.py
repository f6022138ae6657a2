"""Telling by their times and sizes whether files have changed."""

import os
from collections.abc import Iterable
from pathlib import Path

# A file this new could change again and show the same time.
_SETTLED_NS = 2 * 10**9

Stamp = tuple[tuple[int, ...] | None, ...]


def stamp_of(files: Iterable[str | Path]) -> Stamp:
    # The null device stands for no settings, and its time moves with each write.
    return tuple(_state_of(file) for file in files if file != os.devnull)


def is_settled(stamp: Stamp, moment_ns: int) -> bool:
    """Whether any change after that moment is sure to give another stamp."""
    return all(state is None or max(state[:2]) < moment_ns - _SETTLED_NS for state in stamp)


def _state_of(file: str | Path) -> tuple[int, ...] | None:
    try:
        found = os.stat(file)  # noqa: PTH116 - several times quicker
    except OSError:
        return None
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino
