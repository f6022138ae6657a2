"""The panel that says how each part is doing, by a shape and a word as well as a colour."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from wherewasi.model.health_checks import Check
from wherewasi.model.text import counted, one_line
from wherewasi_desktop.widgets.controls import Button, row, smooth_painter
from wherewasi_desktop.widgets.form_rows import Panel, Row
from wherewasi_desktop.widgets.inputs import paint_tick
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import Theme, Tone

_TOP = Qt.AlignmentFlag.AlignTop


class _Mark(QWidget):
    def __init__(self, theme: Theme, ok: bool) -> None:
        super().__init__()
        self._theme, self._ok = theme, ok
        self.setFixedSize(18, 18)

    def paintEvent(self, _: QPaintEvent) -> None:
        centre = QRectF(self.rect()).center()
        with smooth_painter(self) as painter:
            if self._ok:
                paint_tick(painter, self._theme, Tone.GOOD, centre)
                return
            painter.setBrush(self._theme.colour(Tone.BAD))
            painter.drawEllipse(centre, 8, 8)
            painter.setPen(QPen(self._theme.colour(Tone.SURFACE), 2, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(centre + QPointF(0, -4), centre + QPointF(0, 0.5))
            painter.drawPoint(centre + QPointF(0, 4))


class HealthPanel(Panel):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Health")
        self.again = Button(theme, "Check again")
        self.summary = Row(theme, "Checking…", "The same checks as wherewasi doctor.", self.again)
        self.group("", self.summary)
        self._list = self.group("")
        self._list.hide()
        self.checks: list[Check] = []

    def fill(self, checks: Sequence[Check]) -> None:
        """What needs attention comes first."""
        self.checks = sorted(checks, key=lambda each: each.ok)
        failed = sum(not each.ok for each in checks)
        needs = f"{counted(failed, 'part needs', 'parts need')} attention"
        self.summary.title.say(needs if failed else "Everything is working")
        self._list.clear()
        for check in self.checks:
            self._list.add(self._line(check.name, check.ok, check.detail))
        self._list.show()

    def _line(self, name: str, ok: bool, detail: str) -> QWidget:
        theme, line, name = self.theme, QWidget(), one_line(name[:1].upper() + name[1:])
        title = Text(theme, theme.body, text=name, elide=Qt.TextElideMode.ElideRight)
        title.setFixedWidth(9 * theme.em)
        words = Text(theme, theme.small, Tone.QUIET if ok else Tone.TEXT, one_line(detail), lines=8)
        result = Text(theme, theme.caption, Tone.GOOD if ok else Tone.BAD, "OK" if ok else "Problem")
        result.setFixedSize(round(4.5 * theme.em), title.sizeHint().height())
        mark = _Mark(theme, ok)
        line.setLayout(parts := row(mark, title, words, result, margins=(12, 7, 14, 7), fill=words))
        for part in (mark, title, result):
            parts.setAlignment(part, _TOP)
        line.setAccessibleName(f"{name}: {result.text()}. {words.text()}")
        return line
