"""The `ticket` commands that write."""

from typing import TYPE_CHECKING

import click

from wherewasi.cli.arguments import TakesSentences, given_or_piped, text_argument
from wherewasi.cli.invocation import Invocation, with_json
from wherewasi.cli.team import chosen_team, team_option
from wherewasi.cli.ticket_options import answer, conflict_options, on_ticket
from wherewasi.model.json_output import Cause
from wherewasi.model.teams import OnConflict
from wherewasi.model.text import counted, one_line

if TYPE_CHECKING:
    from wherewasi.tickets import replies
    from wherewasi.tickets.open_ticket import Ticket


@click.command(cls=TakesSentences)
@click.option("--title", default="", help="The ticket's title.")
@click.option("--status", default="", help="The ticket's status. A new ticket is active by default.")
@click.option("--url", default="", metavar="URL", help="A link to the ticket.")
@on_ticket()
def attach(
    invocation: "Invocation[replies.Attached]", ticket: "Ticket", title: str, status: str, url: str
) -> None:
    """Add a ticket to the team, or update it. If Jira is set up, it fills in what you leave out."""
    from wherewasi.cli.output import tickets
    from wherewasi.tickets import write

    done = write.attach(invocation.engine, ticket, title, status, url)
    held = counted(len(done["memories"]) + done["omitted"], "memory", "memories")
    heading = tickets.heading(ticket.key, done["initiative"], done["team"])
    answer(invocation, done, f"Attached {heading}, with {held}.")


@click.command(cls=TakesSentences)
@text_argument("TEXT")
@click.option(
    "--kind",
    default="",
    metavar="KIND",
    help="Choose research, decision, note or learning. A new memory is research by default.",
)
@click.option(
    "--ref",
    default="",
    metavar="REF",
    help="Name the memory, as in PAY-123#retries. Using the name again updates it.",
)
@conflict_options
@on_ticket(positional=False)
def remember(
    invocation: "Invocation[replies.Outcome]",
    ticket: "Ticket",
    text: str,
    kind: str,
    ref: str,
    way: OnConflict,
) -> None:
    """Add a memory to the ticket, for the whole team. A TEXT of "-" reads standard input."""
    from wherewasi.tickets.write import remember

    _tell(invocation, remember(invocation.engine, ticket, given_or_piped(text), kind, ref, way))


@click.command(cls=TakesSentences)
@click.argument("ref")
@text_argument("TEXT")
@click.option("--kind", default="", metavar="KIND", help="Change the memory's kind too.")
@click.option("--was-wrong", default="", metavar="TEXT", help="What was wrong.")
@click.option("--learning", default="", metavar="TEXT", help="What to prefer from now on.")
@conflict_options
@on_ticket(positional=False)
def correct(
    invocation: "Invocation[replies.Outcome]",
    ticket: "Ticket",
    ref: str,
    text: str,
    way: OnConflict,
    **said: str,
) -> None:
    """Replace a memory's text. --was-wrong and --learning add a learning at REF/learning."""
    from wherewasi.tickets.write import correct

    _tell(invocation, correct(invocation.engine, ticket, ref, given_or_piped(text), way, **said))


@click.command()
@click.argument("ref")
@click.option("--erase", is_flag=True, help="Erase its history too, on the hub and on members' machines.")
@conflict_options
@on_ticket(positional=False)
def delete(
    invocation: "Invocation[replies.Outcome]", ticket: "Ticket", ref: str, erase: bool, way: OnConflict
) -> None:
    """Delete a memory from the ticket. `restore` can bring it back, unless you add --erase."""
    from wherewasi.tickets import write

    if not erase:
        _tell(invocation, write.delete(invocation.engine, ticket, ref, way))
        return
    if way.review:
        raise click.UsageError("An erasure cannot wait for a review. Ask an owner to run it with --force.")
    done = write.erase(invocation.engine, ticket, ref, way.force)
    invocation.answer(done, one_line(f"Erased {done['source_ref']} and its history."))


@click.command()
@click.argument("ref")
@click.argument("revision", type=click.IntRange(1))
@conflict_options
@on_ticket(positional=False)
def restore(
    invocation: "Invocation[replies.Outcome]", ticket: "Ticket", ref: str, revision: int, way: OnConflict
) -> None:
    """Bring back an earlier revision of a memory."""
    from wherewasi.tickets.write import restore

    _tell(invocation, restore(invocation.engine, ticket, ref, revision, way))


@click.command(cls=TakesSentences)
@click.argument("review", metavar="ID")
@click.option("--note", default="", help="Your reason, which its author sees.")
@team_option
@with_json
def approve(invocation: "Invocation[replies.Approved]", review: str, note: str, wanted: str | None) -> None:
    """Approve a request to override a memory, in its author's name. For owners."""
    from wherewasi.tickets import reviews

    done = reviews.approve(invocation.engine, chosen_team(invocation, wanted), review, note)
    invocation.answer(done, one_line(f"Approved {done['author_name']}'s change to {done['source_ref']}."))


@click.command(cls=TakesSentences)
@click.argument("review", metavar="ID")
@click.option("--note", default="", help="Your reason, which its author sees.")
@team_option
@with_json
def reject(invocation: "Invocation[replies.Rejected]", review: str, note: str, wanted: str | None) -> None:
    """Reject a request to override a memory, or withdraw your own. Its text is erased."""
    from wherewasi.tickets import reviews

    done = reviews.reject(invocation.engine, chosen_team(invocation, wanted), review, note)
    invocation.answer(done, one_line(f"Rejected {done['author_name']}'s change to {done['source_ref']}."))


def _tell(invocation: "Invocation[replies.Outcome]", done: "replies.Written") -> None:
    """A conflict fails, since nothing was written, but its JSON also has what was in the way."""
    from wherewasi.cli.output import tickets

    if not done["redundant_candidate"]:
        return invocation.answer(done, tickets.written(done))
    hint = "Add --review to ask an owner, or --force if you are one."
    error = Cause(code="conflict", message=tickets.conflict(done), hint=hint)
    refused: replies.Refused = {**done, "error": error}
    invocation.answer(refused, f"{tickets.written(done)}\n{hint}")
    raise click.exceptions.Exit(1)


TICKET_COMMANDS = (attach, remember, correct, delete, restore, approve, reject)
