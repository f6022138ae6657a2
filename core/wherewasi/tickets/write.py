"""Writing to ticket memory. The hub judges each write; nothing waits here for it to come back."""

from wherewasi.engine import Engine
from wherewasi.model.entries import Revision
from wherewasi.model.errors import WherewasiError
from wherewasi.model.teams import OnConflict
from wherewasi.model.ticket_memories import TICKET_MEMORY, living, read_text
from wherewasi.store.blobs import hash_of
from wherewasi.teams.client import HubAnswer, Team, opened
from wherewasi.tickets import local_state, replies
from wherewasi.tickets.open_ticket import Ticket, entries, freshness
from wherewasi.tickets.read import recalled


def attach(
    engine: Engine, ticket: Ticket, title: str = "", status: str = "", url: str = ""
) -> replies.Attached:
    """Jira fills in what is not given. The ticket is attached even if Jira fails."""
    given = {"title": title, "status": status, "url": url}
    known, notices = ({}, []) if title and status else _from_jira(engine, ticket.key)
    fields = {name: value.strip() or known.get(name, "") for name, value in given.items()}
    with opened(engine, ticket.team) as team:
        created = team.attach_ticket(ticket.key, **fields)
        source = freshness(team, None)
        source["notices"] += notices
        memories = living(entries(team, TICKET_MEMORY, ticket.key))
        return {**recalled(team, ticket.key, source, memories), "created": created}


def remember(
    engine: Engine, ticket: Ticket, body: str, kind: str, source_ref: str, way: OnConflict
) -> replies.Written:
    text = read_text(body)
    with opened(engine, ticket.team) as team:
        answer = team.remember_on_ticket(ticket.key, source_ref, text, way, kind)
        return _written(team, ticket, answer, has_text=True)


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
    text = read_text(body)
    with opened(engine, ticket.team) as team:
        answer = team.correct_on_ticket(ticket.key, source_ref, text, way, kind, was_wrong, learning)
        return _written(team, ticket, answer, has_text=True)


def delete(engine: Engine, ticket: Ticket, source_ref: str, way: OnConflict) -> replies.Written:
    with opened(engine, ticket.team) as team:
        return _written(team, ticket, team.delete_on_ticket(ticket.key, source_ref, way))


def erase(engine: Engine, ticket: Ticket, source_ref: str, force: bool = False) -> replies.Written:
    """Delete a memory for good, with every earlier text and the requests for review that quote it."""
    with opened(engine, ticket.team) as team:
        answer = team.erase_on_ticket(ticket.key, source_ref, force)
        team.replica.finish_erasing()
        return _written(team, ticket, answer)


def restore(
    engine: Engine, ticket: Ticket, source_ref: str, revision: int, way: OnConflict
) -> replies.Written:
    with opened(engine, ticket.team) as team:
        return _written(team, ticket, team.restore_on_ticket(ticket.key, source_ref, revision, way))


def _written(team: Team, ticket: Ticket, answer: HubAnswer, has_text: bool = False) -> replies.Written:
    """Count the write on this machine, and turn the hub's answer into the reply."""
    result = answer["result"]
    if has_text and result in ("inserted", "updated"):
        local_state.count(team, ticket.key, remember_writes=1)
    saved = has_text and result != "redundant_candidate"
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


def _with_memory(written: replies.Written, answer: HubAnswer, my_id: str) -> replies.Written:
    memory, learning = Revision(**answer["memory"]), answer.get("learning")
    return {
        **written,
        "id": memory.entry_id,
        "kind": memory.body["type"],
        "author_name": memory.body["author"],
        "content_hash": hash_of(memory.body["text"]),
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
