"""The journal's one record: an entry is a chain of immutable revisions in a space."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

PERSONAL_SPACE = "personal"

PUT = "put"
FORGET = "forget"


@dataclass(frozen=True)
class Revision:
    """One state of an entry. `kind`, `action` and `body` are open, so that a newer release's survive."""

    id: str
    entry_id: str
    space_id: str
    stamp: int
    """Milliseconds that order the entry's revisions; see `next_stamp`."""
    action: str
    kind: str
    project_id: str | None
    """None for an entry that belongs to every project."""
    at: float
    """When the thing happened or became true, which need not be when it was written down."""
    machine_id: str
    body: Mapping[str, Any]
    blobs: Mapping[str, str] = field(default_factory=dict)
    """Content hashes by role, such as `diff`."""


def next_stamp(now: float, previous: Revision | None) -> int:
    """Later than the revision being replaced, even if that one came from a machine whose clock runs fast."""
    return max(int(now * 1000), previous.stamp + 1 if previous else 0)


def surviving(revisions: Iterable[Revision]) -> list[Revision]:
    """The revisions that no tombstone has erased, oldest first. The last is the current one."""
    ordered = sorted(revisions, key=lambda revision: (revision.stamp, revision.id))
    erased_to = max((revision.stamp for revision in ordered if revision.action == FORGET), default=-1)
    return [revision for revision in ordered if revision.stamp > erased_to]
