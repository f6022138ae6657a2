"""The `team` group: the tools about a team's members, joined with those about tickets.

A tool that would grant access returns a command for the user instead.
"""

import re
from typing import Literal, TypedDict

from wherewasi.mcp import ticket_live_tools, ticket_tools
from wherewasi.mcp.checkpoint_replies import ForTheUser
from wherewasi.mcp.ticket_arguments import TeamName, folder_of, team_of
from wherewasi.mcp.tools import Call, Effect, ProjectName, Tool
from wherewasi.model.errors import InvalidError
from wherewasi.teams.replies import Membership, Roster
from wherewasi.tickets import replies

Role = Literal["owner", "editor", "viewer", "admin", "member"]
_PLAIN = re.compile(r"\w[\w.-]*")


class Status(replies.Initiatives):
    sessions: list[replies.Session]


class Pin(TypedDict):
    team: str | None
    default_jira_key: str | None


def team_whoami(call: Call, team: TeamName = None, project: ProjectName = None) -> Membership:
    """Return the user's name and role in the team."""
    from wherewasi.teams.members import membership

    return membership(call.engine, team_of(call, team, project))


def team_list_members(call: Call, team: TeamName = None, project: ProjectName = None) -> Roster:
    """List the team's members and their roles."""
    from wherewasi.teams.members import roster

    return roster(call.engine, team_of(call, team, project))


def team_status(call: Call, team: TeamName = None, project: ProjectName = None) -> Status:
    """Return whether the hub answers, the team's tickets, and which are in live mode."""
    from wherewasi.tickets import live_mode, read

    listed = read.listed(call.engine, known := team_of(call, team, project))
    return {**listed, "sessions": live_mode.status(call.engine, known, None)["sessions"]}


def team_pin_show(call: Call, project: ProjectName = None) -> Pin:
    """Return the team that the project is bound to, and the ticket in its branch's name."""
    from wherewasi.teams.choose import bound_team
    from wherewasi.tickets.open_ticket import branch_ticket

    folder = folder_of(call, project) or call.resolve(project).root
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
    *ticket_live_tools.TOOLS,
    *ticket_tools.TOOLS,
    *(
        Tool(run, Effect.READS, uses_network=True)
        for run in (team_whoami, team_list_members, team_status, team_set_role)
    ),
    Tool(team_pin_show, Effect.READS),
    Tool(team_rotate_invite, Effect.READS),
)
