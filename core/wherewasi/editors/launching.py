"""Finding programs, and starting one so that it outlives us."""

import os
import shutil
import subprocess
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from wherewasi.editors.processes import Process
from wherewasi.errors import UnavailableError

# Long enough to see a program fail to start.
_FAILURE_SECONDS = 0.3
# A desktop session's PATH often lacks these.
_OTHER_FOLDERS = (
    "~/.local/bin",
    "~/.local/share/JetBrains/Toolbox/scripts",
    "~/.local/share/flatpak/exports/bin",
    "/var/lib/flatpak/exports/bin",
    "/snap/bin",
)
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
    # A relative folder on PATH would find a program in the repository.
    folders = filter(os.path.isabs, [*os.get_exec_path(), *map(os.path.expanduser, _OTHER_FOLDERS)])
    path = os.pathsep.join(folders)
    found = (shutil.which(os.path.expanduser(name), path=path) for name in names)  # noqa: PTH111
    return next((str(Path(each).absolute()) for each in found if each), None)


def has_display() -> bool:
    return bool(os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY"))


def in_new_terminal(label: str, command: Sequence[str]) -> list[str]:
    terminal = find_program(filter(None, [os.getenv("TERMINAL"), *_TERMINALS])) if has_display() else None
    if terminal is None:
        raise UnavailableError(
            f"{label} needs a terminal, and none could be opened.",
            "Run `wherewasi back` in a terminal, or name your terminal program in $TERMINAL.",
        )
    return [terminal, *_TERMINALS.get(Path(terminal).name, ("-e",)), *command]


def launch(command: Sequence[str], folder: Path) -> None:
    quiet, name = subprocess.DEVNULL, Path(command[0]).name
    remedy = f"Check that `{name}` starts from a terminal, or set editor.command in config.toml."
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=_users_variables(),
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
            start_new_session=True,
        )
    except OSError as error:
        raise UnavailableError(f"{name} could not be started: {error.strerror}.", remedy) from error
    with suppress(subprocess.TimeoutExpired):
        if status := process.wait(_FAILURE_SECONDS):
            raise UnavailableError(f"{name} failed with exit status {status}.", remedy)
        return
    threading.Thread(target=process.wait, name="editor", daemon=True).start()


def _users_variables() -> dict[str, str]:
    """Without the Qt settings that we gave ourselves, which would change a Qt editor's look."""
    own = Process.find(os.getpid())
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("QT_") or (own and own.variable(name) == value)
    }
