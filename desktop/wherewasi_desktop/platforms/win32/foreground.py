"""Taking the keyboard, leaving it alone and giving it back, by windows' handles."""

import os
from collections.abc import Callable
from ctypes import byref, sizeof

from wherewasi_desktop.platforms import WINDOW_CLASS
from wherewasi_desktop.platforms.win32 import window_info
from wherewasi_desktop.platforms.win32.api import Api, Input

_EXTENDED_STYLE = -20
_WS_EX_NOACTIVATE = 0x8000000
_TOPMOST = -1
_ONLY_RESTACK = 0x1 | 0x2 | 0x10  # the same size, the same place, and no activation
_RESTORE = 9
_ANY_PROCESS = 0xFFFFFFFF


class Foreground:
    def __init__(self, api: Api, last_used: Callable[[], int | None] = lambda: None) -> None:
        self._api, self._user32, self._last_used = api, api.user32, last_used
        self._lender: int | None = None

    def centre_of_monitor_in_use(self) -> tuple[int, int] | None:
        window = self._window_in_use()
        if not window or not (box := window_info.monitor_of(self._api, window)):
            return None
        return (box.left + box.right) // 2, (box.top + box.bottom) // 2

    def make_passive(self, handle: int) -> None:
        """Neither showing it nor a click on it will activate it."""
        style = self._user32.GetWindowLongW(handle, _EXTENDED_STYLE)
        self._user32.SetWindowLongW(handle, _EXTENDED_STYLE, style | _WS_EX_NOACTIVATE)
        self._user32.SetWindowPos(handle, _TOPMOST, 0, 0, 0, 0, _ONLY_RESTACK)

    def prepare_to_take(self, handle: int) -> None:
        """Before it shows. The mark tells the tray that another process's window is ours."""
        self._lender = self._window_in_use()
        self._user32.SetPropW(handle, WINDOW_CLASS, 1)

    def take(self, handle: int) -> None:
        self._insist(lambda: self._user32.SetForegroundWindow(handle))

    def give_back(self, handle: int) -> None:
        """Before it hides, while we still may. Windows would pick the next window in the stack."""
        if self._user32.GetForegroundWindow() == handle and (lender := self._window_in_use()):
            self._user32.SetForegroundWindow(lender)

    def lend(self) -> None:
        self._insist(lambda: self._user32.AllowSetForegroundWindow(_ANY_PROCESS))

    def raise_foreign(self, handle: int) -> None:
        if not self._user32.IsWindowVisible(handle):  # it has been closed
            return
        if self._user32.IsIconic(handle):
            self._user32.ShowWindowAsync(handle, _RESTORE)
        self.take(self._user32.GetLastActivePopup(handle) or handle)

    def _window_in_use(self) -> int | None:
        """After a click on our icon, the active window is the taskbar or our menu."""
        api, active = self._api, self._user32.GetForegroundWindow()
        if (
            active
            and window_info.process_of(api, active) != os.getpid()
            and not window_info.is_passing(api, active)
        ):
            return int(active)
        earlier = (self._last_used(), self._lender)
        return next((each for each in earlier if each and self._user32.IsWindowVisible(each)), None)

    def _insist(self, attempt: Callable[[], int]) -> None:
        """Only the process that had the last input may: so after a hotkey, but not `wherewasi prompt`.

        An empty mouse event, which moves and presses nothing, makes us that process.
        """
        if not attempt():
            self._user32.SendInput(1, byref(Input()), sizeof(Input))
            attempt()
