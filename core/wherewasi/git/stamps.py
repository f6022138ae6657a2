"""Telling that a file was written from its size and time, without reading it or asking git."""

import os
from collections.abc import Mapping
from pathlib import Path

Stamp = tuple[int, float]
"""A file's size and the time it was written. A missing one has zeros."""


def written_files(root: Path, stamps: Mapping[str, Stamp]) -> list[str]:
    """Return those of the files that are no longer as their stamps say."""
    return [path for path, stamp in stamps.items() if stamp_of(lstat(f"{root}/{path}")) != stamp]


def lstat(location: str) -> os.stat_result | None:
    try:
        return os.lstat(location)
    except OSError:
        return None


def stamp_of(about: os.stat_result | None) -> Stamp:
    return (about.st_size, about.st_mtime) if about else (0, 0)
