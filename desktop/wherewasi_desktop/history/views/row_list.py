"""A list of painted rows. It is a table of one column, since Qt's list lays out every row at each insert."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from wherewasi_desktop.history.views.rows import Kind, Row, RowPainter, row_height
from wherewasi_desktop.widgets.scroll_bars import style_scroll_area
from wherewasi_desktop.widgets.theme import Theme, Tone
from wherewasi_desktop.widgets.tool_tips import plain_tool_tip

Index = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()
_SCREENS_AHEAD = 3
_CHOOSABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


class _Model(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_heading = not index.isValid() or self.rows[index.row()].kind is Kind.DAY
        return Qt.ItemFlag.NoItemFlags if is_heading else _CHOOSABLE

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        row = self.rows[index.row()]
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return row.spoken or row.title
        if role == Qt.ItemDataRole.ToolTipRole and row.spoken:
            return plain_tool_tip(row.spoken)
        return None


class _Delegate(QStyledItemDelegate):
    def __init__(self, theme: Theme, view: "RowList") -> None:
        super().__init__(view)
        self._theme, self._view = theme, view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, is_selected = self._view.rows[index.row()], bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        brush = RowPainter(self._theme, painter, QRectF(option.rect))
        if is_selected or (option.state & QStyle.StateFlag.State_MouseOver and row.kind is not Kind.DAY):
            brush.highlight(is_selected, self._view.has_keyboard)
        brush.paint(row)
        painter.restore()


class RowList(QTableView):
    chosen = Signal()
    """The user moved to another row."""
    running_out = Signal()
    """Its end is nearly in view."""

    def __init__(self, theme: Theme, name: str, usual: Kind, ground: Tone = Tone.SURFACE) -> None:
        super().__init__()
        self._theme, self._usual, self._ground = theme, usual, ground
        self._model, self._is_filling = _Model(), False
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(theme, self))
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(row_height(theme, usual))
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
        bar = self.verticalScrollBar()
        bar.setSingleStep(2 * theme.em)
        bar.setEnabled(False)
        bar.valueChanged.connect(self._look_ahead)
        bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
        theme.follow(self._recolour)

    @property
    def rows(self) -> Sequence[Row]:
        return self._model.rows

    @property
    def has_keyboard(self) -> bool:
        """A list that takes no focus is steered from the field above it."""
        return self.hasFocus() or self.focusPolicy() == Qt.FocusPolicy.NoFocus

    @property
    def key(self) -> object:
        """Of the current row."""
        return self.rows[number].key if (number := self.currentIndex().row()) >= 0 else None

    def fill(self, rows: Sequence[Row], key: object = None, keep_place: bool = False) -> None:
        """The row with `key` becomes current, or else the nearest to where the user was."""
        old, was_current = self._model.rows, max(self.currentIndex().row(), 0) if keep_place else 0
        keys = [row.key for row in rows]
        self._is_filling = True
        if keep_place and keys == [row.key for row in old]:
            self._model.rows = list(rows)
            self.viewport().update()
        else:
            top = self.rowAt(0) if keep_place and self.verticalScrollBar().value() else -1
            anchor, above = (old[top].key, self.rowViewportPosition(top)) if top >= 0 else (None, 0)
            self._replace(rows)
            if anchor is not None:
                top = keys.index(anchor) if anchor in keys else min(top, len(rows) - 1)
            self.verticalScrollBar().setValue(self.verticalHeader().sectionPosition(max(top, 0)) - above)
        self.setAutoScroll(not keep_place)
        self._go_near(keys.index(key) if key in keys else was_current)
        self.setAutoScroll(True)
        self._is_filling = False
        self._look_ahead()

    def extend(self, rows: Sequence[Row]) -> None:
        if rows:
            first = len(self.rows)
            self._model.beginInsertRows(_ROOT, first, first + len(rows) - 1)
            self._model.rows += rows
            self._model.endInsertRows()
            self._size_rows(first)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if not self._is_filling:
            if current.row() == 1:
                self.scrollToTop()  # to show the heading above it
            self.chosen.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A table would take Home and End along the row, and stop a page short at a heading."""
        here = self.currentIndex().row()
        page = self.viewport().height() // row_height(self._theme, self._usual)
        targets: dict[int, int] = {
            Qt.Key.Key_Home: 0,
            Qt.Key.Key_End: len(self.rows),
            Qt.Key.Key_PageUp: here - page,
            Qt.Key.Key_PageDown: here + page,
        }
        if event.key() in targets:
            self._go_near(targets[event.key()])
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            super().keyPressEvent(event)
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._look_ahead()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.viewport().update()

    def _replace(self, rows: Sequence[Row]) -> None:
        self._model.beginResetModel()
        self._model.rows = list(rows)
        self._model.endResetModel()
        self._size_rows(0)

    def _size_rows(self, first: int) -> None:
        for number, row in enumerate(self.rows[first:], first):
            if row.kind is not self._usual:
                self.setRowHeight(number, row_height(self._theme, row.kind))
        self.updateGeometries()

    def _go_near(self, number: int) -> None:
        if self.rows:
            number = min(max(number, 0), len(self.rows) - 1)
            self.setCurrentIndex(self._model.index(number + (self.rows[number].kind is Kind.DAY)))

    def _look_ahead(self) -> None:
        bar = self.verticalScrollBar()
        if not self._is_filling and bar.maximum() - bar.value() < _SCREENS_AHEAD * self.height():
            self.running_out.emit()

    def _recolour(self) -> None:
        style_scroll_area(self, self._theme, self._ground)
        palette = self.palette()  # the style would fill the selected row behind our own mark
        palette.setColor(palette.ColorRole.Highlight, self._theme.colour(self._ground))
        self.setPalette(palette)
