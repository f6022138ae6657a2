"""What a forge holds, in the same terms for GitHub and GitLab. Bodies are still Markdown."""

from msgspec import Struct

OPEN = "open"
MERGED = "merged"
CLOSED = "closed"

APPROVED = "approved"
CHANGES_REQUESTED = "requested changes"


class Proposal(Struct, frozen=True):
    """A pull request or a merge request."""

    project: str
    number: int
    title: str
    body: str
    url: str
    state: str
    target: str
    commit: str
    updated_at: float
    closed_at: float | None
    is_draft: bool
    has_conflicts: bool = False
    author: str | None = None
    labels: tuple[str, ...] = ()


class Remark(Struct, frozen=True):
    """A review or a comment."""

    author: str | None
    """None for a deleted account."""
    body: str
    url: str
    at: float
    is_bot: bool = False
    decision: str | None = None
    path: str | None = None
    line: int | None = None
    is_settled: bool = False
    """Its thread was resolved, or its lines have changed since."""


class FailedCheck(Struct, frozen=True):
    """A check, a status or a job."""

    name: str
    outcome: str
    body: str
    url: str | None
    at: float | None


class Issue(Struct, frozen=True):
    project: str
    number: int
    title: str
    body: str
    url: str
    state: str
    created_at: float
    updated_at: float
    closed_at: float | None
    comments: int
    is_proposal: bool = False
    """GitHub numbers and lists its pull requests among its issues."""
    is_declined: bool = False
    labels: tuple[str, ...] = ()
