"""The stashes of a clone."""

import re

from msgspec import Struct

from wherewasi.git.branch_refs import STASH
from wherewasi.git.repository import Repository

_BRANCH = re.compile(r"(?:WIP on|On) ([^:]+):")


class Stash(Struct, frozen=True):
    name: str
    """As in `stash@{0}`, which changes with every later stash."""
    commit: str
    parents: tuple[str, ...]
    """The commit that it was made on, its index, and any untracked files."""
    at: int
    branch: str | None
    """None if it was made on a detached HEAD, or by a tool that names no branch."""


def newest_stash(repository: Repository) -> str | None:
    return repository.git.probe("rev-parse", "--quiet", "--verify", STASH)


def list_stashes(repository: Repository, most: int) -> list[Stash]:
    """List the stashes, the newest first."""
    listed = repository.git.probe(
        "log", "--walk-reflogs", f"--max-count={most}", "--format=%H%x00%P%x00%ct%x00%s", STASH, "--"
    )
    stashes = []
    for number, line in enumerate(listed.split("\n") if listed else ()):
        commit, parents, at, subject = line.split("\0", 3)
        found = _BRANCH.match(subject)
        branch = found[1] if found and found[1] != "(no branch)" else None
        stashes.append(Stash(f"stash@{{{number}}}", commit, tuple(parents.split()), int(at), branch))
    return stashes
