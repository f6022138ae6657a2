"""Where work happens: a project, one of its checkouts, and a branch."""

from dataclasses import dataclass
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

    A detached HEAD has no name.
    """

    id: str
    name: str | None


@dataclass(frozen=True)
class Place:
    checkout: Checkout
    branch: Branch

    @property
    def label(self) -> str:
        return f"{self.checkout.project.name} · {self.branch.name or 'detached HEAD'}"
