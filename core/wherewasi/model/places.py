"""Where work happens: a project, one of its checkouts, and a branch."""

from pathlib import Path

from msgspec import Struct

from wherewasi.model.values import ComparedInPart


class Project(Struct, frozen=True):
    id: str
    name: str


class Checkout(Struct, frozen=True):
    """One worktree on this machine. Its repository is the clone that it shares with any linked worktrees."""

    id: str
    path: Path
    repository_id: str
    project: Project


class Branch(ComparedInPart, frozen=True):
    """A branch from its making to its deletion: a rename keeps the id, and a reused name gets another.

    A line of work on a detached HEAD is one too, with no name.
    """

    id: str
    name: str | None
    detached_at: str | None = None
    """The bookmark or the short commit by which a detached HEAD is known."""

    not_compared = ("detached_at",)

    @property
    def label(self) -> str:
        return self.name or (f"detached at {self.detached_at}" if self.detached_at else "detached HEAD")


class Place(Struct, frozen=True):
    checkout: Checkout
    branch: Branch

    @property
    def label(self) -> str:
        return f"{self.checkout.project.name} · {self.branch.label}"
