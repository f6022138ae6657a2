"""The menu entry on Windows: a shortcut in the user's Start menu."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

from wherewasi.system.files import is_foreign, refuse_foreign
from wherewasi.system.home import Home
from wherewasi.system.own_processes import module_command
from wherewasi_desktop.platforms.autostart import is_named
from wherewasi_desktop.platforms.menu_entry import changing
from wherewasi_desktop.platforms.menu_entry.shell_link import write_shortcut

# Our shortcut names our icon, which one that the user made does not.
_MARK = "wherewasi.ico".encode("utf-16-le")


class Shortcut:
    def __init__(self, home: Home) -> None:
        self._home, roaming = home, Path(os.getenv("APPDATA") or Path.home() / "AppData/Roaming")
        self.file = roaming / "Microsoft/Windows/Start Menu/Programs/wherewasi.lnk"
        self._icon = roaming / "wherewasi/wherewasi.ico"

    def is_there(self) -> bool:
        return self._has_own_shortcut() or self._icon.exists()

    def add(self) -> bool:
        from wherewasi_desktop.platforms import icon_files

        program, *arguments = module_command("wherewasi", windowless=True)
        # A shortcut cannot set a variable.
        arguments += ["--home", str(self._home.data_dir), "tray"] if is_named(self._home) else ["tray"]
        with changing(self.file):
            refuse_foreign(self.file, _MARK)
            for each in (self.file, self._icon):
                each.parent.mkdir(parents=True, exist_ok=True)
            self._icon.write_bytes(icon_files.ico())
            write_shortcut(self.file, program, subprocess.list2cmdline(arguments), self._icon)
        return True  # a shortcut holds times too, so the old one cannot be compared

    def remove(self) -> None:
        with changing(self.file):
            if self._has_own_shortcut():
                self.file.unlink()
            self._icon.unlink(missing_ok=True)
        with suppress(OSError):
            self._icon.parent.rmdir()

    def _has_own_shortcut(self) -> bool:
        return self.file.exists() and not is_foreign(self.file, _MARK)
