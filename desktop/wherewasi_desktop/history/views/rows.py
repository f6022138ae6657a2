"""The rows of the two lists, as plain values, and how each kind is painted."""

from enum import Enum, auto

from msgspec import Struct
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen

from wherewasi.model.coverage import METER_SEGMENTS, Coverage
from wherewasi_desktop.widgets.theme import BAND_TONES, Theme, Tone

_INSET = 8
_PADDING = 20
_SEGMENT = 5


class Kind(Enum):
    PROJECT = auto()
    BRANCH = auto()
    DAY = auto()
    STEP = auto()
    DESTINATION = auto()


class Row(Struct, frozen=True):
    kind: Kind
    key: object
    title: str
    detail: str = ""
    aside: str = ""
    """A time or an age."""
    is_typed: bool = False
    coverage: Coverage | None = None
    spoken: str = ""


def row_height(theme: Theme, kind: Kind) -> int:
    line = QFontMetrics(theme.body).height()
    return 2 * line + 14 if kind in (Kind.BRANCH, Kind.STEP, Kind.DESTINATION) else line + 18


class RowPainter:
    def __init__(self, theme: Theme, painter: QPainter, box: QRectF) -> None:
        self._theme, self._painter, self._box = theme, painter, box
        self._left, self._right = box.left() + _PADDING, box.right() - 10
        line = QFontMetrics(theme.body)
        self._first = box.top() + 7 + line.ascent()
        self._second = self._first + line.height()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)

    def highlight(self, is_selected: bool, has_keyboard: bool) -> None:
        theme, painter, box = self._theme, self._painter, self._box.adjusted(_INSET, 1, 0, -1)
        is_active = is_selected and has_keyboard
        painter.setBrush(theme.tint(Tone.ACCENT if is_active else Tone.QUIET, 0.12 if is_selected else 0.05))
        painter.drawRoundedRect(box, 7, 7)
        if is_active:
            painter.setBrush(theme.colour(Tone.ACCENT))
            painter.drawRoundedRect(QRectF(box.left(), box.top() + 8, 3, box.height() - 16), 1.5, 1.5)

    def paint(self, row: Row) -> None:
        kinds = {
            Kind.PROJECT: self._project,
            Kind.BRANCH: self._branch,
            Kind.DAY: self._day,
            Kind.STEP: self._step,
            Kind.DESTINATION: self._destination,
        }
        kinds[row.kind](row)

    def _project(self, row: Row) -> None:
        theme, base = self._theme, self._first + 2
        right = self._write_last(row.aside, theme.small, Tone.QUIET, self._right, base)
        self._write(row.title, theme.strong, Tone.TEXT, self._left, right, base)

    def _branch(self, row: Row) -> None:
        theme, left = self._theme, self._left + 10
        right = self._band(row.coverage)
        self._write(
            row.title, theme.small_code, Tone.QUIET, left, right, self._first, Qt.TextElideMode.ElideMiddle
        )
        right = self._write_last(row.aside, theme.small, Tone.QUIET, self._right, self._second)
        self._write(
            row.detail, theme.small, Tone.TEXT if row.is_typed else Tone.QUIET, left, right, self._second
        )

    def _destination(self, row: Row) -> None:
        theme, left = self._theme, self._left
        right = self._write_last(row.aside, theme.small, Tone.QUIET, self._right, self._first)
        self._write(row.title, theme.body, Tone.TEXT, left, right, self._first, Qt.TextElideMode.ElideMiddle)
        self._write(row.detail, theme.small, Tone.QUIET, left, self._right, self._second)

    def _band(self, coverage: Coverage | None) -> float:
        if coverage is None:
            return self._write_last(
                "not checked", self._theme.small_code, Tone.QUIET, self._right, self._first
            )
        theme, tone = self._theme, BAND_TONES[coverage.band]
        left = self._right - METER_SEGMENTS * (_SEGMENT + 2) + 2
        self._painter.setPen(Qt.PenStyle.NoPen)
        for number in range(METER_SEGMENTS):
            is_filled = number < coverage.segments
            self._painter.setBrush(theme.colour(tone) if is_filled else theme.tint(Tone.QUIET, 0.3))
            self._painter.drawRoundedRect(
                QRectF(left + number * (_SEGMENT + 2), self._first - 7, _SEGMENT, 5), 2, 2
            )
        return left - 8

    def _day(self, row: Row) -> None:
        self._write(row.title, self._theme.caption, Tone.QUIET, self._left, self._right, self._first + 6)

    def _step(self, row: Row) -> None:
        theme, painter = self._theme, self._painter
        rail = self._left + QFontMetrics(theme.small).horizontalAdvance("00:00") + 13
        self._write(row.aside, theme.small, Tone.QUIET, self._left, rail, self._first)
        dot = QPointF(rail, self._first - theme.em / 3)
        painter.setPen(QPen(theme.tint(Tone.QUIET, 0.25), 1))
        painter.drawLine(QLineF(rail, self._box.top(), rail, dot.y() - 7))
        painter.drawLine(QLineF(rail, dot.y() + 7, rail, self._box.bottom()))
        painter.setPen(QPen(theme.colour(Tone.ACCENT if row.is_typed else Tone.QUIET), 1.3))
        painter.setBrush(theme.colour(Tone.ACCENT) if row.is_typed else Qt.BrushStyle.NoBrush)
        painter.drawEllipse(dot, 3.2, 3.2)
        tone = Tone.TEXT if row.is_typed else Tone.QUIET
        self._write(row.title, theme.body, tone, rail + 13, self._right, self._first)
        self._write(row.detail, theme.small, Tone.QUIET, rail + 13, self._right, self._second)

    def _write_last(self, text: str, font: QFont, tone: Tone, right: float, base: float) -> float:
        """Returns where what comes before it must end."""
        left = right - QFontMetrics(font).horizontalAdvance(text)
        self._write(text, font, tone, left, right + 2, base)
        return left - 8

    def _write(
        self,
        text: str,
        font: QFont,
        tone: Tone,
        left: float,
        right: float,
        base: float,
        elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
    ) -> None:
        self._painter.setFont(font)
        self._painter.setPen(self._theme.colour(tone))
        self._painter.drawText(
            QPointF(left, base), QFontMetrics(font).elidedText(text, elide, int(right - left))
        )
