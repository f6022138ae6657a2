"""Finding the old silent snapshots that thinning may drop, and weighing them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from sqlalchemy import BindParameter, Connection, bindparam, exists, func, select

from wherewasi.model.entries import PERSONAL_SPACE
from wherewasi.model.snapshots import SNAPSHOT
from wherewasi.store import blobs
from wherewasi.store.schema import entries, revision_blobs, revisions

_EVER_NOTED = exists().where(
    revisions.c.entry_id == entries.c.id, func.json_type(revisions.c.body, "$.note") == "object"
)
_PLACE = (entries.c.branch_id, entries.c.checkout_id)
_NEWEST_FIRST = (entries.c.position.desc(), entries.c.id.desc())
_DAY = func.date(entries.c.at, "unixepoch", "localtime")
_RANKED = (
    select(
        entries.c.id,
        entries.c.position,
        entries.c.attended,
        *_PLACE,
        func.row_number().over(partition_by=(*_PLACE, _DAY), order_by=_NEWEST_FIRST).label("rank"),
    )
    .where(entries.c.kind == SNAPSHOT, entries.c.space_id == PERSONAL_SPACE)
    .where(entries.c.at < bindparam("before"), entries.c.note_position.is_(None))
    .subquery()
)
_LATER = entries.alias()
# The card shows the newest that the user was present for, even if a script has worked there since.
_OUTDATED = exists().where(
    _LATER.c.branch_id.is_not_distinct_from(_RANKED.c.branch_id),
    _LATER.c.checkout_id.is_not_distinct_from(_RANKED.c.checkout_id),
    _LATER.c.attended == _RANKED.c.attended,
    _LATER.c.position > _RANKED.c.position,
)
_SURPLUS = select(_RANKED.c.id).where(_RANKED.c.rank > 1, _OUTDATED).order_by(_RANKED.c.position)
_WANTED: BindParameter[str] = bindparam("ids", expanding=True)


def surplus(connection: Connection, before: float) -> list[str]:
    """Silent snapshots from before then that are not the last of their day. The oldest first."""
    return list(connection.scalars(_SURPLUS, {"before": before}))


def never_noted(connection: Connection, entry_ids: Sequence[str]) -> list[str]:
    query = select(entries.c.id).where(entries.c.id.in_(_WANTED), ~_EVER_NOTED)
    return list(connection.scalars(query, {"ids": entry_ids}))


def weight(connection: Connection, batches: Iterable[Sequence[str]]) -> int:
    """The stored bytes of these entries, with the texts that no other entry uses."""
    total, uses = 0, Counter[str]()
    own = revisions.c.entry_id.in_(_WANTED)
    body_bytes = select(func.sum(func.length(revisions.c.body))).where(own)
    used = select(revision_blobs.c.hash).join(revisions, revisions.c.id == revision_blobs.c.revision_id)
    for batch in batches:
        total += connection.scalar(body_bytes, {"ids": batch}) or 0
        uses.update(connection.scalars(used.where(own), {"ids": batch}))
    return total + blobs.bytes_freed(connection, uses)
