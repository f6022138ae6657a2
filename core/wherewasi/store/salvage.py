"""Reading what can still be read of a damaged journal into a new one."""

import sqlite3
import struct
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, Table, select, union

from wherewasi.model.entries import Revision
from wherewasi.model.ids import short_id
from wherewasi.model.places import Branch
from wherewasi.model.snapshots import SNAPSHOT
from wherewasi.store import (
    blobs,
    bodies,
    branches,
    bulk_import,
    pieces,
    projects,
    read_all,
    schema,
    sqlite_errors,
)

# Caches are made again, and sync starts over, which also fetches from the hub whatever was lost.
_COPIED = (
    schema.spaces,
    schema.projects,
    schema.project_aliases,
    schema.branches,
    schema.repositories,
    schema.checkouts,
    schema.branch_sightings,
    schema.project_marks,
    schema.thinned,
)
_BATCH = 5_000
_MOST_MISSES = 20_000
_MISSES_PER_STRIDE = 1_000
_UNREADABLE = (sqlite3.Error, UnicodeError, MemoryError)
_MISSHAPEN = (ValueError, TypeError, LookupError, AttributeError, RecursionError, zlib.error, struct.error)


class Salvaged(Struct, frozen=True):
    was_damaged: bool
    kept: int
    lost: int
    """Entries that are known to be gone. With the list of them damaged too, there may be more."""


def salvage(file: Path, connection: Connection) -> Salvaged:
    with closing(sqlite3.connect(file)) as database:
        old = _Wreck(database, file)
        for table in _COPIED:
            _copy(old, table, connection)
        stored_pieces = {row["id"]: row for row in old.read(schema.pieces, dict)}
        texts = dict(old.read(schema.blobs, _checked_text))
        texts.update(old.read(schema.split_blobs, lambda row: _joined_text(row, stored_pieces)))
        for version, patch in old.read(
            schema.versions, lambda row: (row, _piece(row["piece_id"], stored_pieces))
        ):
            version["piece_id"] = pieces.hold(connection, [patch])[0]
            bulk_import.insert_rows(connection, schema.versions, [(*version.values(),)], "OR IGNORE")
        links: dict[str, dict[str, str]] = defaultdict(dict)
        for link in old.read(schema.revision_blobs, dict):
            if link["hash"] in texts:
                links[link["revision_id"]][link["role"]] = link["hash"]
        revisions = old.read(schema.revisions, lambda row: _packed(row, links, stored_pieces))
        while batch := list(islice(revisions, _BATCH)):
            _name_branches(connection, batch)
            bulk_import.merge(connection, batch, texts)
        _name_projects(connection)
        listed = {row["id"] for row in old.read(schema.entries, dict)}
        lost = listed.difference(connection.scalars(select(schema.revisions.c.entry_id)))
        return Salvaged(old.is_damaged, read_all.entry_count(connection, None), len(lost))


class _Wreck:
    def __init__(self, database: sqlite3.Connection, file: Path) -> None:
        self._database, self.is_damaged, version = database, True, ""
        database.row_factory = sqlite3.Row
        with suppress(*_UNREADABLE, TypeError):
            # This also has SQLite read a file that is shorter than its header says.
            database.execute("PRAGMA writable_schema = ON")
            version = str(database.execute("SELECT version_num FROM alembic_version").fetchone()[0])
            self.is_damaged = database.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok"
        if version.isdecimal() and int(version) > int(schema.VERSION):
            raise sqlite_errors.too_new(file, version, schema.VERSION)

    def read(self, table: Table, shape: Callable[[dict[str, Any]], Any]) -> Iterator[Any]:
        for row in self._rows(table):
            try:
                yield shape({name: row[name] for name in table.c.keys()})  # noqa: SIM118
            except _MISSHAPEN:
                self.is_damaged = True

    def _rows(self, table: Table) -> Iterator[sqlite3.Row]:
        """A scan stops at a bad page. Asking for each next row by its number finds the page after it."""
        query, last, misses = f"SELECT rowid AS place, * FROM {table.name} WHERE rowid", 0, 0
        try:
            self._database.execute(f"{query} IS NULL")
        except _UNREADABLE:
            return
        while misses < _MOST_MISSES:
            try:
                for row in self._database.execute(f"{query} > ? ORDER BY rowid", [last]):
                    if row["place"] > last:
                        last, misses = row["place"], 0
                    yield row
            except _UNREADABLE:
                self.is_damaged, misses = True, misses + 1
                last += 1 + misses // _MISSES_PER_STRIDE
                with suppress(*_UNREADABLE):
                    yield from self._database.execute(f"{query} = ?", [last]).fetchall()
            else:
                return


def _copy(old: _Wreck, table: Table, connection: Connection) -> None:
    bulk_import.insert_rows(connection, table, [*old.read(table, lambda row: (*row.values(),))], "OR IGNORE")


def _checked_text(row: dict[str, Any]) -> tuple[str, bytes]:
    if blobs.hash_of(blobs.unpack(row["compressed"])) != row["hash"]:
        raise ValueError
    return row["hash"], row["compressed"]


def _joined_text(row: dict[str, Any], stored_pieces: dict[int, dict[str, Any]]) -> tuple[str, bytes]:
    content = b"".join(_piece(each, stored_pieces) for each in blobs.read_piece_ids(row["piece_ids"]))
    return _checked_text({"hash": row["hash"], "compressed": zlib.compress(content)})


def _piece(piece_id: int, stored_pieces: dict[int, dict[str, Any]]) -> bytes:
    row = stored_pieces[piece_id]
    content = pieces.unpack(row["data"], stored_pieces[row["base_id"]]["data"] if row["base_id"] else None)
    if pieces.hash_of(content) != row["hash"]:
        raise ValueError
    return content


def _packed(
    row: dict[str, Any], links: dict[str, dict[str, str]], stored_pieces: dict[int, dict[str, Any]]
) -> bulk_import.Packed:
    if not isinstance(row["stamp"], int) or None in (row | {"project_id": ""}).values():
        raise TypeError

    def read_files(piece_id: int) -> bytes:
        """A snapshot's note matters more than its list of files, which may be on another page."""
        with suppress(*_MISSHAPEN):
            return _piece(piece_id, stored_pieces)
        return b""

    body, at = {**bodies.joined(row["kind"], row["body"], read_files)}, float(row["at"])
    return bulk_import.pack(replace(Revision(**row), body=body, at=at, blobs=links[row["id"]]))


def _name_branches(connection: Connection, batch: list[bulk_import.Packed]) -> None:
    """A snapshot says which branch it was on, so a branch's lost row can be made again."""
    known = {None, *connection.scalars(select(schema.branches.c.id))}
    for each in batch:
        if each.head.kind == SNAPSHOT and each.head.project_id and each.branch_id not in known:
            known.add(branch_id := str(each.branch_id))
            branches.save(
                connection, each.head.project_id, Branch(branch_id, each.unpacked().body.get("branch"))
            )


def _name_projects(connection: Connection) -> None:
    naming = (schema.entries, schema.branches, schema.repositories, schema.project_aliases)
    for project_id in connection.scalars(union(*(select(each.c.project_id) for each in naming))).all():
        if project_id:
            projects.add(connection, project_id, f"recovered-{short_id(project_id)}")
