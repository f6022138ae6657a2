"""Commands that keep the journal safe: backup and repair."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import Invocation, names_a_folder, with_json
from wherewasi.model.text import counted

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.transfer.backups import Repaired


@click.command(short_help="Copy the journal, for `import` to restore.")
@click.argument("file", type=click.Path(readable=False))
@click.option("--force", is_flag=True, help="Replace FILE whatever it holds.")
@with_json
def backup(invocation: "Invocation[replies.Backup]", file: str, force: bool) -> None:
    """Copy the journal to FILE, or to a dated file if that is a folder or ends in a slash.

    The tray may keep running. An earlier backup is replaced if this journal has all that it holds.
    """
    from wherewasi.transfer.backups import back_up

    path, count = back_up(invocation.engine, invocation.path(Path(file)), names_a_folder(file), force)
    said = f"Copied {counted(count, 'entry', 'entries')} to {path}. `wherewasi import FILE` restores them."
    invocation.answer({"file": str(path), "count": count}, said)


@click.command()
@with_json
def repair(invocation: "Invocation[Repaired]") -> None:
    """Rebuild a damaged journal from all that can still be read."""
    from wherewasi.transfer import backups

    done = backups.repair(invocation.engine)
    kept, copy = counted(done.kept, "entry", "entries"), done.damaged_copy
    lost = f"At least {done.lost:,} could not be read" if done.lost else "Some may not have been readable"
    said = (
        f"Rebuilt the journal with {kept}. {lost}: `wherewasi import BACKUP` or `wherewasi sync` brings back "
        f"what those hold.\nThe damaged file is kept as {copy}. Delete it later: `forget` does not reach it."
    )
    invocation.answer(done, said if copy else f"The journal is sound, with {kept}. Nothing was changed.")


COMMANDS = (backup, repair)
