"""Commands that only look: resume, log, show, projects and doctor."""

import click

from wherewasi.cli.completion import complete_branch
from wherewasi.cli.invocation import Invocation, json_option
from wherewasi.cli.merge_projects import merge
from wherewasi.model.json_output import card_shape, moment_shape

_MOST_ROWS = 10**9
_branch_option = click.option(
    "--branch", metavar="NAME", shell_complete=complete_branch, help="Not the current branch."
)


@click.command()
@_branch_option
@json_option
@click.pass_obj
def resume(invocation: Invocation, branch: str | None) -> None:
    """Show the resume card."""
    from wherewasi.card.load import fresh_card
    from wherewasi.cli.output.card import print_card

    card = fresh_card(invocation.engine, invocation.folder, branch)
    invocation.answer(card_shape(card), lambda: print_card(card))


@click.command()
@_branch_option
@click.option("--all", "all_branches", is_flag=True, help="Every branch of the project.")
@click.option("--notes", is_flag=True, help="Only snapshots with a note.")
@click.option(
    "-n", "--limit", type=click.IntRange(1, _MOST_ROWS), default=20, metavar="N", help="20 unless given."
)
@json_option
@click.pass_obj
def log(invocation: Invocation, branch: str | None, all_branches: bool, notes: bool, limit: int) -> None:
    """List the branch's snapshots, the newest first."""
    from wherewasi.cli.output.lists import print_log
    from wherewasi.entries import read

    found = read.log(invocation.engine, invocation.folder, branch, all_branches, notes, limit + 1)
    logged, more = found[:limit], len(found) > limit
    invocation.answer(
        {"snapshots": [moment_shape(each.moment) | {"branch": each.branch} for each in logged], "more": more},
        lambda: print_log(logged, invocation.engine.now(), all_branches, more),
    )


@click.command(short_help="Show one entry, with its diff.")
@click.argument("entry_id", metavar="ID")
@json_option
@click.pass_obj
def show(invocation: Invocation, entry_id: str) -> None:
    """Show one entry, with its diff. ID may be the short form that `log` and `search` print."""
    from wherewasi.cli.output.entry import print_entry
    from wherewasi.entries import read

    entry = read.show(invocation.engine, entry_id)
    invocation.answer(entry.shape(), lambda: print_entry(entry))


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def projects(context: click.Context) -> None:
    """List the projects and their branches."""
    if context.invoked_subcommand is None:
        _list_projects(context.obj)


def _list_projects(invocation: Invocation) -> None:
    from wherewasi.cli.output.lists import print_projects
    from wherewasi.entries import read

    summaries = read.list_projects(invocation.engine)
    shapes = [each.shape() for each in summaries]
    invocation.answer({"projects": shapes}, lambda: print_projects(summaries, invocation.engine.now()))


@click.command()
@json_option
@click.pass_obj
def doctor(invocation: Invocation) -> None:
    """Check each part, and say how to fix what is not working."""
    from wherewasi.cli.output.lists import print_checks
    from wherewasi.setup.doctor import run_checks

    checks = run_checks(invocation.engine, invocation.folder)
    invocation.answer({"checks": [vars(check) for check in checks]}, lambda: print_checks(checks))


projects.add_command(merge)

COMMANDS = (resume, log, show, projects, doctor)
