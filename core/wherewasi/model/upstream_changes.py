"""What moved under the user's feet while they were away."""

from collections import Counter
from pathlib import PurePosixPath
from typing import Annotated

from msgspec import Struct

from wherewasi.model.json_output import JsonName, NotInJson
from wherewasi.model.text import counted
from wherewasi.model.values import ComparedInPart

COMMIT = "commit"
CONFLICT = "conflict"
COLLISION = "collision"
"""A conflict with the work in another worktree."""
DEPENDENCY = "dependency"
ANY_VERSION = "(any)"
"""It is the version of a dependency that a manifest only names."""
_CONCEALED = {
    COMMIT: "A commit to your files",
    CONFLICT: "A conflict",
    COLLISION: "A collision",
    DEPENDENCY: "A changed dependency",
}


class FetchedTip(Struct, frozen=True):
    """What explore saw on a remote, without moving the user's ref."""

    repository_id: str
    reference: str
    tip: str
    """A commit; empty if the remote has no such branch; or for its HEAD, the ref of its default branch.

    An empty HEAD comes from the user's own fetch, and means that the default has gone.
    """
    replaces: str | None
    """What the user's ref held at the time."""
    at: float

    @property
    def is_default(self) -> bool:
        return self.reference.endswith("/HEAD")


class Change(Struct, frozen=True):
    kind: str
    text: str
    where: str = ""
    """A short commit id, or the path of the conflict or the lockfile."""
    concerns: bool = True
    """False for a dependency that the project does not name itself."""
    is_minor: NotInJson[bool] = False
    """It is a commit that only shares a file with the user, or a dependency of the project's tools."""

    @property
    def aside(self) -> str:
        """Return what to show beside the text."""
        return self.where.rpartition("/")[2]

    @property
    def noun(self) -> tuple[str, str]:
        """Return what one such piece of news is called, and what several are."""
        if self.kind == COMMIT:
            return "commit", "commits"
        if not self.concerns:
            return "indirect dependency", "indirect dependencies"
        return ("tooling update", "tooling updates") if self.is_minor else ("dependency", "dependencies")


class FileMove(Struct, frozen=True):
    """The files that dependencies left, and those that took them in. One side may be empty."""

    sources: tuple[str, ...]
    targets: tuple[str, ...]

    @property
    def text(self) -> str:
        if self.sources and self.targets:
            return f"Dependencies moved from {_file_names(self.sources)} to {_file_names(self.targets)}"
        if self.targets:
            return f"Dependencies are now also listed in {_file_names(self.targets)}"
        return f"Dependencies are no longer listed in {_file_names(self.sources)}"


def _file_names(paths: tuple[str, ...]) -> str:
    if len(paths) <= 2:
        return " and ".join(paths)
    patterns = {path.with_stem("*").as_posix() for path in map(PurePosixPath, paths)}
    return patterns.pop() if len(patterns) == 1 else f"{paths[0]} and {len(paths) - 1} more files"


class DependencyChange(ComparedInPart, frozen=True):
    ecosystem: str
    name: str
    old: str | None
    new: str | None
    """Each may be several versions with commas between, or a range where nothing is pinned."""
    direct: bool
    path: str
    commit: str = ""
    """One that has the lockfile in its new state."""
    tooling: bool = False
    """True if it is only for development, tests, docs or linting, or is optional."""
    move: FileMove | None = None
    """Set if this stands for a move between files. It then has no versions, and its path for a name."""

    not_compared = ("commit",)

    @property
    def text(self) -> str:
        if self.move:
            return self.move.text
        if self.old == self.new:
            return f"{self.name} {self.new} has another source or other options"
        if self.old and self.new:
            return f"{self.name} {self.old} → {self.new}"
        version = self.new or self.old
        package = self.name if version == ANY_VERSION else f"{self.name} {version}"
        return f"{package} was {'added' if self.new else 'removed'}"


class UpstreamChanges(Struct, frozen=True):
    changes: tuple[Change, ...] = ()
    """The conflicts and collisions that stand now, and then what is new, the most pressing first."""
    other_commits: int = 0
    branches: Annotated[tuple[str, ...], JsonName("other_branches")] = ()
    """Those that gained the other commits."""
    unchecked: tuple[str, ...] = ()
    """A sentence for each thing that could not be looked at."""
    fetched_at: float | None = None

    @property
    def conflicts(self) -> list[Change]:
        return [change for change in self.changes if change.kind == CONFLICT]

    @property
    def collisions(self) -> list[Change]:
        return [change for change in self.changes if change.kind == COLLISION]

    @property
    def news(self) -> list[Change]:
        return [change for change in self.changes if change.kind not in (CONFLICT, COLLISION)]

    @property
    def unseen(self) -> list[Change]:
        """Return the new changes that concern the user."""
        return [change for change in self.news if change.concerns]

    def concealed(self) -> "UpstreamChanges":
        """Return the kinds and numbers of changes for a shared screen, without anyone's words."""
        changes = tuple(
            Change(each.kind, _CONCEALED.get(each.kind, "A change"), "", each.concerns, each.is_minor)
            for each in self.changes
        )
        return UpstreamChanges(changes, self.other_commits, self.branches, fetched_at=self.fetched_at)

    def unchecked_lines(self, most: int) -> list[str]:
        hidden = len(self.unchecked[most:])
        return [
            *self.unchecked[:most],
            *([f"{counted(hidden, 'more thing')} could not be checked"] if hidden else []),
        ]

    def listed(self, most: int) -> list[Change]:
        """Choose the unseen changes to name. Where not all fit, the minor ones make way for the others.

        If every commit is minor, they keep half of the room, or dependencies would hide them all.
        """
        unseen = self.unseen
        if len(unseen) <= most:
            return unseen
        major = [change for change in unseen if not change.is_minor]
        commits = [change for change in unseen if change.kind == COMMIT]
        if any(change.kind == COMMIT for change in major):
            return major[:most]
        return [*commits[: max(most // 2, most - len(major))], *major][:most]

    def the_rest(self, most: int) -> list[str]:
        """Return the lines that count what `listed` leaves out."""
        rest = Counter(change.noun for change in self.news) - Counter(it.noun for it in self.listed(most))
        named = {change.noun for change in self.listed(most)}
        counts = [
            counted(count, *(f"more {form}" if noun in named else form for form in noun))
            for noun, count in rest.items()
        ]
        lines = [" and ".join(filter(None, (", ".join(counts[:-1]), counts[-1])))] if counts else []
        if self.other_commits:
            commits = counted(self.other_commits, "other commit" if self.unseen else "commit")
            lines.append(f"{commits} on {' and '.join(self.branches)}, none in your files")
        return lines
