"""The search index's rows: a document for each entry, with its words and the passages to embed."""

import hashlib
import itertools
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import (
    BindParameter,
    Connection,
    Table,
    TableClause,
    bindparam,
    column,
    delete,
    func,
    insert,
    select,
    table,
)

from wherewasi.model import limits
from wherewasi.store import meta
from wherewasi.store.batches import read_in_batches
from wherewasi.store.database import Store, driver_of
from wherewasi.store.schema import (
    entries,
    search_documents,
    search_passages,
    search_queue,
    vector_queue,
    vectors,
)

FIELDS = ("thought", "names", "detail")
_WORDS = table("search_words", column("rowid"), *map(column, FIELDS))
# One string for each term: fetching a row for each occurrence is five times slower.
_OCCURRENCES = """
SELECT group_concat(doc * 4 + CASE col WHEN 'thought' THEN 0 WHEN 'names' THEN 1 ELSE 2 END, ' ')
FROM search_occurrences
"""
_OF_TERM = f"{_OCCURRENCES} WHERE term = ?"
_OF_TERMS_BETWEEN = f"{_OCCURRENCES} WHERE term >= ? AND term <= ?"
_MERGED_PAGES = 4_000
_LAST_CHARACTER = "\U0010ffff"
_IDS: BindParameter[list[int]] = bindparam("ids", expanding=True)
_ENTRY_IDS = select(search_documents.c.id, search_documents.c.entry_id).where(search_documents.c.id.in_(_IDS))
_TEXTS = select(search_passages.c.id, search_passages.c.text).where(search_passages.c.id.in_(_IDS))
_QUEUE_LENGTH = select(func.count()).select_from(search_queue)
_AFTER = """
SELECT id, kind, project_id, branch_id, author, first_at, at, length, weight, coalesce(likeness, 0)
FROM search_documents WHERE id > ? ORDER BY id
"""


class Document(Struct, frozen=True):
    entry_id: str
    kind: str
    project_id: str | None
    branch_id: str | None
    author: str | None
    first_at: float
    """Differs from `at` for a memory that has earlier values."""
    at: float
    length: float
    weight: float
    likeness: int | None
    """Results that share it are shown as one."""
    words: tuple[str, str, str]
    """For each of `FIELDS`, its terms with spaces between."""
    passages: tuple[str, ...]


def queued(connection: Connection, most: int) -> list[str]:
    return list(connection.scalars(select(search_queue.c.entry_id).limit(most)))


def queued_newest_first(connection: Connection) -> list[str]:
    query = select(search_queue.c.entry_id).outerjoin(entries, entries.c.id == search_queue.c.entry_id)
    return list(connection.scalars(query.order_by(entries.c.position.desc())))


def queued_among_newest(
    connection: Connection, project_ids: Collection[str] | None, kinds: Collection[str], most: int
) -> list[str]:
    """Return those that wait among the newest entries. Global entries count for every project."""
    newest = select(entries.c.id, entries.c.position).order_by(entries.c.position.desc()).limit(most)
    if project_ids is not None:
        newest = newest.where(entries.c.project_id.in_(project_ids) | entries.c.project_id.is_(None))
    if kinds:
        newest = newest.where(entries.c.kind.in_(kinds))
    found = newest.subquery()
    query = select(found.c.id).where(found.c.id.in_(select(search_queue.c.entry_id)))
    return list(connection.scalars(query.order_by(found.c.position.desc())))


def queue_length(connection: Connection) -> int:
    return connection.scalar(_QUEUE_LENGTH) or 0


def queue(connection: Connection, entry_ids: Collection[str]) -> None:
    if entry_ids:
        connection.execute(
            insert(search_queue).prefix_with("OR IGNORE"), [{"entry_id": it} for it in entry_ids]
        )


def unqueue(connection: Connection, entry_ids: Collection[str]) -> None:
    connection.execute(delete(search_queue).where(search_queue.c.entry_id.in_(entry_ids)))


def queue_everything(connection: Connection) -> None:
    everything = insert(search_queue).from_select(["entry_id"], select(entries.c.id))
    connection.execute(everything.prefix_with("OR IGNORE"))


def save(connection: Connection, batch: Sequence[Document]) -> None:
    """One that has not changed keeps its vectors."""
    query = select(search_documents.c.digest).where(
        search_documents.c.entry_id.in_([each.entry_id for each in batch])
    )
    stored = set(connection.scalars(query))
    if not (changed := {digest: each for each in batch if (digest := _digest(each)) not in stored}):
        return
    remove(connection, [each.entry_id for each in changed.values()])
    rows: dict[TableClause, list[dict[str, Any]]] = defaultdict(list)
    numbers, passage_ids = (_next_ids(connection, each) for each in (search_documents, search_passages))
    for number, (digest, document) in zip(numbers, changed.items(), strict=False):
        facts = {name: value for name, value in asdict(document).items() if name not in ("words", "passages")}
        rows[search_documents].append(facts | {"id": number, "digest": digest})
        rows[_WORDS].append({"rowid": number, **dict(zip(FIELDS, document.words, strict=True))})
        for text, passage_id in zip(document.passages, passage_ids, strict=False):
            rows[search_passages].append({"id": passage_id, "document_id": number, "text": text})
            rows[vector_queue].append({"passage_id": passage_id})
    for target, values in rows.items():
        connection.execute(insert(target), values)


def _digest(document: Document) -> str:
    return hashlib.blake2b(repr(document).encode(), digest_size=12).hexdigest()


def _next_ids(connection: Connection, numbered: Table) -> Iterator[int]:
    last = connection.exec_driver_sql("SELECT seq FROM sqlite_sequence WHERE name = ?", (numbered.name,))
    return itertools.count((last.scalar() or 0) + 1)


def remove(connection: Connection, entry_ids: Collection[str]) -> None:
    query = select(search_documents.c.id).where(search_documents.c.entry_id.in_(entry_ids))
    if not (numbers := connection.scalars(query).all()):
        return
    passages = select(search_passages.c.id).where(search_passages.c.document_id.in_(numbers))
    connection.execute(delete(vector_queue).where(vector_queue.c.passage_id.in_(passages)))
    for owner in (vectors.c.document_id, search_passages.c.document_id, search_documents.c.id):
        connection.execute(delete(owner.table).where(owner.in_(numbers)))
    connection.execute(delete(_WORDS).where(_WORDS.c.rowid.in_(numbers)))
    note_removal(connection)


def remove_all(connection: Connection) -> None:
    for each in (vector_queue, vectors, search_passages, search_documents):
        connection.execute(delete(each))
    # Deleting row by row would read the index, which may be what is damaged.
    connection.exec_driver_sql("DELETE FROM search_words_content")
    connection.exec_driver_sql("INSERT INTO search_words (search_words) VALUES ('rebuild')")
    note_removal(connection)


def note_removal(connection: Connection) -> None:
    meta.save(connection, meta.INDEX_REMOVALS, str(int(meta.read(connection, meta.INDEX_REMOVALS) or 0) + 1))


def compact_words(store: Store) -> None:
    """Merge FTS5's segments, which until then keep a deleted row's terms. Other writers get turns."""
    pages = -_MERGED_PAGES  # a negative count starts a merge of them all
    while _merge_some(store, pages):
        pages = _MERGED_PAGES
        time.sleep(limits.STORE_PAUSE_SECONDS)
    with store.writing() as connection:
        # This has work to do only if something was indexed meanwhile.
        connection.exec_driver_sql("INSERT INTO search_words (search_words) VALUES ('optimize')")


def _merge_some(store: Store, pages: int) -> bool:
    """Return whether there may be more to merge. Each page that is written is a changed row."""
    with store.writing() as connection:
        before = driver_of(connection).total_changes
        connection.exec_driver_sql(
            "INSERT INTO search_words (search_words, rank) VALUES ('merge', ?)", (pages,)
        )
        return driver_of(connection).total_changes - before >= abs(pages)


def occurrences(connection: Connection, term: str, as_prefix: bool = False) -> str:
    """Numbers with spaces between: four times the document's id, plus the field's place in `FIELDS`."""
    if as_prefix:
        return connection.exec_driver_sql(_OF_TERMS_BETWEEN, (term, term + _LAST_CHARACTER)).scalar() or ""
    return connection.exec_driver_sql(_OF_TERM, (term,)).scalar() or ""


def words_of(connection: Connection, number: int) -> tuple[str, ...]:
    query = select(*(_WORDS.c[name] for name in FIELDS)).where(_WORDS.c.rowid == number)
    return tuple(connection.execute(query).one())


def with_phrase(connection: Connection, terms: Sequence[str]) -> str:
    """The ids of documents that have these terms in a row, with spaces between."""
    phrase = '"' + " ".join(terms).replace('"', '""') + '"'
    query = "SELECT group_concat(rowid, ' ') FROM search_words WHERE search_words MATCH ?"
    return connection.exec_driver_sql(query, (phrase,)).scalar() or ""


def after(connection: Connection, number: int) -> Iterator[list[tuple[Any, ...]]]:
    return read_in_batches(connection, _AFTER, number)


def every_id(connection: Connection) -> str:
    return connection.scalar(select(func.group_concat(search_documents.c.id, " "))) or ""


def entry_ids(connection: Connection, numbers: Collection[int]) -> dict[int, str]:
    return {row.id: row.entry_id for row in connection.execute(_ENTRY_IDS, {"ids": list(numbers)})}


def passage_texts(connection: Connection, passage_ids: Collection[int]) -> dict[int, str]:
    return {row.id: row.text for row in connection.execute(_TEXTS, {"ids": list(passage_ids)})}


def count(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(search_documents)) or 0
