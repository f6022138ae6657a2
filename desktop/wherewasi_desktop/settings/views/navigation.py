"""The list of pages at the side of the window."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem

from wherewasi_desktop.widgets.scroll_bars import dress_scroller
from wherewasi_desktop.widgets.theme import Look, Tone

_Index = QModelIndex | QPersistentModelIndex
_FLAGGED = Qt.ItemDataRole.AccessibleDescriptionRole


class Navigation(QListWidget):
    def __init__(self, look: Look, titles: list[str]) -> None:
        super().__init__()
        self.look = look
        self.setAccessibleName("Pages")
        self.setItemDelegate(_Painter(self))
        self.addItems(titles)
        self.setCurrentRow(0)
        self.viewport().setAutoFillBackground(False)
        look.changed.connect(self._dress)
        self._dress()

    def flag(self, number: int, needs_attention: bool) -> None:
        self.item(number).setData(_FLAGGED, "Needs attention" if needs_attention else "")

    def step(self, by: int) -> None:
        self.setFocus()
        self.setCurrentRow((self.currentRow() + by) % self.count())

    def _dress(self) -> None:
        dress_scroller(self, self.look)


class _Painter(QStyledItemDelegate):
    def __init__(self, view: Navigation) -> None:
        super().__init__(view)
        self._view, self._look = view, view.look

    def sizeHint(self, _option: QStyleOptionViewItem, _index: _Index) -> QSize:
        return QSize(0, round(2.5 * self._look.em))

    def paint(self, painter: QPainter, _: QStyleOptionViewItem, index: _Index) -> None:
        look, box = self._look, QRectF(self._view.visualRect(index)).adjusted(0, 1, 0, -1)
        is_current = index.row() == self._view.currentRow()
        is_lit = is_current and self._view.hasFocus()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_current:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(look.colour(Tone.ACCENT) if is_lit else look.tint(Tone.QUIET, 0.18))
            painter.drawRoundedRect(box, 7, 7)
        words, centred = box.adjusted(12, 0, -12, 0), Qt.AlignmentFlag.AlignVCenter
        painter.setFont(look.strong if is_current else look.body)
        painter.setPen(look.colour(Tone.ON_ACCENT if is_lit else Tone.TEXT))
        painter.drawText(words, centred, index.data())
        if index.data(_FLAGGED):
            painter.setFont(look.strong)
            painter.setPen(look.colour(Tone.ON_ACCENT if is_lit else Tone.BAD))
            painter.drawText(words, centred | Qt.AlignmentFlag.AlignRight, "!")
        painter.restore()
