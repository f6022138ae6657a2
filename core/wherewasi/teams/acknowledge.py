"""Taking a teammate's checkpoint off the user's own cards. It asks no hub, and tells no one."""

from wherewasi.engine import Engine
from wherewasi.model.errors import InvalidError, NotFoundError, WherewasiError
from wherewasi.store import team_checkpoints
from wherewasi.sync.team_copy import Replica
from wherewasi.teams.checkpoints import SHORTEST_ID, ids_like
from wherewasi.teams.client import KnownTeam, known_teams
from wherewasi.teams.replies import Acknowledgement


def acknowledge(engine: Engine, checkpoint_id: str, team: KnownTeam | None = None) -> Acknowledgement:
    """Acknowledge the checkpoint that has this id, or this start or end of one, in `team` or in any team."""
    found = _find(engine, checkpoint_id.strip().lower(), [team] if team else known_teams(engine))
    if len(found) > 1:
        raise InvalidError("More than one checkpoint has such an id.", f"Give one of {', '.join(found)}.")
    if not found:
        raise NotFoundError(
            "No checkpoint on this machine has such an id.",
            f"Give at least {SHORTEST_ID} characters of one that `wherewasi team timeline` lists.",
        ).because("CHECKPOINT_NOT_FOUND")
    full_id, its_team = found.popitem()
    with engine.store.writing() as connection:
        team_checkpoints.acknowledge(connection, full_id, engine.now())
    return {"id": full_id, "team": its_team.name}


def _find(engine: Engine, part: str, teams: list[KnownTeam]) -> dict[str, KnownTeam]:
    """Return the teams by matching id. A damaged copy is an error only if no other team has a match."""
    found: dict[str, KnownTeam] = {}
    failure: WherewasiError | None = None
    for team in teams:
        try:
            with Replica(engine, team.id) as replica:
                found |= dict.fromkeys(ids_like(replica, part), team)
        except WherewasiError as error:
            failure = error
    if failure and not found:
        raise failure
    return found
