"""The `team` group, and the option by which each of its commands names a team."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from wherewasi.cli.hub import hub_option
from wherewasi.cli.invocation import Invocation, json_option, warn
from wherewasi.model.text import ago

if TYPE_CHECKING:
    from wherewasi.teams.checkpoints import Freshness
    from wherewasi.teams.client import KnownTeam

team_option: Callable[[Callable[..., None]], Callable[..., None]] = click.option(
    "--team",
    "wanted",
    metavar="TEAM",
    help="Its name, NAME@HUB or id. By default this folder's, or your only one.",
)


def limit_option(usual: int, most: int | None = None) -> Callable[[Callable[..., None]], Callable[..., None]]:
    words = f"{usual} unless given."
    return click.option("-n", "--limit", type=click.IntRange(1, most), default=usual, metavar="N", help=words)


def chosen_team(invocation: Invocation, wanted: str | None) -> "KnownTeam":
    from wherewasi.teams.choose import find_team

    return find_team(invocation.engine, wanted, invocation.folder if wanted is None else None)


def warn_if_stale(invocation: Invocation, freshness: "Freshness") -> None:
    if freshness.unreachable:
        at = freshness.synced_at
        when = "never finished" if at is None else f"was {ago(invocation.engine.now() - at)}"
        warn(f"{freshness.unreachable} This is from the last sync, which {when}.")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def team(context: click.Context) -> None:
    """Share decisions and progress with a team. Nothing goes in unless you publish it."""
    if context.invoked_subcommand is None:
        context.invoke(team.commands["list"])


@team.command()
@click.argument("name")
@hub_option
@click.option("--local", is_flag=True, help="Keep it on this machine, though you are on a hub.")
@json_option
@click.pass_obj
def create(invocation: Invocation, name: str, wanted: str | None, local: bool) -> None:
    """Start a team, as its owner: on your hub, or on this machine if you have none."""
    from wherewasi.teams import create as teams_create

    if local and wanted:
        raise click.UsageError("Give --hub or --local, not both.")
    made = teams_create.create(invocation.engine, name, wanted, local)
    shape = {"id": made.id, "name": made.name, "hub": made.hub.url or None}
    invocation.answer(
        shape, f"Started {made.name} on {made.hub.label}. `wherewasi team bind` ties a folder to it."
    )


COMMANDS = (team,)
