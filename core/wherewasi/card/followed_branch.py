"""A branch of other people's, and what it has gained."""

from collections.abc import Iterable

from msgspec import Struct

from wherewasi.git.branch_refs import short_name
from wherewasi.git.new_commits import NewCommit


class FollowedBranch(Struct, frozen=True):
    """The user's upstream or base, with the commits that it has gained."""

    reference: str
    tip: str
    before: str
    commits: tuple[NewCommit, ...] = ()
    """The oldest first, without the user's own."""

    @property
    def name(self) -> str:
        return short_name(self.reference)


def paths_of(commits: Iterable[NewCommit]) -> set[str]:
    """Return every path that these commits touch, under its old name too."""
    return {path for each in commits for it in each.touches for path in (it.path, it.old_path) if path}
