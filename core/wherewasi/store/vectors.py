"""The stored vectors, and the passages that still wait for one."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, delete, func, insert, select

from wherewasi.store.batches import read_in_batches
from wherewasi.store.schema import search_passages, vector_queue, vectors

_WAITING = select(search_passages).join(vector_queue, vector_queue.c.passage_id == search_passages.c.id)
_BACKLOG = select(func.count()).select_from(vector_queue)
_AFTER = "SELECT id, passage_id, document_id, scale, vector FROM vectors WHERE id > ? ORDER BY id"


class Passage(Struct, frozen=True):
    id: int
    document_id: int
    text: str


def waiting(connection: Connection, most: int) -> list[Passage]:
    """The newest first, since those are the likeliest to be looked for."""
    query = _WAITING.order_by(vector_queue.c.passage_id.desc()).limit(most)
    return [Passage(*row) for row in connection.execute(query)]


def backlog(connection: Connection) -> int:
    return connection.scalar(_BACKLOG) or 0


def count(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(vectors)) or 0


def save(connection: Connection, embedded: Sequence[tuple[Passage, float, bytes]]) -> None:
    """Each is a passage, a scale and int8 numbers. One that was forgotten meanwhile is passed over."""
    finished = vector_queue.c.passage_id.in_([passage.id for passage, _, _ in embedded])
    wanted = set(
        connection.scalars(delete(vector_queue).where(finished).returning(vector_queue.c.passage_id))
    )
    rows = [
        {"passage_id": passage.id, "document_id": passage.document_id, "scale": scale, "vector": vector}
        for passage, scale, vector in embedded
        if passage.id in wanted
    ]
    if rows:
        connection.execute(insert(vectors), rows)


def start_over(connection: Connection) -> None:
    connection.execute(delete(vectors))
    everything = insert(vector_queue).from_select(["passage_id"], select(search_passages.c.id))
    connection.execute(everything.prefix_with("OR IGNORE"))


def after(connection: Connection, number: int) -> Iterator[list[tuple[Any, ...]]]:
    return read_in_batches(connection, _AFTER, number)
