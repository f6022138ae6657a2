"""Git LFS pointers, and the hashes of the files that they stand for."""

import hashlib
import os
import re
import time
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from wherewasi.git.runner import Git, GitError

_POINTER_BYTES = 1_024
# One with an extension has more lines, and its hash is of what that program made of the file.
_POINTER = re.compile(
    r"^([0-9a-f]{40,64}) blob \d+\nversion \S+\noid sha256:([0-9a-f]{64})\nsize (\d{1,20})\n\n", re.MULTILINE
)
_KEPT_HASHES = 20_000
# On the coarsest disks, a file can be written again for this long with no change in its times.
_SETTLED_SECONDS = 2


class Pointer(Struct, frozen=True):
    sha256: str
    size: int


def read_pointers(git: Git, blobs: Collection[str]) -> dict[str, Pointer]:
    """Return those of the blobs that are pointers, by id. No large one is read."""
    if not blobs:
        return {}
    try:
        sizes = git.read_given("\n".join(blobs), "cat-file", "--batch-check=%(objectname) %(objectsize)")
        listed = (line.split() for line in sizes.splitlines())
        small = [blob for blob, size in listed if size.isdecimal() and int(size) < _POINTER_BYTES]
        contents = git.read_given("\n".join(small), "cat-file", "--batch") if small else ""
    except GitError:  # a partial clone may lack them
        return {}
    return {blob: Pointer(sha256, int(size)) for blob, sha256, size in _POINTER.findall(contents)}


def hash_file(path: Path, found: os.stat_result) -> str | None:
    """Return a file's SHA-256, or None if it cannot be read. It is read again only once it has changed."""
    try:
        if time.time() - found.st_ctime < _SETTLED_SECONDS:
            return _hash(path)
        return _kept_hash(path, (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns))
    except OSError:
        return None


@lru_cache(_KEPT_HASHES)
def _kept_hash(path: Path, _state: tuple[int, ...]) -> str:
    return _hash(path)


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
