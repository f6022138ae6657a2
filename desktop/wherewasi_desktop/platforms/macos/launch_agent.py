"""Starting at login, by a LaunchAgent."""

import os
import plistlib
import sys
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from wherewasi.model.errors import UnavailableError
from wherewasi.model.health_checks import Check
from wherewasi.system.atomic_write import replace_file
from wherewasi.system.files import is_foreign, refuse_foreign
from wherewasi.system.home import HOME_VARIABLE, Home
from wherewasi.system.own_processes import module_command
from wherewasi_desktop.platforms.autostart import check_program, entry_name, is_named

_BY_HAND = "add `wherewasi tray` to your login items yourself"
# A rare key, which tells our agent from one that the user wrote under the same name.
_MARK = b"AbandonProcessGroup"
_TRANSLOCATED = "/AppTranslocation/"


class LaunchAgent:
    """launchd reads it at the next login. Loading or unloading it now would start or end a tray."""

    def __init__(self, home: Home) -> None:
        self._home, self._label = home, entry_name(home)
        self.file = Path.home() / f"Library/LaunchAgents/{self._label}.plist"

    @property
    def limit(self) -> str | None:
        if self.is_on() and not self.has_own_entry():
            return f"An agent of your own, {self.file}, starts it."
        return None

    def is_on(self) -> bool:
        agent = self._read()
        return bool(agent.get("RunAtLoad")) and not agent.get("Disabled")

    def checks(self) -> list[Check]:
        if not (self.is_on() and self.has_own_entry()):
            return []
        return check_program(next(iter(self._read().get("ProgramArguments", ())), None))

    def has_own_entry(self) -> bool:
        """Tell whether the agent is one that wherewasi wrote."""
        return self.file.exists() and not is_foreign(self.file, _MARK)

    def switch(self, on: bool) -> None:
        if on and _TRANSLOCATED in sys.executable:
            raise UnavailableError(
                "macOS runs a downloaded app from a temporary folder, which is gone by the next login.",
                "Quit, move wherewasi to your Applications folder in the Finder, and open it there.",
            )
        try:
            if on:
                refuse_foreign(self.file, _MARK)
                replace_file(self.file, self._text())
            elif self.has_own_entry():
                self.file.unlink()
        except ValueError as error:
            raise UnavailableError(
                "A LaunchAgent cannot name a folder whose name has a control character, or is not UTF-8.",
                f"Rename the folder, or {_BY_HAND}.",
            ) from error
        except OSError as error:
            raise UnavailableError(
                f"Cannot change {self.file}: {error.strerror}.", f"Make it writable, or {_BY_HAND}."
            ) from error

    def _read(self) -> dict[str, Any]:
        try:
            agent = plistlib.loads(self.file.read_bytes())
        except (OSError, ValueError, ExpatError):
            return {}
        return agent if isinstance(agent, dict) else {}

    def _text(self) -> str:
        # launchd's own PATH has neither Homebrew's git nor any editor's command.
        folders = [*os.get_exec_path(), "/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin"]
        variables = {"PATH": ":".join(dict.fromkeys(each for each in folders if each.startswith("/")))}
        if is_named(self._home):
            variables[HOME_VARIABLE] = str(self._home.data_dir)
        agent = {
            "Label": self._label,
            "ProgramArguments": [*module_command("wherewasi", windowless=True), "tray"],
            "EnvironmentVariables": variables,
            "RunAtLoad": True,
            "LimitLoadToSessionType": "Aqua",
            "ProcessType": "Interactive",  # or else launchd throttles it
            "AbandonProcessGroup": True,  # or else quitting ends the editors that it opened
        }
        text = plistlib.dumps(agent)
        if plistlib.loads(text) != agent:
            raise ValueError("XML does not keep a carriage return")
        return text.decode()
