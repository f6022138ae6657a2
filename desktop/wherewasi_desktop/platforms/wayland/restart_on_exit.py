"""Outliving the compositor. Qt ends the process when its display goes, so the tray starts itself again."""

import logging
import os
import time
from collections.abc import Callable

from wherewasi.system.environment import users_variables
from wherewasi.system.own_processes import module_command
from wherewasi_desktop.platforms.wayland import find_sockets

_AWAITING = "WHEREWASI_AWAITS_COMPOSITOR"
# Qt gives no other sign before it exits.
_LAST_WORDS = (
    "The Wayland connection broke",
    "The Wayland connection experienced",
    "The X11 connection broke",
)
# After a logout none comes back, and the tray must not linger.
_TIMEOUT_SECONDS = 30
# A new login starts a tray of its own, which has the right variables and should get there first.
_GIVING_WAY_SECONDS = 2


def hold(before_restart: Callable[[], None]) -> None:
    logging.getLogger().addHandler(_RestartHandler(before_restart))


class _RestartHandler(logging.Handler):
    def __init__(self, before_restart: Callable[[], None]) -> None:
        super().__init__()
        self._before_restart = before_restart

    def emit(self, record: logging.LogRecord) -> None:
        if record.getMessage().startswith(_LAST_WORDS):
            self._before_restart()
            command = [*module_command("wherewasi"), "tray"]
            os.execve(command[0], command, users_variables() | {_AWAITING: "1"})


def await_compositor() -> None:
    """Only in a tray that lost one. It looks each second, as there is nothing left to send an event."""
    if os.environ.pop(_AWAITING, None):
        for _ in range(_TIMEOUT_SECONDS):
            time.sleep(1)
            if find_sockets.answers(find_sockets.wayland_socket()):
                time.sleep(_GIVING_WAY_SECONDS)
                return
