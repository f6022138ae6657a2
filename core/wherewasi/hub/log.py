"""A space's records, in the order that they were committed."""

import secrets
from collections.abc import Iterable, Sequence
from itertools import accumulate, takewhile
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, Row, bindparam, func, insert, select, update

from wherewasi.hub import erasure
from wherewasi.hub.schema import records, spaces
from wherewasi.model import limits

START = ""
"""The position before every record. Any other is a record's number and its mark."""

_IN_SPACE = records.c.space_id == bindparam("space")
_LOCK = select(spaces).where(spaces.c.id == bindparam("space")).with_for_update()
_MARK = select(records.c.mark).where(_IN_SPACE, records.c.number == bindparam("number"))
_KNOWN = select(records.c.id).where(_IN_SPACE, records.c.id.in_(bindparam("among", expanding=True)))
_ERASED_TO = (
    select(records.c.entry, func.max(records.c.stamp))
    .where(_IN_SPACE, records.c.erases, records.c.entry.in_(bindparam("among", expanding=True)))
    .group_by(records.c.entry)
)
_ERASE = (
    update(records)
    .where(
        _IN_SPACE, records.c.entry == bindparam("of"), records.c.stamp <= bindparam("to"), ~records.c.erases
    )
    .where(records.c.payload.is_not(None))
    .values(payload=None, size=0)
)
_BETWEEN = (_IN_SPACE, records.c.number > bindparam("after"), records.c.number <= bindparam("until"))
_SIZES = select(records.c.size).where(*_BETWEEN).order_by(records.c.number)
_PAYLOADS = (
    select(records.c.id, records.c.mark, records.c.payload).where(*_BETWEEN).order_by(records.c.number)
)


class Record(Struct, frozen=True):
    id: str
    entry: str
    stamp: int
    payload: str
    erases: bool = False
    """It erases the entry's records up to its own stamp."""


def create(connection: Connection, space_id: str) -> None:
    connection.execute(insert(spaces), {"id": space_id, "head": 0})


def lock(connection: Connection, space_id: str) -> Row[*tuple[Any, ...]] | None:
    """Held until the commit. So numbers are committed in order, and no cursor can pass one still to come."""
    return connection.execute(_LOCK, {"space": space_id}).first()


def append(connection: Connection, space_id: str, head: int, offered: Sequence[Record]) -> tuple[int, str]:
    """Under the lock. What is here already is left out. Returns the new head, and its position."""
    space = {"space": space_id}
    known = set(connection.scalars(_KNOWN, space | {"among": [each.id for each in offered]}))
    if not (unseen := list({each.id: each for each in offered if each.id not in known}.values())):
        return head, position(connection, space_id, head)
    mark = secrets.token_hex(6)
    rows = [
        asdict(each) | {"space_id": space_id, "number": number, "mark": mark, "size": len(each.payload)}
        for number, each in enumerate(unseen, head + 1)
    ]
    connection.execute(insert(records), rows)
    # Also for what comes after its tombstone, from a machine that had not heard.
    _erase(connection, space_id, [each.entry for each in unseen])
    connection.execute(update(spaces).filter_by(id=space_id).values(head=(head := head + len(unseen))))
    return head, f"{head}.{mark}"


def make_erasing(connection: Connection, space_id: str, record_id: str) -> None:
    """Let a record that is here already erase the earlier ones of its entry. The caller holds the lock."""
    record = (records.c.space_id == space_id) & (records.c.id == record_id)
    connection.execute(update(records).where(record).values(erases=True))
    _erase(connection, space_id, connection.scalars(select(records.c.entry).where(record)).all())


def _erase(connection: Connection, space_id: str, entries: Sequence[str]) -> None:
    erased = 0
    for entry, stamp in connection.execute(_ERASED_TO, {"space": space_id, "among": entries}).all():
        erased += connection.execute(_ERASE, {"space": space_id, "of": entry, "to": stamp}).rowcount
    if erased:
        erasure.mark_due(connection)


def page(connection: Connection, space_id: str, cursor: str, head: int) -> dict[str, Any]:
    """`head` was read before the reader's right to the space, so nothing later than that right is given."""
    if (after := number_of(cursor)) >= head:
        return {"records": [], "cursor": cursor, "more": False}
    span = {"space": space_id, "after": after, "until": min(head, after + limits.SYNC_PAGE_RECORDS)}
    totals = accumulate(connection.scalars(_SIZES, span).all())
    until = after + max(1, len([*takewhile(lambda total: total <= limits.SYNC_PAGE_BYTES, totals)]))
    rows = connection.execute(_PAYLOADS, span | {"until": until}).all()
    found = [{"id": row.id, "payload": row.payload} for row in rows if row.payload is not None]
    return {"records": found, "cursor": f"{until}.{rows[-1].mark}", "more": until < head}


def position(connection: Connection, space_id: str, number: int) -> str:
    mark = connection.scalar(_MARK, {"space": space_id, "number": number}) if number else None
    return f"{number}.{mark}" if mark else START


def has_all(connection: Connection, space_id: str, positions: Iterable[str]) -> bool:
    return all(position(connection, space_id, number_of(each)) == each for each in set(positions))


def number_of(place: str) -> int:
    return int(place.partition(".")[0] or 0)


def payloads_of(connection: Connection, space_id: str, entry: str) -> list[str]:
    query = select(records.c.payload).filter_by(space_id=space_id, entry=entry)
    query = query.where(records.c.payload.is_not(None))
    return list(connection.scalars(query.order_by(records.c.stamp, records.c.id)))
