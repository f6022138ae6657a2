"""`wherewasi compare` and `wherewasi base`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wherewasi.cli.completion import branch_option, complete_branch
from wherewasi.cli.invocation import Invocation, with_json
from wherewasi.model.text import one_line

if TYPE_CHECKING:
    from wherewasi.card.base import BranchBase
    from wherewasi.cli import replies

_SOURCES = {
    "chosen": "as you chose",
    "pull_request": "the target of its pull request",
    "fork": "by where it forked",
    "default": "the default branch",
}


@click.command(short_help="Show both sides of each conflict on the card.")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@branch_option
@with_json
def compare(invocation: "Invocation[replies.Conflicts]", paths: tuple[Path, ...], branch: str | None) -> None:
    """Show your lines and the other branch's, wherever a merge would stop. It changes nothing."""
    from wherewasi.card.compare import compare as compare_sides
    from wherewasi.cli.output.conflicts import print_conflicts

    conflicts = compare_sides(
        invocation.engine, invocation.folder, branch, [invocation.path(it) for it in paths]
    )
    invocation.answer({"conflicts": conflicts}, lambda: print_conflicts(conflicts))


@click.command(short_help="Show or correct the branch that your work will land on.")
@click.argument("name", required=False, shell_complete=complete_branch)
@click.option("--auto", is_flag=True, help="Forget your choice, and work it out again.")
@branch_option
@with_json
def base(invocation: "Invocation[BranchBase]", name: str | None, auto: bool, branch: str | None) -> None:
    """Show the branch that the card compares your work with, or set it to NAME."""
    from wherewasi.card.base import choose_base, read_base

    if auto and name is not None:
        raise click.UsageError("Give NAME or --auto, not both.")
    if auto or name is not None:
        found = choose_base(invocation.engine, invocation.folder, branch, name)
    else:
        found = read_base(invocation.engine, invocation.folder, branch)
    words = "No base is known. Name one: wherewasi base NAME"
    if found.base and found.source:
        words = one_line(f"{found.branch or 'This work'} lands on {found.base}, {_SOURCES[found.source]}.")
    invocation.answer(found, words)


COMMANDS = (compare, base)
