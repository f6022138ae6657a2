"""The journal's one record: an entry is a chain of immutable revisions in a space."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

PERSONAL_SPACE = "personal"

PUT = "put"
FORGET = "forget"
FACT_KEY = "fact-"


class Revision(Struct, frozen=True):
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
    blobs: Mapping[str, str] = {}
    """Content hashes by role, such as `diff`."""

    @property
    def natural_key(self) -> str | None:
        """What makes two records of one project the same thing."""
        key = self.body.get("natural_key")
        return key if isinstance(key, str) else None

    @property
    def is_fact(self) -> bool:
        return (self.natural_key or "").startswith(FACT_KEY)


def next_stamp(now: float, previous: Revision | None) -> int:
    """Later than the revision being replaced, even if that one came from a machine whose clock runs fast."""
    return max(int(now * 1000), previous.stamp + 1 if previous else 0)


def in_effect_order(alive: Iterable[Revision]) -> list[Revision]:
    """The current one last. A fact's values go by when they became true, not by when they were written."""
    ordered = sorted(alive, key=lambda revision: (revision.stamp, revision.id))
    if ordered and ordered[-1].is_fact:
        ordered.sort(key=lambda revision: revision.at)
    return ordered


def surviving(revisions: Iterable[Revision]) -> list[Revision]:
    """The revisions that no tombstone has erased, in the order they were written."""
    ordered = sorted(revisions, key=lambda revision: (revision.stamp, revision.id))
    erased_to = max((revision.stamp for revision in ordered if revision.action == FORGET), default=-1)
    return [revision for revision in ordered if revision.stamp > erased_to]
