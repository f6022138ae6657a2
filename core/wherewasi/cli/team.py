"""The `team` group, and the option by which each of its commands names a team."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from wherewasi.cli.hub import hub_option
from wherewasi.cli.invocation import AnyInvocation, Invocation, run_by_default, warn, with_json
from wherewasi.model.text import ago

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.teams.client import KnownTeam
    from wherewasi.teams.replies import Freshness, TeamAddress

team_option: Callable[[Callable[..., None]], Callable[..., None]] = click.option(
    "--team",
    "wanted",
    metavar="TEAM",
    help="Choose the team by name, NAME@HUB or id. The default is this folder's, or your only one.",
)


def chosen_team(invocation: AnyInvocation, wanted: str | None) -> "KnownTeam":
    from wherewasi.teams.choose import find_team

    return find_team(invocation.engine, wanted, invocation.folder if wanted is None else None)


def warn_if_stale(invocation: AnyInvocation, freshness: "Freshness") -> None:
    if freshness.unreachable:
        at = freshness.synced_at
        when = "never finished" if at is None else f"was {ago(invocation.engine.now() - at)}"
        warn(f"{freshness.unreachable} This is from the last sync, which {when}.")


@click.group(invoke_without_command=True)
@with_json
def team(invocation: "Invocation[replies.Teams]") -> None:
    """Share decisions and progress with a team. Nothing goes in unless you publish it."""
    run_by_default(team.commands["list"])


@team.command()
@click.argument("name")
@hub_option
@click.option("--local", is_flag=True, help="Keep the team on this machine, even if you have joined a hub.")
@with_json
def create(invocation: "Invocation[TeamAddress]", name: str, wanted: str | None, local: bool) -> None:
    """Create a team that you own. It is on your hub, or on this machine if you have none."""
    from wherewasi.teams.create import create

    if local and wanted:
        raise click.UsageError("Give --hub or --local, not both.")
    made = create(invocation.engine, name, wanted, local)
    invocation.answer(
        made.address, f"Started {made.name} on {made.hub.label}. `wherewasi team bind` ties a folder to it."
    )


COMMANDS = (team,)
