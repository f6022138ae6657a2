"""Where windows go: side by side in the bottom right corner, where they hide the least code."""

from msgspec import Struct
from PySide6.QtCore import QObject, QPoint, QRect, QTimer
from PySide6.QtGui import QGuiApplication

from wherewasi_desktop.widgets.floating_window import FloatingWindow

_EDGE = 20
_GAP = 16
_SCREENS_SETTLE_MS = 300


class _Slot(Struct, frozen=True):
    area: QRect
    right: int


class Corner(QObject):
    def __init__(self) -> None:
        super().__init__()
        # Remembered, since Qt can misreport where a window is while its window manager moves it.
        self._slots: dict[FloatingWindow, _Slot] = {}
        self._centred: FloatingWindow | None = None
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.screenRemoved.connect(self._screen_removed)

    def show(self, window: FloatingWindow) -> None:
        """A window that is already on that screen keeps its place, so nothing moves under the pointer."""
        self._place(window)
        window.present()

    def refit(self, window: FloatingWindow) -> None:
        """After its content has changed. A window in the corner grows upwards."""
        window.fit()
        if window in self._slots:
            _move_face(window, self._slots[window])

    def show_centred(self, window: FloatingWindow) -> None:
        self._slots.pop(window, None)
        self._centred = window
        _centre(window)
        window.present()

    def _place(self, window: FloatingWindow) -> None:
        area = window.theme.windowing.area_in_use()
        self._slots = {each: slot for each, slot in self._slots.items() if each.isVisible()}
        window.room = area.height() - 2 * _EDGE
        window.fit()
        if window not in self._slots or self._slots[window].area != area:
            self._slots[window] = self._free_slot(area, window.contentsRect().width())
        _move_face(window, self._slots[window])

    def _free_slot(self, area: QRect, width: int) -> _Slot:
        """All our windows are equally wide."""
        right = area.right() - _EDGE
        for taken in sorted((slot.right for slot in self._slots.values() if slot.area == area), reverse=True):
            if taken > right - width:
                right = min(right, taken - width - _GAP)
        return _Slot(area, max(right, area.left() + width))

    def _screen_removed(self) -> None:
        QTimer.singleShot(_SCREENS_SETTLE_MS, self, self._place_again)

    def _place_again(self) -> None:
        """What was on that screen may be left where nobody can see it, with a half-typed note in it."""
        cornered, self._slots = [each for each in self._slots if each.isVisible()], {}
        for window in cornered:
            self._place(window)
        if self._centred and self._centred.isVisible() and self._centred not in cornered:
            _centre(self._centred)


def _centre(window: FloatingWindow) -> None:
    area = window.theme.windowing.area_in_use()
    window.fit()
    above = min(area.height() // 4, (area.height() - window.height()) * 2 // 5)
    window.theme.windowing.move(window, QPoint(area.center().x() - window.width() // 2, area.top() + above))


def _move_face(window: FloatingWindow, slot: _Slot) -> None:
    area, shadow = slot.area, window.contentsMargins().left()
    top = max(area.bottom() - _EDGE + shadow - window.height(), area.top() - shadow)
    window.theme.windowing.move(window, QPoint(slot.right + shadow - window.width() + 1, top))
