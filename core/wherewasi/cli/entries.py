"""Commands that keep, revise and erase: remember, history, restore and forget."""

from typing import TYPE_CHECKING, Any

import click

from wherewasi.cli.arguments import TakesSentences, given_or_piped, text_argument
from wherewasi.cli.desktop import open_history
from wherewasi.cli.invocation import AnyInvocation, Invocation, warn, with_json, yes_option
from wherewasi.model.errors import InvalidError
from wherewasi.model.ids import short_id
from wherewasi.model.masking.mask import MASK
from wherewasi.model.memories import Memory
from wherewasi.model.snapshots import VERSION
from wherewasi.model.text import counted, one_line, shorten

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.entries.forget import Forgotten
    from wherewasi.entries.forget_text import TextForgotten
    from wherewasi.entries.memories import Remembered

_ID = click.argument("entry_id", metavar="ID")
_NAMED_IDS = 10
_CANNOT_ASK = "Forgetting cannot be undone, and there is no terminal to ask in."


@click.command(cls=TakesSentences, short_help="Keep a fact, a decision or anything else, word for word.")
@text_argument("TEXT")
@click.option(
    "--type",
    default="",
    metavar="TYPE",
    help="Give its type, such as decision or preference. The default is fact.",
)
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="Add a tag. It may be repeated.")
@click.option(
    "--entity",
    "entities",
    multiple=True,
    metavar="NAME",
    help="Say who or what it concerns. It may be repeated.",
)
@click.option("--about", metavar="NAME", help="The subject of a fact that can change.")
@click.option(
    "--attribute",
    metavar="NAME",
    help="The property of --about. A later memory with the same two replaces it.",
)
@click.option("--at", metavar="TIME", help="When it became true, if not now.")
@click.option("--importance", type=float, metavar="0..1", help="Rank it a little higher or lower in results.")
@click.option("--source", metavar="TEXT", help="Where it comes from.")
@click.option("--ref", metavar="TEXT", help="Your own name for it, such as a ticket.")
@click.option("--author", metavar="NAME", help="Who said it, if not you.")
@click.option("--supersedes", metavar="ID", help="The memory that this replaces.")
@click.option("--global", "everywhere", is_flag=True, help="Keep it for every project.")
@with_json
def remember(
    invocation: "Invocation[Remembered]",
    /,
    text: str,
    at: str | None,
    supersedes: str | None,
    everywhere: bool,
    **labels: Any,
) -> None:
    """Keep TEXT word for word, for this project. A TEXT of "-" reads standard input."""
    from wherewasi.entries import memories
    from wherewasi.model.given_times import time_of_effect
    from wherewasi.projects.scopes import place_at

    engine, given = invocation.engine, Memory(given_or_piped(text), **labels)
    place = None if everywhere else place_at(engine, invocation.folder, "Or add --global, for every project.")
    saved = memories.remember(engine, given, place, time_of_effect("--at", at, engine.now()), supersedes)
    if saved.memory.text.count(MASK) > given.text.count(MASK):
        warn("Part of the text looks like a secret, and is masked.")
    where = one_line(place.checkout.project.name) if place else "every project"
    lines = [f"{'Already remembered' if saved.repeated else 'Remembered'} {short_id(saved.id)} for {where}."]
    if saved.replaced and saved.replaced.text != saved.memory.text:
        lines.append(f"It replaces: {_brief(saved.replaced.text)}")
    if not saved.is_current:
        lines.append(f"That is an earlier value. The present one stays: {_brief(saved.present.text)}")
    invocation.answer(saved, "\n".join(lines))


@click.command(short_help="Open the history window, or list an entry's revisions.")
@click.argument("entry_id", metavar="[ID]", required=False)
@with_json
def history(invocation: "Invocation[replies.Revisions | replies.Opened]", entry_id: str | None) -> None:
    """Open the history window. With an ID, list that entry's revisions in the order they were written."""
    if entry_id is None:
        open_history(invocation)
        return
    from wherewasi.cli.output.results import print_versions
    from wherewasi.entries import memories

    found, versions = memories.versions(invocation.engine, entry_id)
    invocation.answer({"id": found, "revisions": versions}, lambda: print_versions(versions))


@click.command(short_help="Restore an earlier revision of an entry.")
@_ID
@click.argument("number", type=int, required=False, metavar="[REVISION]")
@with_json
def restore(invocation: "Invocation[replies.Restored]", entry_id: str, number: int | None) -> None:
    """Bring back a REVISION that `history` lists. The default is the latest one that differs."""
    from wherewasi.entries import memories

    found, version = memories.restore(invocation.engine, entry_id, number)
    invocation.answer(
        {"id": found, "revision": version.number, "text": version.text}, f"Restored: {_brief(version.text)}"
    )


@click.command(cls=TakesSentences, short_help="Erase an entry, or a text from every entry, for good.")
@click.argument("entry_id", metavar="[ID]", required=False)
@click.option(
    "--text", metavar="TEXT", help='Replace it with [masked] in every entry. "-" reads standard input.'
)
@yes_option
@with_json
def forget(
    invocation: "Invocation[Forgotten | TextForgotten]", entry_id: str | None, text: str | None, yes: bool
) -> None:
    """Erase an entry and its earlier values from the journal, the index and wherewasi's backups.

    With --text, erase that text from every entry instead, and keep the rest of each.
    """
    if entry_id is not None and text is None:
        _forget_entry(invocation, entry_id, yes)
    elif text is not None and entry_id is None:
        _forget_text(invocation, _read_text(invocation, text), yes)
    else:
        raise click.UsageError("Give either an ID or --text. Put quotes around a text with spaces.")


def _forget_entry(invocation: "Invocation[Forgotten]", entry_id: str, yes: bool) -> None:
    from wherewasi.entries import forget, memories
    from wherewasi.entries.read import show

    entry = show(invocation.engine, entry_id)
    found = entry.revision.entry_id
    if not yes:
        if not invocation.may_ask:
            raise InvalidError(_CANNOT_ASK, "Add --yes.")
        if entry.snapshot and entry.snapshot.trigger == VERSION:
            click.echo(_brief(entry.snapshot.summary))
            click.confirm("Erase this version for good?", abort=True)
        else:
            _, revisions = memories.versions(invocation.engine, found)
            click.echo(_brief(next(each.text for each in revisions if each.current)))
            click.confirm(f"Erase this and its {counted(len(revisions), 'revision')} for good?", abort=True)
    gone = forget.forget(invocation.engine, found)
    lines = [f"Forgot {short_id(gone.id)}."]
    if gone.copies:
        lines.append(f"Its note is also gone from {counted(gone.copies, 'snapshot')} that had inherited it.")
    if gone.versions:
        lines.append(f"With it went {counted(gone.versions, 'version')} of its files.")
    lines += forget.describe_copies(gone, _NAMED_IDS)
    invocation.answer(gone, "\n".join(lines))


def _read_text(invocation: AnyInvocation, given: str) -> str:
    if given == "-" and invocation.may_ask:
        # It is read to its end, or the later lines of a paste would be left for the shell to run.
        click.echo("Type or paste the text, then press Ctrl+D on a new line (Ctrl+Z, Enter on Windows).")
    return given_or_piped(given)


def _forget_text(invocation: "Invocation[TextForgotten]", text: str, yes: bool) -> None:
    from wherewasi.entries import forget_text

    if not yes:
        engine = invocation.engine
        holders = _holders(forget_text.count_holders(engine, text), forget_text.count_versions(engine, text))
        if not invocation.may_ask:
            raise InvalidError(f"The text is in {holders}. {_CANNOT_ASK}", "Add --yes.")
        click.confirm(f"The text is in {holders}. Replace it with {MASK} for good?", abort=True)
    gone = forget_text.forget_text(invocation.engine, text)
    lines = [f"Erased the text from {_holders(gone.count, gone.versions)}."]
    if not gone.count and not gone.versions:
        lines = ["No entry holds that text. Upper and lower case must match."]
    for folder in gone.worktrees:
        lines.append(
            f"The newest snapshot of {one_line(folder)} held it. "
            "If it is still in that worktree, take it out, or the next snapshot will store it again."
        )
    if gone.in_names:
        lines.append("It is also in the name of a project, a branch, a folder or a pinned page, which stays.")
    invocation.answer(gone, "\n".join(lines))


def _holders(entries: int, versions: int) -> str:
    of_files = f" and {counted(versions, 'version')} of files" if versions else ""
    return counted(entries, "entry", "entries") + of_files


def _brief(text: str) -> str:
    return shorten(one_line(text), 100)


COMMANDS = (remember, history, restore, forget)
