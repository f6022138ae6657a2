"""Commands that publish to a team, and read what it has published."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from wherewasi.cli.arguments import TakesSentences, combined, given_or_piped, limit_option, text_argument
from wherewasi.cli.invocation import Invocation, warn, with_json
from wherewasi.cli.team import chosen_team, team_option, warn_if_stale
from wherewasi.model import limits
from wherewasi.model.checkpoint import ARTIFACT, CONTEXT_LISTS, CONTEXT_TEXTS, PROGRESS, TYPES, Draft
from wherewasi.model.ids import short_id
from wherewasi.model.json_output import Extended

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.model.checkpoint import Checkpoint
    from wherewasi.teams.client import KnownTeam
    from wherewasi.teams.replies import Acknowledgement, Audit, Retraction, Timeline

_Command = Callable[..., None]
_CONTEXT_HELP = {
    "what": "Say what changed.",
    "where": "Say which files, functions or pages.",
    "why": "Say why it was done.",
    "verification": "Say what was tested, and with what result.",
    "remaining": "Say what is left.",
    "review_focus": "Say what a reviewer should look at.",
    "addresses": "Add an id that this answers. It may be repeated.",
    "evidence": "Add a commit, a log or a link. It may be repeated.",
}


def _type_option(default: str | None) -> Callable[[_Command], _Command]:
    words = f"Choose one of {', '.join(TYPES)}."
    return click.option("--type", "type", default=default, metavar="TYPE", help=words, show_default=True)


_draft_options = combined(
    click.option(
        "--details", default="", metavar="TEXT", help="Add a handover note. `-` reads standard input."
    ),
    click.option("--supersedes", metavar="ID", help="The checkpoint that this one replaces."),
    click.option("--ref", "source_refs", multiple=True, metavar="REF", help="Add an id or a link."),
    click.option("--branch", metavar="NAME", help="Name this branch instead of the one that is checked out."),
    click.option(
        "-t", "--ticket", metavar="ID", help="Name this ticket instead of the one in the branch's name."
    ),
    *(
        click.option(
            f"--{name.replace('_', '-')}", multiple=name in CONTEXT_LISTS, metavar="TEXT", help=words
        )
        for name, words in _CONTEXT_HELP.items()
    ),
    click.option("--no-git", is_flag=True, help="Leave out this folder's repository, branch and commit."),
)


@click.command(cls=TakesSentences)
@text_argument("SUMMARY")
@team_option
@_type_option(PROGRESS)
@_draft_options
@with_json
def publish(
    invocation: "Invocation[Checkpoint]", /, text: str, wanted: str | None, no_git: bool, **given: Any
) -> None:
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
@click.option("--commit", "revision", metavar="REVISION", help="Attach this commit instead of HEAD.")
@_type_option(ARTIFACT)
@_draft_options
@with_json
def attach(
    invocation: "Invocation[Checkpoint]", /, target: str, text: str, wanted: str | None, **given: Any
) -> None:
    """Publish a link, or a repository's commit with its stage, such as pushed or merged."""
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
@click.option("--branch", metavar="NAME", help="Share the card of this branch instead.")
@click.option("--files", is_flag=True, help="Add the paths of the changed files.")
@click.option("-y", "--yes", is_flag=True, help="Send it without asking.")
@with_json
def share(
    invocation: "Invocation[replies.Shared]",
    wanted: str | None,
    type: str,
    branch: str | None,
    files: bool,
    yes: bool,
) -> None:
    """Share your card's headline and next step, after showing all that will be sent."""
    from wherewasi.card.load import fresh_card
    from wherewasi.card.share import preview, send
    from wherewasi.cli.output.teams import print_rows

    card = fresh_card(invocation.engine, invocation.folder, branch)
    shown = preview(invocation.engine, card, wanted, type, files)
    if not invocation.as_json:
        print_rows(f"To {shown.destination}", shown.rows)
    reply: replies.Shared = {
        "team": shown.team.name,
        "hub": shown.team.hub.url or None,
        "checkpoint": shown.draft,
        "sent": False,
        "id": None,
    }
    if yes or (invocation.may_ask and click.confirm("Send this?")):
        made = send(invocation.engine, shown)
        invocation.answer(reply | {"sent": True, "id": made.id}, f"Published as {short_id(made.id)}.")
    else:
        invocation.answer(reply, "Nothing was sent. --yes sends it.")


@click.command()
@team_option
@_type_option(None)
@click.option("--branch", metavar="NAME", help="List only the checkpoints on this branch.")
@click.option("-t", "--ticket", metavar="ID", help="List only the checkpoints on this ticket.")
@limit_option(limits.TIMELINE_CHECKPOINTS)
@click.option("--full", is_flag=True, help="Show each one's repository and commit too.")
@with_json
def timeline(invocation: "Invocation[Timeline]", /, wanted: str | None, full: bool, **filters: Any) -> None:
    """List the team's checkpoints, the newest first."""
    from wherewasi.cli.output.teams import print_timeline
    from wherewasi.teams import checkpoints

    found = checkpoints.timeline(
        invocation.engine, chosen_team(invocation, wanted), checkpoints.Wanted(**filters)
    )
    warn_if_stale(invocation, found.freshness)
    invocation.answer(found, lambda: print_timeline(found, invocation.engine.now(), full))


@click.command()
@click.argument("checkpoint", metavar="ID")
@click.option("--team", "wanted", metavar="TEAM", help="Look only in this team, instead of in all of yours.")
@with_json
def acknowledge(invocation: "Invocation[Acknowledgement]", checkpoint: str, wanted: str | None) -> None:
    """Take a teammate's blocker off your cards. The team is not told."""
    from wherewasi.teams.acknowledge import acknowledge

    done = acknowledge(invocation.engine, checkpoint, chosen_team(invocation, wanted) if wanted else None)
    invocation.answer(done, f"Acknowledged {short_id(done['id'])}. It is off your cards on this machine.")


@click.command()
@click.argument("checkpoint", metavar="ID")
@team_option
@with_json
def retract(invocation: "Invocation[Retraction]", checkpoint: str, wanted: str | None) -> None:
    """Retract one of your checkpoints and erase its text. An owner can retract anyone's."""
    from wherewasi.teams import checkpoints

    done = checkpoints.retract(invocation.engine, chosen_team(invocation, wanted), checkpoint)
    invocation.answer(done, f"Retracted {short_id(done['id'])}. {done['note']}")


@click.command(cls=TakesSentences)
@text_argument("[TEXT]")
@team_option
@click.option("--clear", is_flag=True, help="Remove the instructions.")
@with_json
def instructions(
    invocation: "Invocation[replies.InstructionsReply]", text: str, wanted: str | None, clear: bool
) -> None:
    """Show the instructions at the top of the team's timeline. An owner can set them with TEXT."""
    from wherewasi.teams import checkpoints

    if text and clear:
        raise click.UsageError("Give TEXT or --clear, not both.")
    known, text = chosen_team(invocation, wanted), given_or_piped(text)
    if text.strip() or clear:
        text, freshness = checkpoints.set_instructions(invocation.engine, known, text), None
    else:
        found = checkpoints.timeline(invocation.engine, known)
        warn_if_stale(invocation, found.freshness)
        text, freshness = found.instructions, found.freshness
    reply: replies.Instructions = {"team": known.name, "instructions": text}
    words = text or f"{known.name} has no instructions."
    invocation.answer(Extended(reply, freshness) if freshness else reply, words)


@click.command()
@team_option
@with_json
def audit(invocation: "Invocation[Audit]", wanted: str | None) -> None:
    """Show the team's audit log: recent actions, and who took them."""
    from wherewasi.cli.output.teams import audit_rows, print_table
    from wherewasi.teams import checkpoints

    lines = checkpoints.audit(invocation.engine, chosen_team(invocation, wanted))
    invocation.answer({"audit": lines}, lambda: print_table(audit_rows(lines, invocation.engine.now())))


def _draft(summary: str, given: dict[str, Any]) -> Draft:
    return Draft(
        given_or_piped(summary),
        details=given_or_piped(given["details"]),
        context={name: given[name] for name in (*CONTEXT_TEXTS, *CONTEXT_LISTS)},
        **{name: given[name] for name in ("type", "source_refs", "supersedes", "branch", "ticket")},
    )


def _publish(invocation: "Invocation[Checkpoint]", known: "KnownTeam", draft: Draft) -> None:
    from wherewasi.cli.output.teams import print_rows
    from wherewasi.model.checkpoint_rows import rows
    from wherewasi.teams import checkpoints

    made = checkpoints.publish(invocation.engine, known, draft)
    title = f"Published to {known.name} on {known.hub.label} as {short_id(made.id)}"
    invocation.answer(made, lambda: print_rows(title, rows(made.said)))


TEAM_COMMANDS = (publish, attach, share, timeline, acknowledge, retract, instructions, audit)
