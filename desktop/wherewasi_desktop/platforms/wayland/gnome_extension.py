"""Installing the GNOME Shell extension, in the form that this machine's shell loads. No Qt."""

import ast
import json
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from wherewasi.model.errors import ForbiddenError, NotFoundError, UnavailableError
from wherewasi.system.files import is_foreign, refuse_foreign
from wherewasi_desktop.platforms.xdg_entries import user_folder
from wherewasi_resources import plugin_folder

UUID = "focus@wherewasi.app"
_MARKS = {"extension.js": b"// Serves the wherewasi tray over D-Bus.", "metadata.json": UUID.encode()}
_SCHEMA = "org.gnome.shell"
_OLDEST, _FIRST_WITH_MODULES = 42, 45
# The shell refuses an extension that does not list its version, and an upgrade should not switch it off.
_VERSIONS_AHEAD = 6
_ANSWER_SECONDS = 20


def folder() -> Path:
    return user_folder("XDG_DATA_HOME", ".local/share") / "gnome-shell/extensions" / UUID


def is_installed() -> bool:
    script = folder() / "extension.js"
    return script.exists() and not is_foreign(script, _MARKS[script.name])


def install() -> None:
    files = files_for(_shell_version())
    try:
        for name, mark in _MARKS.items():
            refuse_foreign(folder() / name, mark)
        folder().mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder() / name).write_text(text, "utf-8")
    except OSError as error:
        raise _cannot_change(error) from error
    # `gnome-extensions enable` knows only those that the shell found at login.
    _set_listed("enabled-extensions", True)
    _set_listed("disabled-extensions", False)


def remove() -> bool:
    try:
        own = [name for name, mark in _MARKS.items() if not is_foreign(folder() / name, mark)]
    except OSError as error:
        raise _cannot_change(error) from error
    if not folder().exists() or "extension.js" not in own:
        return False
    if shutil.which("gsettings") and shutil.which("gnome-shell"):
        _set_listed("enabled-extensions", False)
    try:
        if folder().is_symlink():  # what it leads to is the user's
            folder().unlink()
        for name in own:
            (folder() / name).unlink(missing_ok=True)
    except OSError as error:
        raise _cannot_change(error) from error
    with suppress(OSError):  # it holds something else
        folder().rmdir()
    return True


def are_extensions_off() -> bool:
    return _run("gsettings", "get", _SCHEMA, "disable-user-extensions") == "true"


def files_for(version: int) -> dict[str, str]:
    """One script, since the two forms cannot import a shared file alike."""
    has_modules = version >= _FIRST_WITH_MODULES
    parts = ("since-45.js" if has_modules else "before-45.js", "service.js")
    last = version + _VERSIONS_AHEAD if has_modules else _FIRST_WITH_MODULES - 1
    metadata = {
        "uuid": UUID,
        "name": "wherewasi",
        "description": "Tells the wherewasi tray which window has the focus, and holds its hotkeys.",
        "shell-version": [str(each) for each in range(version, last + 1)],
        # Otherwise each lock would switch it off, and look to the tray like a fault.
        "session-modes": ["user", "unlock-dialog"],
    }
    return {
        "extension.js": "\n".join((plugin_folder("gnome") / each).read_text("utf-8") for each in parts),
        "metadata.json": json.dumps(metadata, indent=2) + "\n",
    }


def _shell_version() -> int:
    if not shutil.which("gnome-shell"):
        raise NotFoundError("GNOME Shell was not found.", "Other desktops need no extension.")
    output = _run("gnome-shell", "--version")
    if not (number := re.search(r"\d+", output)) or int(number[0]) < _OLDEST:
        raise UnavailableError(
            f"The extension needs GNOME {_OLDEST} or newer, and this is {output}.",
            "Choose “GNOME on Xorg” at login, which needs no extension.",
        )
    return int(number[0])


def _set_listed(key: str, wanted: bool) -> None:
    def read() -> list[str]:
        return list(ast.literal_eval(_run("gsettings", "get", _SCHEMA, key).removeprefix("@as ")))

    if (UUID in (listed := read())) == wanted:
        return
    _run("gsettings", "set", _SCHEMA, key, repr([*(it for it in listed if it != UUID), *[UUID] * wanted]))
    if (UUID in read()) != wanted:  # gsettings exits 0 where it has nothing to write to
        raise UnavailableError(
            f"GNOME did not keep the change to its {key}.", "Run this in a terminal of your GNOME session."
        )


def _run(*command: str) -> str:
    remedy = "Run this in a terminal of your GNOME session."
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=_ANSWER_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UnavailableError(f"{command[0]} did not answer: {error}.", remedy) from error
    if done.returncode:
        raise UnavailableError(f"{command[0]} refused: {done.stderr.strip()}", remedy)
    return done.stdout.strip()


def _cannot_change(error: OSError) -> ForbiddenError:
    return ForbiddenError(f"Cannot change {folder()}: {error.strerror}.", "Make it writable, and try again.")
