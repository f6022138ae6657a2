"""`wherewasi setup shell`."""

import click

from wherewasi.cli.invocation import Invocation, json_option


@click.command(short_help="Note the last command run in a repository, and how it ended.")
@click.argument("name", required=False, type=click.Choice(["bash", "zsh", "fish"]))
@click.option("--remove", is_flag=True, help="Take it out again.")
@json_option
@click.pass_obj
def shell(invocation: Invocation, name: str | None, remove: bool) -> None:
    """Add a line to your shell's start-up file, so that snapshots hold the last command and its status.

    Commands are masked before they are stored, and one that begins with a space is left out.
    """
    from wherewasi.setup.shell_hook import set_up

    change = set_up(invocation.home, name, remove)
    if change.changed:
        words = f"{'Removed it from' if remove else 'Added a line to'} {change.file}. New shells will follow."
    else:
        words = f"{change.file} {'does not have it' if remove else 'has it already'}."
    invocation.answer(vars(change), words)
