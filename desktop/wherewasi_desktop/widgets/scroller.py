"""A view of a part that may be too tall. Its bar lies over the margin, so nothing rewraps."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar, QWidget

from wherewasi_desktop.widgets.controls import smooth_painter
from wherewasi_desktop.widgets.theme import Theme, Tone

_BAR_WIDTH = 14
_HANDLE_WIDTH = 5


class _Bar(QScrollBar):
    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Vertical, parent)
        self._theme = theme
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setSingleStep(2 * theme.em)

    def paintEvent(self, _: QPaintEvent) -> None:
        scale = (self.height() - 8) / (self.maximum() + self.pageStep())
        left = (self.width() - _HANDLE_WIDTH) / 2
        with smooth_painter(self) as painter:
            painter.setBrush(self._theme.tint(Tone.QUIET, 0.55))
            handle = QRectF(left, 4 + self.value() * scale, _HANDLE_WIDTH, self.pageStep() * scale)
            painter.drawRoundedRect(handle, _HANDLE_WIDTH / 2, _HANDLE_WIDTH / 2)


class Scroller(QWidget):
    def __init__(self, theme: Theme, content: QWidget, name: str) -> None:
        super().__init__()
        self.content = content
        content.setParent(self)
        self.bar = _Bar(theme, self)
        self.bar.setAccessibleName(f"Scroll {name}")
        self.bar.valueChanged.connect(self._slide)

    def fit(self, width: int, room: int) -> None:
        wanted = self.content.heightForWidth(width)
        height = min(wanted, room)
        self.setFixedHeight(height)
        self.content.setFixedSize(width, wanted)
        self.bar.setGeometry(width - _BAR_WIDTH, 0, _BAR_WIDTH, height)
        self.bar.setRange(0, wanted - height)
        self.bar.setPageStep(height)
        self.bar.setVisible(wanted > height)

    def reveal(self, part: QWidget) -> None:
        if self.content.isAncestorOf(part):
            top, margin = part.mapTo(self.content, part.rect().topLeft()).y(), self.bar.singleStep()
            lowest = top + part.height() + margin - self.height()
            self.bar.setValue(min(max(self.bar.value(), lowest), top - margin))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.bar.event(event)

    def _slide(self, offset: int) -> None:
        self.content.move(0, -offset)
