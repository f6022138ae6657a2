"""The shell, editors and agents on this machine that wherewasi could connect to, for the first run."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from msgspec import Struct

from wherewasi.editors.launch import find_program
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.setup import editor_plugins, shell_hook
from wherewasi.setup.agent_clients import hook_entries, server_entry
from wherewasi.setup.agent_clients.catalog import CLIENTS
from wherewasi.system.home import Home

_SHELL = "Keeps failing tests on the card. Records the last command, and tests and builds, masked."
_EDITOR = "Takes you back to the very line. Records open files and cursors, never their text."
_AGENT = "Shows when it waits for you. Records your last prompt, its last reply and each turn, masked."
_AGENTS = {"claude": "Claude Code", "codex": "Codex", "cursor": "Cursor's agent"}


class Offer(Struct, frozen=True):
    title: str
    about: str
    """One line on what it adds and what it records."""
    set_up: Callable[[], object]
    afterwards: str
    """What the user must do for it to take effect."""
    is_set_up: bool = False


def find_offers(home: Home) -> list[Offer]:
    """List what was found. Nothing is run or changed."""
    return [*_shell(home), *_editors(home), *_agents(home)]


def _shell(home: Home) -> Iterator[Offer]:
    with suppress(InvalidError):
        shell = shell_hook.users_shell()
        set_up = partial(shell_hook.set_up, home, shell, remove=False)
        is_set_up = shell_hook.file_with_line(shell) is not None
        yield Offer(f"The {shell} hook", _SHELL, set_up, "New shells will follow.", is_set_up)


def _editors(home: Home) -> Iterator[Offer]:
    with suppress(NotFoundError):
        # Only the editor itself can say whether it has the extension, and installing it again does no harm.
        for editor in editor_plugins.vscode_editors(home, None):
            set_up = partial(editor_plugins.install_vscode, home, editor.where)
            yield Offer(f"The {editor.editor} extension", _EDITOR, set_up, "Reload its open windows.")
    if find_program(("nvim",)):
        install = partial(editor_plugins.install_neovim, home)
        yield Offer(
            "The Neovim plugin", _EDITOR, install, "Restart Neovim.", editor_plugins.has_neovim_plugin()
        )


def _agents(home: Home) -> Iterator[Offer]:
    connected = [client for client, _ in server_entry.mentions()]
    for name, title in _AGENTS.items():
        client = CLIENTS[name]
        if shutil.which(name) or any(file.exists() for file in client.files()):
            afterwards = f"Restart {client.label}" + (
                ", and trust the hooks in /hooks." if name == "codex" else "."
            )
            is_set_up = client in connected and hook_entries.are_set_up(name)
            yield Offer(title, _AGENT, partial(_connect_agent, home, name), afterwards, is_set_up)


def _connect_agent(home: Home, name: str) -> None:
    server_entry.add(CLIENTS[name], home, None)
    hook_entries.add(name, home)
