"""What a team knows that an agent should start with: instructions, decisions and a ticket's memory."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from wherewasi.engine import Engine
from wherewasi.model.checkpoint import DECISION, INSTRUCTIONS_ID, PUBLISHED, Checkpoint
from wherewasi.model.errors import WherewasiError
from wherewasi.model.ticket_ids import ticket_in
from wherewasi.model.ticket_memories import TICKET_MEMORY, living, ticket_id
from wherewasi.sync.team_copy import Replica
from wherewasi.teams.checkpoints import current_checkpoints, member_names
from wherewasi.teams.client import KnownTeam
from wherewasi.teams.project_teams import ProjectTeams, teams_of
from wherewasi.teams.quick_refresh import QuickRefresh, stale_notice
from wherewasi.teams.replies import Freshness

_log = logging.getLogger(__name__)


class TicketMemory(Struct, frozen=True):
    ref: str
    kind: str
    author: str
    text: str


class KnownTicket(Struct, frozen=True):
    key: str
    title: str
    memories: Sequence[TicketMemory]
    """Its decisions first, and then the one that was revised last."""


class TeamKnowledge(Struct, frozen=True):
    name: str
    freshness: Freshness
    instructions: str
    instructed_by: str | None
    decisions: Sequence[Checkpoint]
    """Those that still stand. The ones about the branch or its ticket come first, and then the newest."""
    ticket: KnownTicket | None


def refresh_teams(engine: Engine, project_id: str, folder: Path | None) -> dict[str, str]:
    """Ask the hubs of a project's teams, briefly. Return why one could not be asked, by the hub's id."""
    try:
        return QuickRefresh(engine, teams_of(engine, project_id, folder).teams).wait()
    except WherewasiError:  # `read_knowledge` meets the same fault, and tells of it
        return {}


def read_knowledge(
    engine: Engine, project_id: str, folder: Path | None, branch: str | None, unreachable: Mapping[str, str]
) -> tuple[list[TeamKnowledge], list[str]]:
    """Return what the project's teams know, and a warning for each copy that is stale or cannot be read."""
    try:
        candidates = teams_of(engine, project_id, folder)
    except WherewasiError:
        return [], ["The list of your teams could not be read."]
    found, warnings = [], []
    for team in candidates.teams:
        try:
            with Replica(engine, team.id) as replica:
                freshness = Freshness(replica.synced_at, unreachable.get(team.hub.id))
                knowledge = _read_team(replica, team, candidates, branch, freshness)
        except Exception:  # one team's damaged copy must not cost the agent its briefing
            _log.info("The copy of team %s could not be read", team.id, exc_info=True)
            warnings.append(f"Your copy of the team {team.name} could not be read.")
            continue
        if knowledge:
            found.append(knowledge)
        if freshness.stale:
            warnings.append(stale_notice(team.name, freshness, engine.now()))
    return found, warnings


def _read_team(
    replica: Replica, team: KnownTeam, candidates: ProjectTeams, branch: str | None, freshness: Freshness
) -> TeamKnowledge | None:
    """Return None for one of several teams that has had nothing to do with this repository or ticket."""
    key = ticket_in(branch)
    ticket = _read_ticket(replica, key) if key else None
    checkpoints = [it for it in current_checkpoints(replica) if candidates.concerns(it) or _is_on(it, key)]
    if len(candidates.teams) > 1 and not ticket and not any(it.said.repository for it in checkpoints):
        return None
    decisions = [it for it in checkpoints if it.said.type == DECISION and it.status == PUBLISHED]
    decisions.sort(key=lambda it: not (_is_on(it, key) or (branch and it.said.branch == branch)))
    told = replica.current(INSTRUCTIONS_ID)
    instructions, by = (told.body["text"], told.body["actor"]) if told and told.body["text"] else ("", None)
    return TeamKnowledge(team.name, freshness, instructions, by, decisions, ticket)


def _is_on(checkpoint: Checkpoint, ticket: str | None) -> bool:
    return ticket is not None and checkpoint.said.ticket == ticket


def _read_ticket(replica: Replica, key: str) -> KnownTicket | None:
    if (ticket := replica.current(ticket_id(replica.id, key))) is None:
        return None
    names = member_names(replica)
    bodies = (each.body for each in reversed(living(replica.listed(TICKET_MEMORY))))
    memories = [
        TicketMemory(body["ref"], body["type"], names.get(body["author_id"], body["author"]), body["text"])
        for body in bodies
        if body["topic"] == key
    ]
    memories.sort(key=lambda each: each.kind != DECISION)
    return KnownTicket(key, ticket.body.get("title") or "", memories)
