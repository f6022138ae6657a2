"""A window that never shows, to which Windows sends hotkeys, locks and timers."""

from collections.abc import Callable
from ctypes import byref, c_void_p, cast

from wherewasi.model.errors import UnavailableError
from wherewasi_desktop.platforms.c_calls import guarded
from wherewasi_desktop.platforms.win32.api import Api, WindowClass

_WM_CLOSE = 0x10
_WM_TIMER = 0x113
WM_POWERBROADCAST = 0x218
_WS_EX_TOOLWINDOW = 0x80


class MessageWindow:
    """It is a top-level window, since a message-only one gets no broadcasts, such as that of sleep."""

    def __init__(self, api: Api) -> None:
        self._user32 = api.user32
        self.listeners: dict[int, Callable[[int], None]] = {_WM_TIMER: self._ring, _WM_CLOSE: lambda _: None}
        """By message. Each is called with its `wParam`."""
        self._alarms: list[Callable[[], None]] = []
        self._procedure = api.WindowProcedure(guarded(self._receive, 0))
        self._class = (f"wherewasi-inbox-{id(self)}", api.kernel32.GetModuleHandleW(None))
        name, instance = self._class
        described = WindowClass(procedure=cast(self._procedure, c_void_p), instance=instance, name=name)
        self._user32.RegisterClassW(byref(described))
        self.handle: int = self._user32.CreateWindowExW(
            _WS_EX_TOOLWINDOW, name, None, 0, 0, 0, 0, 0, None, None, instance, None
        )
        if not self.handle:
            raise UnavailableError(
                f"Windows would not make a window (error {api.last_error()}).",
                "Start it from inside your desktop session.",
            )

    def call_later(self, milliseconds: int, action: Callable[[], None]) -> None:
        """Once. Asking again for the same action puts it off."""
        if action not in self._alarms:
            self._alarms.append(action)
        self._user32.SetTimer(self.handle, self._alarms.index(action) + 1, milliseconds, None)

    def close(self) -> None:
        self._user32.DestroyWindow(self.handle)
        self._user32.UnregisterClassW(*self._class)

    def _ring(self, timer: int) -> None:
        self._user32.KillTimer(self.handle, timer)
        self._alarms[timer - 1]()

    def _receive(self, window: int, message: int, first: int, second: int) -> int:
        if listener := self.listeners.get(message):
            listener(first)
            return int(message == WM_POWERBROADCAST)  # the only one whose answer should be TRUE
        return int(self._user32.DefWindowProcW(window, message, first, second))
