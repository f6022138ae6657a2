"""What br8n calls a finding, from its database or its vault, as the entry that it will be here."""

from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.model import limits
from wherewasi.model.errors import InvalidError
from wherewasi.model.findings import Finding
from wherewasi.model.ids import derived_id
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.memories import Memory, checked
from wherewasi.model.notes import read_note
from wherewasi.model.remote_snapshots import Report, absolute_folder, reported_name
from wherewasi.model.snapshots import IMPORT
from wherewasi.model.text import one_line, printable, shorten
from wherewasi.model.times import is_moment, read_moment
from wherewasi.transfer.br8n.snapshot_text import read_snapshot_text

SOURCE = "br8n"
SNAPSHOT, NOTE, JOURNAL, FINDING = "snapshot", "note", "journal", "finding"
_JOURNAL_TYPES = ("insight", "reflection", "reference", "decision")
_QUOTED_CHARS = 60


class Row(Struct, frozen=True):
    """As br8n has it: not checked, and not masked."""

    where: str
    """How the user can find it."""
    id: str
    kind: str
    project: str
    branch: str
    title: str
    content: str
    created: str
    tags: tuple[str, ...] = ()
    next_action: str = ""
    hypothesis: str = ""
    thread_id: str = ""
    folder: str = ""
    captured: str = ""
    """The snapshot's time as the client sent it."""
    url: str = ""
    query: str = ""


class Unreadable(Struct, frozen=True):
    where: str
    cause: str


class StagedEntry(Struct, frozen=True):
    entry_id: str
    at: float
    written_at: float
    project: str
    """Empty for a journal entry, which belongs to every project."""
    branch: str
    folder: str | None
    content: Report | Memory | Finding
    unlisted_files: int = 0


def read_item(row: Row, now: float) -> StagedEntry:
    """The entry's id must stay what it is, or a later release would import everything again."""
    if not row.id:
        raise InvalidError("It has no id.", "Give it one.")
    if not (row.content.strip() or row.title.strip() or row.hypothesis.strip()):
        raise InvalidError("It has no text.", "Remove it.")
    project, branch = "", ""
    if row.kind != JOURNAL:
        project, branch = reported_name(row.project, "project"), reported_name(row.branch, "branch")
    if row.kind == SNAPSHOT:
        return _snapshot(row, project, branch, now)
    at = min(_created(row), now)
    content = _finding(row) if row.kind == FINDING else _memory(row)
    return StagedEntry(
        derived_id(SOURCE, row.id), at, at, project, branch, absolute_folder(row.folder), content
    )


def _snapshot(row: Row, project: str, branch: str, now: float) -> StagedEntry:
    text = read_snapshot_text(row.content.replace("\r\n", "\n"), row.hypothesis.replace("\r\n", "\n"))
    exact, rough = _in_utc(row.captured), _in_utc(text.captured)
    written_at = min(_created(row, otherwise=exact or rough), now)
    # The text drops the offset, which east of Greenwich puts a snapshot after the time it was stored at.
    at = min(exact or min(rough or written_at, written_at), now)
    note = read_note(text.hypothesis if row.content.strip() else row.hypothesis or row.title, row.next_action)
    trigger = text.report.trigger or next((tag for tag in row.tags if tag != SNAPSHOT), IMPORT)
    report = replace(text.report, at=at, trigger=trigger, note=note, thread_id=row.thread_id)
    folder = absolute_folder(row.folder)
    return StagedEntry(
        derived_id(SOURCE, row.id), at, written_at, project, branch, folder, report, text.unlisted_files
    )


def _memory(row: Row) -> Memory:
    title, content, step = (printable(it).strip() for it in (row.title, row.content, row.next_action))
    # br8n makes a missing title from the text's first line.
    heading = "" if content.lstrip("# ").startswith(title.lstrip("# ")) else title
    tags = [_label(tag) for tag in row.tags if tag != row.kind]
    kind = tags.pop(0) if row.kind == JOURNAL and tags and tags[0] in _JOURNAL_TYPES else row.kind
    memory = Memory(
        "\n\n".join(filter(None, (heading, content, step and f"Next: {step}"))),
        type=kind,
        tags=(row.kind, *tags[: limits.LABELS - 1]),
        entities=(_label(row.project),) if row.kind == JOURNAL else (),
        source=SOURCE,
    )
    return checked(memory)


def _finding(row: Row) -> Finding:
    url = mask_secrets(one_line(row.url)).strip()
    query = _label(row.query)
    finding = Finding(
        source=SOURCE,
        key=_label(row.id),
        title=_label(row.title or row.content),
        text=shorten(mask_secrets(printable(row.content)).strip(), limits.MEMORY_CHARS),
        why=f"br8n found it by searching for “{query}”." if query else "br8n's explore found it.",
    )
    return replace(finding, url=url) if url.startswith(("http://", "https://")) else finding


def _label(text: str) -> str:
    return shorten(mask_secrets(one_line(text)).strip(), limits.LABEL_CHARS)


def _created(row: Row, otherwise: float | None = None) -> float:
    try:
        return read_moment(row.created)
    except ValueError as error:
        if otherwise:
            return otherwise
        shown = shorten(_label(row.created), _QUOTED_CHARS)
        raise InvalidError(f"Its time “{shown}” {error}.", "Write it as 2025-03-14T09:30:00Z.") from error


def _in_utc(text: str) -> float | None:
    """br8n takes any text for a snapshot's time, and calls one with no zone UTC."""
    try:
        moment = datetime.fromisoformat(text.strip())
        seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return None
    return seconds if is_moment(seconds) else None
