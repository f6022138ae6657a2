"""What the user's own last `git fetch` or `git pull` saw, from FETCH_HEAD."""

import os
import re
from pathlib import Path

from msgspec import Struct

from wherewasi.git.repository import Repository, normalise_url
from wherewasi.model.text import decode

HEAD = "HEAD"
# A fetch with no refspec takes the remote's HEAD, and its line has only the address.
_LINE = re.compile(r"^([0-9a-f]+)\t(not-for-merge)?\t(?:branch '(.+)' of |(?!tag '|'))(.+)$", re.M)


class FetchedRemote(Struct):
    tips: dict[str, str] = {}
    """Commits by branch name, or by `HEAD` for the remote's default branch."""
    is_whole: bool = False
    """The fetch followed the refspec, so it lists every branch that the remote still has."""


def fetched_remotes(repository: Repository) -> dict[str, FetchedRemote]:
    """Return what the last fetch saw on each remote, by the remote's address."""
    if not (file := _newest_fetch_head(repository)):
        return {}
    by_url: dict[str, FetchedRemote] = {}
    for commit, not_for_merge, name, url in _LINE.findall(decode(file.read_bytes())):
        remote = by_url.setdefault(url, FetchedRemote())
        remote.tips[name or HEAD] = commit
        remote.is_whole |= bool(not_for_merge)
    return {normalise_url(url, repository.common_dir.parent): remote for url, remote in by_url.items()}


def last_fetch_time(repository: Repository) -> float | None:
    file = _newest_fetch_head(repository)
    return file.stat().st_mtime if file else None


def last_move_time(repository: Repository, reference: str) -> float | None:
    """Return when a fetch or a push last moved a ref, or else when the clone was made."""
    files = (repository.common_dir / name for name in (reference, "packed-refs", "config"))
    return next((file.stat().st_mtime for file in files if file.is_file()), None)


def _newest_fetch_head(repository: Repository) -> Path | None:
    files = (folder / "FETCH_HEAD" for folder in (repository.git_dir, repository.common_dir))
    # A fetch that fails empties the file.
    written = [file for file in files if os.access(file, os.R_OK) and file.stat().st_size]
    return max(written, key=lambda file: file.stat().st_mtime, default=None)
