"""The `team` group: the tools about a team's members, joined with those about tickets.

A tool that would grant access returns a command for the user instead.
"""

import re
from typing import Literal, TypedDict

from wherewasi.mcp import ticket_live_tools, ticket_tools
from wherewasi.mcp.checkpoint_replies import ForTheUser, to_run
from wherewasi.mcp.ticket_arguments import TeamCall, folder_of
from wherewasi.mcp.tools import Call, Effect, ProjectName, Tool
from wherewasi.model.errors import InvalidError
from wherewasi.model.teams import read_role
from wherewasi.teams.replies import Membership, Roster
from wherewasi.tickets import replies

Role = Literal["owner", "editor", "viewer", "admin", "member"]
_PLAIN = re.compile(r"\w[\w.-]*")


class Status(replies.Initiatives):
    sessions: list[replies.Session]


class Pin(TypedDict):
    team: str | None
    default_jira_key: str | None


def team_whoami(call: TeamCall) -> Membership:
    """Return the user's name and role in the team."""
    from wherewasi.teams.members import membership

    return membership(call.engine, call.find_team())


def team_list_members(call: TeamCall) -> Roster:
    """List the team's members and their roles."""
    from wherewasi.teams.members import roster

    return roster(call.engine, call.find_team())


def team_status(call: TeamCall) -> Status:
    """Return whether the hub answers, the team's tickets, and which are in live mode."""
    from wherewasi.tickets import live_mode, read

    listed = read.listed(call.engine, known := call.find_team())
    return {**listed, "sessions": live_mode.status(call.engine, known, None)["sessions"]}


def team_pin_show(call: Call, project: ProjectName = None) -> Pin:
    """Return the team that the project is bound to, and the ticket in its branch's name."""
    from wherewasi.teams.choose import bound_team
    from wherewasi.tickets.open_ticket import branch_ticket

    folder = folder_of(call, project) or call.resolve(project).root
    bound = bound_team(call.engine, folder)
    return {"team": bound.name if bound else None, "default_jira_key": branch_ticket(folder)}


def team_set_role(call: TeamCall, display_name: str, role: Role) -> ForTheUser:
    """Return the command by which the user changes a member's role. It changes nothing itself."""
    from wherewasi.teams.members import named, roster

    member = named(roster(call.engine, known := call.find_team()).members, display_name)
    return to_run(f"team role {_word(member.name, member.id)} {read_role(role)} --team {_word(known.id)}")


def team_rotate_invite(call: TeamCall, role: Role = "viewer") -> ForTheUser:
    """Return the command by which the user ends the team's invites and makes a new one."""
    from wherewasi.teams.members import check_invitable

    check_invitable(known := call.find_team())
    return to_run(f"team invite --rotate --role {read_role(role)} --team {_word(known.id)}")


def _word(*choices: str) -> str:
    """The first that no shell reads anything into."""
    if (plain := next(filter(_PLAIN.fullmatch, choices), None)) is None:
        raise InvalidError("The hub sent an invalid id.", "Tell its operator.")
    return plain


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
