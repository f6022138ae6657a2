"""What the user is asked only once: to choose repositories at the first start, and to watch any other."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from wherewasi.engine import Engine
from wherewasi.git.repository import creation_key, is_submodule
from wherewasi.store import meta, repositories
from wherewasi.system.files import lock
from wherewasi.system.home import Home, make_private_folder
from wherewasi.system.paths import real_path

_STARTED = "tray_started"
_WELCOME_LOCK = "welcome.lock"
_LONGEST_POINTER = 4096


def claim_welcome(engine: Engine) -> bool:
    """Say whether to show the welcome window: only at the very first start, if nothing is watched."""
    with engine.store.reading() as connection:
        if meta.read(connection, _STARTED):
            return False
    with engine.store.writing() as connection:
        meta.save(connection, _STARTED, str(engine.now()))
        return not repositories.watched_checkouts(connection)


def announce_welcome(home: Home) -> BinaryIO:
    """Mark the welcome window as open, until the result is closed or its process ends."""
    make_private_folder(home.data_dir)
    file = (home.data_dir / _WELCOME_LOCK).open("a+b")
    lock(file.fileno(), shared=True, wait=True)
    return file


def is_welcome_open(home: Home) -> bool:
    try:
        with (home.data_dir / _WELCOME_LOCK).open("r+b") as file:
            return not lock(file.fileno())
    except OSError:
        return False


def may_offer(engine: Engine, root: Path) -> bool:
    """Say whether to offer to watch a repository. It runs no git there, as the user has not agreed yet."""
    common_dir = git_folders(root)[1]
    names = _marks_of(common_dir)
    with engine.store.reading() as connection:
        known = repositories.at_folder(connection, common_dir)
        is_settled = (known and known.watched) or any(meta.read(connection, name) for name in names)
    return not is_settled and not is_submodule(root)


def settle(engine: Engine, roots: Iterable[Path]) -> None:
    """Record that these were offered or turned down, and are not to be offered again."""
    names = [name for root in roots for name in _marks_of(git_folders(root)[1])]
    with engine.store.writing() as connection:
        for name in names:
            meta.save(connection, name, "1")


def git_folders(root: Path) -> tuple[Path, Path]:
    """Return a worktree's git folder, and the one that it shares with the rest of its clone."""
    own = _pointed_to(root / ".git", "gitdir:") or root / ".git"
    common = _pointed_to(own / "commondir") or own
    return real_path(own), real_path(common)


def _pointed_to(file: Path, prefix: str = "") -> Path | None:
    try:
        if not file.is_file():
            return None
        with file.open("rb") as opened:
            text = os.fsdecode(opened.read(_LONGEST_POINTER)).removeprefix(prefix).strip()
    except (OSError, ValueError):
        return None
    return file.parent / text if text and "\0" not in text else None


def _marks_of(common_dir: Path) -> list[str]:
    """Return hashes of a clone's path and creation key, so that no list of unwatched repositories is kept."""
    traits = filter(None, (str(common_dir), creation_key(common_dir)))
    return [f"offered:{hashlib.sha256(os.fsencode(each)).hexdigest()[:24]}" for each in traits]
