"""Memories as the JSON that agents read. Fields are only ever added."""

from collections.abc import Iterable
from typing import NotRequired, TypedDict, cast

from wherewasi.model.entries import Revision
from wherewasi.model.memories import Memory, Value
from wherewasi.model.session_replies import given, utc_time
from wherewasi.model.sessions import SESSION
from wherewasi.model.text import shorten

CONVERSATION = "conversation"
_SUMMARY_CHARS = 240
_EARLIER_VALUES = 5


class EarlierValue(TypedDict):
    content: str
    effectiveAt: str


class MemoryShape(TypedDict):
    id: str
    projectId: str | None
    content: str
    summary: str
    tags: list[str]
    source: str
    sessionId: str | None
    createdAt: str
    plannedFor: NotRequired[str]
    similarity: NotRequired[float]
    earlier: NotRequired[list[EarlierValue]]
    embedded: NotRequired[bool]


def memory_shape(
    revision: Revision, earlier: Iterable[Value] = (), similarity: float | None = None
) -> MemoryShape:
    memory, body = Memory.from_revision(revision), revision.body
    by_agent = memory.source == CONVERSATION or "memory_class" in body
    past = [{"content": each.text, "effectiveAt": utc_time(each.at)} for each in earlier][:_EARLIER_VALUES]
    always = {
        "id": revision.entry_id,
        "projectId": revision.project_id,
        "content": memory.text,
        "summary": str(body.get("summary") or shorten(" ".join(memory.text.split()), _SUMMARY_CHARS)),
        "tags": list(memory.tags),
        "source": SESSION if memory.source == SESSION else CONVERSATION if by_agent else "manual",
        "sessionId": body.get("session_id"),
        "createdAt": utc_time(revision.at),
    }
    planned_for = utc_time(memory.planned_at) if memory.planned_at else None
    return cast(
        MemoryShape, given(always, plannedFor=planned_for, similarity=similarity, earlier=past or None)
    )
