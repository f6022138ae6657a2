"""A change to a ticket's memory: what stands in its way, and writing it."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from wherewasi.hub.actions import Answer
from wherewasi.hub.team_log import TOPIC, TeamLog
from wherewasi.model import limits
from wherewasi.model.entries import Revision
from wherewasi.model.errors import InvalidError
from wherewasi.model.ticket_memories import TICKET, TICKET_MEMORY, living, memory_id, preview, ticket_id
from wherewasi.search import words

OVERRIDE, DUPLICATE = "source_ref_override", "semantic_duplicate"
NEW_TICKET = {"title": "", "status": "active", "url": ""}
_SHARED_WORDS = 0.8
_MOST_MATCHES = 5


class MemoryChange(Struct, frozen=True):
    ref: str
    type: str
    text: str
    author: str
    author_id: str
    base: str | None
    """The id of the revision that it replaces."""
    deleted: bool = False


class Conflict(Struct, frozen=True):
    reason: str
    matches: Sequence[Revision]

    @property
    def described(self) -> list[dict[str, Any]]:
        return [
            {
                "capture_id": each.entry_id,
                "source_ref": each.body["ref"],
                "kind": each.body["type"],
                "body_preview": preview(each.body["text"]),
                "author_name": each.body["author"],
                "match_type": "source_ref" if self.reason == OVERRIDE else "words",
            }
            for each in self.matches[:_MOST_MATCHES]
        ]


def at_ref(team: TeamLog, key: str, ref: str) -> Revision | None:
    return team.current(memory_id(team.id, key, ref))


def proposed(team: TeamLog, ref: str, kind: str, text: str, last: Revision | None) -> MemoryChange:
    return MemoryChange(ref, kind, text, team.me.name, team.me.account_id, last.id if last else None)


def is_repeat(change: MemoryChange, last: Revision | None) -> bool:
    fields = ("type", "text", "deleted")
    return last is not None and all(last.body[name] == getattr(change, name) for name in fields)


def overriding(team: TeamLog, *touched: Revision | None) -> Conflict | None:
    theirs = {it.id: it for it in touched if it and it.body["author_id"] != team.me.account_id}
    return Conflict(OVERRIDE, [*theirs.values()]) if theirs else None


def if_living(memory: Revision | None) -> Revision | None:
    return memory if memory and not memory.body["deleted"] else None


def duplicating(text: str, others: Sequence[Revision]) -> Conflict | None:
    """By the share of stemmed words in common, since the hub has no model."""
    own = set(words.terms(text))
    alike = (it for it in others if len(text) / 2 <= len(it.body["text"]) <= len(text) * 2) if own else ()
    shares = [(_share(own, set(words.terms(each.body["text"]))), each) for each in alike]
    near = [each for share, each in sorted(shares, key=lambda pair: -pair[0]) if share >= _SHARED_WORDS]
    return Conflict(DUPLICATE, near) if near else None


def write(team: TeamLog, key: str, change: MemoryChange, action: str) -> Answer:
    last = at_ref(team, key, change.ref)
    if last and is_repeat(change, last):
        return unchanged(last)
    if not if_living(last):
        _make_room(team, key)
    archived = len(team.history(last.entry_id)) if last else None
    fields = {name: value for name, value in asdict(change).items() if name != "base"}
    made = team.put(memory_id(team.id, key, change.ref), TICKET_MEMORY, {TOPIC: key, **fields})
    team.audit(action, f"{key} {change.ref}")
    return {
        "result": "deleted" if change.deleted else "updated" if last else "inserted",
        "memory": asdict(made),
        "undeleted": bool(last and last.body["deleted"]),
        "archived_revision": archived,
    }


def unchanged(memory: Revision) -> Answer:
    return {"result": "deduped", "memory": asdict(memory), "undeleted": False, "archived_revision": None}


def _make_room(team: TeamLog, key: str) -> None:
    if team.current(ticket_id(team.id, key)) is None:
        team.put(ticket_id(team.id, key), TICKET, {TOPIC: key, **NEW_TICKET})
    elif len(living(team.listed(TICKET_MEMORY, key))) >= limits.TICKET_MEMORIES:
        hint = "Update one by its source ref, or delete some."
        raise InvalidError(f"{key} has {limits.TICKET_MEMORIES:,} memories.", hint).because("TICKET_FULL")


def _share(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other)
