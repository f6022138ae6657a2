"""Idleness, lock and sleep on Windows."""

from collections.abc import Callable
from ctypes import byref, sizeof

from wherewasi.model.health_checks import Check
from wherewasi.model.snapshots import LOCK, SLEEP
from wherewasi_desktop.platforms import StatusChanges
from wherewasi_desktop.platforms.win32.api import Api, LastInput
from wherewasi_desktop.platforms.win32.message_window import WM_POWERBROADCAST, MessageWindow

_TICKS = 2**32
_LONGEST_LEAD_MS = 60_000
_WM_WTSSESSION_CHANGE = 0x2B1
_FOR_THIS_SESSION = _TO_A_WINDOW = 0
# For each `wParam`: the barrier, one of its causes, and whether that now holds.
_POWER = {4: (SLEEP, "asleep", True), 7: (SLEEP, "asleep", False), 0x12: (SLEEP, "asleep", False)}
_SESSION = {
    **dict.fromkeys((1, 3), (LOCK, "disconnected", False)),  # at the console, or by Remote Desktop
    **dict.fromkeys((2, 4), (LOCK, "disconnected", True)),
    7: (LOCK, "locked", True),
    8: (LOCK, "locked", False),
}
_RETRY_MS = 10_000


class Win32Idle:
    status = Check("idle", True, "From Windows.")

    def __init__(self, api: Api) -> None:
        self._api = api

    def seconds(self) -> float | None:
        last = LastInput(sizeof(LastInput))
        if not self._api.user32.GetLastInputInfo(byref(last)):
            return None
        # The count wraps every 49.7 days, and an input's own time may be a little ahead of it.
        elapsed = int(self._api.kernel32.GetTickCount() - last.tick) % _TICKS
        return 0 if elapsed > _TICKS - _LONGEST_LEAD_MS else elapsed / 1000


class Win32Lock:
    def __init__(self, api: Api, inbox: MessageWindow, changes: StatusChanges) -> None:
        self._api, self._inbox, self._changes = api, inbox, changes
        self._causes: dict[str, set[str]] = {LOCK: set(), SLEEP: set()}
        # With Modern Standby, sleep is told only to those who ask.
        self._power = api.user32.RegisterSuspendResumeNotification(inbox.handle, _TO_A_WINDOW)
        self._hears_locks = False
        self._register()

    @property
    def status(self) -> Check:
        missing = "Windows' session service is not answering, so a lock is only noticed as idleness."
        return Check("lock and sleep", self._hears_locks, "From Windows." if self._hears_locks else missing)

    def start(self, shut_out: Callable[[str], None], let_in: Callable[[str], None]) -> None:
        def hear(change: tuple[str, str, bool] | None) -> None:
            """Each can come twice, and a session that is connected again is often still locked."""
            if change:
                barrier, cause, holds = change
                before = self._causes[barrier]
                self._causes[barrier] = after = before | {cause} if holds else before - {cause}
                if bool(after) != bool(before):
                    (shut_out if after else let_in)(barrier)

        self._inbox.listeners[WM_POWERBROADCAST] = lambda event: hear(_POWER.get(event))
        self._inbox.listeners[_WM_WTSSESSION_CHANGE] = lambda event: hear(_SESSION.get(event))

    def close(self) -> None:
        if self._hears_locks:
            self._api.wtsapi32.WTSUnRegisterSessionNotification(self._inbox.handle)
        if self._power:
            self._api.user32.UnregisterSuspendResumeNotification(self._power)

    def _register(self) -> None:
        """At login, the service may start after us, so it is tried until it answers."""
        if self._api.wtsapi32.WTSRegisterSessionNotification(self._inbox.handle, _FOR_THIS_SESSION):
            self._hears_locks = True
            self._changes.announce()
        else:
            self._inbox.call_later(_RETRY_MS, self._register)
