"""The `ticket` commands of live mode."""

import math
from contextlib import closing, suppress
from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import Invocation, warn
from wherewasi.cli.team import chosen_team
from wherewasi.cli.ticket_options import answer, in_team, on_ticket
from wherewasi.model import limits
from wherewasi.model.text import HOUR
from wherewasi.model.ticket_ids import optional_key

if TYPE_CHECKING:
    from wherewasi.tickets import replies
    from wherewasi.tickets.open_ticket import Ticket


@click.command()
@click.option(
    "--interval",
    type=float,
    default=limits.LIVE_POLL_SECONDS,
    metavar="SECONDS",
    help=f"Wait this long in each poll of the hub. The default is {limits.LIVE_POLL_SECONDS}.",
)
@click.option(
    "--idle-hours",
    type=float,
    default=limits.LIVE_IDLE_SECONDS / HOUR,
    metavar="N",
    help="Sleep after this many hours without activity. The default is 1.",
)
@on_ticket()
def start(
    invocation: "Invocation[replies.Started]", ticket: "Ticket", interval: float, idle_hours: float
) -> None:
    """Begin live mode, and show what the team knows."""
    from wherewasi.tickets.live_mode import TERMINAL, start

    _tell_started(invocation, start(invocation.engine, ticket, TERMINAL, interval, idle_hours))


@click.command()
@on_ticket()
def wake(invocation: "Invocation[replies.Started]", ticket: "Ticket") -> None:
    """Restart live mode, with its earlier interval and idle time."""
    from wherewasi.tickets.live_mode import TERMINAL, wake

    _tell_started(invocation, wake(invocation.engine, ticket, TERMINAL))


@click.command()
@on_ticket()
def touch(invocation: "Invocation[replies.News]", ticket: "Ticket") -> None:
    """Keep live mode awake, and show what teammates have written."""
    from wherewasi.cli.output import tickets
    from wherewasi.tickets.live_mode import TERMINAL, touch

    updates = touch(invocation.engine, ticket, TERMINAL)
    more = [f"And {updates['omitted']:,} more, which the next touch shows."] if updates["omitted"] else []
    blocks = [*map(tickets.memory, updates["memories"]), *more, updates["session"]["message"]]
    answer(invocation, updates, "\n\n".join(blocks))


@click.command()
@in_team("all of them")
def stop(invocation: "Invocation[replies.Sessions]", key: str | None, wanted: str | None) -> None:
    """End live mode."""
    from wherewasi.cli.output import tickets
    from wherewasi.tickets.live_mode import stop

    found = stop(invocation.engine, chosen_team(invocation, wanted), optional_key(key))
    invocation.answer(found, tickets.sessions(found))


@click.command()
@in_team("all of them")
def status(invocation: "Invocation[replies.Sessions]", key: str | None, wanted: str | None) -> None:
    """Show whether live mode is active, asleep or stopped."""
    from wherewasi.cli.output import tickets
    from wherewasi.tickets.live_mode import status

    found = status(invocation.engine, chosen_team(invocation, wanted), optional_key(key))
    invocation.answer(found, tickets.sessions(found))


@click.command()
@click.option("--seconds", type=float, default=math.inf, metavar="N", help="End after this long.")
@on_ticket()
def watch(invocation: "Invocation[replies.News]", ticket: "Ticket", seconds: float) -> None:
    """Print teammates' writes as they come, until live mode sleeps or is stopped.

    It starts or wakes live mode. With --json it ends after a teammate's first write.
    """
    from wherewasi.tickets.live_mode import TERMINAL, keep_up
    from wherewasi.tickets.long_poll import follow, next_updates

    keep_up(invocation.engine, ticket, TERMINAL)
    if invocation.as_json:
        return answer(invocation, next_updates(invocation.engine, ticket, TERMINAL, seconds), "")
    click.echo(f"Watching {ticket.key}. Ctrl+C ends this.", err=True)
    last = None
    with suppress(KeyboardInterrupt), closing(follow(invocation.engine, ticket, TERMINAL, seconds)) as polls:
        for updates in polls:
            _print_news(updates, last)
            last = updates
    return None


def _print_news(updates: "replies.News", last: "replies.News | None") -> None:
    """A state is told once, as it begins."""
    from wherewasi.cli.output import tickets

    session, was_stale = updates["session"], bool(last and last["stale"])
    if updates["stale"] and not was_stale:
        warn(f"{updates['notices'][0]} Still trying.")
    elif was_stale and not updates["stale"]:
        click.echo("The hub is back.", err=True)
    for each in updates["memories"]:
        click.echo(tickets.memory(each) + "\n")
    was_warned = bool(last and "sleep_warning_at" in last["session"])
    if "sleep_warning_at" in session and not was_warned:
        warn(f"{session['message']} `wherewasi ticket touch {session['jira_key']}` keeps it awake.")
    elif session["mode"] != "active":
        click.echo(session["message"], err=True)


def _tell_started(invocation: "Invocation[replies.Started]", started: "replies.Started") -> None:
    from wherewasi.cli.output import tickets

    then = f"`wherewasi ticket watch {started['jira_key']}` prints what teammates write."
    answer(invocation, started, f"{tickets.recalled(started)}\n\n{started['session']['message']}\n{then}")


TICKET_COMMANDS = (start, wake, touch, stop, status, watch)
