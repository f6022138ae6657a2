"""`wherewasi back`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wherewasi.cli.completion import complete_branch
from wherewasi.cli.invocation import AnyInvocation, Invocation, warn, with_json
from wherewasi.model.errors import UnavailableError
from wherewasi.model.text import one_line

if TYPE_CHECKING:
    from wherewasi.card.go_back import Destination
    from wherewasi.cli import replies


@click.command(short_help="Switch to a branch, and open its files at their lines.")
@click.argument("branch", required=False, shell_complete=complete_branch)
@click.option("--worktree", is_flag=True, help="If BRANCH is checked out in another worktree, open it there.")
@click.option("--no-open", is_flag=True, help="Only switch, and print where the lines are now.")
@with_json
def back(
    invocation: "Invocation[replies.WentBack]", branch: str | None, worktree: bool, no_open: bool
) -> None:
    """Open the files you were in, at their lines, in the editor you were using.

    With BRANCH it switches there first, if git can do so safely. It never stashes or discards anything.
    """
    from wherewasi.card.go_back import open_destination

    destination = _way(invocation, branch, worktree)
    if not invocation.as_json:
        if destination.switched:
            click.echo(f"Switched to {one_line(destination.branch or '')}.")
        for remark in destination.remarks:
            warn(remark)
    opened = None if no_open else open_destination(invocation.engine, destination, invocation.may_ask)
    places = [one_line(f"{it.path}:{it.line}" if it.line else it.path) for it in destination.cursors]
    heading = []
    if opened:
        which = "the first " if opened.only_first and len(places) > 1 else ""
        heading = [f"Opened {which}in {opened.editor}:"]
    invocation.answer(
        {
            "worktree": destination.root,
            "branch": destination.branch,
            "switched": destination.switched,
            "editor": opened.editor if opened else None,
            "files": [{"path": it.path, "line": it.line, "column": it.column} for it in destination.cursors],
            "remarks": destination.remarks,
        },
        "\n".join([*heading, *places]) or "There is no file to open.",
    )
    if opened and opened.run_here:
        invocation.close()
        _run_editor(opened.run_here, destination.root)


def _way(invocation: AnyInvocation, branch: str | None, worktree: bool) -> "Destination":
    from wherewasi.card.go_back import CheckedOutElsewhereError, go_back

    try:
        return go_back(invocation.engine, invocation.folder, branch, worktree=worktree)
    except CheckedOutElsewhereError as error:
        if not invocation.may_ask or not click.confirm(f"{one_line(error.message)} Open it there?", True):
            raise
        return go_back(invocation.engine, invocation.folder, branch, worktree=True)


def _run_editor(command: tuple[str, ...], root: Path) -> None:
    import signal
    import subprocess

    from wherewasi.system.programs import users_program

    # Ctrl+C is the editor's from here on. An ignored signal would be inherited, and a handled one is not.
    signal.signal(signal.SIGINT, lambda *_: None)
    try:
        subprocess.run(**users_program(command), cwd=root, check=False)
    except OSError as error:
        raise UnavailableError(
            f"Cannot start {command[0]}: {error.strerror}.", "Set `editor.command` in config.toml."
        ) from error


COMMANDS = (back,)
