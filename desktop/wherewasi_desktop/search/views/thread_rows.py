"""Draws a thread's row, and the plain lines between such rows."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from wherewasi.model.agent_runs import DONE, WAITING
from wherewasi.model.text import brief_duration, one_line
from wherewasi.model.threads import Thread
from wherewasi_desktop.widgets.theme import Theme, Tone

_ABOVE = 7
_GAP = 4
_BETWEEN = 8
_STATE_TONES = {WAITING: Tone.CAUTION, DONE: Tone.GOOD}
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class LineRow:
    """A heading, which has no key and cannot be selected, or the line that stands for the older threads."""

    subject = None

    def __init__(
        self, theme: Theme, text: str, width: int, key: str | None = None, tone: Tone = Tone.QUIET
    ) -> None:
        self._theme, self._width, self.spoken, self.key = theme, width, text, key
        self._tone = tone
        self._font = theme.body if key else theme.caption
        self.height = QFontMetrics(self._font).height() + 2 * _ABOVE

    def draw(self, painter: QPainter, left: int, top: int) -> None:
        painter.setFont(self._font)
        painter.setPen(self._theme.colour(self._tone))
        painter.drawText(QRect(left, top, self._width, self.height), _LEFT, self.spoken)


class ThreadRow:
    """It is measured only as it is drawn, so that a list of hundreds opens as quickly as one of five."""

    def __init__(self, theme: Theme, thread: Thread, now: float, width: int) -> None:
        self.subject, self.key = thread, thread.key
        self._theme, self._width, self._age = theme, width, brief_duration(now - thread.at)
        self._line = theme.em * 13 // 10
        self.height = 2 * (_ABOVE + self._line) + _GAP

    @property
    def spoken(self) -> str:
        thread = self.subject
        parts = (thread.headline, thread.state_label, thread.place.label, *(it.text for it in thread.badges))
        return one_line(". ".join(filter(None, (*parts, self._age))))

    def draw(self, painter: QPainter, left: int, top: int) -> None:
        theme, thread = self._theme, self.subject
        first = QRect(left, top + _ABOVE, self._width, self._line)
        second = first.translated(0, self._line + _GAP)
        status = thread.active_agent.status if thread.active_agent else ""
        self._write_right(painter, first, thread.state_label, _STATE_TONES.get(status, Tone.QUIET))
        self._write(painter, first, thread.headline, theme.body, Tone.TEXT, Qt.TextElideMode.ElideRight)
        self._write_right(painter, second, self._age, Tone.QUIET)
        # The names may take half of the line at most, so that a long one cannot hide trouble.
        names = QRect(second.left(), second.top(), second.width() // 2, second.height())
        middle = Qt.TextElideMode.ElideMiddle
        self._write(painter, names, f"{thread.project.name} · ", theme.small, Tone.QUIET, middle)
        self._write(painter, names, thread.place.branch.label, theme.small_code, Tone.QUIET, middle)
        second.setLeft(names.left() + _BETWEEN)
        for badge in thread.badges:
            self._draw_badge(painter, second, badge.text, Tone.BAD if badge.is_trouble else Tone.QUIET)

    def _write(
        self, painter: QPainter, room: QRect, text: str, font: QFont, tone: Tone, elide: Qt.TextElideMode
    ) -> None:
        """Draw at the left of `room`, and take from it what was used."""
        metrics = QFontMetrics(font)
        shown = metrics.elidedText(one_line(text), elide, room.width())
        painter.setFont(font)
        painter.setPen(self._theme.colour(tone))
        painter.drawText(room, _LEFT, shown)
        room.setLeft(room.left() + metrics.horizontalAdvance(shown))

    def _write_right(self, painter: QPainter, room: QRect, text: str, tone: Tone) -> None:
        painter.setFont(self._theme.small)
        painter.setPen(self._theme.colour(tone))
        painter.drawText(room, _RIGHT, text)
        room.setRight(room.right() - painter.fontMetrics().horizontalAdvance(text) - 2 * _BETWEEN)

    def _draw_badge(self, painter: QPainter, room: QRect, text: str, tone: Tone) -> None:
        if room.width() < 4 * _BETWEEN:
            return
        start = room.left()
        room.adjust(_BETWEEN, 0, -_BETWEEN, 0)
        self._write(painter, room, text, self._theme.tiny, tone, Qt.TextElideMode.ElideRight)
        outline = QRectF(start, room.top(), room.left() + _BETWEEN - start, room.height())
        painter.setPen(self._theme.tint(Tone.QUIET, 0.35))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(outline.adjusted(0.5, -0.5, 0.5, 0.5), room.height() / 2, room.height() / 2)
        room.adjust(_BETWEEN + _GAP, 0, _BETWEEN, 0)
