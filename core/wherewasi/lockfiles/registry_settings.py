"""Finding the files in which a project or its user sets up a package manager."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from wherewasi.lockfiles.compare import Files, text_of
from wherewasi.lockfiles.packages import ELSEWHERE


def host_of(address: str) -> str:
    """What is not a plain web address has a host that is never public."""
    with suppress(ValueError):
        if (parts := urlsplit(address)).scheme in ("http", "https") and parts.hostname and not parts.username:
            return parts.hostname
    return ELSEWHERE


def beside(path: str, files: Files, *names: str) -> Iterator[str]:
    """In the lockfile's folder and each above it."""
    return (
        text_of(files((folder / name).as_posix())) for folder in PurePosixPath(path).parents for name in names
    )


def settings(path: str, files: Files, *names: str) -> Iterator[str]:
    yield from beside(path, files, *names)
    yield from (own_file(Path.home() / name) for name in names)


def own_file(path: Path) -> str:
    try:
        return text_of(path.read_bytes()) if path.is_file() else ""
    except OSError:
        return ""


def config_folder() -> Path:
    if sys.platform == "win32" and (roaming := os.environ.get("APPDATA")):
        return Path(roaming)
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
