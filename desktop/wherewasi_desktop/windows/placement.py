"""Where windows go: side by side in the bottom right corner, where they hide the least code."""

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QCursor, QGuiApplication

from wherewasi_desktop.windows.surface import Surface

_EDGE = 20
_GAP = 16


class Corner:
    def __init__(self) -> None:
        self._windows: list[Surface] = []
        self._area = QRect()

    def show(self, window: Surface) -> None:
        """A window that is already there keeps its place, so that nothing moves under the pointer."""
        others = [each for each in self._windows if each.isVisible() and each is not window]
        if not others and not window.isVisible():
            self._area = _area_in_use()
        window.fit()
        in_place = window.isVisible() and window in self._windows
        _move_face(window, window.face.right() if in_place else self._free_right(window, others), self._area)
        self._windows = [*others, window]
        window.present()

    def refit(self, window: Surface) -> None:
        """After its content has changed. A window in the corner grows upwards."""
        window.fit()
        if window in self._windows:
            _move_face(window, window.face.right(), self._area)

    def show_centred(self, window: Surface) -> None:
        self._windows = [each for each in self._windows if each is not window]
        area = _area_in_use()
        window.fit()
        window.move(area.center().x() - window.width() // 2, area.top() + area.height() // 4)
        window.present()

    def _free_right(self, window: Surface, others: list[Surface]) -> int:
        right, width = self._area.right() - _EDGE, window.face.width()
        for other in sorted(others, key=lambda each: -each.face.right()):
            if other.face.right() > right - width:
                right = min(right, other.face.left() - _GAP)
        return max(right, self._area.left() + width)


def _area_in_use() -> QRect:
    return (QGuiApplication.screenAt(QCursor.pos()) or QGuiApplication.primaryScreen()).availableGeometry()


def _move_face(window: Surface, right: int, area: QRect) -> None:
    shadow = window.contentsMargins().left()
    top = max(area.bottom() - _EDGE + shadow - window.height(), area.top() - shadow)
    window.move(QPoint(right + shadow - window.width() + 1, top))
