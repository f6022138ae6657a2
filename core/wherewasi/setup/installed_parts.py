"""Finding what wherewasi has added to this machine, each with the way to take it out."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import Struct

from wherewasi.agents.hooks.events import KINDS
from wherewasi.config.credentials.stores import KeyringStore
from wherewasi.engine import Engine
from wherewasi.model.errors import NotFoundError, UnavailableError
from wherewasi.setup import commit_hook, editor_plugins, shell_hook
from wherewasi.setup.agent_clients import cursor_rules, hook_entries, server_entry
from wherewasi.system.home import Home
from wherewasi.system.home_files import WORKER_LOCK, folders_in_use, own_files_in
from wherewasi.system.tray_client import QUIT, STATUS, ask_tray

_STOP_SECONDS = 30
_WORKER_SECONDS = 30


class Addition(Struct, frozen=True):
    where: Path | str
    remove: Callable[[], object]
    is_there: Callable[[], bool] = lambda: True
    """For a look that can fail, so that the others of its kind are still tried."""


def running_tray(engine: Engine) -> Iterator[Addition]:
    if status := ask_tray(engine.home, STATUS):
        yield Addition(f"process {status['pid']}", partial(_stop_tray, engine.home, status["pid"]))


def commit_hooks(engine: Engine) -> Iterator[Addition]:
    if engine.home.store_file.exists():  # opening the journal would make one
        for common_dir, checkouts in commit_hook.hooked_clones(engine).items():
            yield Addition(common_dir, partial(commit_hook.clear_clone, common_dir, checkouts))


def vscode_extensions(engine: Engine) -> Iterator[Addition]:
    with suppress(NotFoundError):
        for editor in editor_plugins.vscode_editors(engine.home, None):
            yield Addition(
                editor.where,
                partial(editor_plugins.remove_extension, editor),
                partial(editor_plugins.has_extension, editor),
            )


def neovim_plugin(_: Engine) -> Iterator[Addition]:
    yield Addition(
        editor_plugins.neovim_file(), editor_plugins.remove_neovim, editor_plugins.has_neovim_plugin
    )


def shell_lines(engine: Engine) -> Iterator[Addition]:
    for shell in shell_hook.SHELLS:
        if file := shell_hook.file_with_line(shell):
            yield Addition(file, partial(shell_hook.set_up, engine.home, shell, remove=True))


def agent_servers(_: Engine) -> Iterator[Addition]:
    for client, file in server_entry.mentions():
        yield Addition(
            file,
            partial(server_entry.remove_from, client, file),
            partial(server_entry.has_entry, client, file),
        )


def agent_hooks(_: Engine) -> Iterator[Addition]:
    for client in filter(hook_entries.are_set_up, KINDS):
        yield Addition(hook_entries.hooks_file(client), partial(hook_entries.remove, client))


def cursor_rule_files(engine: Engine) -> Iterator[Addition]:
    for root, file in cursor_rules.written(engine.home).items():
        yield Addition(file, partial(cursor_rules.remove, engine.home, root))


def _stop_tray(home: Home, pid: int) -> None:
    if sys.platform == "win32":  # where a signal would end it with no last snapshot
        ask_tray(home, QUIT)
    else:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGTERM)
    try:
        # It stops answering first, and lets go of this only once it has saved everything.
        with FileLock(home.lock_file, _STOP_SECONDS, mode=0o600):
            return
    except Timeout as error:
        raise UnavailableError(
            f"The tray did not stop in {_STOP_SECONDS} s.", "Quit it from its menu, and run this again."
        ) from error


def keyring_keys(engine: Engine) -> Iterator[Addition]:
    """Whatever the settings now say. Keys in the file go with the rest of the data."""
    store = KeyringStore(engine.home)
    for name in store.names():
        yield Addition(f"{name}, in the keyring", partial(store.remove, name))


def data_folders(engine: Engine) -> Iterator[Addition]:
    for folder in folders_in_use(engine.home):
        yield Addition(folder, partial(_clear, engine, folder))


def _clear(engine: Engine, folder: Path) -> None:
    engine.close()  # Windows deletes no file that is open
    if folder == engine.home.data_dir:
        _await_worker(folder)
    for file in own_files_in(engine.home, folder):
        file.unlink(missing_ok=True)
    with suppress(OSError):  # it holds something else
        folder.rmdir()


def _await_worker(folder: Path) -> None:
    try:
        with FileLock(folder / WORKER_LOCK, _WORKER_SECONDS, mode=0o600):
            return
    except Timeout as error:
        raise UnavailableError(
            "wherewasi is still indexing the journal in the background.",
            "Run this again once `wherewasi embeddings` shows no backlog.",
        ) from error
