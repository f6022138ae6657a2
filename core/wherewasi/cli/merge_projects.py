"""The `projects merge` command."""

from dataclasses import asdict

import click

from wherewasi.cli.invocation import Invocation, json_option
from wherewasi.model.text import counted


@click.command(short_help="Join one project to another.")
@click.argument("one")
@click.argument("into")
@click.option("--force", is_flag=True, help="Even if ONE has a repository of its own here.")
@json_option
@click.pass_obj
def merge(invocation: Invocation, one: str, into: str, force: bool) -> None:
    """Move the history of project ONE to project INTO, for good. Branches of one name are joined.

    Each is a name, an id or a folder. `projects merge shop .` gives an imported project to this repository.
    """
    from wherewasi.projects.merge import merge_projects

    done = merge_projects(invocation.engine, invocation.folder, one, into, force)
    moved = counted(done.entries, "entry", "entries")
    invocation.answer(asdict(done), f"Merged {done.merged.name}, with {moved}, into {done.into.name}.")
