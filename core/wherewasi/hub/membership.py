"""Teams, and who is in them."""

from typing import Annotated

from pydantic import Field
from sqlalchemy import select

from wherewasi.hub import accounts, invites, log
from wherewasi.hub.actions import Answer, Call, Hash, Id, Request, action
from wherewasi.hub.schema import audit
from wherewasi.hub.team_actions import TeamRequest, outcome, team_action
from wherewasi.hub.team_log import TeamLog
from wherewasi.model import limits
from wherewasi.model.errors import ForbiddenError, InvalidError, NotFoundError
from wherewasi.model.hub_protocol import TEAM_INVITE
from wherewasi.model.ids import derived_id
from wherewasi.model.teams import MEMBER, OWNER, TEAM, VIEWER, member_id, read_role, refuse_secrets, team_name
from wherewasi.model.text import DAY


class Founding(Request):
    name: str
    request_id: Id


class Inviting(TeamRequest):
    hash: Hash
    role: str = VIEWER
    days: Annotated[float, Field(gt=0, le=365)] = limits.INVITE_DAYS
    uses: Annotated[int, Field(ge=1, le=1_000)] = 1
    rotate: bool = False
    """Withdraws the team's other invites."""


class Removing(TeamRequest):
    account_id: Id


class Appointing(Removing):
    role: str


class Reading(TeamRequest):
    what: Annotated[str, Field(max_length=limits.LABEL_CHARS)] = "timeline"


@action
def create_team(call: Call, sent: Founding) -> Answer:
    name, me = team_name(sent.name), call.caller
    refuse_secrets(name, "name")
    # Nobody can choose an id, and a repeat of the request comes to the same one.
    team_id = derived_id(TEAM, me.account_id, sent.request_id)
    if not log.lock(call.connection, team_id):
        log.create(call.connection, team_id)
    team = TeamLog(call, team_id)
    if team.current(team_id) is None:
        _check_room(call)
        team.put(team_id, TEAM, {"name": name, "created_by": me.name})
        team.set_member(me.account_id, me.name, OWNER)
        team.audit("create", name)
    return outcome(team, {"id": team_id, "name": name})


def admit(call: Call, team_id: str, role: str) -> None:
    """An invite leaves the role of one who is a member already."""
    team = TeamLog(call, team_id)
    if team.role is None:
        _check_room(call)
        team.set_member(call.caller.account_id, call.caller.name, role)
        team.audit("join", role)


@team_action(OWNER)
def invite(team: TeamLog, sent: Inviting) -> Answer:
    role, seconds, connection = read_role(sent.role), sent.days * DAY, team.call.connection
    if sent.rotate:
        invites.cancel(connection, space_id=team.id)
    terms = {"space_id": team.id, "role": role, "uses_left": sent.uses}
    invites.add(connection, sent.hash, TEAM_INVITE, team.now, seconds, **terms)
    team.audit("rotate_invite" if sent.rotate else "invite", role)
    return {"role": role, "expires_at": team.now + seconds, "uses": sent.uses}


@team_action(OWNER)
def set_role(team: TeamLog, sent: Appointing) -> Answer:
    return change_role(team, sent.account_id, read_role(sent.role))


@team_action(OWNER)
def remove_member(team: TeamLog, sent: Removing) -> Answer:
    return change_role(team, sent.account_id, None)


@team_action(VIEWER)
def leave_team(team: TeamLog, sent: TeamRequest) -> Answer:
    return change_role(team, team.me.account_id, None)


@team_action(VIEWER)
def note_reading(team: TeamLog, sent: Reading) -> Answer:
    team.audit("read", sent.what)
    return {}


@team_action(VIEWER)
def read_audit(team: TeamLog, sent: TeamRequest) -> Answer:
    lines = select(audit.c.at, audit.c.actor, audit.c.action, audit.c.target).filter_by(space_id=team.id)
    newest = team.call.connection.execute(lines.order_by(audit.c.id.desc()).limit(limits.AUDIT_LINES))
    return {"audit": [dict(row) for row in newest.mappings()]}


def change_role(team: TeamLog, account_id: str, role: str | None, may_empty: bool = False) -> Answer:
    """With `may_empty`, the last owner can go if they are the last member too."""
    found = team.current(member_id(account_id), MEMBER)
    if found is None or (was := found.body["role"]) is None:
        hint = "`wherewasi team members` lists them."
        raise NotFoundError("There is no such member.", hint).because("MEMBER_NOT_FOUND")
    name = found.body["name"]
    if was == OWNER and role != OWNER:
        _check_succession(team, may_empty)
    # An owner knows the codes that they made, and whoever is put out may know the one that they came by.
    if was == OWNER != role or (role is None and account_id != team.me.account_id):
        invites.cancel(team.call.connection, space_id=team.id)
    team.set_member(account_id, name, role)
    team.audit("set_role" if role else "remove", f"{name}: {role}" if role else name)
    return {"name": name, "role": role, "was": was}


def _check_succession(team: TeamLog, may_empty: bool) -> None:
    roles = [each.body["role"] for each in team.listed(MEMBER) if each.body["role"]]
    if roles.count(OWNER) == 1 and not (may_empty and roles == [OWNER]):
        root = team.current(team.id)
        raise ForbiddenError(
            f"The last owner of {root.body['name'] if root else 'a team'} cannot leave or step down.",
            "Make someone else an owner first: `wherewasi team role NAME owner`.",
        ).because("LAST_OWNER")


def _check_room(call: Call) -> None:
    if len(accounts.teams_of(call.connection, call.caller.account_id)) >= limits.TEAMS:
        raise InvalidError(f"You are in {limits.TEAMS} teams on this hub.", "Leave one first.")
