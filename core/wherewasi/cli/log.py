"""Commands that look at the journal: log and show."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wherewasi.cli.arguments import limit_option
from wherewasi.cli.completion import branch_option
from wherewasi.cli.invocation import Invocation, with_json
from wherewasi.model.json_output import Extended

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.entries.replies import EntryReply


@click.command()
@branch_option
@click.option("--all", "all_branches", is_flag=True, help="List every branch of the project.")
@click.option("--notes", is_flag=True, help="List only snapshots with a note.")
@click.option(
    "--file", type=click.Path(path_type=Path), metavar="PATH", help="List this file's saved versions instead."
)
@limit_option(20, most=10**9)
@with_json
def log(
    invocation: "Invocation[replies.Log]",
    branch: str | None,
    all_branches: bool,
    notes: bool,
    file: Path | None,
    limit: int,
) -> None:
    """List the branch's snapshots, the newest first.

    With --file, list the versions of that file on every branch. `show` and `recover` take their ids.
    """
    from wherewasi.cli.output.lists import print_log, print_versions
    from wherewasi.entries import read

    engine, folder = invocation.engine, invocation.folder
    if file is None:
        found = read.log(engine, folder, branch, all_branches, notes, limit + 1)
    elif notes:
        raise click.UsageError("A version has no note, so --file does not go with --notes.")
    else:
        from wherewasi.local_history import file_versions

        found = file_versions.log(
            engine, folder, invocation.path(file), None if all_branches else branch, limit + 1
        )
    logged, more = found[:limit], len(found) > limit
    invocation.answer(
        {"snapshots": [Extended(it.moment, {"branch": it.branch}) for it in logged], "more": more},
        lambda: (
            print_versions(logged, engine.now(), more)
            if file
            else print_log(logged, engine.now(), all_branches, more)
        ),
    )


@click.command(short_help="Show one entry, with its diff.")
@click.argument("entry_id", metavar="ID")
@with_json
def show(invocation: "Invocation[EntryReply]", entry_id: str) -> None:
    """Show one entry, with its diff. ID may be the short form that `log` and `search` print."""
    from wherewasi.cli.output.entry import print_entry
    from wherewasi.entries import read
    from wherewasi.entries.replies import entry_reply

    entry = read.show(invocation.engine, entry_id)
    invocation.answer(entry_reply(entry), lambda: print_entry(entry))


COMMANDS = (log, show)
