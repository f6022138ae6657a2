"""Commands that publish to a team, and read what it has published."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from wherewasi.cli.arguments import TakesSentences, given_or_piped, text_argument
from wherewasi.cli.invocation import Invocation, json_option, warn
from wherewasi.cli.team import chosen_team, limit_option, team_option, warn_if_stale
from wherewasi.model import limits
from wherewasi.model.checkpoint import ARTIFACT, CONTEXT_LISTS, CONTEXT_TEXTS, PROGRESS, TYPES, Draft
from wherewasi.model.ids import short_id
from wherewasi.model.json_output import checkpoint_shape, iso_time

if TYPE_CHECKING:
    from wherewasi.teams.client import KnownTeam

_Command = Callable[..., None]
_CONTEXT_HELP = {
    "what": "What changed.",
    "where": "Which files, functions or pages.",
    "why": "The reason.",
    "verification": "What was tested, and with what result.",
    "remaining": "What is left.",
    "review_focus": "What a reviewer should look at.",
    "addresses": "An id that this answers. It may be repeated.",
    "evidence": "A commit, a log or a link. It may be repeated.",
}


def _type_option(default: str | None) -> Callable[[_Command], _Command]:
    words = f"One of {', '.join(TYPES)}."
    return click.option("--type", "type", default=default, metavar="TYPE", help=words, show_default=True)


def _draft_options(command: _Command) -> _Command:
    options = (
        click.option(
            "--details", default="", metavar="TEXT", help="A handover note. `-` reads standard input."
        ),
        click.option("--supersedes", metavar="ID", help="The checkpoint that this one replaces."),
        click.option("--ref", "source_refs", multiple=True, metavar="REF", help="An id or a link."),
        click.option("--branch", metavar="NAME", help="By default the one that is checked out."),
        click.option("-t", "--ticket", metavar="ID", help="By default the one in the branch's name."),
        *(
            click.option(
                f"--{name.replace('_', '-')}", multiple=name in CONTEXT_LISTS, metavar="TEXT", help=words
            )
            for name, words in _CONTEXT_HELP.items()
        ),
        click.option("--no-git", is_flag=True, help="Leave out this folder's repository, branch and commit."),
    )
    for option in reversed(options):
        command = option(command)
    return command


@click.command(cls=TakesSentences)
@text_argument("SUMMARY")
@team_option
@_type_option(PROGRESS)
@_draft_options
@json_option
@click.pass_obj
def publish(invocation: Invocation, /, text: str, wanted: str | None, no_git: bool, **given: Any) -> None:
    """Tell the team of a decision, progress or a blocker, in one line."""
    from wherewasi.teams import checkpoints
    from wherewasi.teams.choose import folder_for

    known, draft = chosen_team(invocation, wanted), _draft(text, given)
    _publish(
        invocation, known, checkpoints.placed(draft, None if no_git else folder_for(known, invocation.folder))
    )


@click.command(cls=TakesSentences)
@click.argument("target", metavar="URL_OR_FOLDER")
@text_argument("[SUMMARY]")
@team_option
@click.option("--commit", "revision", metavar="REVISION", help="Another than the folder's HEAD.")
@_type_option(ARTIFACT)
@_draft_options
@json_option
@click.pass_obj
def attach(invocation: Invocation, /, target: str, text: str, wanted: str | None, **given: Any) -> None:
    """Publish a link, or a folder's commit at the stage that it has reached."""
    from wherewasi.teams import attachments
    from wherewasi.teams.choose import folder_for

    known, folder = chosen_team(invocation, wanted), invocation.folder
    found = attachments.attachment(invocation.engine, target, folder, given["revision"])
    if found.warning:
        warn(found.warning)
    told = None if given["no_git"] else folder_for(known, folder)
    _publish(invocation, known, found.added_to(_draft(text, given), told))


@click.command()
@team_option
@_type_option(PROGRESS)
@click.option("--branch", metavar="NAME", help="Another branch's card.")
@click.option("--files", is_flag=True, help="Add the paths of the changed files.")
@click.option("-y", "--yes", is_flag=True, help="Send it without asking.")
@json_option
@click.pass_obj
def share(
    invocation: Invocation, wanted: str | None, type: str, branch: str | None, files: bool, yes: bool
) -> None:
    """Share your card's headline and next step, after showing all that will be sent."""
    from wherewasi.card.load import fresh_card
    from wherewasi.card.share import preview, send
    from wherewasi.cli.output.teams import print_rows

    card = fresh_card(invocation.engine, invocation.folder, branch)
    shown = preview(invocation.engine, card, wanted, type, files)
    if not invocation.as_json:
        print_rows(f"To {shown.destination}", shown.rows)
    if yes or (invocation.may_ask and click.confirm("Send this?")):
        made = send(invocation.engine, shown)
        invocation.answer(shown.shape() | {"sent": True, "id": made.id}, f"Published as {short_id(made.id)}.")
    else:
        invocation.answer(shown.shape() | {"sent": False, "id": None}, "Nothing was sent. --yes sends it.")


@click.command()
@team_option
@_type_option(None)
@click.option("--branch", metavar="NAME", help="Only those on this branch.")
@click.option("-t", "--ticket", metavar="ID", help="Only those on this ticket.")
@limit_option(limits.TIMELINE_CHECKPOINTS)
@click.option("--full", is_flag=True, help="Show each one's repository and commit too.")
@json_option
@click.pass_obj
def timeline(invocation: Invocation, /, wanted: str | None, full: bool, **filters: Any) -> None:
    """Show who has reached what, the newest first."""
    from wherewasi.cli.output.teams import print_timeline
    from wherewasi.teams import checkpoints

    found = checkpoints.timeline(
        invocation.engine, chosen_team(invocation, wanted), checkpoints.Wanted(**filters)
    )
    warn_if_stale(invocation, found.freshness)
    invocation.answer(found.shape(), lambda: print_timeline(found, invocation.engine.now(), full))


@click.command()
@click.argument("checkpoint", metavar="ID")
@team_option
@json_option
@click.pass_obj
def retract(invocation: Invocation, checkpoint: str, wanted: str | None) -> None:
    """Take back a checkpoint and erase its text: your own, or as an owner anyone's."""
    from wherewasi.teams import checkpoints

    done = checkpoints.retract(invocation.engine, chosen_team(invocation, wanted), checkpoint)
    invocation.answer(done, f"Retracted {short_id(done['id'])}. {done['note']}")


@click.command(cls=TakesSentences)
@text_argument("[TEXT]")
@team_option
@click.option("--clear", is_flag=True, help="Remove them.")
@json_option
@click.pass_obj
def instructions(invocation: Invocation, text: str, wanted: str | None, clear: bool) -> None:
    """Show what heads the team's timeline, or as an owner set it."""
    from wherewasi.teams import checkpoints

    if text and clear:
        raise click.UsageError("Give TEXT or --clear, not both.")
    known, text = chosen_team(invocation, wanted), given_or_piped(text)
    if text.strip() or clear:
        text, more = checkpoints.set_instructions(invocation.engine, known, text), {}
    else:
        found = checkpoints.timeline(invocation.engine, known)
        warn_if_stale(invocation, found.freshness)
        text, more = found.instructions, found.freshness.shape()
    invocation.answer(
        {"team": known.name, "instructions": text, **more}, text or f"{known.name} has no instructions."
    )


@click.command()
@team_option
@json_option
@click.pass_obj
def audit(invocation: Invocation, wanted: str | None) -> None:
    """Show the latest that was done in the team, and by whom."""
    from wherewasi.cli.output.teams import audit_rows, print_table
    from wherewasi.teams import checkpoints

    lines = checkpoints.audit(invocation.engine, chosen_team(invocation, wanted))
    shape = {"audit": [each | {"at": iso_time(each["at"])} for each in lines]}
    invocation.answer(shape, lambda: print_table(audit_rows(lines, invocation.engine.now())))


def _draft(summary: str, given: dict[str, Any]) -> Draft:
    return Draft(
        given_or_piped(summary),
        details=given_or_piped(given["details"]),
        context={name: given[name] for name in (*CONTEXT_TEXTS, *CONTEXT_LISTS)},
        **{name: given[name] for name in ("type", "source_refs", "supersedes", "branch", "ticket")},
    )


def _publish(invocation: Invocation, known: "KnownTeam", draft: Draft) -> None:
    from wherewasi.cli.output.teams import print_rows
    from wherewasi.model.checkpoint_rows import rows
    from wherewasi.teams import checkpoints

    made = checkpoints.publish(invocation.engine, known, draft)
    title = f"Published to {known.name} on {known.hub.label} as {short_id(made.id)}"
    invocation.answer(checkpoint_shape(made), lambda: print_rows(title, rows(made.said)))


TEAM_COMMANDS = (publish, attach, share, timeline, retract, instructions, audit)
