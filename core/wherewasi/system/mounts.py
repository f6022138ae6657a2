"""Whether a folder is on a disk that only this machine's kernel writes to. Linux only."""

import os
import re
from pathlib import Path

_TABLE = Path("/proc/self/mounts")
_LOCAL = frozenset({"bcachefs", "btrfs", "ext2", "ext3", "ext4", "f2fs", "overlay", "tmpfs", "xfs", "zfs"})


def is_local(folder: Path) -> bool:
    """With all that is mounted inside it. A network's or a virtual machine's shared folder is not."""
    try:
        rows = [line.split(b" ") for line in _TABLE.read_bytes().split(b"\n") if line]
    except OSError:
        return False
    # A later mount hides an earlier one at the same place, and those beneath it.
    mounts = [(_path(row[1]), os.fsdecode(row[2])) for row in rows]
    around = [(place, kind) for place, kind in mounts if folder.is_relative_to(place)]
    inside = [kind for place, kind in mounts if folder in place.parents]
    nearest = sorted(around, key=lambda each: len(each[0].parts))
    return bool(around) and _LOCAL.issuperset([around[-1][1], nearest[-1][1], *inside])


def _path(escaped: bytes) -> Path:
    return Path(os.fsdecode(re.sub(rb"\\([0-7]{3})", lambda found: bytes([int(found[1], 8)]), escaped)))
