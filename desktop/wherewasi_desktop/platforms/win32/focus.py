"""The active window on Windows."""

import os
from collections.abc import Callable
from ctypes import c_void_p, cast

from wherewasi.editors.app_kinds import Window
from wherewasi.model.health_checks import Check
from wherewasi_desktop.platforms import FocusReporter
from wherewasi_desktop.platforms.c_calls import guarded
from wherewasi_desktop.platforms.win32 import window_info
from wherewasi_desktop.platforms.win32.api import Api
from wherewasi_desktop.platforms.win32.message_window import MessageWindow

_FOREGROUND, _RESTORED, _MOVED, _RENAMED = 0x3, 0x17, 0x800B, 0x800C
_OUT_OF_CONTEXT = _EVERY_PROCESS = _EVERY_THREAD = _THE_WINDOW_ITSELF = 0
_BURST_MS = 50
_REREAD_MS = 1000


class Win32Focus(FocusReporter):
    status = Check("focus", True, "From Windows.")

    def __init__(self, api: Api, inbox: MessageWindow) -> None:
        self._api, self._inbox = api, inbox
        self._procedure = api.EventProcedure(guarded(self._hear, None))
        self._hooks: list[int | None] = []
        self._followed_process = 0
        self._followed_hook: int | None = None
        self._is_read_due = False
        self.last_used: int | None = None
        """The last active window that was neither this process's nor the taskbar."""

    def start(self, on_change: Callable[[Window | None], None]) -> None:
        self._on_change = on_change
        self._hooks = [self._hook(event, event, _EVERY_PROCESS) for event in (_FOREGROUND, _RESTORED)]
        self._read_again()

    def close(self) -> None:
        for hook in filter(None, (*self._hooks, self._followed_hook)):
            self._api.user32.UnhookWinEvent(hook)
        self._hooks, self._followed_hook = [], None

    def _hook(self, first: int, last: int, pid: int) -> int | None:
        procedure = cast(self._procedure, c_void_p)
        hook = self._api.user32.SetWinEventHook(
            first, last, None, procedure, pid, _EVERY_THREAD, _OUT_OF_CONTEXT
        )
        return int(hook) if hook else None

    def _hear(self, _hook: int, event: int, window: int | None, part: int, *_: int) -> None:
        if event in (_FOREGROUND, _RESTORED):
            # The event can come before the switch is done, or before a Store app is inside its frame.
            self._inbox.call_later(_REREAD_MS, self._read_again)
            self._read_focus()
        elif part == _THE_WINDOW_ITSELF and self._reported and window == self._reported.id:
            self._read_soon()

    def _read_soon(self) -> None:
        if not self._is_read_due:
            self._is_read_due = True
            self._inbox.call_later(_BURST_MS, self._read_focus)

    def _read_again(self) -> None:
        if not all(self._hooks):  # with a hook refused, asking each second is the only way left
            self._inbox.call_later(_REREAD_MS, self._read_again)
        self._read_focus()

    def _read_focus(self) -> None:
        self._is_read_due = False
        self._announce(self._describe_active())

    def _describe_active(self) -> Window | None:
        api = self._api
        if not (active := api.user32.GetForegroundWindow()) or window_info.is_passing(api, active):
            return None
        main = window_info.main_window_of(api, active)
        if (pid := window_info.process_of(api, main)) in (0, os.getpid()):
            return None
        self.last_used = active
        self._follow(pid)
        return window_info.describe(api, main)

    def _follow(self, pid: int) -> None:
        """Only that process's titles and sizes, since the whole desktop's would wake us all the time."""
        if pid != self._followed_process:
            if self._followed_hook:
                self._api.user32.UnhookWinEvent(self._followed_hook)
            self._followed_process, self._followed_hook = pid, self._hook(_MOVED, _RENAMED, pid)
