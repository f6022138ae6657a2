"""Lists on the card: rows that are made when first needed, and lines with a mark before them."""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import Generic, TypeVar

from msgspec import Struct
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from wherewasi.model.relevance import MAY_DO_THIS
from wherewasi_desktop.widgets.controls import column, row, smooth_painter
from wherewasi_desktop.widgets.text import LedText, Text
from wherewasi_desktop.widgets.theme import Theme, Tone

Row = TypeVar("Row", bound=QWidget)

SECTION_MARGINS = (0, 10, 0, 0)
_MARK_WIDTH = 12


class Rows(QWidget, Generic[Row]):
    def __init__(self, make: Callable[[], Row], gap: int) -> None:
        super().__init__()
        self._make, self._layout = make, column(self, gap=gap)
        self._rows: list[Row] = []

    def take(self, count: int) -> list[Row]:
        """That many rows to fill. The others are hidden."""
        while len(self._rows) < count:
            self._rows.append(self._make())
            self._layout.addWidget(self._rows[-1])
        for number, each in enumerate(self._rows):
            each.setVisible(number < count)
        self.setVisible(count > 0)
        return self._rows[:count]


class Sign(Enum):
    """Each has a shape and a name of its own, so that colour is not the only signal."""

    ALERT = "Needs attention", Tone.BAD
    AWAY = "Not in the worktree", Tone.CAUTION
    CHANGE = "Changed", Tone.CAUTION
    ASIDE = "Also", Tone.QUIET
    UNKNOWN = "Not checked", Tone.CAUTION
    WORKING = "At work", Tone.QUIET
    DONE = "Done", Tone.GOOD
    FAILED = "Failed", Tone.BAD
    SKIPPED = "Not run", Tone.QUIET


# About the centre. A stroke of no length is a dot.
_STROKES: dict[Sign, tuple[float, list[tuple[float, float, float, float]]]] = {
    Sign.ALERT: (2.4, [(0, -4.5, 0, 0.5), (0, 4.5, 0, 4.51)]),
    Sign.AWAY: (1.7, [(-3, -4.5, 3, -4.5), (0, -4.5, 0, 4.5), (-3, 1.5, 0, 4.5), (3, 1.5, 0, 4.5)]),
    Sign.CHANGE: (7, [(0, 0, 0, 0.01)]),
    Sign.ASIDE: (4, [(0, 0, 0, 0.01)]),
    Sign.WORKING: (2.2, [(across, 0, across, 0.01) for across in (-4, 0, 4)]),
    Sign.DONE: (1.8, [(-4, 0.5, -1.5, 3), (-1.5, 3, 4, -3.5)]),
    Sign.FAILED: (1.8, [(-3.2, -3.2, 3.2, 3.2), (-3.2, 3.2, 3.2, -3.2)]),
    Sign.SKIPPED: (1.6, [(-3, 0, 3, 0)]),
}


class Item(Struct, frozen=True):
    sign: Sign
    text: str
    aside: str = ""
    tone: Tone = Tone.TEXT
    detail: str = ""


class Mark(QWidget):
    def __init__(self, theme: Theme, font: QFont) -> None:
        super().__init__()
        self._theme, self._sign = theme, Sign.ASIDE
        self.setFixedSize(_MARK_WIDTH, QFontMetrics(font).height())

    def fill(self, sign: Sign) -> None:
        self._sign = sign
        self.setAccessibleName(sign.value[0])
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        colour = self._theme.colour(self._sign.value[1])
        with smooth_painter(self) as painter:
            painter.translate(self.width() / 2, self.height() / 2 + 0.5)
            if self._sign is Sign.UNKNOWN:
                painter.setPen(QPen(colour, 1.4))
                painter.drawEllipse(QPointF(), 3.2, 3.2)
            else:
                width, strokes = _STROKES[self._sign]
                painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.RoundCap))
                for stroke in strokes:
                    painter.drawLine(QLineF(*stroke))


class _ItemRow(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._mark, self._text = Mark(theme, theme.body), LedText(theme, MAY_DO_THIS, lines=3)
        self._aside = Text(theme, theme.small_code, Tone.QUIET)
        self._aside.setFixedHeight(self._mark.height())
        self._detail = Text(theme, theme.small, Tone.QUIET, lines=5)
        top, under = row(self._mark, self._text, self._aside, fill=self._text), row(self._detail)
        for part in (self._mark, self._aside):
            top.setAlignment(part, Qt.AlignmentFlag.AlignTop)
        under.setContentsMargins(_MARK_WIDTH + top.spacing(), 0, 0, 0)
        column(self, top, under, gap=1)

    def fill(self, item: Item) -> None:
        self._mark.fill(item.sign)
        self._text.say(item.text, item.tone)
        self._aside.say(item.aside)
        self._detail.say(item.detail)


class Items(Rows[_ItemRow]):
    def __init__(self, theme: Theme) -> None:
        super().__init__(lambda: _ItemRow(theme), gap=5)

    def fill(self, items: Sequence[Item]) -> None:
        for each, item in zip(self.take(len(items)), items, strict=True):
            each.fill(item)
