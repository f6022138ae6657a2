"""The program to which macOS gives this process's permissions."""

import ctypes
import os
from pathlib import Path

import psutil
from msgspec import Struct

_SYSTEM_LIBRARY = "/usr/lib/libSystem.B.dylib"


class Responsible(Struct, frozen=True):
    """It is the terminal that started the tray, or the tray's own program if launchd or the Finder did."""

    path: Path
    """What System Settings lists: the app, if the program is in one."""
    identity: str
    """It changes whenever macOS would forget a permission."""


def find_responsible() -> Responsible:
    try:
        # Apple does not document this call, so an update could remove it.
        pid = ctypes.CDLL(_SYSTEM_LIBRARY).responsibility_get_pid_responsible_for_pid(os.getpid())
        process = psutil.Process(pid)
        program = Path(process.exe())
    except (AttributeError, ValueError, psutil.Error):  # the call is private, and the terminal may have quit
        process = psutil.Process()
        program = Path(process.exe())
    apps = [folder for folder in program.parents if folder.suffix == ".app"]
    path = apps[-1] if apps else program
    if process.pid != os.getpid():
        return Responsible(path, str(path))
    # With no developer's signature, a program is known by its content, so an upgrade makes it another.
    return Responsible(path, f"{path} {program.stat().st_mtime_ns}")
