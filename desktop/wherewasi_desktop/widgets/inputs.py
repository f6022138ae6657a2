"""Painted controls for forms: a switch, a line of text, and a choice among a few."""

from collections.abc import Mapping

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QCheckBox, QLineEdit, QRadioButton, QSizePolicy

from wherewasi_desktop.widgets.controls import Well, paint_ring, row, smooth_painter
from wherewasi_desktop.widgets.theme import Theme, Tone

_RADIUS = 7
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}


def paint_tick(painter: QPainter, theme: Theme, tone: Tone, centre: QPointF) -> None:
    painter.setPen(QPen(theme.colour(tone), 1.8, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
    painter.drawPolyline([centre + QPointF(x, y) for x, y in ((-3.5, 0.2), (-1, 2.8), (3.6, -2.8))])


class Switch(QCheckBox):
    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self._theme = theme
        self.setAccessibleName(name)
        self.setFixedSize(46, 28)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def hitButton(self, _: QPoint) -> bool:
        return True

    def paintEvent(self, _: QPaintEvent) -> None:
        colour, on, track = self._theme.colour, self.isChecked(), QRectF(self.rect()).adjusted(4, 4, -4, -4)
        with smooth_painter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            painter.setBrush(colour(Tone.ACCENT if on else Tone.WELL))
            painter.setPen(colour(Tone.ACCENT if on else Tone.QUIET))
            painter.drawRoundedRect(track.adjusted(0.5, 0.5, -0.5, -0.5), 9.5, 9.5)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(Tone.ON_ACCENT if on else Tone.QUIET))
            knob = QPointF(track.right() - 10 if on else track.left() + 10, track.center().y())
            painter.drawEllipse(knob, 7 if on else 6, 7 if on else 6)
            if self.hasFocus():
                paint_ring(painter, self._theme, QRectF(self.rect()), 13)


class LineEdit(QLineEdit):
    """Escape gives up what was typed, before it closes anything."""

    abandoned = Signal()

    def __init__(self, theme: Theme, name: str, example: str = "", ems: float = 0) -> None:
        super().__init__()
        self._theme, self.is_wrong = theme, False
        self.setAccessibleName(name)
        self.setPlaceholderText(example)
        self.setFont(theme.body)
        self.setFrame(False)
        self.setTextMargins(8, 0, 8, 0)
        self.setFixedHeight(self.fontMetrics().height() + theme.em)
        if ems:
            self.setFixedWidth(round(ems * theme.em))
        theme.follow(self._colour)

    def show_text(self, text: str, is_unfinished: bool = False) -> None:
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(0)
        self.setModified(is_unfinished)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isModified():
            self.show_text("")
            self.abandoned.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        tone = Tone.BAD if self.is_wrong else Tone.ACCENT if self.hasFocus() else Tone.RULE
        with smooth_painter(self) as painter:
            painter.setBrush(self._theme.colour(Tone.SURFACE))
            painter.setPen(QPen(self._theme.colour(tone), width := 1.5 if self.hasFocus() else 1))
            inset = width / 2
            painter.drawRoundedRect(
                QRectF(self.rect()).adjusted(inset, inset, -inset, -inset), _RADIUS, _RADIUS
            )
        super().paintEvent(event)

    def _colour(self) -> None:
        palette = self._theme.text_palette()
        palette.setColor(QPalette.ColorRole.Base, Qt.GlobalColor.transparent)
        self.setPalette(palette)


class _Option(QRadioButton):
    stepped = Signal(int)

    def __init__(self, theme: Theme, label: str, name: str) -> None:
        super().__init__(label)
        self._theme = theme
        self.setFont(theme.caption)
        self.setAccessibleName(f"{name}: {label}")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedSize(self.fontMetrics().size(0, label) + QSize(28, 16))

    def hitButton(self, _: QPoint) -> bool:
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEPS.get(Qt.Key(event.key())):
            self.stepped.emit(step)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, _: QPaintEvent) -> None:
        colour = self._theme.colour
        with smooth_painter(self) as painter:
            if self.isChecked():
                painter.setBrush(colour(Tone.ACCENT))
                painter.drawRoundedRect(self.rect().adjusted(3, 3, -3, -3), 5, 5)
            painter.setPen(colour(Tone.ON_ACCENT if self.isChecked() else Tone.QUIET))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.text())
            if self.hasFocus():
                paint_ring(painter, self._theme, QRectF(self.rect()), _RADIUS)


class Choice(Well):
    """One stop for Tab. The arrows move within it."""

    chosen = Signal(str)

    def __init__(self, theme: Theme, name: str, labels: Mapping[str, str]) -> None:
        super().__init__(theme)
        self.options = {value: _Option(theme, label, name) for value, label in labels.items()}
        self.setLayout(row(*self.options.values(), gap=0))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(name)
        for value, option in self.options.items():
            option.clicked.connect(lambda *_, it=value: self._choose(it))
            option.stepped.connect(self._step)
        self.show_value(next(iter(labels)))

    def show_value(self, value: str) -> None:
        self.value = value
        self.options[value].setChecked(True)
        for each, option in self.options.items():
            option.setFocusPolicy(Qt.FocusPolicy.StrongFocus if each == value else Qt.FocusPolicy.ClickFocus)

    def _choose(self, value: str) -> None:
        self.show_value(value)
        self.options[value].setFocus()
        self.chosen.emit(value)

    def _step(self, step: int) -> None:
        values = list(self.options)
        self._choose(values[(values.index(self.value) + step) % len(values)])
