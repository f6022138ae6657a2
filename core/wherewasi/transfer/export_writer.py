"""Writing the journal as JSON Lines. The same journal always gives the same bytes."""

import json
from collections.abc import Iterator, Mapping
from typing import IO, Any

from msgspec import to_builtins
from msgspec.structs import asdict
from sqlalchemy import Connection

from wherewasi.store import branches, projects, read_all, reported_names, repositories
from wherewasi.transfer import export_records
from wherewasi.transfer.export_records import (
    BlobRecord,
    BranchRecord,
    Clone,
    EndRecord,
    ProjectRecord,
    ReportedAs,
)
from wherewasi.transfer.json_lines import Progress

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
# JSON allows these in a string, but many programs end a line at them.
_LINE_ENDINGS = "\x85\u2028\u2029"


def write_export(connection: Connection, project_id: str | None, file: IO[bytes], progress: Progress) -> int:
    """Returns the number of entries."""
    total = read_all.entry_count(connection, project_id)
    file.write(_line({export_records.HEADER_KEY: export_records.FORMAT}))
    written = revisions = 0
    for name, fields in _records(connection, project_id):
        file.write(_line({export_records.RECORD_KEY: name, **fields}))
        written, revisions = written + 1, revisions + (name == export_records.REVISION)
        if written % 500 == 0:
            progress("Exporting", min(revisions, total), total)
    file.write(_line({export_records.RECORD_KEY: export_records.END, **asdict(EndRecord(written))}))
    return total


def _records(connection: Connection, project_id: str | None) -> Iterator[tuple[str, Mapping[str, Any]]]:
    project_ids = read_all.project_ids(connection, project_id)
    for space in read_all.every_space(connection):
        yield export_records.SPACE, asdict(space)
    for project in project_records(connection, project_ids):
        fields = to_builtins(project)
        if not project.reported:  # so that a journal with none gives the bytes that it always has
            del fields["reported"]
        yield export_records.PROJECT, fields
    for owner in project_ids:
        for branch in branches.branches_in(connection, owner):
            yield export_records.BRANCH, asdict(BranchRecord(**asdict(branch)))
    for digest, text in read_all.every_text(connection, project_id):
        yield export_records.BLOB, asdict(BlobRecord(digest, text))
    for revision in read_all.every_revision(connection, project_id):
        yield export_records.REVISION, asdict(revision)


def project_records(connection: Connection, project_ids: list[str]) -> Iterator[ProjectRecord]:
    local = [each for each in repositories.every(connection) if each.origin is None]
    waiting = reported_names.without_repository(connection)
    for project_id in project_ids:
        clones = {Clone(each.root_commit, each.birthmark) for each in local if each.project_id == project_id}
        origins = tuple(projects.origins(connection, project_id))
        joint = projects.follow(connection, project_id)
        yield ProjectRecord(
            project_id,
            projects.name_of(connection, project_id) or "",
            None if joint == project_id else joint,
            origins,
            tuple(sorted(clones - {Clone()}, key=repr)),
            tuple(
                ReportedAs(it.name, it.folder)
                for it in waiting
                if it.project_id == project_id and not origins
            ),
        )


def _line(fields: Mapping[str, Any]) -> bytes:
    r"""A byte that is not UTF-8 is a lone surrogate here, and so becomes the JSON escape `\udce9`."""
    text = _ENCODER.encode(fields)
    for character in _LINE_ENDINGS:
        text = text.replace(character, f"\\u{ord(character):04x}")
    return text.encode("utf-8", "backslashreplace") + b"\n"
