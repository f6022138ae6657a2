"""Reading ticket memory: recall, a memory's history, the tickets, and how much they are used."""

from collections import Counter
from typing import TYPE_CHECKING

from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.entries import Revision
from wherewasi.model.errors import InvalidError
from wherewasi.model.json_output import iso_time
from wherewasi.model.ticket_memories import (
    PENDING,
    TICKET,
    TICKET_MEMORY,
    TICKET_REVIEW,
    living,
    memory_id,
    no_such_memory,
    read_ref,
)
from wherewasi.teams.client import KnownTeam, Team, opened
from wherewasi.tickets import local_state, replies
from wherewasi.tickets.open_ticket import (
    Ticket,
    entries,
    initiative,
    memory_shapes,
    reading,
    renamed,
    unless_offline,
)

if TYPE_CHECKING:
    from wherewasi.search.embeddings.embedder import Progress


def recall(
    engine: Engine,
    ticket: Ticket,
    query: str = "",
    since: float | None = None,
    limit: int = limits.TICKET_LISTED,
    progress: "Progress | None" = None,
) -> replies.Recalled:
    """The best matches, or with no query the newest."""
    if not 1 <= limit <= limits.TICKET_MEMORIES:
        raise InvalidError(f"The limit cannot be {limit}.", f"Give one from 1 to {limits.TICKET_MEMORIES:,}.")
    with reading(engine, ticket.team) as (team, source):
        found = memories_about(team, ticket.key, query, source, progress)
        found = [each for each in found if since is None or replies.written_at(each) >= since]
        return recalled(team, ticket.key, source, found, limit)


def memories_about(
    team: Team, key: str, query: str, source: replies.FromTeam, progress: "Progress | None" = None
) -> list[Revision]:
    memories = {each.entry_id: each for each in living(entries(team, TICKET_MEMORY, key))}
    if not (query.strip() and memories):
        return [*memories.values()]
    from wherewasi.tickets.search import matching

    found = matching(team.replica.engine, key, query, source["notices"], progress)
    return [memories[each] for each in found if each in memories]


def recalled(
    team: Team, key: str, source: replies.FromTeam, found: list[Revision], limit: int = limits.TICKET_LISTED
) -> replies.Recalled:
    if shown := found[:limit]:
        local_state.count(team, key, recall_hits=1, memories_reused_total=len(shown))
    compliance = local_state.note_activity(team, key, recalled=True)
    return {
        **source,
        "jira_key": key,
        "initiative": initiative(team, key),
        "memories": memory_shapes(team, shown),
        "omitted": len(found) - len(shown),
        "compliance": compliance,
        "agent_action": compliance["agent_action"],
    }


def history(engine: Engine, ticket: Ticket, source_ref: str) -> replies.History:
    """`revisions` has the earlier ones, the newest first."""
    ref = read_ref(source_ref)
    with reading(engine, ticket.team) as (team, source):
        chain = renamed(team, team.replica.history(memory_id(team.id, ticket.key, ref)))
        if not chain:
            raise unless_offline(no_such_memory(ticket.key, ref), source)
        versions: list[replies.Version] = [
            {
                **replies.memory_shape(each, team.hub.account_id),
                "revision": number,
                "restorable": number < len(chain) and not each.body["deleted"],
                "applied_by": each.body["actor"],
            }
            for number, each in enumerate(chain, 1)
        ]
    return {**source, "current": versions[-1], "revisions": versions[-2::-1]}


def listed(engine: Engine, known: KnownTeam) -> replies.Initiatives:
    """The one that was written to last comes first."""
    with reading(engine, known) as (team, source):
        tickets, memories, waiting = _everything(team)
    counts, pending = (Counter(it.body["topic"] for it in each) for each in (living(memories), waiting))
    latest = {it.body["topic"]: it for it in sorted([*tickets, *memories], key=lambda each: each.stamp)}
    found: list[replies.Listed] = [
        {
            **replies.initiative_shape(each),
            "memory_count": counts[key := each.body["topic"]],
            "pending_count": pending[key],
            "updated_at": iso_time(replies.written_at(latest[key])),
        }
        for each in sorted(tickets, key=lambda each: -latest[each.body["topic"]].stamp)
    ]
    return {**source, "initiatives": found}


def aggregate(engine: Engine, known: KnownTeam) -> replies.Aggregate:
    with reading(engine, known) as (team, source):
        tickets, memories, waiting = _everything(team)
    alive = living(memories)
    return {
        **source,
        "initiative_count": len(tickets),
        "memory_count": len(alive),
        "pending_count": len(waiting),
        "by_kind": dict(Counter(each.body["type"] for each in alive).most_common()),
        "by_author": dict(Counter(each.body["author"] for each in alive).most_common()),
    }


def metrics(engine: Engine, known: KnownTeam, key: str | None) -> replies.Metrics:
    """This machine's own, for one ticket or for all."""
    with opened(engine, known) as team:
        table = local_state.read(team, local_state.USAGE)
    counts = {each: Counter[str](table.get(each)) for each in ([key] if key else sorted(table))}
    usage = [
        replies.Usage(
            jira_key=each,
            recall_hits=counted["recall_hits"],
            remember_writes=counted["remember_writes"],
            breakdown_runs=counted["breakdown_runs"],
            memories_reused_total=counted["memories_reused_total"],
        )
        for each, counted in counts.items()
    ]
    return {"team": known.name, "metrics": usage}


def _everything(team: Team) -> tuple[list[Revision], list[Revision], list[Revision]]:
    waiting = [each for each in entries(team, TICKET_REVIEW, None) if each.body["status"] == PENDING]
    return entries(team, TICKET, None), entries(team, TICKET_MEMORY, None), waiting
