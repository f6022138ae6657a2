"""Shell completion."""

from pathlib import Path

import click
from click.shell_completion import get_completion_class

from wherewasi.cli.invocation import Invocation, json_option
from wherewasi.model.errors import WherewasiError


@click.command(short_help="Print the completion script for a shell.")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@json_option
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the completion script for a shell. Load it from the shell's start-up file:

    \b
      eval "$(wherewasi completion bash)"    # or zsh
      wherewasi completion fish | source
    """
    writer = get_completion_class(shell)
    assert writer is not None
    root = context.find_root().command
    script = "\n".join(
        writer(root, {}, name, f"_{name.upper()}_COMPLETE").source() for name in ("wherewasi", "wwi")
    )
    context.ensure_object(Invocation).answer({"script": script}, script)


def complete_branch(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    from wherewasi.git.default_branch import branch_names
    from wherewasi.git.repository import Repository

    try:
        names = branch_names(Repository.at(context.find_root().params.get("folder") or Path()))
    except WherewasiError:
        return []
    return [name for name in names if name.startswith(typed)]


COMMANDS = (completion,)
