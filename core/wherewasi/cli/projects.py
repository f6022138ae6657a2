"""`wherewasi projects`, and `projects merge`."""

from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import Invocation, with_json
from wherewasi.model.text import counted

if TYPE_CHECKING:
    from wherewasi.model.project_summaries import ProjectList
    from wherewasi.projects.merge import Merged


@click.group(invoke_without_command=True)
@with_json
def projects(invocation: "Invocation[ProjectList]") -> None:
    """List the projects and their branches."""
    if click.get_current_context().invoked_subcommand:
        return
    from wherewasi.cli.output.lists import print_projects
    from wherewasi.entries import read

    summaries = read.list_projects(invocation.engine)
    invocation.answer({"projects": summaries}, lambda: print_projects(summaries, invocation.engine.now()))


@projects.command(short_help="Join one project to another.")
@click.argument("one")
@click.argument("into")
@click.option("--force", is_flag=True, help="Merge even if ONE has a repository of its own here.")
@with_json
def merge(invocation: "Invocation[Merged]", one: str, into: str, force: bool) -> None:
    """Move the history of project ONE to project INTO, for good. Branches of one name are joined.

    Each is a name, an id or a folder. `projects merge shop .` gives an imported project to this repository.
    """
    from wherewasi.projects.merge import merge_projects

    done = merge_projects(invocation.engine, invocation.folder, one, into, force)
    moved = counted(done.entries, "entry", "entries")
    invocation.answer(done, f"Merged {done.merged.name}, with {moved}, into {done.into.name}.")


COMMANDS = (projects,)
