"""Starting at login, by a desktop entry in the XDG autostart folder."""

import hashlib
import os
import re
import sys
from pathlib import Path

from wherewasi.config.writing import replace_file
from wherewasi.errors import UnavailableError
from wherewasi.home import HOME_VARIABLE, Home
from wherewasi_resources import icon_file

_ENTRY = """\
[Desktop Entry]
Type=Application
Name=wherewasi
Comment=Remembers where you were in your repositories
Exec={command}
Icon={icon}
Terminal=false
StartupNotify=false
"""
# How desktops' own lists of start-up programs switch one off.
_SWITCHED_OFF = re.compile(r"^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)\s*$", re.M)
_STRING_ESCAPES = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


class XdgAutostart:
    limit: str | None = None

    def __init__(self, home: Home, python: str = sys.executable) -> None:
        # -P keeps a module in the current folder from being imported in place of ours.
        self._command, name = [python, "-P", "-m", "wherewasi", "tray"], "wherewasi"
        if home.config_dir == home.data_dir:  # one that was named, which gets an entry of its own
            # env would take a program with `=` in its path for one more variable.
            launcher = ["nice", "-n", "0"] if "=" in python else []
            self._command = ["env", f"{HOME_VARIABLE}={home.data_dir}", *launcher, *self._command]
            name += f"-{hashlib.sha256(os.fsencode(home.data_dir)).hexdigest()[:8]}"
        named = Path(os.getenv("XDG_CONFIG_HOME", ""))
        self.file = (named if named.is_absolute() else Path.home() / ".config") / f"autostart/{name}.desktop"

    def is_on(self) -> bool:
        try:
            return not _SWITCHED_OFF.search(self.file.read_text("utf-8", "replace"))
        except OSError:
            return False

    def switch(self, on: bool) -> None:
        command = " ".join(map(_quoted, self._command)).translate(_STRING_ESCAPES)
        icon = str(icon_file("wherewasi")).translate(_STRING_ESCAPES)
        try:
            if on:
                replace_file(self.file, _ENTRY.format(command=command, icon=icon))
            else:
                self.file.unlink(missing_ok=True)
        except UnicodeEncodeError as error:
            raise UnavailableError(
                "A login entry cannot name a folder whose name is not UTF-8.",
                "Add `wherewasi tray` to your desktop's start-up programs yourself.",
            ) from error
        except OSError as error:
            raise UnavailableError(
                f"Cannot change {self.file}: {error.strerror}.",
                "Make it writable, or add `wherewasi tray` to your desktop's start-up programs yourself.",
            ) from error


def _quoted(argument: str) -> str:
    """The Exec key's own rules, which are not a shell's. The escapes of any string go on top."""
    if re.fullmatch(r"[\w./-]+", argument, re.A):
        return argument
    return '"' + re.sub(r'(["`$\\])', r"\\\1", argument).replace("%", "%%") + '"'
