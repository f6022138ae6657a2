"""What git says of a clone's branches. These are small values, which the tray keeps between looks."""

from collections.abc import Mapping

from msgspec import Struct

from wherewasi.model.failures import Failure
from wherewasi.model.places import Branch, Checkout


class BranchFacts(Struct, frozen=True, kw_only=True):
    branch: Branch
    """Its id is empty if the journal has never seen it."""
    checkout: Checkout | None = None
    """The one that has it checked out."""
    committed_at: float = 0
    """When the user last committed on it, if they have commits there that are not merged."""
    is_all_merged: bool = False
    """Whether a long-lived branch, which this is not, has all of its commits."""
    draft: str = ""
    """For a branch that has no snapshot."""
    unpushed: int = 0
    stashed: int = 0
    stashed_at: float = 0
    merged_note: str | None = None
    """The id of the snapshot whose note a merge has ended."""
    changed: int | None = None
    """None if the worktree was not read."""
    changed_at: float = 0
    failures: tuple[Failure, ...] | None = None
    conflicts: int = 0
    collides_with: tuple[str, ...] = ()


class CloneFacts(Struct, frozen=True):
    read_at: float
    branches: list[BranchFacts] = []
    failure: str | None = None
    """Why git could not read the clone."""
    has_worktrees: bool = False
    """Whether the worktrees were read too, which shows the work on a detached HEAD."""


FactsByClone = Mapping[str, CloneFacts]
"""By the repository's id."""
