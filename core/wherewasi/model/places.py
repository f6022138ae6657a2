"""Where work happens: a project, one of its checkouts, and a branch."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Project:
    id: str
    name: str


@dataclass(frozen=True)
class Checkout:
    """One worktree on this machine. Its repository is the clone that it shares with any linked worktrees."""

    id: str
    path: Path
    repository_id: str
    project: Project


@dataclass(frozen=True)
class Branch:
    """A branch from its making to its deletion: a rename keeps the id, and a reused name gets another.

    A line of work on a detached HEAD is one too, with no name.
    """

    id: str
    name: str | None
    detached_at: str | None = field(default=None, compare=False)
    """The bookmark or the short commit by which a detached HEAD is known."""

    @property
    def label(self) -> str:
        return self.name or (f"detached at {self.detached_at}" if self.detached_at else "detached HEAD")


@dataclass(frozen=True)
class Place:
    checkout: Checkout
    branch: Branch

    @property
    def label(self) -> str:
        return f"{self.checkout.project.name} · {self.branch.label}"
