"""The operator closing someone's account, without leaving a team that nobody can manage."""

from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import Connection, select

from wherewasi.hub import accounts, erasure, invites, log, membership, schema
from wherewasi.hub.actions import Call, Caller
from wherewasi.hub.database import HubDatabase
from wherewasi.hub.team_log import TeamLog
from wherewasi.model.errors import ForbiddenError, NotFoundError
from wherewasi.model.teams import MEMBER, OWNER
from wherewasi.model.text import one_line, shorten

_OPERATOR = Caller("operator", "the hub's operator", "")


class TeamLeft(Struct, frozen=True):
    id: str
    name: str
    successor: str | None


class Revoked(Struct, frozen=True):
    id: str
    name: str
    teams: list[TeamLeft]
    erased: bool


def revoke(hub_database: HubDatabase, who: str, successors: Sequence[str], erase: bool) -> Revoked:
    """All or nothing. A team with no other owner goes to the first of `successors` who is in it."""
    with hub_database.writing() as connection:
        call = Call(hub_database, connection, "", "", hub_database.now(), _OPERATOR)
        account_id, heirs = _find(connection, who), [_find(connection, each) for each in successors]
        log.lock(connection, account_id)
        account = connection.execute(select(schema.accounts).filter_by(id=account_id)).one()
        teams = [
            _take_out(TeamLog(call, team_id), account_id, account.name, heirs)
            for team_id in accounts.teams_of(connection, account_id)
        ]
        invites.cancel(connection, space_id=account_id)
        accounts.close(connection, account_id, account.revoked_at or call.now)
        if erase:
            erasure.erase_journal(connection, account_id)
    if erase:
        erasure.finish(hub_database, any_size=True)
    return Revoked(account_id, account.name, teams, erase)


def _find(connection: Connection, who: str) -> str:
    """An id comes first, since anyone may take another's id as their name."""
    who = " ".join(one_line(who).split())
    by_id: str | None = connection.scalar(select(schema.accounts.c.id).filter_by(id=who))
    if found := by_id or accounts.named(connection, who):
        return found
    raise NotFoundError(
        f"Nobody on this hub is named “{shorten(who, 100)}”.",
        "`wherewasi hub accounts` lists them. A closed account goes by its id.",
    )


def _take_out(team: TeamLog, account_id: str, name: str, heirs: Sequence[str]) -> TeamLeft:
    root, successor = team.current(team.id), None
    team_name = root.body["name"] if root else team.id
    others = {it.body["account_id"]: it.body for it in team.listed(MEMBER) if it.body["role"]}
    others.pop(account_id, None)
    if others and all(each["role"] != OWNER for each in others.values()):
        if (heir := next((each for each in heirs if each in others), None)) is None:
            names = shorten(", ".join(sorted(each["name"] for each in others.values())), 300)
            raise ForbiddenError(
                f"{name} is the last owner of {team_name}, so nothing was changed.",
                f"Add --successor with one of its other members: {names}.",
            ).because("LAST_OWNER")
        successor = membership.change_role(team, heir, OWNER)["name"]
    invites.cancel(team.call.connection, space_id=team.id)
    team.set_member(account_id, name, None)
    team.audit("remove", name)
    return TeamLeft(team.id, team_name, successor)
