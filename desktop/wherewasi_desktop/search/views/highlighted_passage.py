"""A passage laid out in a few lines, with its matched words emphasised and kept in view."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout, QTextOption

from wherewasi.model.search_results import Passage
from wherewasi_desktop.widgets.theme import Theme, Tone

_LEAD_CHARS = 16
_LEADING = 1


class Marked:
    def __init__(
        self, theme: Theme, passage: Passage, font: QFont, tone: Tone, width: int, lines: int = 1
    ) -> None:
        self._theme = theme
        self._font = font
        self._tone = tone
        self._width = width
        self._most = lines
        self._step = QFontMetrics(font).height() + _LEADING
        self._lay_out(passage)
        if passage.matches and passage.matches[0][1] > self._visible_chars():
            self._lay_out(_from_first_match(passage))
        end = self._visible_chars()
        while self._layout.lineCount() > lines and end > 0:
            self._lay_out(_ending_at(self.passage, end := end - 1))
        self.height = self._step * max(min(self._layout.lineCount(), lines), 1)

    def draw(self, painter: QPainter, left: float, top: float) -> None:
        painter.setPen(self._theme.colour(self._tone))
        self._layout.draw(painter, QPointF(left, top))

    def _lay_out(self, passage: Passage) -> None:
        option = QTextOption()
        modes = QTextOption.WrapMode
        option.setWrapMode(modes.WrapAnywhere if self._most == 1 else modes.WrapAtWordBoundaryOrAnywhere)
        self.passage, self._layout = passage, QTextLayout(passage.text, self._font)
        self._layout.setTextOption(option)
        self._layout.setFormats([self._emphasis(start, end) for start, end in passage.matches])
        self._layout.beginLayout()
        ascent = QFontMetrics(self._font).ascent()
        # One line too many is enough to know that it does not fit.
        while self._layout.lineCount() <= self._most and (line := self._layout.createLine()).isValid():
            line.setLineWidth(self._width)
            line.setPosition(QPointF(0, line.lineNumber() * self._step + ascent - line.ascent()))
        self._layout.endLayout()

    def _emphasis(self, start: int, end: int) -> QTextLayout.FormatRange:
        style = QTextCharFormat()
        style.setFontWeight(QFont.Weight.DemiBold)
        style.setForeground(self._theme.colour(Tone.TEXT))
        style.setBackground(self._theme.tint(Tone.ACCENT, 0.16))
        span, text = QTextLayout.FormatRange(), self.passage.text
        span.start, span.length, span.format = _units(text[:start]), _units(text[start:end]), style
        return span

    def _visible_chars(self) -> int:
        text = self.passage.text
        if self._layout.lineCount() <= self._most:
            return len(text)
        units = self._layout.lineAt(self._most).textStart()
        return len(text.encode("utf-16-le")[: 2 * units].decode("utf-16-le", "ignore"))


def _units(text: str) -> int:
    """Qt counts in UTF-16 units, and Python in characters."""
    return len(text.encode("utf-16-le")) // 2


def _from_first_match(passage: Passage) -> Passage:
    first = passage.matches[0][0]
    if (lead := first - _LEAD_CHARS) <= 0:
        return passage
    start = passage.text.find(" ", lead, first) + 1 or lead
    spans = tuple((left - start + 1, right - start + 1) for left, right in passage.matches)
    return Passage(passage.label, "…" + passage.text[start:], spans)


def _ending_at(passage: Passage, end: int) -> Passage:
    text = passage.text[:end].rstrip("… ")
    spans = tuple((left, min(right, len(text))) for left, right in passage.matches if left < len(text))
    return Passage(passage.label, text + "…", spans)
