"""Starting the tray at login."""

import hashlib
import os
import sys
from typing import Protocol

import platformdirs

from wherewasi.model.errors import UnavailableError
from wherewasi.model.health_checks import Check
from wherewasi.system.home import Home, home_outside_app_data


class Autostart(Protocol):
    @property
    def limit(self) -> str | None:
        """Why it cannot be switched here."""

    def is_on(self) -> bool: ...

    def switch(self, on: bool) -> None:
        """Every failure is a `WherewasiError`."""


class NoAutostart:
    _CAUSE = "Starting at login is not available on this system."
    _REMEDY = "Add `wherewasi tray` to its login items yourself."
    limit: str | None = f"{_CAUSE} {_REMEDY}"

    def is_on(self) -> bool:
        return False

    def switch(self, on: bool) -> None:
        if on:
            raise UnavailableError(self._CAUSE, self._REMEDY)


def connect_autostart(home: Home, system: str = sys.platform) -> Autostart:
    if system == "linux" or "bsd" in system:
        from wherewasi_desktop.platforms.xdg_autostart import XdgAutostart

        return XdgAutostart(home)
    if system == "darwin":
        from wherewasi_desktop.platforms.macos.launch_agent import LaunchAgent

        return LaunchAgent(home)
    if system == "win32":
        from wherewasi_desktop.platforms.win32.run_key import RunKey

        return RunKey(home)
    return NoAutostart()


def check_program(program: str | None) -> list[Check]:
    """Fail if the program that is started at login has gone, as it has after installing in another way."""
    if program is None or os.path.exists(program):  # noqa: PTH110 - this never raises
        return []
    remedy = "Switch Start at login off and on again in Settings."
    return [Check("start at login", False, f"It starts {program}, which is gone. {remedy}")]


def is_named(home: Home) -> bool:
    """On macOS and Windows the usual home is a single folder too, so that does not tell."""
    if sys.platform == "win32" and home == Home.at(home_outside_app_data()):
        return False
    return home.data_dir != platformdirs.user_data_path("wherewasi", appauthor=False)


def entry_name(home: Home) -> str:
    """A home that was named gets an entry of its own."""
    digest = hashlib.sha256(os.fsencode(home.data_dir)).hexdigest()[:8]
    return f"wherewasi-{digest}" if is_named(home) else "wherewasi"
