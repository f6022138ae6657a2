"""`wherewasi recover`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import AnyInvocation, Invocation, warn, with_json
from wherewasi.model.ids import short_id
from wherewasi.model.text import counted, encode, printable

if TYPE_CHECKING:
    from wherewasi.card.recover.patch_or_branch import Recovered
    from wherewasi.cli import replies


@click.command(short_help="List lost work, or bring it back.")
@click.argument("entry_id", metavar="[ID]", required=False)
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--apply", is_flag=True, help="Merge the changes into the worktree, except in files that clash."
)
@click.option(
    "--branch", metavar="NAME", help="Commit the changes on this new branch, without switching to it."
)
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="Write the patch to a new file."
)
@with_json
def recover(
    invocation: "Invocation[replies.Recovery | replies.Lost]",
    entry_id: str | None,
    paths: tuple[Path, ...],
    apply: bool,
    branch: str | None,
    output: Path | None,
) -> None:
    """Print a snapshot's uncommitted changes as a patch, and say what masking or limits left out.

    With no ID, list the work that has lately vanished. Then: wherewasi recover ID --apply

    Give PATHs to choose files or folders. Applying a version, from `wherewasi log --file`, replaces its
    file. So does bringing back a file that was overwritten.
    """
    from wherewasi.card.recover import into_worktree, patch_or_branch

    if apply + (branch is not None) + bool(output) > 1:
        raise click.UsageError("Give only one of --apply, --branch and --output.")
    if entry_id is None:
        if apply or branch is not None or output:
            raise click.UsageError("Give an ID. `wherewasi recover` alone lists them.")
        _list_lost(invocation)
        return
    lost = patch_or_branch.find_lost_work(invocation.engine, invocation.folder, entry_id)
    lost = lost.only(_in_repository(invocation, paths))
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
    reply: replies.Recovery = {
        "id": lost.snapshot.id,
        "base": lost.snapshot.commit,
        "branch": branch,
        "commit": found.commit,
        "files": found.files,
        "already_there": found.already_there,
        "undo": found.undo,
        "patch": found.patch,
        "left_out": found.losses,
    }
    invocation.answer(reply, words or (lambda: _print_patch(found.patch)))
    for remark in () if invocation.as_json else found.remarks:
        warn(remark)


def _list_lost(invocation: "Invocation[replies.Lost]") -> None:
    from wherewasi.cli.output.lists import print_lost
    from wherewasi.local_history.lately_lost import lately_lost

    lost = lately_lost(invocation.engine, invocation.folder)
    invocation.answer({"snapshots": lost}, lambda: print_lost(lost, invocation.engine.now()))


def _in_repository(invocation: AnyInvocation, given: tuple[Path, ...]) -> list[str]:
    from wherewasi.git.repository import Repository
    from wherewasi.local_history.file_versions import path_in

    if not given:
        return []
    root = Repository.at(invocation.folder).root
    return [path_in(root, invocation.path(each)) for each in given]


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


COMMANDS = (recover,)
