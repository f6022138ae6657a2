"""Taking in many revisions at once, with the slow work done before the write lock is taken."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace
from sqlalchemy import Column, Connection, Row, Table, bindparam, select

from wherewasi.model.entries import FORGET, Revision, in_effect_order, surviving
from wherewasi.model.erased_text import ErasedText
from wherewasi.model.masked_revisions import ERASER
from wherewasi.store import bodies, current_entries, journal, outbox, text_erasure
from wherewasi.store.batches import in_groups
from wherewasi.store.blobs import load, unpack
from wherewasi.store.schema import blobs, branches, entries, projects, revision_blobs, revisions, search_queue

_ENTRY_COLUMNS = tuple(entries.c.keys())
_REVISION_COLUMNS = tuple(revisions.c.keys())
_PROJECT, _BRANCH = _ENTRY_COLUMNS.index("project_id"), _ENTRY_COLUMNS.index("branch_id")


class Packed(Struct, frozen=True):
    """A revision as the rows that it will be, which also take far less memory than a parsed body."""

    head: Revision
    """With only as much of the body as orders a chain."""
    row: tuple[Any, ...]
    entry_row: tuple[Any, ...]

    @property
    def branch_id(self) -> str | None:
        found: str | None = self.entry_row[_BRANCH]
        return found

    def unpacked(self) -> Revision:
        return replace(self.head, body=json.loads(self.row[_REVISION_COLUMNS.index("body")]))


class Merged(Struct, frozen=True):
    added: int = 0
    revised: int = 0
    erased: int = 0

    def __add__(self, other: "Merged") -> "Merged":
        return Merged(self.added + other.added, self.revised + other.revised, self.erased + other.erased)


def pack(revision: Revision) -> Packed:
    """The body must be masked already."""
    fields = asdict(revision) | {"body": bodies.to_json(revision.body)}
    cached = {} if revision.action == FORGET else current_entries.entry_row(revision)
    return Packed(
        replace(revision, body={"natural_key": revision.natural_key}),
        tuple(map(fields.get, _REVISION_COLUMNS)),
        tuple(map(cached.get, _ENTRY_COLUMNS)),
    )


def merge(
    connection: Connection, incoming: Iterable[Packed], texts: Mapping[str, bytes], from_hub: bool = False
) -> Merged:
    """As `journal.merge`, but what a tombstone erases is never written. `texts` are from `blobs.pack`.

    If one side has erased a text that the other still holds, it is erased from the entries of both.
    """
    chains = by_entry(incoming)
    stored = list(_having(connection, revisions.c.entry_id, list(chains), revisions.c.machine_id))
    erased = _erase_texts(connection, _of_masked_entries(chains, stored), texts)
    with outbox.bypassed(connection) if from_hub else nullcontext():
        merged = _merge(connection, chains, {row.entry_id for row in stored}, texts)
    for text in erased:
        text_erasure.erase(connection, text)
    return merged


def by_entry(incoming: Iterable[Packed]) -> dict[str, list[Packed]]:
    chains: dict[str, list[Packed]] = defaultdict(list)
    for each in incoming:
        chains[each.head.entry_id].append(each)
    return chains


def meets_erased_text(connection: Connection, incoming: Iterable[Packed], texts: Mapping[str, bytes]) -> bool:
    """Tell whether one side has erased a text that the other still holds."""
    chains = by_entry(incoming)
    stored = _having(connection, revisions.c.entry_id, list(chains), revisions.c.machine_id)
    return bool(_erased_elsewhere(connection, _of_masked_entries(chains, stored), texts))


def _of_masked_entries(
    chains: Mapping[str, list[Packed]], stored: Iterable[Row[*tuple[Any, ...]]]
) -> list[Revision]:
    """Return the arriving revisions of the entries from which either side has erased a text."""
    masked = {row.entry_id for row in stored if row.machine_id == ERASER}
    masked |= {
        each.head.entry_id for chain in chains.values() for each in chain if each.head.machine_id == ERASER
    }
    return [each.unpacked() for entry_id in masked for each in chains[entry_id]]


def _erased_elsewhere(
    connection: Connection, offered: list[Revision], texts: Mapping[str, bytes]
) -> set[str]:
    def load_blob(digest: str) -> str | None:
        return unpack(texts[digest]) if digest in texts else load(connection, digest)

    entry_ids = {each.entry_id for each in offered}
    stored = [each for entry_id in entry_ids for each in journal.history(connection, entry_id)]
    return text_erasure.texts_erased_elsewhere([*offered, *stored], load_blob)


def _erase_texts(
    connection: Connection, offered: list[Revision], texts: Mapping[str, bytes]
) -> list[ErasedText]:
    """Erase here, and return, the texts that were erased from the arriving revisions' entries."""
    erased: dict[str, ErasedText] = {}
    # Erasing one text makes the revision in which the place of the next one is given.
    while found := _erased_elsewhere(connection, offered, texts) - erased.keys():
        for text in sorted(found):
            erased[text] = ErasedText(text)
            text_erasure.erase(connection, erased[text])
    return list(erased.values())


def _merge(
    connection: Connection, chains: Mapping[str, list[Packed]], known: set[str], texts: Mapping[str, bytes]
) -> Merged:
    fresh = [_unerased(chain, []) for entry_id, chain in chains.items() if entry_id not in known]
    outcomes = Counter(added=_start(connection, fresh))
    written = [each for chain in fresh for each in chain]
    for entry_id in sorted(known):
        stored = journal.history(connection, entry_id)
        if added := _unerased(chains[entry_id], stored):
            outcomes[_outcome(stored, added)] += 1
            journal.merge(connection, (each.unpacked() for each in added))
            written += added
    # Last, since an erasure above releases any text that had no other reference yet.
    digests = {digest for each in written for digest in each.head.blobs.values()}
    insert_rows(connection, blobs, [(digest, texts[digest]) for digest in sorted(digests)], "OR IGNORE")
    return Merged(outcomes["added"], outcomes["revised"], outcomes["erased"])


def entries_of(connection: Connection, revision_ids: Sequence[str]) -> dict[str, str]:
    """For those of the revisions that are here, the entry that each belongs to."""
    found = _having(connection, revisions.c.id, revision_ids, revisions.c.entry_id)
    return {row.id: row.entry_id for row in found}


def keys_in_use(connection: Connection, project_id: str, natural_keys: Sequence[str]) -> set[str]:
    project_id = _links(connection, projects).get(project_id, project_id)
    found = _having(connection, entries.c.natural_key, natural_keys, entries.c.project_id)
    return {row.natural_key for row in found if row.project_id == project_id}


def _unerased(chain: list[Packed], stored: list[Revision]) -> list[Packed]:
    if len(chain) == 1 and not stored:
        return chain
    alive = {each.id for each in surviving([*stored, *(each.head for each in chain)])}
    here = {each.id for each in stored}
    added = [each for each in chain if each.head.id not in here]
    return [each for each in added if each.head.id in alive or each.head.action == FORGET]


def _outcome(stored: list[Revision], added: list[Packed]) -> str:
    before, after = surviving(stored), surviving([*stored, *(each.head for each in added)])
    if before:
        return "revised" if after else "erased"
    return "added" if after else "unseen"


def _start(connection: Connection, chains: list[list[Packed]]) -> int:
    """Writes entries that have no revision here yet. Returns how many are more than a tombstone."""
    every = [each for chain in chains for each in chain]
    insert_rows(connection, revisions, [each.row for each in every])
    links = [(each.head.id, *link) for each in every for link in each.head.blobs.items()]
    insert_rows(connection, revision_blobs, links)
    current = [each for each in map(_current, chains) if each]
    project_links, branch_links = _links(connection, projects), _links(connection, branches)
    rows = [list(each.entry_row) for each in current]
    for row in rows:
        row[_PROJECT] = project_links.get(row[_PROJECT], row[_PROJECT])
        row[_BRANCH] = branch_links.get(row[_BRANCH], row[_BRANCH])
    insert_rows(connection, entries, list(map(tuple, rows)))
    insert_rows(connection, search_queue, [(each.head.entry_id,) for each in current], "OR IGNORE")
    for branch_id, more in Counter(row[_BRANCH] for row in rows).items():
        current_entries.count(connection, branch_id, more)
    return len(current)


def _current(chain: list[Packed]) -> Packed | None:
    alive = {each.head.id: each for each in chain if each.head.action != FORGET}
    if len(alive) > 1:
        return alive[in_effect_order(each.head for each in alive.values())[-1].id]
    return next(iter(alive.values()), None)


def _links(connection: Connection, table: Table) -> dict[str, str]:
    query = select(table.c.id, table.c.merged_into).where(table.c.merged_into.is_not(None))
    return {row.id: row.merged_into for row in connection.execute(query)}


def _having(
    connection: Connection, key: Column[Any], values: Sequence[str], *others: Column[Any]
) -> Iterator[Row[*tuple[Any, ...]]]:
    query = select(key, *others).where(key.in_(bindparam("values", expanding=True)))
    for group in in_groups(values):
        yield from connection.execute(query, {"values": group}).all()


def insert_rows(
    connection: Connection, table: Table, rows: list[tuple[Any, ...]], on_conflict: str = ""
) -> None:
    """Straight to the driver: binding by name would double the time for which the lock is held."""
    if rows:
        names, places = ", ".join(f'"{each.name}"' for each in table.c), ", ".join("?" * len(table.c))
        connection.exec_driver_sql(
            f"INSERT {on_conflict} INTO {table.name} ({names}) VALUES ({places})", rows
        )
