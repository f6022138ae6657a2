"""Native windows with no rule to hold them back: one that must not take the keyboard is a notification."""

import html
from functools import partial
from typing import Protocol, runtime_checkable

from PySide6.QtCore import Qt, SignalInstance
from PySide6.QtWidgets import QWidget

from wherewasi.model.health_checks import Check
from wherewasi_desktop.platforms import WINDOW_CLASS
from wherewasi_desktop.platforms.wayland.bus import Body, Bus, Interface
from wherewasi_desktop.platforms.wayland.compositor import Compositor
from wherewasi_desktop.platforms.windowing import Windowing
from wherewasi_resources import icon_file

_SERVICE = Interface(
    "org.freedesktop.Notifications", "/org/freedesktop/Notifications", "org.freedesktop.Notifications"
)
_UNSEEN = Qt.WidgetAttribute.WA_DontShowOnScreen
_DISMISSED = 2
# Transient, so that a note does not stay in the desktop's list, which a lock screen may show.
_HINTS = {"transient": ("b", True), "suppress-sound": ("b", True), "desktop-entry": ("s", WINDOW_CLASS)}


@runtime_checkable
class Notifiable(Protocol):
    """A window that can be said in a notification."""

    sole_action: str
    """The label of the notification's button."""

    @property
    def accepted(self) -> SignalInstance: ...

    def gist(self) -> tuple[str, ...]: ...

    def dismiss(self) -> None: ...

    def windowTitle(self) -> str: ...


class Notifying(Windowing):
    """The window still counts as showing, so it comes and goes by its usual rules."""

    can_fade = False

    def __init__(self, bus: Bus, compositor: Compositor) -> None:
        self._bus, self._compositor = bus, compositor
        self._posted: dict[Notifiable, int] = {}
        bus.listen(_SERVICE, "ActionInvoked", self._clicked)
        bus.listen(_SERVICE, "NotificationClosed", self._closed)

    @property
    def status(self) -> Check:
        why = "A native Wayland window would take the keyboard, so"
        remedy = "Turn on XWayland, and leave QT_QPA_PLATFORM unset, to have"
        if self._bus.can_start(_SERVICE.owner):
            return Check("card", True, f"{why} unasked cards and nudges are notifications. {remedy} windows.")
        missing = f"{why} no card or nudge appears unasked. {remedy} them, or start a notification service."
        return Check("card", False, missing)

    def show_quietly(self, window: QWidget) -> None:
        window.setAttribute(_UNSEEN)
        window.show()
        if isinstance(window, Notifiable):
            self._posted.setdefault(window, 0)
            self._bus.ask(_SERVICE, "GetCapabilities", then=partial(self._post, window))

    def show_with_keyboard(self, window: QWidget) -> None:
        window.show()
        self._compositor.activate(window.windowTitle())

    def hide(self, window: QWidget) -> None:
        window.hide()
        window.setAttribute(_UNSEEN, False)
        if isinstance(window, Notifiable) and (number := self._posted.pop(window, 0)):
            self._bus.ask(_SERVICE, "CloseNotification", "u", number)

    def raise_foreign(self, window_id: int) -> None:
        self._compositor.raise_foreign(window_id)

    def _post(self, window: Notifiable, capabilities: Body | None) -> None:
        if capabilities is None or window not in self._posted:
            return
        text = "\n".join(filter(None, window.gist()))
        body = html.escape(text, quote=False) if "body-markup" in capabilities[0] else text
        actions = ["default", window.sole_action] if window.sole_action else []
        details = (str(icon_file("wherewasi")), window.windowTitle(), body, actions, _HINTS, 0)
        then = partial(self._note_number, window)
        self._bus.ask(
            _SERVICE, "Notify", "susssasa{sv}i", WINDOW_CLASS, self._posted[window], *details, then=then
        )

    def _note_number(self, window: Notifiable, reply: Body | None) -> None:
        if reply and self._posted.get(window) in (0, reply[0]):
            self._posted[window] = reply[0]
        elif reply:  # it was put away, or shown twice, meanwhile
            self._bus.ask(_SERVICE, "CloseNotification", "u", reply[0])

    def _window_of(self, number: int) -> Notifiable | None:
        return next((window for window, posted in self._posted.items() if posted == number), None)

    def _clicked(self, number: int, _action: str) -> None:
        if window := self._window_of(number):
            self._posted[window] = 0  # so that its closing, which follows, is not a dismissal
            window.accepted.emit()
            self._bus.ask(_SERVICE, "CloseNotification", "u", number)

    def _closed(self, number: int, reason: int) -> None:
        if reason == _DISMISSED and (window := self._window_of(number)):
            window.dismiss()
