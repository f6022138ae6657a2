"""Where work happens: a project, one of its checkouts, and one life of a branch."""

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
    """One life of a branch: the id follows a rename, and a reused name gets another. No name: detached."""

    id: str
    name: str | None


@dataclass(frozen=True)
class Place:
    checkout: Checkout
    branch: Branch

    @property
    def label(self) -> str:
        return f"{self.checkout.project.name} · {self.branch.name or 'detached HEAD'}"
