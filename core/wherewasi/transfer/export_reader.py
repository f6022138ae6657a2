"""Reading an export into memory: checked, masked and ready to write."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from wherewasi.model.entries import Revision
from wherewasi.model.errors import InvalidError, UnavailableError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.remote_snapshots import absolute_folder, reported_name
from wherewasi.model.text import well_formed
from wherewasi.store import blobs, bulk_import
from wherewasi.store.read_all import Space
from wherewasi.transfer import export_records
from wherewasi.transfer.clean_json import cleaned
from wherewasi.transfer.export_records import (
    BlobRecord,
    BranchRecord,
    Clone,
    EndRecord,
    ProjectRecord,
    ReportedAs,
)
from wherewasi.transfer.import_validation import REMEDY, check, check_commit, check_revision
from wherewasi.transfer.json_lines import Line, Source

_COPY_AGAIN = "Copy the whole file again, or export again."


@dataclass
class Archive:
    spaces: dict[str, Space] = field(default_factory=dict)
    projects: dict[str, ProjectRecord] = field(default_factory=dict)
    branches: dict[str, BranchRecord] = field(default_factory=dict)
    texts: dict[str, bytes] = field(default_factory=dict)
    revisions: dict[str, bulk_import.Packed] = field(default_factory=dict)
    line_numbers: dict[str, int] = field(default_factory=dict)
    """Of the projects, branches and revisions, by id."""
    hashes: dict[str, str] = field(default_factory=dict)
    """From each blob's hash in the file to its hash once masked."""


def is_export(first: Line) -> bool:
    """Also for one that has lost its header, whose diffs would otherwise be taken for memories."""
    fields = first.fields
    is_record = fields.get(export_records.RECORD_KEY) in export_records.RECORDS and (
        "text" not in fields or "hash" in fields
    )
    return export_records.HEADER_KEY in fields or is_record


def read_archive(source: Source, header: Line, lines: Iterator[Line]) -> Archive:
    _check_header(source, header)
    archive, last = Archive(), header
    for count, last in enumerate(lines):
        with source.blaming(last.number):
            if last.fields.get(export_records.RECORD_KEY) == export_records.END:
                _check_end(last, count)
                break
            _take(archive, last)
    else:
        raise source.fault(last.number, "The export stops here, without its closing line.", _COPY_AGAIN)
    if extra := next(lines, None):
        raise source.fault(extra.number, "This follows the export's closing line.", "Import each file apart.")
    _check_links(source, archive)
    return archive


def _check_header(source: Source, header: Line) -> None:
    found = header.fields.get(export_records.HEADER_KEY)
    if type(found) is not int or found < 1:
        cause = f'This export does not start with {{"{export_records.HEADER_KEY}": {export_records.FORMAT}}}.'
        raise source.fault(header.number, cause, _COPY_AGAIN)
    if found > export_records.FORMAT:
        raise UnavailableError(
            f"{source.name} was written by a newer release of wherewasi "
            f"(format {found}; this one reads up to {export_records.FORMAT}).",
            "Upgrade wherewasi. Nothing was imported.",
        )


def _check_end(line: Line, count: int) -> None:
    if (stated := EndRecord(**check(EndRecord, line.fields)).records) != count:
        raise InvalidError(
            f"The export was written with {stated:,} records, and has {count:,}.",
            f"If you changed it on purpose, set `records` to {count}. If not, copy it again.",
        )


def _take(archive: Archive, line: Line) -> None:
    fields = line.fields
    match fields.get(export_records.RECORD_KEY):
        case export_records.SPACE:
            space = Space(**check(Space, fields))
            archive.spaces[space.id] = Space(space.id, *map(well_formed, (space.kind, space.name)))
        case export_records.PROJECT:
            project = read_project(fields)
            archive.projects[_claim(archive, line, project)] = project
        case export_records.BRANCH:
            branch = BranchRecord(**check(BranchRecord, fields))
            archive.branches[_claim(archive, line, branch)] = branch
        case export_records.BLOB:
            _take_blob(archive, BlobRecord(**check(BlobRecord, fields)))
        case export_records.REVISION:
            revision = _revision(archive, fields)
            archive.revisions[_claim(archive, line, revision)] = bulk_import.pack(revision)
        case _:
            raise InvalidError(f"`record` must be one of {', '.join(export_records.RECORDS)}.", REMEDY)


def _claim(archive: Archive, line: Line, record: ProjectRecord | BranchRecord | Revision) -> str:
    if record.id in archive.line_numbers:
        raise InvalidError(f"Line {archive.line_numbers[record.id]} has the same `id`.", REMEDY)
    archive.line_numbers[record.id] = line.number
    return record.id


def read_project(fields: dict[str, Any]) -> ProjectRecord:
    known = check(ProjectRecord, fields)
    clones = tuple(Clone(**cleaned(check(Clone, each), well_formed)) for each in known.get("clones", ()))
    for clone in clones:
        check_commit(clone.root_commit, "clones[].root_commit")
    pairs = tuple(
        ReportedAs(reported_name(each["name"], "project"), absolute_folder(each.get("folder")))
        for each in known.get("reported", ())
    )
    return replace(
        ProjectRecord(**known), origins=tuple(known.get("origins", ())), clones=clones, reported=pairs
    )


def _take_blob(archive: Archive, blob: BlobRecord) -> None:
    if blobs.hash_of(blob.text) != blob.hash:
        raise InvalidError("The text does not match its `hash`, so one of them was changed.", _COPY_AGAIN)
    digest, archive.texts[digest] = blobs.pack(mask_secrets(blob.text))
    archive.hashes[blob.hash] = digest


def _revision(archive: Archive, fields: dict[str, Any]) -> Revision:
    given = Revision(**check(Revision, {"project_id": None} | fields))
    revision = replace(given, body=cleaned(given.body, mask_secrets))
    check_revision(revision)
    _check_named("space_id", revision.space_id, archive.spaces)
    _check_named("project_id", revision.project_id, archive.projects)
    for digest in revision.blobs.values():
        _check_named("blobs", digest, archive.hashes)
    return replace(revision, blobs={role: archive.hashes[digest] for role, digest in revision.blobs.items()})


def _check_links(source: Source, archive: Archive) -> None:
    for project in archive.projects.values():
        with source.blaming(archive.line_numbers[project.id]):
            _check_named("merged_into", project.merged_into, archive.projects)
    for branch in archive.branches.values():
        with source.blaming(archive.line_numbers[branch.id]):
            _check_named("project_id", branch.project_id, archive.projects)
            _check_named("merged_into", branch.merged_into, archive.branches)


def _check_named(name: str, wanted: str | None, among: dict[str, Any]) -> None:
    if wanted is not None and wanted not in among:
        raise InvalidError(
            f"`{name}` names something that the export lacks, or has only further down.", REMEDY
        )
