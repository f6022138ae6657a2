"""The new commits to the user's files, and their order."""

import re
from collections.abc import Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from wherewasi.card.followed_branch import FollowedBranch
from wherewasi.card.relevance.own_work import OwnWork, is_written
from wherewasi.card.relevance.weigh import weigh
from wherewasi.git.commit_patches import CommitPatches, read_commit_patches
from wherewasi.git.new_commits import NewCommit, Touch
from wherewasi.git.repository import Repository
from wherewasi.lockfiles import formats
from wherewasi.model import limits
from wherewasi.model.file_kinds import is_changelog
from wherewasi.model.relevance import MAY_DO_THIS, Relevance

_ROUTINE = re.compile(r"(?:^|/)(?:\.|(?:change_?log|changes|history|news|authors)(?:\.\w+)?$)", re.I)


def is_routine(path: str) -> bool:
    """Say whether it is a file that most commits touch along the way, such as a changelog."""
    return formats.is_lockfile(path) or bool(_ROUTINE.search(path))


class Concern(Struct, frozen=True):
    """A new commit that bears on the user's work."""

    new_commit: NewCommit
    touches: tuple[Touch, ...]
    """Those to the user's files."""
    branch: FollowedBranch
    relevance: Relevance = field(default_factory=Relevance)
    read: CommitPatches | None = None
    """It has the patches to the user's files and to changelogs. None for a commit past the limits."""

    @property
    def is_routine(self) -> bool:
        return all(is_routine(each.path) for each in self.touches)

    @property
    def moves_a_file(self) -> bool:
        return any(each.status in "RD" for each in self.touches)

    @property
    def is_minor(self) -> bool:
        """Say whether it only shares a file with the user."""
        return not (self.relevance.is_related or self.moves_a_file)

    @property
    def text(self) -> str:
        fates = [f"renames {it.old_path} to {it.path}" for it in self.touches if it.status == "R"]
        fates += [f"deletes {it.path}" for it in self.touches if it.status == "D"]
        more = f", and {len(fates) - 1} more" if len(fates) > 1 else ""
        lead = MAY_DO_THIS if self.relevance.may_do_this else ""
        return lead + self.new_commit.subject + (f" ({fates[0]}{more})" if fates else "")


def by_relevance(repository: Repository, work: OwnWork, concerns: Sequence[Concern]) -> list[Concern]:
    """Weigh the first of some concerns. The related ones then lead, and the rest keep their order."""
    chosen = concerns[: limits.WEIGHED_COMMITS]
    commits = [each.new_commit for each in chosen]
    touched = [path for each in chosen for it in each.touches for path in (it.path, it.old_path) if path]
    changelogs = [touch.path for commit in commits for touch in commit.touches if is_changelog(touch.path)]
    paths = [*(run.path for run in work.runs), *filter(is_written, touched), *changelogs]
    read = read_commit_patches(repository, commits, paths)
    relevance = weigh(work, commits, read)
    weighed = [
        replace(each, relevance=relevance[commit], read=read[commit])
        if (commit := each.new_commit.commit) in read
        else each
        for each in concerns
    ]
    related = sorted(
        (it for it in weighed if not it.is_minor), key=lambda it: it.relevance.order, reverse=True
    )
    return related + [each for each in weighed if each.is_minor]
