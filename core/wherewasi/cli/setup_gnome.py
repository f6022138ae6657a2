"""`wherewasi setup gnome`."""

import click

from wherewasi.cli.invocation import Invocation, json_option
from wherewasi.system.desktop_package import desktop_module


@click.command(short_help="Install the extension that GNOME on Wayland needs.")
@click.option("--remove", is_flag=True, help="Take it out again.")
@json_option
@click.pass_obj
def gnome(invocation: Invocation, remove: bool) -> None:
    """Install and enable a small GNOME Shell extension, which tells the tray which window has the focus.

    GNOME on Wayland tells no app that by itself. The extension also holds the hotkeys.
    """
    extension = desktop_module("platforms.wayland.gnome_extension")
    where = str(extension.folder())
    if remove:
        removed = [where] * extension.remove()
        invocation.answer({"removed": removed}, f"Removed {where}." if removed else "It was not installed.")
        return
    extension.install()
    lines = [f"Installed in {where}.", "Log out and in again: GNOME reads extensions only at login."]
    if extension.are_extensions_off():
        lines.append("Extensions are switched off altogether. Turn them on in GNOME's Extensions app.")
    invocation.answer({"installed": [where]}, "\n".join(lines))
