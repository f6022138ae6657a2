"""How far a commit has come, by what this clone last fetched or pushed."""

import re
from dataclasses import dataclass

from wherewasi.git.default_branch import default_tips, was_merged
from wherewasi.git.repository import Repository
from wherewasi.model.checkpoint import COMMITTED, MERGED, PUSHED, RELEASED

# So that a tag such as `backup` or `wip-2` is not taken for a release.
_VERSION = re.compile(r"\d\.\d|(?:^|[/_-])v\d|^release", re.IGNORECASE)


@dataclass(frozen=True)
class Reached:
    stage: str
    release: str | None = None


def reached(repository: Repository, commit: str) -> Reached:
    # Only the first remote's counts: a fork's own default branch has merged nothing upstream.
    tips = (tip for name, tip in default_tips(repository).items() if name.startswith("refs/remotes/"))
    default = next(tips, None)
    if default and repository.is_ancestor(commit, default):
        tags = _containing(repository, commit, "refs/tags")
        release = next(filter(_VERSION.search, tags), None)
        return Reached(RELEASED if release else MERGED, release)
    base = default and repository.git.probe("merge-base", commit, default)
    if default and base and was_merged(repository, [commit], commit, base, default):  # squashed
        return Reached(MERGED)
    return Reached(PUSHED if _containing(repository, commit, "refs/remotes") else COMMITTED)


def _containing(repository: Repository, commit: str, under: str) -> list[str]:
    """The oldest first."""
    options = ("--format=%(refname:lstrip=2)", "--sort=creatordate", f"--contains={commit}")
    return repository.git.read("for-each-ref", *options, under).split()
