"""Commands that write to the journal: capture, switch and done."""

from typing import TYPE_CHECKING

import click

from wherewasi.cli.arguments import TakesSentences, given_or_piped, text_argument
from wherewasi.cli.completion import branch_option, complete_branch
from wherewasi.cli.invocation import Invocation, warn, with_json
from wherewasi.model import limits
from wherewasi.model.ids import short_id
from wherewasi.model.notes import TypedNote, read_line
from wherewasi.model.text import counted, one_line, shorten
from wherewasi.system import locales

if TYPE_CHECKING:
    from wherewasi.capture.save import Captured
    from wherewasi.cli import replies
    from wherewasi.entries.replies import SavedSnapshot
    from wherewasi.model.cards import Card


@click.command(cls=TakesSentences, short_help="Take a snapshot, with a note if you give one.")
@text_argument("TEXT")
@click.option("--next", "next_step", metavar="TEXT", help="What you were about to do.")
@click.option("--aside", metavar="TEXT", help="A line to list under the note, which it does not replace.")
@with_json
def capture(
    invocation: "Invocation[SavedSnapshot]", text: str, next_step: str | None, aside: str | None
) -> None:
    """Take a snapshot, with TEXT as your hypothesis, and start watching the repository.

    "stale cache -> log the key" gives a hypothesis and a next step, and "+ email Tom" an aside. A TEXT of
    "-" reads standard input.
    """
    from wherewasi.capture import take_snapshot

    note = _checked(read_line(given_or_piped(text), next_step, aside))
    captured = take_snapshot.capture(invocation.engine, invocation.folder, note)
    snapshot = captured.snapshot
    invocation.answer(
        {"id": snapshot.id, "totals": snapshot.totals, "cuts": snapshot.cuts},
        "\n".join([_saved(captured), *snapshot.cuts]),
    )


@click.command(short_help="Ask what you were thinking, then switch branch.")
@click.argument("branch", shell_complete=complete_branch)
@click.option("-m", "--note", metavar="TEXT", help="The note for the branch you leave; nothing is asked.")
@click.option("-c", "--create", is_flag=True, help="Create BRANCH, and carry your note over without asking.")
@with_json
def switch(invocation: "Invocation[Card]", branch: str, note: str | None, create: bool) -> None:
    """Snapshot this branch, ask what you were thinking, run `git switch BRANCH`, and show its card."""
    from wherewasi.capture import switch_branch, take_snapshot
    from wherewasi.card.load import fresh_card
    from wherewasi.cli.output.card import print_card

    engine = invocation.engine
    left = switch_branch.prepare_switch(engine, invocation.folder, branch, create)
    if note is None and not create and invocation.may_ask:
        note = _ask(left)
    if typed := _checked(read_line(note and locales.typed(note))):
        take_snapshot.add_note(engine, left.place, left.snapshot.id, typed)
    if said := switch_branch.switch(engine, left, branch, create):
        click.echo("\n".join(map(one_line, said.split("\n"))), err=True)
    card = fresh_card(engine, left.place.checkout.path)
    invocation.answer(card, lambda: print_card(card))


@click.command(short_help="Mark the branch's note as done, or tick off an aside.")
@branch_option
@click.option("--aside", metavar="WORDS", help="Only tick off the aside that has these words.")
@with_json
def done(invocation: "Invocation[replies.Done]", branch: str | None, aside: str | None) -> None:
    """Mark the branch's note as done, and clear its asides, failures and discards. Nothing is erased."""
    from wherewasi.capture.asides import find_aside, tick_off
    from wherewasi.capture.take_snapshot import mark_done
    from wherewasi.projects.from_folder import locate

    engine = invocation.engine
    place = locate(engine, invocation.folder, branch).place
    if aside is not None:
        ticked = tick_off(engine, find_aside(engine, place, aside).id)
        invocation.answer({"retired": True, "id": ticked.id}, f"Done: {shorten(one_line(ticked.text), 100)}")
    elif (retired := mark_done(engine, place)) and retired.note:
        text = shorten(one_line(retired.note.hypothesis or retired.note.next or ""), 100)
        invocation.answer({"retired": True, "id": retired.id}, f"Done: {text}")
    else:
        words = f"{place.label} has no note to retire. Any asides, failures and discards are cleared."
        invocation.answer({"retired": False, "id": None}, words)


def _checked(note: TypedNote | None) -> TypedNote | None:
    if note and note.masked:
        warn("Part of the note looks like a secret, and is masked.")
    if note and note.overflow:
        warn(
            f"The card shows the first {limits.NOTE_CHARS:,} characters; `wherewasi show` has the whole note."
        )
    return note


def _saved(captured: "Captured") -> str:
    totals = captured.snapshot.totals
    work = f"{counted(totals.files, 'file')}, +{totals.added:,} -{totals.removed:,}"
    label = one_line(captured.place.label)
    saved = work if totals.files else "nothing uncommitted"
    return f"Saved {short_id(captured.snapshot.id)} on {label}: {saved}."


def _ask(left: "Captured") -> str:
    import readline  # noqa: F401 - importing it gives input() its line editing

    click.echo(click.style("What were you thinking?", bold=True) + "  " + one_line(left.place.label))
    click.secho("The snapshot is saved. “idea -> next step” gives both; Enter alone skips.", dim=True)
    try:
        return input("> ")
    except EOFError:
        click.echo()
        return ""


COMMANDS = (capture, switch, done)
