"""Commands that choose what is captured by itself: watch, unwatch and hooks."""

from pathlib import Path

import click

from wherewasi.cli.invocation import Invocation, json_option, warn
from wherewasi.model.text import one_line
from wherewasi.system.tray_client import is_tray_running

_path_argument = click.argument("path", type=click.Path(path_type=Path), required=False)


@click.command(short_help="Watch a repository, or a folder of them.")
@_path_argument
@json_option
@click.pass_obj
def watch(invocation: Invocation, path: Path | None) -> None:
    """Watch the repository at PATH, or each one up to three folders below it."""
    from wherewasi.projects import watch as projects_watch

    found = projects_watch.watch(invocation.engine, invocation.path(path))
    for folder, error in found.skipped:
        warn(f"Skipped {folder}. {error.message} {error.hint}")
    paths = [checkout.path for checkout in found.checkouts]
    lines = [f"Watching {one_line(str(each))}" for each in paths]
    if not is_tray_running(invocation.home):
        lines.append("The tray is not running. `wherewasi tray` starts it.")
    invocation.answer({"watching": paths, "skipped": [each for each, _ in found.skipped]}, "\n".join(lines))


@click.command(short_help="Stop watching. The history stays.")
@_path_argument
@json_option
@click.pass_obj
def unwatch(invocation: Invocation, path: Path | None) -> None:
    """Stop watching the repository at PATH, or all below it. The history stays."""
    from wherewasi.projects import watch as projects_watch

    stopped = projects_watch.unwatch(invocation.engine, invocation.path(path))
    paths = [checkout.path for checkout in stopped]
    words = "\n".join(f"No longer watching {one_line(str(each))}" for each in paths)
    invocation.answer({"unwatched": paths}, words or "That repository was not being watched.")


@click.group(no_args_is_help=False, short_help="Snapshot each commit without the tray.")
def hooks() -> None:
    """An optional post-commit hook, for people who do not run the tray."""


@hooks.command()
@json_option
@click.pass_obj
def install(invocation: Invocation) -> None:
    """Add the hook beside any that is there. It never fails or delays a commit."""
    from wherewasi.setup import commit_hook

    change = commit_hook.install(invocation.engine, invocation.folder)
    words = f"{'Installed' if change.changed else 'Already installed'} in {change.file}"
    if change.in_worktree:
        words += "\nThat file is in your worktree. It is safe to commit: it does nothing in other clones."
    invocation.answer(vars(change), words)


@hooks.command()
@json_option
@click.pass_obj
def uninstall(invocation: Invocation) -> None:
    """Remove the hook, and leave any other as it was."""
    from wherewasi.setup import commit_hook

    change = commit_hook.uninstall(invocation.engine, invocation.folder)
    invocation.answer(
        vars(change), "The hook is removed." if change.changed else "No hook was installed here."
    )


@hooks.command("post-commit", hidden=True)
@click.argument("reference", default="")
@click.pass_obj
def post_commit(invocation: Invocation, reference: str) -> None:
    from wherewasi.system.tray_client import is_tray_running

    # It sees the commit for itself. Asked first, since the imports are most of the hook's cost.
    if is_tray_running(invocation.home):
        return
    from wherewasi.capture.take_snapshot import capture_commit

    capture_commit(invocation.engine, invocation.folder, reference.removeprefix("refs/heads/") or None)


COMMANDS = (watch, unwatch, hooks)
