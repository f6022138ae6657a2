"""Shell completion."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.shell_completion import get_completion_class

from wherewasi.cli.invocation import Invocation, with_json
from wherewasi.model.errors import WherewasiError

if TYPE_CHECKING:
    from wherewasi.cli import replies


@click.command(short_help="Print the completion script for a shell.")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@with_json
def completion(invocation: "Invocation[replies.Script]", shell: str) -> None:
    """Print the completion script for a shell. Load it from the shell's start-up file:

    \b
      eval "$(wherewasi completion bash)"    # or zsh
      wherewasi completion fish | source
    """
    writer = get_completion_class(shell)
    assert writer is not None
    root = click.get_current_context().find_root().command
    script = "\n".join(
        writer(root, {}, name, f"_{name.upper()}_COMPLETE").source() for name in ("wherewasi", "wwi")
    )
    invocation.answer({"script": script}, script)


def complete_branch(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    from wherewasi.git.default_branch import branch_names
    from wherewasi.git.repository import Repository

    try:
        names = branch_names(Repository.at(context.find_root().params.get("folder") or Path()))
    except WherewasiError:
        return []
    return [name for name in names if name.startswith(typed)]


def complete_thread(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    """Offer this repository's branches, and those of the threads that the journal knows in any project."""
    from wherewasi.engine import Engine
    from wherewasi.system.home import Home
    from wherewasi.threads.compose import compose_threads

    names = complete_branch(context, parameter, typed)
    with suppress(WherewasiError), Engine(Home.from_environment()) as engine:
        threads = compose_threads(engine, {}) if engine.home.store_file.exists() else []
        names += [each.branch for each in threads if each.branch and each.branch.startswith(typed)]
    return list(dict.fromkeys(names))


branch_option = click.option(
    "--branch",
    metavar="NAME",
    shell_complete=complete_branch,
    help="Use this branch instead of the current one.",
)

COMMANDS = (completion,)
