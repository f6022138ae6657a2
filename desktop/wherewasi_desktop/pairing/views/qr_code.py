"""A QR code. It is dark on white in either theme, since a camera may not read it inverted."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from wherewasi_desktop.widgets.controls import smooth_painter
from wherewasi_desktop.widgets.theme import Theme, Tone

# In squares, as the standard asks.
_QUIET_ZONE = 4
_RADIUS = 7


class QrCode(QWidget):
    def __init__(self, theme: Theme, side: int) -> None:
        super().__init__()
        self._theme = theme
        self._squares: Sequence[bytes] = ()
        self.setFixedSize(side, side)
        self.setAccessibleName("The link, as a QR code")

    def fill(self, squares: Sequence[bytes]) -> None:
        if squares != self._squares:
            self._squares = squares
            self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            painter.setBrush(Qt.GlobalColor.white)
            painter.setPen(self._theme.colour(Tone.RULE))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), _RADIUS, _RADIUS)
            self._paint_squares(painter)

    def _paint_squares(self, painter: QPainter) -> None:
        """In the screen's own pixels, a whole number to a square, so that no scale blurs an edge."""
        to_device, count = painter.deviceTransform(), len(self._squares)
        box = to_device.mapRect(QRectF(self.rect()).adjusted(2, 2, -2, -2))
        painter.setWorldTransform(to_device.inverted()[0])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        step = int(box.width() // (count + 2 * _QUIET_ZONE))
        left, top = (round(middle - step * count / 2) for middle in (box.center().x(), box.center().y()))
        for y, line in enumerate(self._squares):
            for x in (x for x, is_dark in enumerate(line) if is_dark):
                painter.fillRect(left + x * step, top + y * step, step, step, Qt.GlobalColor.black)
