"""Commands that put the user, or their work, back: back and recover."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wherewasi.cli.completion import complete_branch
from wherewasi.cli.invocation import Invocation, json_option, warn
from wherewasi.model.errors import UnavailableError
from wherewasi.model.ids import short_id
from wherewasi.model.text import counted, encode, one_line, printable

if TYPE_CHECKING:
    from wherewasi.card.go_back import Way
    from wherewasi.card.recover.patch_or_branch import Recovered


@click.command(short_help="Switch to a branch, and open its files at their lines.")
@click.argument("branch", required=False, shell_complete=complete_branch)
@click.option("--worktree", is_flag=True, help="If BRANCH is checked out in another worktree, open it there.")
@click.option("--no-open", is_flag=True, help="Only switch, and print where the lines are now.")
@json_option
@click.pass_obj
def back(invocation: Invocation, branch: str | None, worktree: bool, no_open: bool) -> None:
    """Open the files you were in, at their lines, in the editor you were using.

    With BRANCH it switches there first, if git can do so safely. It never stashes or discards anything.
    """
    from wherewasi.card.go_back import open_way

    way = _way(invocation, branch, worktree)
    if not invocation.as_json:
        click.echo(f"Switched to {one_line(way.branch or '')}.\n" * way.switched, nl=False)
        for remark in way.remarks:
            warn(remark)
    opened = None if no_open else open_way(invocation.engine, way, invocation.may_ask)
    places = [one_line(f"{it.path}:{it.line}" if it.line else it.path) for it in way.cursors]
    heading = (
        [f"Opened {'the first ' * (opened.only_first and len(places) > 1)}in {opened.editor}:"]
        if opened
        else []
    )
    invocation.answer(
        {
            "worktree": way.root,
            "branch": way.branch,
            "switched": way.switched,
            "editor": opened and opened.editor,
            "files": [{"path": it.path, "line": it.line, "column": it.column} for it in way.cursors],
            "remarks": way.remarks,
        },
        "\n".join([*heading, *places]) or "There is no file to open.",
    )
    if opened and opened.run_here:
        invocation.close()
        _run_editor(opened.run_here, way.root)


def _way(invocation: Invocation, branch: str | None, worktree: bool) -> "Way":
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


@click.command(short_help="Bring back a snapshot's uncommitted changes.")
@click.argument("entry_id", metavar="ID")
@click.option("--apply", is_flag=True, help="Merge them into the worktree, leaving files that clash alone.")
@click.option("--branch", metavar="NAME", help="Commit them on this new branch, without switching to it.")
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="Write the patch to a new file."
)
@json_option
@click.pass_obj
def recover(
    invocation: Invocation, entry_id: str, apply: bool, branch: str | None, output: Path | None
) -> None:
    """Print a snapshot's uncommitted changes as a patch, and say what masking or limits left out.

    After a bad reset, find the ID with `wherewasi log`, then: wherewasi recover ID --apply
    """
    from wherewasi.card.recover import into_worktree, patch_or_branch

    if apply + (branch is not None) + bool(output) > 1:
        raise click.UsageError("Give only one of --apply, --branch and --output.")
    lost = patch_or_branch.find_lost_work(invocation.engine, invocation.folder, entry_id)
    words = ""
    if branch is not None:
        found = patch_or_branch.onto_branch(lost, branch)
        words = _about_branch(found, f"{branch} in {lost.repository.root}" if lost.repository else branch)
    elif apply:
        found = into_worktree.into_worktree(invocation.engine, invocation.folder, lost)
        words = _about_worktree(found)
    else:
        found = patch_or_branch.as_patch(lost)
    if output and str(output) != "-":
        patch_or_branch.write_patch(found.patch, invocation.path(output))
        words = f"Wrote the changes to {counted(len(found.files), 'file')} to {output}."
    shape = {
        "id": lost.snapshot.id,
        "base": lost.snapshot.commit,
        "branch": branch,
        "commit": found.commit,
        "files": found.files,
        "already_there": found.already_there,
        "undo": found.undo,
        "patch": found.patch,
        "left_out": [vars(loss) for loss in found.losses],
    }
    invocation.answer(shape, words or (lambda: _print_patch(found.patch)))
    for loss in () if invocation.as_json else found.losses:
        warn(f"{one_line(loss.path)}: {loss.reason}." if loss.path else f"{loss.reason}.")


def _about_branch(found: "Recovered", where: str) -> str:
    if not found.files:
        return f"Made {where}, at the snapshot's commit. It has no changes to add."
    return f"Made {where}, with the changes to {counted(len(found.files), 'file')} as its last commit."


def _about_worktree(found: "Recovered") -> str:
    lines = ["No file was changed."]
    if found.files:
        lines = [f"Brought back the changes to {counted(len(found.files), 'file')}."]
    if found.already_there:
        lines.append(f"The changes to {counted(len(found.already_there), 'file')} were there already.")
    if found.undo:
        lines.append(f"To undo this: wherewasi recover {short_id(found.undo)} --apply")
    return "\n".join(lines)


def _print_patch(patch: str) -> None:
    """Byte for byte, unless it could steer a terminal."""
    is_terminal = sys.stdout.isatty()
    click.echo(printable(patch) if is_terminal else encode(patch), nl=False)


COMMANDS = (back, recover)
