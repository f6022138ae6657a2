"""`wherewasi uninstall`."""

from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import AnyInvocation, Invocation, with_json
from wherewasi.model.errors import InvalidError, UnavailableError
from wherewasi.model.text import one_line, printable

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.setup.uninstall import Outcome


@click.command(short_help="Remove the hooks, plugins and entries that wherewasi added.")
@click.option("--delete-data", is_flag=True, help="Also delete the journal, the settings and stored keys.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask before deleting the data.")
@click.option("--dry-run", is_flag=True, help="Only list what would be removed.")
@with_json
def uninstall(
    invocation: "Invocation[replies.Uninstalled]", delete_data: bool, yes: bool, dry_run: bool
) -> None:
    """Stop the tray, and remove what wherewasi added to git, editors, agents and the desktop.

    Your journal, settings and keys stay, unless you add --delete-data.
    """
    from wherewasi.setup.install_method import how_to_remove
    from wherewasi.setup.uninstall import uninstall
    from wherewasi.system import home_files

    if delete_data and not (yes or dry_run):
        _confirm(invocation)
    outcomes = uninstall(invocation.engine, delete_data=delete_data, dry_run=dry_run)
    kept = [] if delete_data and dry_run else home_files.folders_in_use(invocation.home)
    answer: replies.Uninstalled = {
        "parts": outcomes,
        "dry_run": dry_run,
        "kept": kept,
        "program": how_to_remove(),
    }
    lines = list(map(_line, outcomes)) or ["There is nothing to remove."]
    if kept:
        advice = "" if delete_data else " --delete-data deletes it."
        lines.append(f"Your data stays in {' and '.join(map(str, kept))}.{advice}")
    if not (failed := dict.fromkeys(each.part for each in outcomes if each.error)):
        invocation.answer(answer, "\n".join([*lines, f"To remove the program itself: {answer['program']}"]))
        return
    error = UnavailableError(f"Not removed: {', '.join(failed)}.", "Put that right, and run this again.")
    invocation.answer(answer | {"error": error}, "\n".join(lines))
    if invocation.as_json:
        click.get_current_context().exit(1)
    raise error


def _confirm(invocation: AnyInvocation) -> None:
    if not invocation.may_ask:
        raise InvalidError(
            "Deleting the data cannot be undone, and there is no terminal to ask in.", "Add --yes."
        )
    click.echo(printable(f"Every note and snapshot in {invocation.home.data_dir} will go."))
    click.echo("`wherewasi export FILE` keeps a copy.")
    click.confirm("Delete the journal, the settings and the stored keys for good?", abort=True)


def _line(outcome: "Outcome") -> str:
    what = f"the {outcome.part}" + (f" ({one_line(outcome.where)})" if outcome.where else "")
    if outcome.part == "data" and outcome.where:
        what = f"wherewasi's own files in {one_line(outcome.where)}"
    if outcome.error:
        return f"Could not remove {what}. {outcome.error.message} {outcome.error.hint}"
    return f"{'Removed' if outcome.status == 'removed' else 'Would remove'} {what}."


COMMANDS = (uninstall,)
