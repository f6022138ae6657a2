"""One entry of any kind, as the JSON of `show` and of its route."""

from typing import TYPE_CHECKING, Any, TypedDict, cast

from wherewasi.model.findings import FINDING, Finding
from wherewasi.model.json_output import Extended, iso_time
from wherewasi.model.memories import Memory, Value
from wherewasi.model.places import Project
from wherewasi.model.session_replies import SessionShape, session_shape
from wherewasi.model.sessions import SESSION, Session
from wherewasi.model.snapshots import Snapshot, Totals

if TYPE_CHECKING:
    from wherewasi.entries.read import Entry


class SavedSnapshot(TypedDict):
    id: str
    totals: Totals
    cuts: tuple[str, ...]


class EntryHead(TypedDict):
    id: str
    kind: str
    at: str


class FromRemoteClient(TypedDict, total=False):
    terminal_tail: str
    thread_id: str


class SnapshotDetails(EntryHead, FromRemoteClient):
    project: Project | None
    next: str | None
    retired_by: str | None
    long_note: str | None
    diff: str


class FromAgent(TypedDict, total=False):
    summary: str
    session_id: str
    memory_class: str
    modality: str
    retention: str
    confidence: float
    related_memory_ids: list[str]


class MemoryDetails(EntryHead, FromAgent):
    project: Project | None
    importance: float
    attributes: dict[str, Any]
    earlier: tuple[Value, ...]


class FindingDetails(TypedDict):
    kind: str
    found_at: str


MemoryReply = Extended[Memory, MemoryDetails]
EntryReply = (
    Extended[Snapshot, SnapshotDetails]
    | MemoryReply
    | Extended[Finding, FindingDetails]
    | Extended[SessionShape, EntryHead]
    | EntryHead
)


def entry_reply(entry: "Entry") -> EntryReply:
    revision = entry.revision
    if entry.snapshot:
        return _snapshot_reply(entry, entry.snapshot)
    if entry.memory:
        return memory_reply(entry)
    if revision.kind == FINDING:
        details = FindingDetails(kind=FINDING, found_at=iso_time(revision.at))
        return Extended(Finding.from_revision(revision), details)
    if revision.kind == SESSION:
        return Extended(session_shape(Session.from_revision(revision)), _head(entry))
    return cast(EntryHead, {**revision.body, **_head(entry)})  # a kind from a newer release


def memory_reply(entry: "Entry") -> MemoryReply:
    memory, body = Memory.from_revision(entry.revision), entry.revision.body
    details: MemoryDetails = {
        **_head(entry),
        "project": entry.project,
        "importance": memory.effective_importance,
        "attributes": body.get("attributes", {}),
        **cast(FromAgent, {name: body[name] for name in FromAgent.__annotations__ if body.get(name)}),
        "earlier": entry.earlier,
    }
    return Extended(memory, details)


def _snapshot_reply(entry: "Entry", snapshot: Snapshot) -> Extended[Snapshot, SnapshotDetails]:
    note, body = snapshot.note, entry.revision.body
    reported = {name: body[name] for name in FromRemoteClient.__annotations__ if name in body}
    details: SnapshotDetails = {
        **_head(entry),
        **cast(FromRemoteClient, reported),
        "project": entry.project,
        "next": note.next if note else None,
        "retired_by": note.retired_by if note else None,
        "long_note": entry.long_note,
        "diff": entry.diff,
    }
    return Extended(snapshot, details)


def _head(entry: "Entry") -> EntryHead:
    return {"id": entry.revision.entry_id, "kind": entry.revision.kind, "at": iso_time(entry.revision.at)}
