"""The journal as Markdown pages: a folder for each project, and a page for each branch and each memory."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, Row

from wherewasi.model.cards import file_location
from wherewasi.model.entries import Revision
from wherewasi.model.ids import short_id
from wherewasi.model.json_output import iso_time
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.memories import MEMORY, Memory
from wherewasi.model.places import Project
from wherewasi.model.snapshots import LONG_NOTE_BLOB, Snapshot
from wherewasi.model.text import counted
from wherewasi.store import asides, blobs, branches, journal, memories, projects, read_all
from wherewasi.transfer.markdown.escape import file_name, front_matter, inline, paragraphs

BRANCHES = "branches"
MEMORIES = "memories"
_EVERY_PROJECT = Project("global", "All projects")
_LISTED_FILES = 10
_RETIRED = {"done": "done", "merge": "merged"}


class MarkdownPage(Struct, frozen=True):
    path: str
    project_id: str
    properties: str
    text: str
    entries: int


class _Names:
    """The first to ask for a name gets it plain."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def give(self, text: str, fallback: str, owner_id: str) -> str:
        name = file_name(text, fallback)
        while name in self._taken:
            name += f"_{file_name(short_id(owner_id), fallback)}"
        self._taken.add(name)
        return name


def every_page(connection: Connection, project_id: str | None) -> Iterator[MarkdownPage]:
    folders = _Names()
    for project in (_EVERY_PROJECT, *sorted(projects.every(connection), key=lambda each: each.id)):
        if project is not _EVERY_PROJECT and not read_all.entry_count(connection, project.id):
            continue
        folder = folders.give(project.name, "project", project.id)
        if project_id in (None, project.id):
            yield from _branch_pages(connection, project, f"{folder}/{BRANCHES}")
            yield from _memory_pages(connection, project, f"{folder}/{MEMORIES}")


def _branch_pages(connection: Connection, project: Project, folder: str) -> Iterator[MarkdownPage]:
    names = _Names()
    for branch in sorted(
        branches.branches_in(connection, project.id), key=lambda each: each.ended_at is not None
    ):
        if not (rows := read_all.on_branch(connection, branch.id)):
            continue
        title = mask_secrets(branch.name or "detached HEAD")
        noted = [revision for row in rows if row.noted and (revision := journal.current(connection, row.id))]
        properties = {
            "project": project.name,
            "branch": title,
            "updated": iso_time(max(row.at for row in rows)),
            "ended": branch.ended_at and iso_time(branch.ended_at),
        }
        blocks = [
            f"# {inline(title)}",
            *(f"- [ ] {inline(aside.text)}" for aside in asides.open_on(connection, branch.id)),
            *(block for revision in noted for block in _note(connection, revision)),
            *_silent([row for row in rows if not row.noted]),
        ]
        path = f"{folder}/{names.give(title, 'branch', branch.id)}.md"
        yield MarkdownPage(path, project.id, front_matter(properties), "\n\n".join(blocks), len(rows))


def _note(connection: Connection, revision: Revision) -> Iterator[str]:
    snapshot = Snapshot.from_revision(revision)
    if not (note := snapshot.note):
        return
    ending = f" ({_RETIRED.get(note.retired_by or '', 'retired')})" if note.retired_at else ""
    yield f"## {_when(note.at)}{ending}"
    whole = blobs.load(connection, revision.blobs.get(LONG_NOTE_BLOB))
    if text := whole or note.hypothesis:
        yield paragraphs(text)
    files = [file_location(file) for file in snapshot.files[:_LISTED_FILES]]
    if files and (more := max(snapshot.totals.files, len(snapshot.files)) - len(files)):
        files.append(f"and {more:,} more")
    facts = {
        "Next": note.next,
        "Files": ", ".join(files),
        "Commit": snapshot.commit and f"{snapshot.commit[:10]} {snapshot.subject or ''}",
        "Typed on": note.carried_from,
        "Id": snapshot.id,
    }
    yield "\n".join(f"- {label}: {inline(value)}" for label, value in facts.items() if value)


def _silent(rows: Sequence[Row[*tuple[Any, ...]]]) -> Iterator[str]:
    if not rows:
        return
    yield "## Snapshots without a note"
    days = ((day, list(group)) for day, group in groupby(rows, key=lambda row: _when(row.at).split()[0]))
    yield "\n".join(
        f"- {day}, {counted(len(group), 'snapshot')}: {inline(group[0].summary)}".removesuffix(": ")
        for day, group in days
    )


def _memory_pages(connection: Connection, project: Project, folder: str) -> Iterator[MarkdownPage]:
    names = _Names()
    for entry_id in read_all.ids_of_kind(
        connection, MEMORY, None if project is _EVERY_PROJECT else project.id
    ):
        current = journal.current(connection, entry_id)
        if current is None or (lineage := memories.lineage(connection, current))[0] != entry_id:
            continue
        memory = Memory.from_revision(current)
        # A fact keeps its page when its value changes.
        title = f"{memory.about} {memory.attribute}" if memory.fact_key else memory.text
        earlier = [each for each in memories.values(connection, current) if each.id != current.id]
        yield MarkdownPage(
            f"{folder}/{names.give(title, 'memory', entry_id)}.md",
            project.id,
            _memory_properties(project, current, memory),
            "\n\n".join([paragraphs(memory.text), *_earlier(memory, earlier)]),
            len(lineage),
        )


def _memory_properties(project: Project, revision: Revision, memory: Memory) -> str:
    labels = ("type", "about", "attribute", "importance", "branch", "source", "ref", "author")
    return front_matter(
        {
            "id": revision.entry_id,
            "project": project.name,
            "date": iso_time(revision.at),
            "tags": ["-".join(tag.split()) for tag in memory.tags],
            "entities": list(memory.entities),
            **{name: getattr(memory, name) for name in labels},
        }
    )


def _earlier(memory: Memory, revisions: list[Revision]) -> Iterator[str]:
    values = [(each.at, Memory.from_revision(each).text) for each in reversed(revisions)]
    if different := [(at, text) for at, text in values if text != memory.text]:
        yield "## Earlier values"
    for at, text in different:
        yield f"### {_when(at)}"
        yield paragraphs(text)


def _when(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).astimezone().strftime("%Y-%m-%d %H:%M")
