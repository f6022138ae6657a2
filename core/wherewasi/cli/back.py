"""`wherewasi back`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wherewasi.cli.completion import complete_thread
from wherewasi.cli.invocation import AnyInvocation, Invocation, warn, with_json
from wherewasi.model.errors import UnavailableError
from wherewasi.model.text import one_line
from wherewasi.system.paths import real_path

if TYPE_CHECKING:
    from wherewasi.card.go_back import Destination
    from wherewasi.cli import replies


@click.command(short_help="Switch to a thread, and reopen its files or raise its agent.")
@click.argument("name", required=False, shell_complete=complete_thread)
@click.option("--worktree", is_flag=True, help="If it is checked out in another worktree, open it there.")
@click.option("--no-open", is_flag=True, help="Only switch, and print where the lines are now.")
@with_json
def back(invocation: "Invocation[replies.WentBack]", name: str | None, worktree: bool, no_open: bool) -> None:
    """Open the files you were in, at their lines, in your editor; or raise your agent's terminal.

    NAME is a branch, a part of a thread's name in any project, PROJECT:BRANCH, or - for the branch before.
    It switches there first, if git can do so safely. It never stashes or discards anything.
    """
    from wherewasi.card.go_back import open_destination
    from wherewasi.card.visit_agent import visit_agent

    destination = _way(invocation, name, worktree)
    visit = None if no_open else visit_agent(invocation.engine, destination)
    if not invocation.as_json:
        if destination.switched:
            click.echo(f"Switched to {one_line(destination.branch or '')}.")
        if not real_path(invocation.folder).is_relative_to(destination.root):
            click.echo(f"It is in {one_line(str(destination.root))}.")
        for remark in destination.remarks:
            warn(remark)
    opens_files = not no_open and not (visit and visit.is_shown)
    opened = open_destination(invocation.engine, destination, invocation.may_ask) if opens_files else None
    places = [one_line(f"{it.path}:{it.line}" if it.line else it.path) for it in destination.cursors]
    heading, agent = [], destination.agent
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
            "agent": {
                "name": agent.name,
                "raised": bool(visit and visit.is_shown),
                "resume": agent.resume_command,
            }
            if agent
            else None,
        },
        "\n".join([*heading, *places, *([one_line(visit.remark)] if visit else [])])
        or "There is no file to open.",
    )
    if opened and opened.run_here:
        invocation.close()
        _run_editor(opened.run_here, destination.root)


def _way(invocation: AnyInvocation, name: str | None, worktree: bool) -> "Destination":
    from wherewasi.card.go_back import CheckedOutElsewhereError, go_back
    from wherewasi.threads.find_branch import Wanted, find_branch

    engine = invocation.engine
    wanted = Wanted(invocation.folder, None) if name is None else find_branch(engine, invocation.folder, name)
    try:
        return go_back(engine, wanted.folder, wanted.branch, worktree=worktree or wanted.is_elsewhere)
    except CheckedOutElsewhereError as error:
        if not invocation.may_ask or not click.confirm(f"{one_line(error.message)} Open it there?", True):
            raise
        return go_back(engine, wanted.folder, wanted.branch, worktree=True)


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
