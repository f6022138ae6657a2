"""Which processes a window of Windows Terminal shows.

A shell that was started from Start or Explorer is no child of the terminal. But each tab has a hidden window,
which the terminal's window owns and which passes for the shell's.
"""

import ctypes
import sys
from ctypes import wintypes

assert sys.platform == "win32"

_ROOT_OWNER = 3
_MOST_CONSOLES = 500

_user32 = ctypes.WinDLL("user32")
_user32.FindWindowExW.restype = _user32.GetAncestor.restype = wintypes.HWND
_user32.FindWindowExW.argtypes = (wintypes.HWND, wintypes.HWND, wintypes.LPCWSTR, wintypes.LPCWSTR)
_user32.GetAncestor.argtypes = (wintypes.HWND, wintypes.UINT)
_user32.GetWindowThreadProcessId.argtypes = (wintypes.HWND, wintypes.LPDWORD)


def processes_shown_in(window: int) -> list[int]:
    """Return the id of the first process in each of a window's tabs and panes."""
    pids, console = [], None
    for _ in range(_MOST_CONSOLES):
        if not (console := _user32.FindWindowExW(None, console, "PseudoConsoleWindow", None)):
            break
        if _user32.GetAncestor(console, _ROOT_OWNER) == window:
            _user32.GetWindowThreadProcessId(console, ctypes.byref(pid := wintypes.DWORD()))
            pids.append(pid.value)
    return pids
