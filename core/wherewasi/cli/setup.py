"""`wherewasi setup`: the group, with the commands for editors, the shell and the desktop."""

from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import Invocation, json_option, with_json
from wherewasi.system.desktop_package import desktop_module

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.setup.editor_plugins import Changed
    from wherewasi.setup.shell_hook import ShellChange

_remove_option = click.option("--remove", is_flag=True, help="Undo this setup.")


@click.group()
@json_option
def setup() -> None:
    """Connect an editor, a coding agent, your shell or your desktop."""


@setup.command()
@click.option("--program", metavar="COMMAND", help="Set up only this editor, such as codium or a path.")
@_remove_option
@with_json
def vscode(invocation: "Invocation[replies.Plugins]", program: str | None, remove: bool) -> None:
    """Install the extension in VS Code and its forks."""
    from wherewasi.setup import editor_plugins

    changed = (
        editor_plugins.remove_vscode(invocation.home, program)
        if remove
        else editor_plugins.install_vscode(invocation.home, program)
    )
    _answer(invocation, changed, remove, "Reload its open windows.")


@setup.command()
@_remove_option
@with_json
def neovim(invocation: "Invocation[replies.Plugins]", remove: bool) -> None:
    """Install the plugin in Neovim."""
    from wherewasi.setup import editor_plugins

    changed = editor_plugins.remove_neovim() if remove else editor_plugins.install_neovim(invocation.home)
    _answer(invocation, changed, remove, "Restart Neovim. In tmux, also `set -g focus-events on`.")


@setup.command()
@_remove_option
@with_json
def desktop(invocation: "Invocation[replies.MenuEntry]", remove: bool) -> None:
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


@setup.command(short_help="Record the last shell command and its exit status in snapshots.")
@click.argument("name", required=False, type=click.Choice(["bash", "zsh", "fish"]))
@_remove_option
@with_json
def shell(invocation: "Invocation[ShellChange]", name: str | None, remove: bool) -> None:
    """Add a line to your shell's start-up file, so that snapshots hold the last command and its status.

    Commands are masked before they are stored, and one that begins with a space is left out.
    """
    from wherewasi.setup.shell_hook import set_up

    change = set_up(invocation.home, name, remove)
    if change.changed:
        words = f"{'Removed it from' if remove else 'Added a line to'} {change.file}. New shells will follow."
    else:
        words = f"{change.file} {'does not have it' if remove else 'has it already'}."
    invocation.answer(change, words)


@setup.command(short_help="Install the extension that GNOME on Wayland needs.")
@_remove_option
@with_json
def gnome(invocation: "Invocation[replies.GnomeExtension]", remove: bool) -> None:
    """Install and enable a small GNOME Shell extension, which tells the tray which window has the focus.

    GNOME on Wayland tells no app that by itself. The extension also holds the hotkeys.
    """
    extension = desktop_module("platforms.wayland.gnome_extension")
    where = str(extension.folder())
    if remove:
        removed = [where] if extension.remove() else []
        invocation.answer({"removed": removed}, f"Removed {where}." if removed else "It was not installed.")
        return
    extension.install()
    lines = [f"Installed in {where}.", "Log out and in again: GNOME reads extensions only at login."]
    if extension.are_extensions_off():
        lines.append("Extensions are switched off altogether. Turn them on in GNOME's Extensions app.")
    invocation.answer({"installed": [where]}, "\n".join(lines))


def _answer(
    invocation: "Invocation[replies.Plugins]", changed: list["Changed"], removed: bool, next_step: str
) -> None:
    lines = [f"{'Removed from' if removed else 'Installed in'} {it.editor} ({it.where})." for it in changed]
    invocation.answer(
        {"removed": changed} if removed else {"installed": changed},
        "\n".join(lines if removed else [*lines, next_step]) or "It was not installed.",
    )


COMMANDS: tuple[click.Command, ...] = (setup,)
