"""Commands that reach the desktop app: tray, prompt, card and demo."""

import importlib
import os
import sys
from pathlib import Path
from types import ModuleType

import click

from wherewasi.cli.invocation import Invocation, json_option
from wherewasi.errors import UnavailableError
from wherewasi.model.shapes import card_shape
from wherewasi.tray_link import CARD, PROMPT, WAKE, ask_tray


@click.command(short_help="Run the tray app.")
@click.pass_obj
def tray(invocation: Invocation) -> None:
    """Run the tray app until it is quit. A second one wakes the first."""
    if ask_tray(invocation.home, WAKE) is None:
        if sys.platform == "linux" and not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")):
            raise UnavailableError(
                "There is no display for the tray app.",
                "Start it in a desktop session. `wherewasi capture` and `resume` work without one.",
            )
        if _desktop_module("launch").run_tray(invocation.home):
            return
    click.echo("The tray is already running.", err=True)


@click.command(short_help="Open the prompt in the running tray.")
@json_option
@click.pass_obj
def prompt(invocation: Invocation) -> None:
    """Open the prompt in the running tray, as the capture hotkey does. Bind it to a key of your own."""
    _open_window(invocation, PROMPT, instead="wherewasi capture")


@click.command(short_help="Open the card in the running tray.")
@json_option
@click.pass_obj
def card(invocation: Invocation) -> None:
    """Open the card in the running tray, as the resume hotkey does. Bind it to a key of your own."""
    _open_window(invocation, CARD, instead="wherewasi resume")


@click.command(short_help="Show what it does, on a scratch repository.")
@click.option(
    "--screenshot", type=click.Path(dir_okay=False, path_type=Path), help="Also draw the windows to this PNG."
)
@json_option
@click.pass_obj
def demo(invocation: Invocation, screenshot: Path | None) -> None:
    """Play an interrupted afternoon on a scratch repository and home, and show the card it leaves."""
    from wherewasi.cli.rendering.card import print_card
    from wherewasi.operations.demo import play

    played = play(lambda step: click.secho(step, dim=True, err=True))
    if screenshot:
        _desktop_module("screenshot").draw_demo(played, invocation.folder / screenshot)
    invocation.answer(card_shape(played.card), lambda: print_card(played.card))


def _open_window(invocation: Invocation, request: str, instead: str) -> None:
    # A key binding starts in any folder, so only `-C` overrides the editor that has the focus.
    folder = None
    if invocation.named_folder:
        from wherewasi.git.repository import Repository

        folder = str(Repository.at(invocation.folder).root)
    if ask_tray(invocation.home, request, folder=folder, fallback=str(invocation.folder)) is None:
        raise UnavailableError("The tray is not running.", f"Start `wherewasi tray`, or use `{instead}`.")
    invocation.answer({"opened": request}, lambda: None)


def _desktop_module(name: str) -> ModuleType:
    """By name, since the core must work where Qt cannot load."""
    try:
        return importlib.import_module(f"wherewasi_desktop.{name}")
    except ImportError as error:
        raise UnavailableError(
            f"Qt cannot load: {error}.",
            "Install that library with your package manager; `make run` does so on Debian and Ubuntu.",
        ) from error


COMMANDS = (tray, prompt, card, demo)
