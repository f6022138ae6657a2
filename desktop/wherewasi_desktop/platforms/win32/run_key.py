"""Starting at login, by a value in the user's Run key."""

import re
import subprocess
import winreg
from contextlib import suppress
from typing import Any

from wherewasi.model.errors import UnavailableError
from wherewasi.model.health_checks import Check
from wherewasi.system.home import Home
from wherewasi.system.own_processes import module_command
from wherewasi_desktop.platforms.autostart import check_program, entry_name, is_named

_RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
# Task Manager and Settings leave the entry alone, and switch it off here by an odd first byte.
# Microsoft does not document this key, so an update could change it.
_APPROVED = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"
_LONGEST_COMMAND = 260
_PROGRAM = re.compile(r'"[^"]+"|\S+')
_BY_HAND = "put a shortcut to `wherewasi tray` in your Startup folder"
_registry: Any = winreg  # its names are typed only for Windows


class RunKey:
    limit: str | None = None

    def __init__(self, home: Home) -> None:
        self._name = entry_name(home)
        # An entry cannot set a variable, except through cmd.exe and its console.
        named = ["--home", str(home.data_dir)] if is_named(home) else []
        self._command = subprocess.list2cmdline(
            [*module_command("wherewasi", windowless=True), *named, "tray"]
        )

    def is_there(self) -> bool:
        """Even if Windows has it switched off."""
        return bool(self._read(_RUN))

    def is_on(self) -> bool:
        approval = self._read(_APPROVED)
        is_switched_off = isinstance(approval, bytes) and approval and approval[0] & 1
        return self.is_there() and not is_switched_off

    def checks(self) -> list[Check]:
        program = _PROGRAM.match(str(self._read(_RUN))) if self.is_on() else None
        return check_program(program[0].strip('"') if program else None)

    def switch(self, on: bool) -> None:
        try:
            if on:
                self._write()
            else:
                self._delete(_RUN)
            self._delete(_APPROVED)
        except OSError as error:
            raise UnavailableError(
                f"Cannot change the registry's list of startup apps: {error.strerror}.",
                f"Ask your administrator, or {_BY_HAND}.",
            ) from error

    def _write(self) -> None:
        if len(self._command) > _LONGEST_COMMAND:
            raise UnavailableError(
                f"Windows starts no command of over {_LONGEST_COMMAND} characters at login: {self._command}",
                f"Move wherewasi or its home to a shorter path, or {_BY_HAND}.",
            )
        if variable := re.search(r"%[^%\\]+%", self._command):
            raise UnavailableError(
                f"Windows could take {variable[0]} in a folder's name for a variable.",
                "Rename the folder, and try again.",
            )
        with _registry.CreateKeyEx(_registry.HKEY_CURRENT_USER, _RUN, 0, _registry.KEY_SET_VALUE) as key:
            _registry.SetValueEx(key, self._name, 0, _registry.REG_SZ, self._command)

    def _read(self, path: str) -> object:
        try:
            with _registry.OpenKey(_registry.HKEY_CURRENT_USER, path) as key:
                return _registry.QueryValueEx(key, self._name)[0]
        except OSError:
            return None

    def _delete(self, path: str) -> None:
        if self._read(path) is not None:  # so that a locked key with nothing of ours is no failure
            with (
                suppress(FileNotFoundError),
                _registry.OpenKey(_registry.HKEY_CURRENT_USER, path, 0, _registry.KEY_SET_VALUE) as key,
            ):
                _registry.DeleteValue(key, self._name)
