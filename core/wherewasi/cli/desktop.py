"""Commands that reach the desktop app: the tray, its windows and the demo."""

import os
import sys
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wherewasi.cli.arguments import TakesQuery, text_argument
from wherewasi.cli.invocation import AnyInvocation, Invocation, with_json
from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError
from wherewasi.model.json_output import iso_time
from wherewasi.model.text import one_line
from wherewasi.system.desktop_package import desktop_module
from wherewasi.system.tray_client import (
    CARD,
    FIND,
    HISTORY,
    PROMPT,
    RELOAD,
    SETTINGS,
    WAKE,
    WELCOME,
    ask_tray,
    ask_window,
)

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.model.cards import Card


@click.command(short_help="Run the tray app.")
@click.pass_obj
def tray(invocation: AnyInvocation) -> None:
    """Run the tray app until it is quit. A second one wakes the first."""
    if ask_tray(invocation.home, WAKE) is None:
        _require_display("the tray app", "`wherewasi capture` and `resume` work")
        if desktop_module("app.launch").run_tray(invocation.home):
            return
    click.echo("The tray is already running.", err=True)


@click.command(short_help="Open the prompt in the running tray.")
@with_json
def prompt(invocation: "Invocation[replies.Opened]") -> None:
    """Open the prompt in the running tray, as the capture hotkey does. Bind it to a key of your own."""
    _open_window(invocation, PROMPT, instead="wherewasi capture")


@click.command(short_help="Open the card in the running tray.")
@with_json
def card(invocation: "Invocation[replies.Opened]") -> None:
    """Open the card in the running tray, as the resume hotkey does. Bind it to a key of your own."""
    _open_window(invocation, CARD, instead="wherewasi resume")


@click.command(cls=TakesQuery, short_help="Open the switcher, to choose a thread or to search.")
@text_argument("[QUERY]")
@with_json
def find(invocation: "Invocation[replies.Opened]", text: str) -> None:
    """Open the switcher, with QUERY typed in. Bind it to a key of your own.

    With no tray running, this command is the window, and ends when it is closed.
    """
    # One character more than a search uses, so that the window says it was cut.
    details = _folders(invocation) | {"query": one_line(text)[: limits.QUERY_CHARS + 1]}
    _open_large_window(invocation, FIND, "search", "`wherewasi search` works", details)


@click.command(short_help="Stop nudges and unasked cards for an hour.")
@click.argument("state", type=click.Choice(["on", "off"]), default="on")
@with_json
def pause(invocation: "Invocation[replies.Pause]", state: str) -> None:
    """Stop nudges, unasked cards and background sync for an hour; `off` ends that. Snapshots go on."""
    from wherewasi.system import pause_file

    pause_file.pause(invocation.home, now := time.time(), wanted=state == "on")
    ask_tray(invocation.home, RELOAD)
    if until := pause_file.paused_until(invocation.home, now):
        words = f"Paused until {time.strftime('%H:%M', time.localtime(until))}. Snapshots go on."
        invocation.answer({"paused_until": iso_time(until)}, words)
    else:
        invocation.answer({"paused_until": None}, "Not paused.")


def open_history(invocation: "Invocation[replies.Opened]") -> None:
    _open_large_window(invocation, HISTORY, "history", "`wherewasi log` works", _folders(invocation))


@click.command(short_help="Open the settings window.")
@with_json
def settings(invocation: "Invocation[replies.Opened]") -> None:
    """Open the settings window. It edits config.toml, and keeps your comments. The tray need not run."""
    _open_large_window(invocation, SETTINGS, "settings", "Editing config.toml works", {})


@click.command(short_help="Open the welcome window.")
@with_json
def welcome(invocation: "Invocation[replies.Opened]") -> None:
    """Open the welcome window again, to find repositories and choose which to watch."""
    _open_large_window(invocation, WELCOME, "welcome", "`wherewasi watch` works", {})


@click.command(short_help="Run a demonstration on a scratch repository.")
@click.option(
    "--screenshot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also draw the card and the switcher to this PNG.",
)
@click.option("--force", is_flag=True, help="Replace the PNG even if it is not an earlier screenshot.")
@with_json
def demo(invocation: "Invocation[Card]", screenshot: Path | None, force: bool) -> None:
    """Play an interrupted afternoon on a scratch repository and home, and show the card it leaves."""
    from wherewasi.cli.output.card import print_card
    from wherewasi.setup.demo import play

    played = play(lambda step: click.secho(step, dim=True, err=True))
    if screenshot:
        desktop_module("app.screenshot").save_demo(
            invocation.home, played, invocation.path(screenshot), force
        )
    invocation.answer(played.card, lambda: print_card(played.card))


def _open_window(invocation: "Invocation[replies.Opened]", request: str, instead: str) -> None:
    if ask_tray(invocation.home, request, **_folders(invocation)) is None:
        raise UnavailableError("The tray is not running.", f"Start `wherewasi tray`, or use `{instead}`.")
    invocation.answer({"opened": request}, lambda: None)


def _open_large_window(
    invocation: "Invocation[replies.Opened]",
    request: str,
    name: str,
    instead: str,
    details: dict[str, str | None],
) -> None:
    home, confirm = invocation.home, partial(invocation.answer, {"opened": request}, lambda: None)
    if ask_window(home, request, **details) or ask_tray(home, request, **details) is not None:
        confirm()
    else:
        _require_display(f"the {name} window", instead)
        make_app = desktop_module(f"{name}.launch").make_app
        desktop_module("runtime.window_main").run_alone(home, request, make_app, details, confirm)


def _folders(invocation: AnyInvocation) -> dict[str, str | None]:
    # A key binding starts in any folder, so only `-C` overrides the editor that has the focus.
    folder = None
    if invocation.named_folder:
        from wherewasi.git.repository import Repository

        folder = str(Repository.at(invocation.folder).root)
    return {"folder": folder, "fallback": str(invocation.folder)}


def _require_display(window: str, instead: str) -> None:
    if sys.platform == "linux" and not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")):
        raise UnavailableError(
            f"There is no display for {window}.", f"Start it in a desktop session. {instead} without one."
        )


COMMANDS = (tray, prompt, card, find, pause, settings, welcome, demo)
