"""Small painted parts that only the search window has."""

from PySide6.QtCore import QPointF, QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from wherewasi.model.text import one_line
from wherewasi_desktop.widgets.controls import Button, Well, row, smooth_painter
from wherewasi_desktop.widgets.theme import Theme, Tone

_NAME_EMS = 10


class SearchIcon(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.setFixedSize(18, 18)

    def paintEvent(self, _: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            painter.setPen(QPen(self._theme.colour(Tone.QUIET), 1.5, c=Qt.PenCapStyle.RoundCap))
            painter.drawEllipse(QPointF(7.5, 7.5), 5.25, 5.25)
            painter.drawLine(QPointF(11.5, 11.5), QPointF(15.5, 15.5))


class _Segment(Button):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.setFont(theme.caption)
        self.setCheckable(True)
        self.setAutoExclusive(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def rename(self, name: str, spoken: str) -> None:
        room = _NAME_EMS * self._theme.em
        self._label = self.fontMetrics().elidedText(one_line(name), Qt.TextElideMode.ElideMiddle, room)
        self.setAccessibleName(spoken)
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return self.fontMetrics().size(0, self._label) + QSize(20, 10)

    def paintEvent(self, _: QPaintEvent) -> None:
        colour = self._theme.colour
        with smooth_painter(self) as painter:
            if self.isChecked():
                painter.setBrush(colour(Tone.ACCENT))
                painter.drawRoundedRect(self.rect(), 5, 5)
            idle = Tone.TEXT if self.underMouse() else Tone.QUIET
            painter.setPen(colour(Tone.ON_ACCENT if self.isChecked() else idle))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._label)


class ScopeSwitch(Well):
    """One project, or all of them."""

    changed = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.one, self.every = _Segment(theme), _Segment(theme)
        self.every.rename("All projects", "Search all projects")
        self.setLayout(row(self.one, self.every, gap=0, margins=(2, 2, 2, 2)))
        self.setAccessibleName("Where to search")
        self.offer(None)
        self.every.toggled.connect(self.changed)

    @property
    def has_choice(self) -> bool:
        return not self.one.isHidden()

    def offer(self, project: str | None) -> None:
        self.one.rename(project or "", f"Search only {project}")
        self.one.setVisible(project is not None)
        (self.every if project is None else self.one).setChecked(True)

    def toggle(self) -> None:
        if self.has_choice:
            (self.one if self.every.isChecked() else self.every).setChecked(True)
