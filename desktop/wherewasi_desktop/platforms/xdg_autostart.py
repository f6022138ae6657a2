"""Starting at login, by a desktop entry in the XDG autostart folder, or by a line where none is read."""

import hashlib
import os
import re
import subprocess
from contextlib import ExitStack
from functools import cached_property

from wherewasi.model.errors import UnavailableError
from wherewasi.model.health_checks import Check
from wherewasi.system.atomic_write import replace_file
from wherewasi.system.files import is_foreign, refuse_foreign
from wherewasi.system.home import Home
from wherewasi_desktop.platforms import xdg_entries
from wherewasi_desktop.platforms.wayland import config_files
from wherewasi_desktop.platforms.wayland.login_line import LoginLine
from wherewasi_resources import icon_file

# How desktops' own lists of start-up programs switch one off.
_SWITCHED_OFF = re.compile(r"^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)\s*$", re.M)
_TIMEOUT_SECONDS = 2
_CHECK = "start at login"


class XdgAutostart:
    def __init__(self, home: Home) -> None:
        self._home, name = home, "wherewasi"
        if xdg_entries.is_one_folder(home):
            name += f"-{hashlib.sha256(os.fsencode(home.data_dir)).hexdigest()[:8]}"
        self.file = xdg_entries.user_folder("XDG_CONFIG_HOME", ".config") / f"autostart/{name}.desktop"
        self.lines = [LoginLine(home, name, each) for each in config_files.usual_configs()]
        self._name = name

    @property
    def limit(self) -> str | None:
        if not self._line and self._is_entry_on() and not self.has_own_entry():
            return f"An entry of your own, {self.file}, starts it."
        if not (line := self._line) or self._is_line_on():
            return None
        if file := line.users_own():
            return f"A line of your own in {file} starts it."
        return None if self._reads_entries else line.obstacle()

    def is_on(self) -> bool:
        if not (line := self._line):
            return self._is_entry_on()
        if self._is_line_on() or line.users_own():
            return True
        return self._reads_entries and self._is_entry_on(line.config.compositor)

    def switch(self, on: bool) -> None:
        if not on:
            with ExitStack() as removals:  # one that fails does not keep the others
                removals.callback(self.remove_entry)
                for line in self.lines:
                    removals.callback(line.remove)
        elif limit := self.limit:
            raise UnavailableError("Start at login cannot be switched on from here.", limit)
        elif self._line and (not self._reads_entries or self._line.is_there()):
            self._line.add()
            if self._is_entry_on() and self.has_own_entry():
                self._write_entry()
        else:
            self._write_entry()

    def checks(self) -> list[Check]:
        """Only on sway and Hyprland, which have no list of start-up programs to look in."""
        if not (line := self._line):
            return []
        if not line.is_on():
            usual = f"By {self.file}." if self.is_on() else "The switch in Settings turns it on."
            return [Check(_CHECK, True, ("" if self.is_on() else "Off. ") + (self.limit or usual))]
        if lost := line.lost_program():
            remedy = "Switch Start at login off and on again in Settings."
            return [Check(_CHECK, False, f"{line.config.file} starts {lost}, which is gone. {remedy}")]
        return [Check(_CHECK, True, f"By a line in {line.config.file}.")]

    def remove_entry(self) -> None:
        with xdg_entries.explained(self.file, "start-up programs"):
            if self.has_own_entry():
                self.file.unlink()

    def has_own_entry(self) -> bool:
        """Tell whether the entry is one that wherewasi wrote, even if the desktop has switched it off."""
        return self.file.exists() and not is_foreign(self.file, xdg_entries.MARK)

    @cached_property
    def _line(self) -> LoginLine | None:
        """That of the running compositor, if it is sway or Hyprland."""
        config = config_files.config_in_use()
        return LoginLine(self._home, self._name, config) if config else None

    @cached_property
    def _reads_entries(self) -> bool:
        """As systemd does for a compositor that uwsm has started."""
        asking = ("systemctl", "--user", "is-active", "xdg-desktop-autostart.target")
        try:
            return not subprocess.run(asking, capture_output=True, timeout=_TIMEOUT_SECONDS).returncode
        except (OSError, subprocess.TimeoutExpired):
            return False

    def _is_line_on(self) -> bool:
        return bool(self._line and self._line.is_on())

    def _is_entry_on(self, compositor: str | None = None) -> bool:
        try:
            text = self.file.read_text("utf-8", "replace")
        except OSError:
            return False
        is_left_out = compositor and re.search(rf"^NotShowIn=.*\b{compositor};", text, re.M)
        return not (_SWITCHED_OFF.search(text) or is_left_out)

    def _write_entry(self) -> None:
        own = {"Exec": xdg_entries.exec_value(self._home, "tray"), "Icon": str(icon_file("wherewasi"))}
        # A second tray would wake the first, which shows a window.
        if started := sorted({line.config.compositor for line in self.lines if line.is_on()}):
            own["NotShowIn"] = "".join(f"{each};" for each in started)
        with xdg_entries.explained(self.file, "start-up programs"):
            refuse_foreign(self.file, xdg_entries.MARK)
            text = xdg_entries.entry_text([("Desktop Entry", xdg_entries.APPLICATION | own)])
            replace_file(self.file, text)
