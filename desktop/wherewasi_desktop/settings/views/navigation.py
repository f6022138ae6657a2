"""The list of pages at the side of the window."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem

from wherewasi_desktop.widgets.scroll_bars import style_scroll_area
from wherewasi_desktop.widgets.theme import Theme, Tone

_Index = QModelIndex | QPersistentModelIndex
_FLAGGED = Qt.ItemDataRole.AccessibleDescriptionRole


class Navigation(QListWidget):
    def __init__(self, theme: Theme, titles: list[str]) -> None:
        super().__init__()
        self.theme = theme
        self.setAccessibleName("Pages")
        self.setItemDelegate(_Painter(self))
        self.addItems(titles)
        self.setCurrentRow(0)
        self.viewport().setAutoFillBackground(False)
        theme.follow(self._recolour)

    def flag(self, number: int, needs_attention: bool) -> None:
        self.item(number).setData(_FLAGGED, "Needs attention" if needs_attention else "")

    def step(self, by: int) -> None:
        self.setFocus()
        self.setCurrentRow((self.currentRow() + by) % self.count())

    def _recolour(self) -> None:
        style_scroll_area(self, self.theme)


class _Painter(QStyledItemDelegate):
    def __init__(self, view: Navigation) -> None:
        super().__init__(view)
        self._view, self._theme = view, view.theme

    def sizeHint(self, _option: QStyleOptionViewItem, _index: _Index) -> QSize:
        return QSize(0, round(2.5 * self._theme.em))

    def paint(self, painter: QPainter, _: QStyleOptionViewItem, index: _Index) -> None:
        theme, box = self._theme, QRectF(self._view.visualRect(index)).adjusted(0, 1, 0, -1)
        is_current = index.row() == self._view.currentRow()
        is_lit = is_current and self._view.hasFocus()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_current:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(Tone.ACCENT) if is_lit else theme.tint(Tone.QUIET, 0.18))
            painter.drawRoundedRect(box, 7, 7)
        words, centred = box.adjusted(12, 0, -12, 0), Qt.AlignmentFlag.AlignVCenter
        painter.setFont(theme.strong if is_current else theme.body)
        painter.setPen(theme.colour(Tone.ON_ACCENT if is_lit else Tone.TEXT))
        painter.drawText(words, centred, index.data())
        if index.data(_FLAGGED):
            painter.setFont(theme.strong)
            painter.setPen(theme.colour(Tone.ON_ACCENT if is_lit else Tone.BAD))
            painter.drawText(words, centred | Qt.AlignmentFlag.AlignRight, "!")
        painter.restore()
