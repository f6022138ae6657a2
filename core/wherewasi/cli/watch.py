"""Commands that choose what is captured by itself: watch and unwatch."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import Invocation, warn, with_json
from wherewasi.model.text import one_line
from wherewasi.system.tray_client import is_tray_running

if TYPE_CHECKING:
    from wherewasi.cli import replies

_path_argument = click.argument("path", type=click.Path(path_type=Path), required=False)


@click.command(short_help="Watch a repository, or a folder of them.")
@_path_argument
@with_json
def watch(invocation: "Invocation[replies.Watching]", path: Path | None) -> None:
    """Watch the repository at PATH, or each one up to three folders below it."""
    from wherewasi.projects.watch import watch

    found = watch(invocation.engine, invocation.path(path))
    for folder, error in found.skipped:
        warn(f"Skipped {folder}. {error.message} {error.hint}")
    paths = [checkout.path for checkout in found.checkouts]
    lines = [f"Watching {one_line(str(each))}" for each in paths]
    if not is_tray_running(invocation.home):
        lines.append("The tray is not running. `wherewasi tray` starts it.")
    invocation.answer({"watching": paths, "skipped": [each for each, _ in found.skipped]}, "\n".join(lines))


@click.command(short_help="Stop watching. The history stays.")
@_path_argument
@with_json
def unwatch(invocation: "Invocation[replies.Unwatched]", path: Path | None) -> None:
    """Stop watching the repository at PATH, or all below it. The history stays."""
    from wherewasi.projects.watch import unwatch

    stopped = unwatch(invocation.engine, invocation.path(path))
    paths = [checkout.path for checkout in stopped]
    words = "\n".join(f"No longer watching {one_line(str(each))}" for each in paths)
    invocation.answer({"unwatched": paths}, words or "That repository was not being watched.")


COMMANDS = (watch, unwatch)
