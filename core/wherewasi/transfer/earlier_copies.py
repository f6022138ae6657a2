"""Judging whether the file in the way is an earlier export or backup, of which nothing would be lost."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import IO, Any

from sqlalchemy import Connection

from wherewasi.model.encodings import decode_text
from wherewasi.model.text import counted
from wherewasi.store import compare_copy, schema
from wherewasi.store.compare_copy import Held
from wherewasi.transfer import export_records
from wherewasi.transfer.safe_replace import refusal

BACKUP_ID = int.from_bytes(b"wwib")
"""The application id in a backup's header."""
_HEADER_BYTES = 4_096
_NEWER = "was written by a newer release of wherewasi"
_REVISIONS = """
    SELECT id, entry_id, stamp, json_type(body, '$.note') IS 'object',
        (SELECT count(*) FROM revision_blobs WHERE revision_id = revisions.id)
    FROM revisions
"""
# Places in an SQLite file's header.
_WRITE_VERSION = 18
_SCHEMA_COOKIE = slice(40, 44)
_APPLICATION_ID = slice(68, 72)
_WAL = 2


def check_export(connection: Connection, project_id: str | None, path: Path) -> None:
    """Raise unless `path` is a whole export that the next one covers."""
    with path.open("rb") as file:
        _check_header(path, file.readline(_HEADER_BYTES))
        try:
            missing = compare_copy.count_missing(connection, _exported(file), project_id)
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            raise refusal(path, "is an export that was cut short or edited") from error
    if missing and project_id:
        raise refusal(path, f"holds {_entries(missing)} that an export of this project would lose")
    _refuse_missing(path, missing)


def check_backup(connection: Connection, path: Path, is_in_a_home: bool) -> None:
    """Raise unless `path` is a backup that the next one covers."""
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as backup:
            (version,) = backup.execute("SELECT max(version_num) FROM alembic_version").fetchone()
            held = (Held(*row) for row in backup.execute(_REVISIONS))
            if _is_live(path, is_in_a_home):
                raise refusal(path, "is a journal itself, and no backup")
            if int(version) > int(schema.VERSION):
                raise refusal(path, _NEWER)
            missing = compare_copy.count_missing(connection, held, None)
    except (sqlite3.Error, ValueError, TypeError) as error:
        raise refusal(path, "is no backup, or is a damaged one") from error
    _refuse_missing(path, missing)


def _is_live(path: Path, is_in_a_home: bool) -> bool:
    """Tell a journal from a backup of one.

    A journal is in WAL mode from its first use, and a backup is not. The first release left its backups in
    WAL mode, but as SQLite's backup call made them: with one change of schema, where a journal has had many.
    """
    with path.open("rb") as file:
        header = file.read(_APPLICATION_ID.stop)
    if header[_WRITE_VERSION] != _WAL:
        return False
    was_put_to_use = is_in_a_home or int.from_bytes(header[_APPLICATION_ID]) == BACKUP_ID
    return was_put_to_use or int.from_bytes(header[_SCHEMA_COOKIE]) != 1


def _check_header(path: Path, line: bytes) -> None:
    try:
        version = _fields(line).get(export_records.HEADER_KEY)
    except (ValueError, RecursionError):
        version = None
    if not isinstance(version, int):
        raise refusal(path, "is not a file that `export` wrote")
    if version > export_records.FORMAT:
        raise refusal(path, _NEWER)


def _exported(file: IO[bytes]) -> Iterator[Held]:
    """Yield the revisions after an export's header, and raise `ValueError` unless it is whole."""
    lines = (line for line in file if not line.isspace())
    for count, line in enumerate(lines):
        fields = _fields(line)
        record = fields[export_records.RECORD_KEY]
        if record == export_records.END and fields["records"] == count and next(lines, None) is None:
            return
        if record == export_records.END or record not in export_records.RECORDS:
            break
        if record == export_records.REVISION:
            yield Held(
                id=str(fields["id"]),
                entry_id=str(fields["entry_id"]),
                stamp=int(fields["stamp"]),
                has_note=isinstance(dict(fields["body"]).get("note"), dict),
                blob_count=len(fields.get("blobs", ())),
            )
    raise ValueError("The export does not end as it should.")


def _fields(line: bytes) -> dict[str, Any]:
    value = json.loads(decode_text(line))
    if not isinstance(value, dict):
        raise ValueError("The line is not an object.")
    return value


def _refuse_missing(path: Path, missing: int) -> None:
    if missing:
        why = f"holds {_entries(missing)} that this journal lacks, whole or in part"
        raise refusal(path, why, "Take them in first with `wherewasi import`, name another file")


def _entries(count: int) -> str:
    return counted(count, "entry", "entries")
