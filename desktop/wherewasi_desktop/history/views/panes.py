"""Small parts that only the history window has."""

from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSplitter, QSplitterHandle, QWidget

from wherewasi_desktop.widgets.controls import Button, smooth_painter
from wherewasi_desktop.widgets.theme import Theme, Tone

_BOX = 14


class _SplitterHandle(QSplitterHandle):
    def __init__(self, theme: Theme, parent: QSplitter) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self._theme = theme
        self.setAccessibleName("Resize the panes")

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.contentsRect(), self._theme.colour(Tone.RULE))


class Panes(QSplitter):
    """Side by side. The second takes what the window gains."""

    def __init__(self, theme: Theme, first: QWidget, second: QWidget, first_width: int) -> None:
        super().__init__()
        self._theme = theme
        self.setHandleWidth(1)
        self.setChildrenCollapsible(False)
        self.addWidget(first)
        self.addWidget(second)
        self.setStretchFactor(1, 1)
        self.setSizes([first_width, 1])

    def createHandle(self) -> QSplitterHandle:
        return _SplitterHandle(self._theme, self)


class CheckButton(Button):
    def __init__(self, theme: Theme, text: str) -> None:
        super().__init__(theme, text)
        self.setFont(theme.small)
        self.setCheckable(True)

    def sizeHint(self) -> QSize:
        return self.fontMetrics().size(0, self.text()) + QSize(_BOX + 22, 12)

    def paintEvent(self, _: QPaintEvent) -> None:
        colour, box = self._theme.colour, QRectF(7.5, (self.height() - _BOX) // 2 + 0.5, _BOX, _BOX)
        with smooth_painter(self) as painter:
            painter.setPen(colour(Tone.ACCENT if self.isChecked() else Tone.QUIET))
            painter.setBrush(colour(Tone.ACCENT if self.isChecked() else Tone.SURFACE))
            painter.drawRoundedRect(box, 3.5, 3.5)
            if self.isChecked():
                painter.setPen(QPen(colour(Tone.ON_ACCENT), 1.8, c=Qt.PenCapStyle.RoundCap))
                for stroke in QLineF(-3.5, 0.3, -1.2, 2.7), QLineF(-1.2, 2.7, 3.5, -2.8):
                    painter.drawLine(stroke.translated(box.center()))
            painter.setPen(colour(Tone.TEXT))
            painter.drawText(
                self.rect().adjusted(_BOX + 15, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.text()
            )
            self._paint_focus(painter)
