"""`wherewasi setup`: the group, with the editor plugins and the menu entry."""

from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import Invocation, json_option
from wherewasi.system.desktop_package import desktop_module

if TYPE_CHECKING:
    from wherewasi.setup.editor_plugins import Changed

_remove_option = click.option("--remove", is_flag=True, help="Take it out again.")


@click.group()
@json_option
def setup() -> None:
    """Connect an editor, a coding agent, your shell or your desktop."""


@setup.command()
@click.option("--program", metavar="COMMAND", help="Only this editor, such as codium or a path.")
@_remove_option
@json_option
@click.pass_obj
def vscode(invocation: Invocation, program: str | None, remove: bool) -> None:
    """Install the extension in VS Code and its forks."""
    from wherewasi.setup import editor_plugins

    changed = (
        editor_plugins.remove_vscode(program)
        if remove
        else editor_plugins.install_vscode(invocation.home, program)
    )
    _answer(invocation, changed, remove, "Reload its open windows.")


@setup.command()
@_remove_option
@json_option
@click.pass_obj
def neovim(invocation: Invocation, remove: bool) -> None:
    """Install the plugin in Neovim."""
    from wherewasi.setup import editor_plugins

    changed = editor_plugins.remove_neovim() if remove else editor_plugins.install_neovim(invocation.home)
    _answer(invocation, changed, remove, "Restart Neovim. In tmux, also `set -g focus-events on`.")


@setup.command()
@_remove_option
@json_option
@click.pass_obj
def desktop(invocation: Invocation, remove: bool) -> None:
    """Add wherewasi, with its icon, to the menu of applications."""
    entry = desktop_module("platforms.menu_entry").connect_menu(invocation.home)
    if remove:
        changed = entry.is_there()
        entry.remove()
        words = f"Removed {entry.file}." if changed else "There was no menu entry."
    else:
        changed = entry.add()
        words = f"Added {entry.file}." if changed else f"{entry.file} is there already."
    invocation.answer({"file": entry.file, "changed": changed}, words)


def _answer(invocation: Invocation, changed: list["Changed"], removed: bool, next_step: str) -> None:
    lines = [f"{'Removed from' if removed else 'Installed in'} {it.editor} ({it.where})." for it in changed]
    invocation.answer(
        {"removed" if removed else "installed": [vars(each) for each in changed]},
        "\n".join(lines if removed else [*lines, next_step]) or "It was not installed.",
    )


COMMANDS: tuple[click.Command, ...] = (setup,)
