"""Writing to ticket memory. The hub judges each write; nothing waits here for it to come back."""

from dataclasses import dataclass
from typing import Any

from wherewasi.engine import Engine
from wherewasi.model.entries import Revision
from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import well_formed
from wherewasi.model.ticket_memories import TICKET_MEMORY, living, read_text
from wherewasi.teams.client import opened
from wherewasi.tickets import local_state, replies
from wherewasi.tickets.open_ticket import Ticket, entries, freshness
from wherewasi.tickets.read import recalled


@dataclass(frozen=True)
class OnConflict:
    """With neither, nothing is written, and the answer says what was in the way."""

    review: bool = False
    force: bool = False


def attach(
    engine: Engine, ticket: Ticket, title: str = "", status: str = "", url: str = ""
) -> replies.Attached:
    """Jira fills in what is not given. The ticket is attached even if Jira fails."""
    given = {"title": title, "status": status, "url": url}
    known, notices = ({}, []) if title and status else _from_jira(engine, ticket.key)
    fields = {name: well_formed(value.strip() or known.get(name, "")) for name, value in given.items()}
    with opened(engine, ticket.team) as team:
        created = team.call("attach_ticket", ticket=ticket.key, **fields)["created"]
        source = freshness(team, None)
        source["notices"] += notices
        memories = living(entries(team, TICKET_MEMORY, ticket.key))
        return {**recalled(team, ticket.key, source, memories), "created": created}


def remember(
    engine: Engine, ticket: Ticket, body: str, kind: str, source_ref: str, way: OnConflict
) -> replies.Written:
    fields = {"body": read_text(body), "kind": kind, "source_ref": source_ref}
    return _write(engine, ticket, "remember_on_ticket", fields, way)


def correct(
    engine: Engine,
    ticket: Ticket,
    source_ref: str,
    body: str,
    way: OnConflict,
    *,
    kind: str = "",
    was_wrong: str = "",
    learning: str = "",
) -> replies.Written:
    fields = {"source_ref": source_ref, "body": read_text(body), "kind": kind}
    fields |= {"was_wrong": was_wrong, "learning": learning}
    return _write(engine, ticket, "correct_on_ticket", fields, way)


def delete(engine: Engine, ticket: Ticket, source_ref: str, way: OnConflict) -> replies.Written:
    return _write(engine, ticket, "delete_on_ticket", {"source_ref": source_ref}, way)


def erase(engine: Engine, ticket: Ticket, source_ref: str, force: bool = False) -> replies.Written:
    """Delete a memory for good, with every earlier text and the requests for review that quote it."""
    return _write(engine, ticket, "erase_on_ticket", {"source_ref": source_ref, "force": force}, None)


def restore(
    engine: Engine, ticket: Ticket, source_ref: str, revision: int, way: OnConflict
) -> replies.Written:
    return _write(engine, ticket, "restore_on_ticket", {"source_ref": source_ref, "revision": revision}, way)


def _write(
    engine: Engine, ticket: Ticket, action: str, fields: dict[str, Any], way: OnConflict | None
) -> replies.Written:
    sent = {name: well_formed(it) if isinstance(it, str) else it for name, it in fields.items()}
    with opened(engine, ticket.team) as team:
        answer = team.call(action, ticket=ticket.key, **sent, **(vars(way) if way else {}))
        if action == "erase_on_ticket":
            team.replica.finish_erasing()
        result, is_finding = answer["result"], "body" in fields
        if is_finding and result in ("inserted", "updated"):
            local_state.count(team, ticket.key, remember_writes=1)
        saved = is_finding and result != "redundant_candidate"
        compliance = local_state.note_activity(team, ticket.key, saved=saved)
    written = replies.Written(
        result=result,
        team=ticket.team.name,
        jira_key=ticket.key,
        source_ref=answer["memory"]["body"]["ref"]
        if "memory" in answer
        else answer["matches"][0]["source_ref"],
        deduped=result == "deduped",
        updated=result == "updated",
        redundant_candidate=result == "redundant_candidate",
        pending_submitted=result == "pending_submitted",
        agent_action=compliance["agent_action"],
        compliance=compliance,
    )
    if "memory" in answer:
        return _with_memory(written, answer, ticket.team.hub.account_id)
    return {
        **written,
        "conflict_reason": answer["conflict_reason"],
        "suggested_action": "await_admin_approval" if answer["pending_id"] else "queue_for_review",
        "matches": answer["matches"],
        "pending_id": answer["pending_id"],
        "note": replies.THEIR_WORDS,
    }


def _with_memory(written: replies.Written, answer: dict[str, Any], my_id: str) -> replies.Written:
    memory, learning = Revision(**answer["memory"]), answer.get("learning")
    return {
        **written,
        "id": memory.entry_id,
        "kind": memory.body["type"],
        "author_name": memory.body["author"],
        "content_hash": replies.content_hash(memory.body["text"]),
        "undeleted": answer["undeleted"],
        "archived_revision": answer["archived_revision"],
        "learning": replies.memory_shape(Revision(**learning), my_id) if learning else None,
    }


def _from_jira(engine: Engine, key: str) -> tuple[dict[str, str], list[str]]:
    if not engine.settings.jira.url:
        return {}, []
    from wherewasi.teams.jira import read_issue

    try:
        issue = read_issue(engine.settings.jira, engine.credentials, key)
    except WherewasiError as error:
        return {}, [f"The title and status are not from Jira. {error.message} {error.hint}"]
    moved = [f"Jira has moved {key} to {issue.key}."] if issue.key != key else []
    return {"title": issue.title, "status": issue.status, "url": issue.url}, moved
