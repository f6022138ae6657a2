"""The `team` group's tools about the team itself. Those that would grant access return a command instead."""

import re
from typing import Any, Literal, cast

from typing_extensions import TypedDict

from wherewasi.mcp.ticket_arguments import TeamName, folder_of, team_of
from wherewasi.mcp.tools import Call, Effect, ProjectName, Tool
from wherewasi.model.errors import InvalidError
from wherewasi.tickets import replies

Role = Literal["owner", "editor", "viewer", "admin", "member"]
_PLAIN = re.compile(r"\w[\w.-]*")


class Me(TypedDict):
    name: str
    role: str
    team: str
    stale: bool


class Members(TypedDict):
    team: str
    members: list[dict[str, Any]]
    stale: bool


class Status(replies.Initiatives):
    sessions: list[replies.Session]


class Pin(TypedDict):
    team: str | None
    default_jira_key: str | None


class ForTheUser(TypedDict):
    status: str
    command: str
    note: str


def team_whoami(call: Call, team: TeamName = None, project: ProjectName = None) -> Me:
    """Return the user's name and role in the team."""
    from wherewasi.teams.members import roster

    return cast(Me, roster(call.engine, team_of(call, team, project)).own_shape())


def team_list_members(call: Call, team: TeamName = None, project: ProjectName = None) -> Members:
    """List the team's members and their roles."""
    from wherewasi.teams.members import roster

    return cast(Members, roster(call.engine, team_of(call, team, project)).shape())


def team_status(call: Call, team: TeamName = None, project: ProjectName = None) -> Status:
    """Return whether the hub answers, the team's tickets, and which are in live mode."""
    from wherewasi.tickets import live_mode, read

    listed = read.listed(call.engine, known := team_of(call, team, project))
    return {**listed, "sessions": live_mode.status(call.engine, known, None)["sessions"]}


def team_pin_show(call: Call, project: ProjectName = None) -> Pin:
    """Return the team that the project is bound to, and the ticket in its branch's name."""
    from wherewasi.teams.choose import bound_team
    from wherewasi.tickets.open_ticket import branch_ticket

    folder = folder_of(call, project) or call.target(project).root
    bound = bound_team(call.engine, folder)
    return {"team": bound.name if bound else None, "default_jira_key": branch_ticket(folder)}


def team_set_role(
    call: Call, display_name: str, role: Role, team: TeamName = None, project: ProjectName = None
) -> ForTheUser:
    """Return the command by which the user changes a member's role. It changes nothing itself."""
    from wherewasi.model.teams import read_role
    from wherewasi.teams.members import named, roster

    member = named(roster(call.engine, known := team_of(call, team, project)).members, display_name)
    return _to_run(f"role {_word(member.name, member.id)} {read_role(role)} --team {_word(known.id)}")


def team_rotate_invite(
    call: Call, role: Role = "viewer", team: TeamName = None, project: ProjectName = None
) -> ForTheUser:
    """Return the command by which the user ends the team's invites and makes a new one."""
    from wherewasi.model.teams import read_role
    from wherewasi.teams.members import check_invitable

    check_invitable(known := team_of(call, team, project))
    return _to_run(f"invite --rotate --role {read_role(role)} --team {_word(known.id)}")


def _word(*choices: str) -> str:
    """The first that no shell reads anything into."""
    if (plain := next(filter(_PLAIN.fullmatch, choices), None)) is None:
        raise InvalidError("The hub gave something that is no id.", "Tell its operator.")
    return plain


def _to_run(words: str) -> ForTheUser:
    note = "Nothing was done. Show this command to the user, to run in their own terminal."
    return {"status": "RUN_IN_TERMINAL", "command": f"wherewasi team {words}", "note": note}


TOOLS = (
    *(
        Tool(run, Effect.READS, uses_network=True)
        for run in (team_whoami, team_list_members, team_status, team_set_role)
    ),
    Tool(team_pin_show, Effect.READS),
    Tool(team_rotate_invite, Effect.READS),
)
