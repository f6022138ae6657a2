"""The list of results. It is steered from the field, and never takes the keyboard."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from wherewasi.model.search_results import Hit, Passage, day
from wherewasi.model.text import one_line, shorten
from wherewasi_desktop.search.views.highlighted_passage import Marked
from wherewasi_desktop.widgets.floating_window import PADDING
from wherewasi_desktop.widgets.scroll_bars import style_scroll_area
from wherewasi_desktop.widgets.theme import Theme, Tone

_SHOWN_EARLIER = 2
_INSET = 8
_ABOVE = 9
_GAP = 3
_SCROLL_BAR = 10
_CODE_LABELS = ("file", "function", "branch")

Index = QModelIndex | QPersistentModelIndex


class _Row:
    """One result, laid out."""

    def __init__(self, theme: Theme, hit: Hit, now: float, width: int) -> None:
        self.hit, self._theme = hit, theme
        self._pieces: list[tuple[Marked, int, int]] = []
        self.height = _ABOVE
        headline, evidence = hit.lines
        self._add(Marked(theme, headline, theme.body, Tone.QUIET if hit.drafted else Tone.TEXT, width, 2))
        if evidence:
            self._add_evidence(evidence, width)
        earlier = [f"earlier, from {day(it.at)}: {shorten(it.text, 200)}" for it in hit.earlier]
        remarks = [one_line(each) for each in (*earlier[:_SHOWN_EARLIER], hit.origin(now))]
        for remark in remarks:
            self._add(Marked(theme, Passage("", remark), theme.small, Tone.QUIET, width))
        self.height += _ABOVE - _GAP
        found = [f"{one_line(evidence.label)}: {evidence.text}"] if evidence else []
        self.spoken = ". ".join([headline.text, *found, *remarks])

    def draw(self, painter: QPainter, left: int, top: int) -> None:
        for piece, across, down in self._pieces:
            piece.draw(painter, left + across, top + down)

    def _add(self, piece: Marked, across: int = 0) -> None:
        self._pieces.append((piece, across, self.height))
        self.height += piece.height + _GAP

    def _add_evidence(self, evidence: Passage, width: int) -> None:
        theme = self._theme
        is_code = ":" in evidence.label or evidence.label in _CODE_LABELS
        font = theme.code if is_code else theme.small
        metrics = QFontMetrics(font)
        label = metrics.elidedText(one_line(evidence.label), Qt.TextElideMode.ElideLeft, width // 3)
        across = metrics.horizontalAdvance(label) + 10
        self._pieces.append((Marked(theme, Passage("", label), font, Tone.ACCENT, across), 0, self.height))
        self._add(Marked(theme, evidence, font, Tone.TEXT, width - across, 1 if is_code else 2), across)


class _Painter(QStyledItemDelegate):
    def __init__(self, theme: Theme, rows: list[_Row]) -> None:
        super().__init__()
        self._theme, self._rows = theme, rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box = QRectF(option.rect).adjusted(_INSET, 1, 0, -1)
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if is_selected or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setBrush(self._theme.tint(Tone.QUIET, 0.11 if is_selected else 0.05))
            painter.drawRoundedRect(box, 7, 7)
        if is_selected:
            painter.setBrush(self._theme.colour(Tone.ACCENT))
            painter.drawRoundedRect(QRectF(box.left(), box.top() + 9, 3, box.height() - 18), 1.5, 1.5)
        self._rows[index.row()].draw(painter, option.rect.left() + PADDING, option.rect.top())
        painter.restore()


class HitList(QListWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self._now = theme, 0.0
        self._rows: list[_Row] = []
        self._painter = _Painter(theme, self._rows)
        self.setItemDelegate(self._painter)
        self.setAccessibleName("Results")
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
    def hits(self) -> list[Hit]:
        return [each.hit for each in self._rows]

    @property
    def selected(self) -> Hit | None:
        return self._rows[self.currentRow()].hit if self.currentRow() >= 0 else None

    def fill(self, hits: Sequence[Hit], now: float, keep_place: bool) -> None:
        """With `keep_place`, a result that the user had moved to stays selected."""
        kept = self.selected if keep_place and self.currentRow() > 0 else None
        scrolled = self.verticalScrollBar().value() if keep_place else 0
        width = self.window().contentsRect().width() - 2 * PADDING - _SCROLL_BAR
        self.clear()
        self._now, self._rows[:] = now, [_Row(self._theme, hit, now, width) for hit in hits]
        for each in self._rows:
            item = QListWidgetItem(self)
            item.setSizeHint(QSize(width, each.height))
            item.setData(Qt.ItemDataRole.AccessibleTextRole, each.spoken)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        if hits:
            self.setCurrentRow(next((n for n, hit in enumerate(hits) if kept and hit.id == kept.id), 0))

    def move_by(self, steps: int, pages: bool = False) -> None:
        if not self._rows:
            return
        if pages:
            usual_height = sum(each.height for each in self._rows) / len(self._rows)
            steps *= max(int(self.viewport().height() / usual_height), 1)
        self.setCurrentRow(min(max(self.currentRow() + steps, 0), len(self._rows) - 1))

    def _show_bar(self) -> None:
        bar = self.verticalScrollBar()
        bar.setEnabled(bar.maximum() > 0)

    def _recolour(self) -> None:
        style_scroll_area(self, self._theme)
        self.fill(self.hits, self._now, keep_place=True)
