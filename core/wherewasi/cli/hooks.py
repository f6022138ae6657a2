"""`wherewasi hooks`: the post-commit hook, and the one that coding agents call."""

from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import AnyInvocation, Invocation, with_json
from wherewasi.system.tray_client import is_tray_running

if TYPE_CHECKING:
    from wherewasi.setup.commit_hook import HookChange


@click.group(no_args_is_help=False, short_help="Snapshot each commit without the tray.")
def hooks() -> None:
    """Manage the optional commit hook, which takes snapshots when the tray is not running."""


@hooks.command()
@with_json
def install(invocation: "Invocation[HookChange]") -> None:
    """Add the hook beside any that is there. It never fails or delays a commit."""
    from wherewasi.setup import commit_hook

    change = commit_hook.install(invocation.engine, invocation.folder)
    words = f"{'Installed' if change.changed else 'Already installed'} in {change.file}"
    if change.in_worktree:
        words += "\nThat file is in your worktree. It is safe to commit: it does nothing in other clones."
    invocation.answer(change, words)


@hooks.command()
@with_json
def uninstall(invocation: "Invocation[HookChange]") -> None:
    """Remove the hook, and leave any other as it was."""
    from wherewasi.setup import commit_hook

    change = commit_hook.uninstall(invocation.engine, invocation.folder)
    invocation.answer(change, "The hook is removed." if change.changed else "No hook was installed here.")


@hooks.command(short_help="Handle one hook call from a coding agent.")
@click.argument("client")
def event(client: str) -> None:
    """Read one hook call of CLIENT, which is claude, codex or cursor, from standard input.

    `wherewasi setup CLIENT` has the agent call this. It always exits 0.
    """
    from wherewasi.cli.hook_event import answer_hook

    answer_hook(client)


@hooks.command("post-commit", hidden=True)
@click.argument("reference", default="")
@click.pass_obj
def post_commit(invocation: AnyInvocation, reference: str) -> None:
    # The tray sees the commit for itself. Asked first, since the imports are most of the hook's cost.
    if is_tray_running(invocation.home):
        return
    from wherewasi.capture.take_snapshot import capture_commit

    capture_commit(invocation.engine, invocation.folder, reference.removeprefix("refs/heads/") or None)


COMMANDS = (hooks,)
