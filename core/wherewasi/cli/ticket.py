"""The `ticket` group, and its commands that read."""

from typing import TYPE_CHECKING

import click

from wherewasi.cli import ticket_live, ticket_write
from wherewasi.cli.arguments import TakesQuery, limit_option, read_time, text_argument
from wherewasi.cli.invocation import Invocation, run_by_default, with_json
from wherewasi.cli.team import chosen_team, team_option
from wherewasi.cli.ticket_options import answer, in_team, on_ticket
from wherewasi.model import limits
from wherewasi.model.ticket_ids import optional_key

if TYPE_CHECKING:
    from wherewasi.tickets import replies
    from wherewasi.tickets.open_ticket import Ticket


@click.group(
    "ticket",
    invoke_without_command=True,
    commands=[*ticket_write.TICKET_COMMANDS, *ticket_live.TICKET_COMMANDS],
)
@with_json
def group(invocation: "Invocation[replies.Initiatives]") -> None:
    """Share a ticket's research and decisions with your team.

    A command acts on the ticket in this branch's name. With an id, it needs no repository.
    """
    run_by_default(list_tickets, wanted=None)


@group.command("list")
@team_option
@with_json
def list_tickets(invocation: "Invocation[replies.Initiatives]", wanted: str | None) -> None:
    """List the team's tickets."""
    from wherewasi.cli.output import tickets
    from wherewasi.tickets.read import listed

    found = listed(invocation.engine, chosen_team(invocation, wanted))
    answer(invocation, found, tickets.initiatives(found))


@group.command(cls=TakesQuery)
@text_argument("[QUERY]")
@click.option("--since", metavar="TIME", help="List only what was written since then.")
@limit_option(limits.TICKET_LISTED, limits.TICKET_MEMORIES)
@on_ticket(positional=False)
def recall(
    invocation: "Invocation[replies.Recalled]", ticket: "Ticket", text: str, since: str | None, limit: int
) -> None:
    """Search the ticket's memory, or list the newest."""
    from wherewasi.cli.output import tickets
    from wherewasi.cli.output.progress import progress_bar
    from wherewasi.tickets import read

    with progress_bar() as progress:
        moment = read_time("--since", since)
        found = read.recall(invocation.engine, ticket, text, moment, limit, progress)
    answer(invocation, found, tickets.recalled(found))


@group.command()
@click.argument("ref")
@on_ticket(positional=False)
def history(invocation: "Invocation[replies.History]", ticket: "Ticket", ref: str) -> None:
    """Show every revision of a memory."""
    from wherewasi.cli.output import tickets
    from wherewasi.tickets import read

    found = read.history(invocation.engine, ticket, ref)
    answer(invocation, found, tickets.history(found))


@group.command()
@click.option(
    "--status",
    type=click.Choice(["pending", "approved", "rejected", "all"]),
    default="pending",
    help="List the requests with this status. The default is pending.",
)
@in_team("all of them")
def reviews(
    invocation: "Invocation[replies.Reviews]", key: str | None, wanted: str | None, status: str
) -> None:
    """List the requests to override a teammate's memory. An owner sees all, and others their own."""
    from wherewasi.cli.output import tickets
    from wherewasi.tickets.reviews import listed

    found = listed(invocation.engine, chosen_team(invocation, wanted), optional_key(key), status)
    answer(invocation, found, tickets.reviews(found))


@group.command()
@click.option("--query", default="", metavar="TEXT", help="Use only the memories that match this.")
@on_ticket()
def breakdown(invocation: "Invocation[replies.Breakdown]", ticket: "Ticket", query: str) -> None:
    """Draft stories and spikes from the ticket's memory, as Markdown."""
    from wherewasi.tickets import drafts

    drafted = drafts.breakdown(invocation.engine, ticket, query)
    answer(invocation, drafted, drafted["markdown"].rstrip("\n"))


@group.command()
@on_ticket()
def export(invocation: "Invocation[replies.Export]", ticket: "Ticket") -> None:
    """Print the ticket's memory as Markdown."""
    from wherewasi.tickets import drafts

    page = drafts.export(invocation.engine, ticket)
    answer(invocation, page, page["markdown"].rstrip("\n"))


@group.command()
@in_team("all of them")
def metrics(invocation: "Invocation[replies.TeamMetrics]", key: str | None, wanted: str | None) -> None:
    """Count what the team has saved, and what this machine has reused."""
    from wherewasi.cli.output import tickets
    from wherewasi.tickets import read

    known = chosen_team(invocation, wanted)
    usage = read.metrics(invocation.engine, known, optional_key(key))
    totals = read.aggregate(invocation.engine, known)
    reply: replies.TeamMetrics = {**totals, "metrics": usage["metrics"]}
    answer(invocation, reply, tickets.metrics(usage["metrics"], totals))


COMMANDS = (group,)
