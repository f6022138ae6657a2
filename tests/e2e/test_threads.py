"""Switching among worktrees and agents' terminals by keyboard alone."""

import json
import shlex

import pytest

from tests.support.desktop import eventually
from tests.support.desktop_desk import CARD, PROGRAM, SEARCH


def start_agent(desk, worktree, task, last_event):
    """Run in a terminal what calls the hooks as a client does, once a key is pressed there."""

    def call(name, **fields):
        given = {"session_id": task, "cwd": str(worktree.path), "hook_event_name": name} | fields
        return f"echo {shlex.quote(json.dumps(given))} | {PROGRAM} hooks event claude"

    script = f"read _; {call('UserPromptSubmit', prompt=task)}; {call(last_event, tool_name='Bash')}; read _"
    # Without WINDOWID only the tray can know the window. `timeout` stands for the client's process.
    client = ("env", "-u", "WINDOWID", "timeout", "--foreground", "300", "sh", "-c", script)
    desk.screen.start("xterm", "-T", worktree.path.name, "-e", *client, cwd=worktree.path)
    desk.await_keyboard_in(worktree.path.name)
    window = desk.screen.active
    desk.linger(0.5)
    desk.screen.xdotool("key", "Return")
    return window


@pytest.mark.parametrize("manager", ["openbox", "kwin_x11"])
def test_enter_raises_the_terminal_of_each_agent(desk, screen, repo, tmp_path):
    def statuses():
        threads = desk.command("threads")["threads"]
        return [(thread["branch"], agent["status"]) for thread in threads for agent in thread["agents"]]

    desk.command("capture", "the cart drops a line")
    desk.sit_down(more='[embeddings]\nprovider = "off"\n', min_work=600)
    vat, fonts = (repo.worktree(tmp_path / name, name) for name in ("vat", "fonts"))
    asking = start_agent(desk, vat, "Add VAT to the invoices", "PermissionRequest")
    eventually(lambda: statuses() == [("vat", "waiting")], "the first agent waits")
    working = start_agent(desk, fonts, "Embed the fonts in the PDF", "PostToolUse")
    eventually(lambda: statuses() == [("vat", "waiting"), ("fonts", "working")], "the second works")
    desk.return_to_editor()

    for typed, window in (("", asking), ("embed", working)):
        screen.xdotool("key", "ctrl+alt+j")
        desk.await_keyboard_in(SEARCH)
        screen.xdotool("type", typed)
        screen.xdotool("key", "Return")
        eventually(lambda window=window: screen.active == window, "the agent's terminal has the keyboard")
    screen.xdotool("key", "ctrl+alt+j")
    desk.await_keyboard_in(SEARCH)
    screen.xdotool("type", "cart")
    screen.xdotool("key", "Right")
    desk.await_keyboard_in(CARD)
