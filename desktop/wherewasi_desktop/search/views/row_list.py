"""The list of threads and results. It is steered from the field, and never takes the keyboard."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from wherewasi.model.search_results import Hit
from wherewasi.model.threads import Thread
from wherewasi_desktop.search.views.hits import HitRow
from wherewasi_desktop.search.views.thread_rows import LineRow, ThreadRow
from wherewasi_desktop.widgets.floating_window import PADDING
from wherewasi_desktop.widgets.scroll_bars import style_scroll_area
from wherewasi_desktop.widgets.theme import Theme, Tone

_INSET = 8
_SCROLL_BAR = 10

Index = QModelIndex | QPersistentModelIndex
Row = HitRow | ThreadRow | LineRow


class _Painter(QStyledItemDelegate):
    def __init__(self, theme: Theme, rows: list[Row]) -> None:
        super().__init__()
        self._theme, self._rows = theme, rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, box = self._rows[index.row()], QRectF(option.rect).adjusted(_INSET, 1, 0, -1)
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if row.key and (is_selected or option.state & QStyle.StateFlag.State_MouseOver):
            painter.setBrush(self._theme.tint(*((Tone.ACCENT, 0.13) if is_selected else (Tone.QUIET, 0.05))))
            painter.drawRoundedRect(box, 7, 7)
        if is_selected:
            painter.setBrush(self._theme.colour(Tone.ACCENT))
            painter.drawRoundedRect(QRectF(box.left(), box.top() + 9, 3, box.height() - 18), 1.5, 1.5)
        row.draw(painter, option.rect.left() + PADDING, option.rect.top())
        painter.restore()


class RowList(QListWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._rows: list[Row] = []
        self._painter = _Painter(theme, self._rows)
        self.setItemDelegate(self._painter)
        self.setAccessibleName("Threads and results")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        # Always, so that rows keep their width. With nothing to scroll, the bar is blank.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(theme.em * 2)
        self.verticalScrollBar().rangeChanged.connect(self._show_bar)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        theme.follow(self._recolour)
        self._show_bar()

    @property
    def row_width(self) -> int:
        return self.window().contentsRect().width() - 2 * PADDING - _SCROLL_BAR

    @property
    def hits(self) -> list[Hit]:
        return [row.subject for row in self._rows if isinstance(row, HitRow)]

    @property
    def threads(self) -> list[Thread]:
        return [row.subject for row in self._rows if isinstance(row, ThreadRow)]

    @property
    def selected(self) -> Thread | Hit | None:
        return self._rows[self.currentRow()].subject if self.currentRow() >= 0 else None

    def fill(self, rows: Sequence[Row], keep_place: bool) -> None:
        """With `keep_place`, a row that the user had moved to stays selected, or else its successor is."""
        choices = self._choices()
        has_moved = keep_place and self.currentRow() in choices[1:]
        kept, place = (self._rows[self.currentRow()].key, self.currentRow()) if has_moved else (None, 0)
        scrolled = self.verticalScrollBar().value() if keep_place else 0
        self.clear()
        self._rows[:], width = rows, self.row_width
        for row in rows:
            item = QListWidgetItem(self)
            item.setSizeHint(QSize(width, row.height))
            item.setData(Qt.ItemDataRole.AccessibleTextRole, row.spoken)
            if not row.key:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        if choices := self._choices():
            self.setCurrentRow(
                min(choices, key=lambda number: (rows[number].key != kept, abs(number - place)))
            )

    def move_by(self, steps: int, pages: bool = False) -> None:
        if not (choices := self._choices()):
            return
        if pages:
            usual_height = sum(row.height for row in self._rows) / len(self._rows)
            steps *= max(int(self.viewport().height() / usual_height), 1)
        here = choices.index(self.currentRow()) if self.currentRow() in choices else 0
        place = min(max(here + steps, 0), len(choices) - 1)
        self.setCurrentRow(choices[place])
        if place == 0:
            self.scrollToTop()  # for the heading above it

    def _choices(self) -> list[int]:
        return [number for number, row in enumerate(self._rows) if row.key]

    def _show_bar(self) -> None:
        bar = self.verticalScrollBar()
        bar.setEnabled(bar.maximum() > 0)

    def _recolour(self) -> None:
        style_scroll_area(self, self._theme)
