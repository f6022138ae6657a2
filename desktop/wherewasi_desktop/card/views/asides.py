"""Draws the asides under the note, each with a box to tick it off."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from wherewasi.model import limits
from wherewasi.model.asides import Aside
from wherewasi.model.text import counted, one_line, shorten
from wherewasi_desktop.widgets.controls import Button, column, row, smooth_painter
from wherewasi_desktop.widgets.inputs import paint_tick
from wherewasi_desktop.widgets.lists import Rows
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import Theme, Tone

_ASIDES = 5
_BOX = 13


class _TickBox(Button):
    def sizeHint(self) -> QSize:
        return QSize(_BOX + 4, QFontMetrics(self._theme.body).height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, _: QPaintEvent) -> None:
        box, is_aimed_at = (
            QRectF(1, (self.height() - _BOX) / 2, _BOX, _BOX),
            self.underMouse() or self.hasFocus(),
        )
        with smooth_painter(self) as painter:
            painter.setPen(QPen(self._theme.colour(Tone.ACCENT if is_aimed_at else Tone.QUIET), 1.4))
            painter.drawRoundedRect(box, 3, 3)
            if is_aimed_at:
                paint_tick(painter, self._theme, Tone.ACCENT, box.center())


class _AsideRow(QWidget):
    def __init__(self, theme: Theme, panel: "Asides") -> None:
        super().__init__()
        self.box, self._text = _TickBox(theme), Text(theme, theme.body, lines=2)
        self.box.clicked.connect(lambda: panel.ticked.emit(self._aside_id))
        parts = row(self.box, self._text, fill=self._text)
        parts.setAlignment(self.box, Qt.AlignmentFlag.AlignTop)
        self.setLayout(parts)

    def fill(self, aside: Aside) -> None:
        self._aside_id, text = aside.id, shorten(aside.text, limits.NOTE_CHARS)
        self._text.say(text)
        self.box.setAccessibleName(f"Tick off: {one_line(text)}")


class Asides(QWidget):
    ticked = Signal(str)
    """Carries the aside's id."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._rows = Rows(lambda: _AsideRow(theme, self), gap=4)
        self._more = Text(theme, theme.small, Tone.QUIET)
        column(self, self._rows, self._more, gap=4)

    def fill(self, asides: Sequence[Aside]) -> None:
        shown, earlier = asides[-_ASIDES:], asides[:-_ASIDES]
        for each, aside in zip(self._rows.take(len(shown)), shown, strict=True):
            each.fill(aside)
        self._more.say(f"and {counted(len(earlier), 'earlier aside')}: wherewasi resume" if earlier else None)
        self.setVisible(bool(asides))
