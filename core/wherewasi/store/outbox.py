"""Where sync stands: how far it has read, and what it has still to send."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, delete, func, insert, select
from sqlalchemy.dialects import sqlite

from wherewasi.model.entries import PERSONAL_SPACE, Revision
from wherewasi.store import journal, meta
from wherewasi.store.schema import revisions, sync_outbox, sync_places, thinned


class Bookmark(Struct, frozen=True):
    cursor: str = ""
    acknowledged: tuple[str, ...] = ()
    """Positions of our own writes that the cursor has not reached."""


def bookmark(connection: Connection, name: str = meta.SYNC_BOOKMARK) -> Bookmark | None:
    stored = json.loads(meta.read(connection, name) or "null")
    return Bookmark(stored["cursor"], tuple(stored["acknowledged"])) if stored else None


def save_bookmark(connection: Connection, mark: Bookmark, name: str = meta.SYNC_BOOKMARK) -> None:
    meta.save(connection, name, json.dumps(asdict(mark)))


def start(connection: Connection) -> None:
    """From the beginning, with everything to send. A trigger adds each later revision."""
    stop(connection)
    every = select(revisions.c.id).filter_by(space_id=PERSONAL_SPACE)
    connection.execute(insert(sync_outbox).from_select(["revision_id"], every))
    save_bookmark(connection, Bookmark())


def stop(connection: Connection) -> None:
    connection.execute(delete(sync_outbox))
    connection.execute(delete(sync_places))
    meta.clear(connection, meta.SYNC_BOOKMARK)


def count(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(sync_outbox)) or 0


def oldest(connection: Connection, most: int) -> list[tuple[int, Revision | None]]:
    """Each with its place in the queue. None for one that has been erased since."""
    queued = connection.execute(select(sync_outbox).order_by(sync_outbox.c.id).limit(most)).all()
    found = journal.with_ids(connection, [row.revision_id for row in queued])
    return [(row.id, found.get(row.revision_id)) for row in queued]


def clear_until(connection: Connection, place: int) -> None:
    connection.execute(delete(sync_outbox).where(sync_outbox.c.id <= place))


@contextmanager
def bypassed(connection: Connection) -> Iterator[None]:
    """What is written meanwhile came from the hub, and is not for sending back."""
    last = connection.scalar(select(func.max(sync_outbox.c.id))) or 0
    yield
    connection.execute(delete(sync_outbox).where(sync_outbox.c.id > last))


class PlaceState(Struct, frozen=True):
    """Digests of how a project or a branch stood."""

    sent: str | None = None
    heard: str | None = None
    changes: int = 0


def places(connection: Connection) -> dict[str, PlaceState]:
    return {row.key: PlaceState(*row[1:]) for row in connection.execute(select(sync_places))}


def save_places(connection: Connection, states: Mapping[str, PlaceState]) -> None:
    if states:
        rows = [{"key": key, **asdict(state)} for key, state in states.items()]
        connection.execute(sqlite.insert(sync_places).prefix_with("OR REPLACE"), rows)


def thinned_among(connection: Connection, entry_ids: Collection[str]) -> set[str]:
    return set(connection.scalars(select(thinned.c.entry_id).where(thinned.c.entry_id.in_(entry_ids))))
