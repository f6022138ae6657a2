"""Finding programs, and starting one so that it outlives us."""

import glob
import os
import shlex
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from wherewasi.editors import program_folders
from wherewasi.model.errors import UnavailableError
from wherewasi.system.children import DETACHED
from wherewasi.system.programs import users_program, which

# Long enough to see a program fail to start.
_FAILURE_SECONDS = 0.3
# Long enough for an editor to start.
_COMMAND_SECONDS = 60
_OTHER_FOLDERS = program_folders.USUAL
# What each takes before a command.
_TERMINALS = {
    "xdg-terminal-exec": (),
    "x-terminal-emulator": ("-e",),
    "gnome-terminal": ("--",),
    "ptyxis": ("--",),
    "konsole": ("-e",),
    "xfce4-terminal": ("-x",),
    "kitty": (),
    "alacritty": ("-e",),
    "wezterm": ("start", "--"),
    "foot": (),
    "xterm": ("-e",),
}


def find_program(names: Iterable[str]) -> str | None:
    folders = [folder for each in _OTHER_FOLDERS for folder in _matching(each)]
    return next(filter(None, (which(os.path.expanduser(name), folders) for name in names)), None)  # noqa: PTH111


def find_programs(names: Iterable[str]) -> Iterator[str]:
    """Yield every program of these names, in the order in which `find_program` prefers them."""
    folders = [*os.get_exec_path(), *(folder for each in _OTHER_FOLDERS for folder in _matching(each))]
    paths = (Path(folder, name) for name in names for folder in filter(os.path.isabs, folders))
    return filter(None, map(which, map(str, paths)))


def has_display() -> bool:
    if sys.platform in ("darwin", "win32"):
        return not os.getenv("SSH_CONNECTION")
    return bool(os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY"))


def launch_in_terminal(label: str, command: Sequence[str], folder: Path) -> None:
    if sys.platform == "win32" and has_display():
        _start(command, folder, {"creationflags": subprocess.CREATE_NEW_CONSOLE})
    elif sys.platform == "darwin" and has_display() and not find_program([os.getenv("TERMINAL") or ""]):
        launch(["/usr/bin/open", "-a", "Terminal", str(terminal_script(command, folder))], folder)
    else:
        launch(_in_new_terminal(label, command), folder)


def terminal_script(command: Sequence[str], folder: Path) -> Path:
    """macOS's Terminal takes no command, but runs a file. This one deletes itself."""
    descriptor, name = tempfile.mkstemp(prefix="wherewasi-", suffix=".command")
    text = f'#!/bin/sh\nrm -f -- "$0"\ncd {shlex.quote(str(folder))} && exec {shlex.join(command)}\n'
    with os.fdopen(descriptor, "wb") as file:
        file.write(os.fsencode(text))
    Path(name).chmod(0o700)
    return Path(name)


def launch(command: Sequence[str], folder: Path, wait: bool = False) -> None:
    """Start a program. `wait` is for a command that ends once its editor has done as it was told."""
    options = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL) | DETACHED
    _start(command, folder, options, _COMMAND_SECONDS if wait else _FAILURE_SECONDS)


def _matching(pattern: str) -> list[str]:
    start, rest = (glob.escape(str(Path.home())), pattern[1:]) if pattern[0] == "~" else ("", pattern)
    return sorted(glob.glob(start + rest))  # noqa: PTH207 - pathlib's takes no absolute pattern


def _in_new_terminal(label: str, command: Sequence[str]) -> list[str]:
    terminal = find_program(filter(None, [os.getenv("TERMINAL"), *_TERMINALS])) if has_display() else None
    if terminal is None:
        raise UnavailableError(
            f"{label} needs a terminal, and none could be opened.",
            "Run `wherewasi back` in a terminal, or name your terminal program in $TERMINAL.",
        )
    return [terminal, *_TERMINALS.get(Path(terminal).name, ("-e",)), *command]


def _start(
    command: Sequence[str], folder: Path, options: dict[str, Any], seconds: float = _FAILURE_SECONDS
) -> None:
    name = Path(command[0]).name
    remedy = f"Check that `{name}` starts from a terminal, or set editor.command in config.toml."
    try:
        process = subprocess.Popen(**users_program(command), cwd=folder, **options)
    except OSError as error:
        raise UnavailableError(f"{name} could not be started: {error.strerror}.", remedy) from error
    with suppress(subprocess.TimeoutExpired):
        if status := process.wait(seconds):
            raise UnavailableError(f"{name} failed with exit status {status}.", remedy)
        return
    threading.Thread(target=process.wait, name="editor", daemon=True).start()
