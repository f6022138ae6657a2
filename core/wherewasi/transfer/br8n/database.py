"""Reading brain.db. Its vectors are in tables that need an extension, and those are never touched."""

import json
import sqlite3
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from wherewasi.model.errors import InvalidError, UnavailableError, WherewasiError
from wherewasi.model.text import decode, one_line, shorten
from wherewasi.transfer.br8n.items import FINDING, JOURNAL, NOTE, SNAPSHOT, Row, Unreadable
from wherewasi.transfer.json_lines import Progress, Source

_NEEDED = {
    "projects": ("id", "name"),
    "kbs": ("id", "project_id", "name"),
    "findings": ("id", "kb_id", "content", "created_at"),
}
_OPTIONAL = ("title", "category", "tags", "provenance", "metadata")
_ACTIVITY_PROJECT, _JOURNAL_PROJECT = "__activity__", "__journal__"
_ROWS_BETWEEN_REPORTS = 500
_PRIMARY_CODE = 0xFF


def read_database(source: Source, copy: Path, progress: Progress) -> Generator[Row | Unreadable]:
    try:
        with closing(sqlite3.connect(copy)) as database:
            database.text_factory = decode
            database.execute("PRAGMA trusted_schema = OFF")
            _check_whole(database, source, copy)
            _check_tables(database, source)
            yield from _rows(database, progress)
    except (sqlite3.Error, UnicodeDecodeError) as error:  # SQLite's message may quote damaged bytes
        raise _explained(source, error) from error


def _check_whole(database: sqlite3.Connection, source: Source, copy: Path) -> None:
    if (result := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise _damaged(source, result.splitlines()[-1])
    # SQLite reads the missing end of a last page as zeros.
    if copy.stat().st_size % database.execute("PRAGMA page_size").fetchone()[0]:
        raise _damaged(source, "it ends in the middle of a page")


def _check_tables(database: sqlite3.Connection, source: Source) -> None:
    for table, needed in _NEEDED.items():
        columns = _columns(database, table)
        if missing := [name for name in needed if name not in columns]:
            lack = f"its table `{table}` has no `{missing[0]}`" if columns else f"it has no table `{table}`"
            raise InvalidError(
                f"{source.name} is an SQLite database, but not br8n's: {lack}.",
                "br8n keeps its own at ~/.br8n/brain.db. Copy that with its -wal file, if it has one.",
            )


def _columns(database: sqlite3.Connection, table: str) -> set[str]:
    """None for a view or a virtual table."""
    query = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ? AND rootpage > 0"
    if not database.execute(query, [table]).fetchone():
        return set()
    return {name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", [table])}


def _rows(database: sqlite3.Connection, progress: Progress) -> Iterator[Row | Unreadable]:
    names = dict(database.execute("SELECT id, name FROM projects"))
    places = {
        kb_id: (_text(names[project_id]), _text(branch))
        for kb_id, project_id, branch in database.execute("SELECT id, project_id, name FROM kbs")
        if project_id in names
    }
    _gather_sessions(database)
    present = _columns(database, "findings")
    columns = [*_NEEDED["findings"], *(name for name in _OPTIONAL if name in present)]
    session = "SELECT properties FROM temp.sessions WHERE label = findings.id"
    (total,) = database.execute("SELECT count(*) FROM findings").fetchone()
    for number, values in enumerate(
        database.execute(f"SELECT {', '.join(columns)}, ({session}) FROM findings")
    ):
        fields = dict(zip([*columns, "session"], values, strict=True))
        where = f"finding {_text(fields['id'])}" if fields["id"] else f"row {number + 1} of findings"
        if (place := places.get(fields["kb_id"])) is None:
            yield Unreadable(where, "Its project or branch is not in the database.")
        elif place[0] != _ACTIVITY_PROJECT:
            yield _row(where, fields, *place)
        if number % _ROWS_BETWEEN_REPORTS == 0:
            progress("Reading", number, total)


def _gather_sessions(database: sqlite3.Connection) -> None:
    """Only br8n's activity graph has a snapshot's time with its offset."""
    database.execute("CREATE TEMP TABLE sessions (label TEXT PRIMARY KEY, properties)")
    if {"type", "label", "properties"} <= _columns(database, "kg_nodes"):
        nodes = "SELECT label, properties FROM kg_nodes WHERE type = 'session'"
        database.execute(f"INSERT OR IGNORE INTO temp.sessions {nodes}")


def _row(where: str, fields: dict[str, Any], project: str, branch: str) -> Row:
    metadata, session = (_json(fields.get(name), dict) for name in ("metadata", "session"))
    origin = next((each for each in _json(fields.get("provenance"), list) if isinstance(each, dict)), {})
    kind = _kind(fields, project, origin)
    # For a file that br8n took in from its vault, the path is the file's.
    folder = "" if origin.get("source") == "vault-adopted" else _text(origin.get("path"))
    return Row(
        where,
        _text(fields["id"]),
        kind,
        _text(origin.get("project")) if kind == JOURNAL else project,
        branch,
        _text(fields.get("title")),
        _text(fields["content"]),
        _text(fields["created_at"]),
        tags=tuple(map(_text, _json(fields.get("tags"), list))),
        next_action=_text(metadata.get("next_action")),
        hypothesis=_text(metadata.get("hypothesis")),
        thread_id=_text(metadata.get("thread_id")),
        folder=folder,
        captured=_text(session.get("captured_at")),
        url=_text(origin.get("url")),
        query=_text(origin.get("query")),
    )


def _kind(fields: dict[str, Any], project: str, origin: dict[str, Any]) -> str:
    """Explore's categories are whatever a model chose, so one of them may be `note`."""
    category = _text(fields.get("category"))
    if project == _JOURNAL_PROJECT:
        return JOURNAL
    if category in (SNAPSHOT, NOTE, JOURNAL) and "url" not in origin:
        return category
    return SNAPSHOT if not category and "\n*Captured " in _text(fields["content"]) else FINDING


def _text(value: object) -> str:
    """Any SQLite column can hold any type."""
    if isinstance(value, bytes):
        return decode(value)
    return str(value) if isinstance(value, str | int | float) else ""


def _json(value: object, container: type) -> Any:
    """Empty where it is damaged: the row's text is still worth having."""
    try:
        found = json.loads(_text(value))
    except (ValueError, RecursionError):
        return container()
    return found if isinstance(found, container) else container()


def _explained(source: Source, error: Exception) -> WherewasiError:
    code = getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
        return UnavailableError(
            f"Cannot read the copy of {source.name}: {error}.",
            "Check that TMPDIR has room for it. Nothing was imported.",
        )
    return _damaged(source, str(error))


def _damaged(source: Source, sign: str) -> InvalidError:
    return InvalidError(
        f"{source.name} is damaged or cut short ({shorten(one_line(sign), 200)}).",
        "Copy it again with br8n stopped, or rescue it with sqlite3's `.recover`. Nothing was imported.",
    )
