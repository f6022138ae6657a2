"""Repositories to tick. One stop for Tab, however many there are: the arrows move, and Space ticks."""

from pathlib import Path

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from wherewasi.model.text import one_line
from wherewasi_desktop.widgets.controls import paint_ring
from wherewasi_desktop.widgets.inputs import paint_tick
from wherewasi_desktop.widgets.scroll_bars import style_scroll_area
from wherewasi_desktop.widgets.text import short_path
from wherewasi_desktop.widgets.theme import Theme, Tone

_Index = QModelIndex | QPersistentModelIndex
_TICKED, _CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class _Entry(QListWidgetItem):
    def __init__(self, root: Path, used: str) -> None:
        super().__init__(one_line(root.name))
        self.root, self.folder, self.used = root, short_path(root), used
        # Not user-checkable, which would add a second, smaller place to click.
        self.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
        self.setData(Qt.ItemDataRole.AccessibleDescriptionRole, f"{self.folder}, {used}")


class Ticklist(QListWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.entries: list[_Entry] = []
        self.setAccessibleName("Repositories to watch")
        self.setItemDelegate(_Painter(self))
        self.setUniformItemSizes(True)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.itemClicked.connect(self._toggle)
        theme.follow(self._recolour)

    def roots(self, ticked: bool) -> list[Path]:
        return [each.root for each in self.entries if (each.checkState() == _TICKED) == ticked]

    def put(self, root: Path, used: str, ticked: bool, first: bool = False) -> None:
        """One that is listed already never loses its tick by this."""
        if (entry := next((each for each in self.entries if each.root == root), None)) is None:
            entry, number = _Entry(root, used), 0 if first else self.count()
            entry.setCheckState(_CLEAR)
            self.entries.insert(number, entry)
            self.insertItem(number, entry)
        if ticked:
            entry.setCheckState(_TICKED)
        if first or self.count() == 1:
            self.setCurrentItem(entry)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.count():
            self._toggle(self.currentItem())
        else:
            super().keyPressEvent(event)

    def _toggle(self, entry: QListWidgetItem) -> None:
        entry.setCheckState(_CLEAR if entry.checkState() == _TICKED else _TICKED)

    def _recolour(self) -> None:
        style_scroll_area(self, self.theme)


class _Painter(QStyledItemDelegate):
    def __init__(self, view: Ticklist) -> None:
        super().__init__(view)
        self._view, self._theme = view, view.theme

    def sizeHint(self, _option: QStyleOptionViewItem, _index: _Index) -> QSize:
        return QSize(0, round(3.4 * self._theme.em))

    def paint(self, painter: QPainter, _: QStyleOptionViewItem, index: _Index) -> None:
        theme, entry = self._theme, self._view.entries[index.row()]
        box = QRectF(self._view.visualRect(index))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if index.row() == self._view.currentRow() and self._view.hasFocus():
            paint_ring(painter, theme, box, 6)
        self._paint_box(painter, QPointF(box.left() + 20, box.center().y()), entry.checkState() == _TICKED)
        words = box.adjusted(40, 5, -10, -5)
        self._write(painter, words, theme.small, Tone.QUIET, entry.used, Qt.AlignmentFlag.AlignRight)
        words.setRight(words.right() - painter.fontMetrics().horizontalAdvance(entry.used) - 12)
        upper = words.adjusted(0, 0, 0, -words.height() / 2)
        lower = words.adjusted(0, words.height() / 2, 0, 0)
        self._write(painter, upper, theme.strong, Tone.TEXT, entry.text())
        self._write(painter, lower, theme.small_code, Tone.QUIET, entry.folder)
        painter.restore()

    def _paint_box(self, painter: QPainter, centre: QPointF, ticked: bool) -> None:
        painter.setBrush(self._theme.colour(Tone.ACCENT if ticked else Tone.SURFACE))
        painter.setPen(self._theme.colour(Tone.ACCENT if ticked else Tone.QUIET))
        painter.drawRoundedRect(QRectF(centre - QPointF(8.5, 8.5), centre + QPointF(8.5, 8.5)), 4, 4)
        if ticked:
            paint_tick(painter, self._theme, Tone.ON_ACCENT, centre)

    def _write(
        self,
        painter: QPainter,
        box: QRectF,
        font: QFont,
        tone: Tone,
        text: str,
        side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
    ) -> None:
        painter.setFont(font)
        painter.setPen(self._theme.colour(tone))
        fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(box.width()))
        painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter, fitted)
