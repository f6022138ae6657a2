"""Commands about who is in a team, and which folders belong to it."""

from typing import TYPE_CHECKING, Any

import click

from wherewasi.cli import hub
from wherewasi.cli.hub_operator import invite_options
from wherewasi.cli.invocation import Invocation, with_json, yes_option
from wherewasi.cli.team import chosen_team, team_option, warn_if_stale
from wherewasi.model.errors import InvalidError
from wherewasi.model.text import DAY, ago, counted, duration

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.sync.join_hub import Joined
    from wherewasi.teams.members import Invite
    from wherewasi.teams.replies import Membership, Roster


@click.command("list")
@with_json
def list_teams(invocation: "Invocation[replies.Teams]") -> None:
    """List your teams, on every hub."""
    from wherewasi.cli.output.teams import print_table
    from wherewasi.teams import members

    found, now = members.teams(invocation.engine), invocation.engine.now()
    for each in {it.team.hub.id: it for it in found}.values():
        warn_if_stale(invocation, each.freshness)
    listed = [
        (
            each.handle,
            each.role or "",
            counted(each.checkpoints, "checkpoint"),
            ago(now - each.last_shared_at) if each.last_shared_at else "",
            each.team.hub.label,
        )
        for each in found
    ]
    none = "No team. `wherewasi team create NAME` starts one."
    invocation.answer({"teams": found}, (lambda: print_table(listed)) if found else none)


@click.command()
@click.argument("name", metavar="[TEAM]", required=False)
@team_option
@with_json
def bind(invocation: "Invocation[replies.Bound]", name: str | None, wanted: str | None) -> None:
    """Bind this repository to a team, with a file that is safe to commit."""
    from wherewasi.teams import folder_binding
    from wherewasi.teams.choose import find_team

    if name and wanted:
        raise click.UsageError("Name the team once.")
    known = find_team(invocation.engine, wanted if name is None else name, None)
    file = folder_binding.bind(invocation.folder, known.id, known.name)
    words = f"Wrote {file}. Commit it, and each member's clone is bound to {known.name} too."
    invocation.answer({"team": known.name, "team_id": known.id, "file": file}, words)


@click.command()
@with_json
def unbind(invocation: "Invocation[replies.Unbound]") -> None:
    """Delete the file that binds this folder to a team."""
    from wherewasi.teams import folder_binding

    file = folder_binding.unbind(invocation.folder)
    invocation.answer({"file": file}, f"Deleted {file}." if file else "This folder is not bound.")


@click.command()
@team_option
@click.option(
    "--role",
    default="viewer",
    metavar="ROLE",
    help="Choose owner (admin), editor (member) or viewer, which is the default.",
)
@invite_options
@click.option("--rotate", is_flag=True, help="Withdraw the team's other invites.")
@with_json
def invite(invocation: "Invocation[Invite]", /, wanted: str | None, **given: Any) -> None:
    """Print a code that lets someone into the team, and gives them an account on its hub."""
    from wherewasi.teams import members

    known, terms = chosen_team(invocation, wanted), members.Terms(**given)
    made = members.invite(invocation.engine, known, terms)
    words = (
        f"This lets {counted(made.uses, 'person', 'people')} into {known.name} as {made.role}, "
        f"within {duration(terms.days * DAY)}:\n  wherewasi team join {made.code}"
    )
    if terms.rotate:
        words += "\nThe earlier invites have ended."
    invocation.answer(made, words)


@click.command()
@hub.joining_options
@with_json
def join(invocation: "Invocation[Joined]", /, code: str, **given: Any) -> None:
    """Join a team with an invite. `-` reads it from standard input."""
    from wherewasi.model.hub_protocol import Code

    if Code.read(code).is_personal:
        raise InvalidError(
            "That is not an invite to a team: it would give your whole journal to whoever made it.",
            "Ask for one from `wherewasi team invite`. If you made it yourself, use `wherewasi hub join`.",
        )
    click.get_current_context().invoke(hub.join, code=code, **given)


@click.command("members")
@team_option
@with_json
def list_members(invocation: "Invocation[Roster]", wanted: str | None) -> None:
    """List who is in the team."""
    from wherewasi.cli.output.teams import print_table
    from wherewasi.teams import members

    found = members.roster(invocation.engine, chosen_team(invocation, wanted))
    warn_if_stale(invocation, found.freshness)
    listed = [(each.role, "you" if each.is_me else "", each.name) for each in found.members]
    invocation.answer(found, lambda: print_table(listed))


@click.command()
@team_option
@with_json
def whoami(invocation: "Invocation[Membership]", wanted: str | None) -> None:
    """Show your name and role in the team."""
    from wherewasi.teams import members

    known = chosen_team(invocation, wanted)
    me = members.membership(invocation.engine, known)
    warn_if_stale(invocation, me.freshness)
    invocation.answer(me, f"{me.name}: {me.role} of {known.name}, on {known.hub.label}.")


@click.command("role")
@click.argument("name")
@click.argument("role")
@team_option
@with_json
def set_role(invocation: "Invocation[replies.RoleInTeam]", name: str, role: str, wanted: str | None) -> None:
    """Make a member an owner, an editor or a viewer."""
    from wherewasi.teams import members

    known = chosen_team(invocation, wanted)
    done = members.set_role(invocation.engine, known, name, role)
    invocation.answer(
        {**done, "team": known.name}, f"{done['name']}'s role in {known.name} is now {done['role']}."
    )


@click.command()
@click.argument("name")
@team_option
@with_json
def remove(invocation: "Invocation[replies.RoleInTeam]", name: str, wanted: str | None) -> None:
    """Remove a member, and withdraw the team's open invites, which they may know."""
    from wherewasi.teams import members

    known = chosen_team(invocation, wanted)
    done = members.remove(invocation.engine, known, name)
    invocation.answer({**done, "team": known.name}, f"{done['name']} is no longer in {known.name}.")


@click.command()
@team_option
@yes_option
@with_json
def leave(invocation: "Invocation[replies.RoleInTeam]", wanted: str | None, yes: bool) -> None:
    """Leave the team. What you have published stays in it."""
    from wherewasi.teams import members

    known = chosen_team(invocation, wanted)
    invocation.confirm(f"Leave {known.name}? Coming back takes a new invite.", yes)
    invocation.answer({**members.leave(invocation.engine, known), "team": known.name}, f"Left {known.name}.")


TEAM_COMMANDS = (list_teams, bind, unbind, invite, join, list_members, whoami, set_role, remove, leave)
