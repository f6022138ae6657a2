"""A branch of other people's, and what it has gained."""

from collections.abc import Iterable
from dataclasses import dataclass

from wherewasi.git.new_commits import Arrival


@dataclass(frozen=True)
class Line:
    reference: str
    tip: str
    before: str
    arrived: tuple[Arrival, ...] = ()
    """The oldest first, without the user's own."""
    has_my_commits: bool = False
    """The user's branch was merged into it, so only uncommitted work can conflict."""

    @property
    def name(self) -> str:
        return self.reference.split("/", 2)[2]


def paths_of(commits: Iterable[Arrival]) -> set[str]:
    return {path for each in commits for it in each.touches for path in (it.path, it.old_path) if path}
