"""Tips that were fetched without moving any ref of the user's."""

from msgspec.structs import asdict
from sqlalchemy import Connection, delete, select
from sqlalchemy.dialects import sqlite

from wherewasi.model.upstream_changes import FetchedTip
from wherewasi.store.schema import fetched_tips


def in_repository(connection: Connection, repository_id: str) -> list[FetchedTip]:
    return [
        FetchedTip(*row)
        for row in connection.execute(select(fetched_tips).filter_by(repository_id=repository_id))
    ]


def save(connection: Connection, fetched: FetchedTip) -> None:
    connection.execute(sqlite.insert(fetched_tips).prefix_with("OR REPLACE"), asdict(fetched))


def remove(connection: Connection, repository_id: str, reference: str) -> None:
    connection.execute(delete(fetched_tips).filter_by(repository_id=repository_id, reference=reference))
