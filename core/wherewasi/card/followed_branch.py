"""A branch of other people's, and what it has gained."""

from collections.abc import Iterable
from dataclasses import dataclass

from wherewasi.git.new_commits import NewCommit


@dataclass(frozen=True)
class FollowedBranch:
    """The user's upstream or a default branch, with the commits that it has gained."""

    reference: str
    tip: str
    before: str
    commits: tuple[NewCommit, ...] = ()
    """The oldest first, without the user's own."""
    has_my_commits: bool = False
    """The user's branch was merged into it, so only uncommitted work can conflict."""

    @property
    def name(self) -> str:
        return self.reference.split("/", 2)[2]


def paths_of(commits: Iterable[NewCommit]) -> set[str]:
    """Return every path that these commits touch, under its old name too."""
    return {path for each in commits for it in each.touches for path in (it.path, it.old_path) if path}
