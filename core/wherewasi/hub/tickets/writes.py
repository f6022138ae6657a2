"""Ticket memory's writes, and the rules by which they merge."""

from collections.abc import Sequence

from msgspec.structs import replace

from wherewasi.hub.actions import Answer
from wherewasi.hub.team_actions import TeamRequest, team_action
from wherewasi.hub.team_log import TOPIC, TeamLog
from wherewasi.hub.tickets import reviews
from wherewasi.hub.tickets.changes import (
    NEW_TICKET,
    Conflict,
    MemoryChange,
    at_ref,
    duplicating,
    if_living,
    is_repeat,
    overriding,
    proposed,
    unchanged,
    write,
)
from wherewasi.model.entries import Revision
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.ids import new_id, short_id
from wherewasi.model.teams import EDITOR, OWNER
from wherewasi.model.text import shorten
from wherewasi.model.ticket_ids import ticket_key
from wherewasi.model.ticket_memories import (
    LEARNING,
    RESEARCH,
    TICKET,
    TICKET_MEMORY,
    living,
    no_such_memory,
    read_label,
    read_link,
    read_ref,
    read_text,
    read_type,
    ticket_id,
)

_QUOTED_CHARS = 2_000


class OnTicket(TeamRequest):
    ticket: str

    @property
    def key(self) -> str:
        return ticket_key(self.ticket)


class Attaching(OnTicket):
    title: str = ""
    status: str = ""
    url: str = ""


class Changing(OnTicket):
    source_ref: str = ""
    review: bool = False
    """A conflict goes to the queue."""
    force: bool = False


class Remembering(Changing):
    body: str
    kind: str = ""
    """Without one, a memory keeps its kind, and a new one is research."""


class Correcting(Remembering):
    was_wrong: str = ""
    learning: str = ""


class Restoring(Changing):
    revision: int


@team_action(EDITOR)
def attach_ticket(team: TeamLog, sent: Attaching) -> Answer:
    """What is left empty stays as it is."""
    title, status = read_label(sent.title, "title"), read_label(sent.status, "status")
    given = {"title": title, "status": status, "url": read_link(sent.url)}
    given = {name: value for name, value in given.items() if value}
    last = team.current(entry_id := ticket_id(team.id, sent.key))
    if last is None or any(last.body[name] != value for name, value in given.items()):
        team.put(entry_id, TICKET, {TOPIC: sent.key, **({} if last else NEW_TICKET), **given})
        team.audit("ticket_attach", sent.key)
    return {"created": last is None}


@team_action(EDITOR)
def remember_on_ticket(team: TeamLog, sent: Remembering) -> Answer:
    # Every memory gets a source ref, so that each can be corrected.
    ref = read_ref(sent.source_ref.strip() or f"{sent.key}#{short_id(new_id(team.now))}")
    last = at_ref(team, sent.key, ref)
    change = _reworded(team, sent, ref, last)
    if last:
        return _judge(team, sent, "remember", [change], _overrides(team, change, last))
    others = living(team.listed(TICKET_MEMORY, sent.key))
    if same := next((each for each in others if each.body["text"] == change.text), None):
        return unchanged(same)
    if (conflict := duplicating(change.text, others)) and not sent.force:
        # If it is approved, it takes the place of the one that it is most like.
        change = replace(change, ref=conflict.matches[0].body["ref"], base=conflict.matches[0].id)
    return _judge(team, sent, "remember", [change], conflict)


@team_action(EDITOR)
def correct_on_ticket(team: TeamLog, sent: Correcting) -> Answer:
    """The correction and its learning are written together, or not at all."""
    last = _target(team, sent)
    change = _reworded(team, sent, last.body["ref"], last)
    if sent.kind and change.type == LEARNING != last.body["type"]:
        raise InvalidError("A correction cannot be a learning.", "Give the learning beside it instead.")
    changes, conflict = [change], _overrides(team, change, last)
    if lesson := _lesson(sent, change.text):
        earlier = at_ref(team, sent.key, ref := read_ref(f"{change.ref}/learning"))
        changes.append(proposed(team, ref, LEARNING, read_text(lesson), earlier))
        conflict = conflict or _overrides(team, changes[-1], earlier)
    return _judge(team, sent, "correct", changes, conflict)


@team_action(EDITOR)
def delete_on_ticket(team: TeamLog, sent: Changing) -> Answer:
    last = _target(team, sent)
    change = replace(proposed(team, last.body["ref"], last.body["type"], "", last), deleted=True)
    return _judge(team, sent, "delete", [change], _overrides(team, change, last))


@team_action(EDITOR)
def restore_on_ticket(team: TeamLog, sent: Restoring) -> Answer:
    """The words go back under their author's name. So undoing a teammate's deletion is an override too."""
    last = _target(team, sent)
    chain = team.history(last.entry_id)
    if not 1 <= sent.revision <= len(chain) or (old := chain[sent.revision - 1]).body["deleted"]:
        cause = f"“{last.body['ref']}” has no text at that revision."
        raise NotFoundError(cause, "`wherewasi ticket history` numbers them.").because("REVISION_NOT_FOUND")
    fields = {name: old.body[name] for name in ("ref", "type", "text", "author", "author_id")}
    change = MemoryChange(**fields, base=last.id)
    conflict = None if is_repeat(change, last) else overriding(team, last) or overriding(team, old)
    return _judge(team, sent, "restore", [change], conflict)


def _judge(
    team: TeamLog, sent: Changing, action: str, changes: Sequence[MemoryChange], conflict: Conflict | None
) -> Answer:
    if sent.force:
        team.require(OWNER)
    if conflict is None or sent.force:
        named = f"ticket_force_{action}" if conflict else f"ticket_{action}"
        first, *rest = [write(team, sent.key, each, named) for each in changes]
        return first | {"learning": rest[0]["memory"] if rest else None}
    return {
        "result": "pending_submitted" if sent.review else "redundant_candidate",
        "conflict_reason": conflict.reason,
        "matches": conflict.described,
        "pending_id": reviews.submit(team, sent.key, action, changes, conflict) if sent.review else None,
    }


def _overrides(team: TeamLog, change: MemoryChange, last: Revision | None) -> Conflict | None:
    return None if is_repeat(change, last) else overriding(team, if_living(last))


def _target(team: TeamLog, sent: Changing) -> Revision:
    if (found := at_ref(team, sent.key, ref := read_ref(sent.source_ref))) is None:
        raise no_such_memory(sent.key, ref)
    return found


def _reworded(team: TeamLog, sent: Remembering, ref: str, last: Revision | None) -> MemoryChange:
    kind = read_type(sent.kind or (last.body["type"] if last else RESEARCH))
    return proposed(team, ref, kind, read_text(sent.body), last)


def _lesson(sent: Correcting, corrected: str) -> str:
    wrong, learning = sent.was_wrong.strip(), sent.learning.strip()
    if not wrong:
        return learning
    return f"Was wrong: {wrong}\n{learning or 'Prefer: ' + shorten(corrected, _QUOTED_CHARS)}"
