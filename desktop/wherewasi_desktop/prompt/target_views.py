"""Draws where a note will go: the prompt's chip, and the list of places that it opens."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from wherewasi.model.text import one_line
from wherewasi_desktop.prompt.targets import TargetName
from wherewasi_desktop.widgets.controls import column, row, smooth_painter
from wherewasi_desktop.widgets.inputs import paint_tick
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import Theme, Tone
from wherewasi_desktop.widgets.tool_tips import plain_tool_tip

_CHIP_PADDING = 10
_ARROW_WIDTH = 14
_ARROW = (QPointF(-3.5, -1.5), QPointF(3.5, -1.5), QPointF(0, 2.5))
_TICK_WIDTH = 26


class _MouseButton(QAbstractButton):
    """Is pressed without taking the keyboard, which stays in the note's field."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)


class TargetChip(_MouseButton):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        # Not the button's text, in which an ampersand would make a shortcut.
        self.label = ""
        self.setFont(theme.small)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    @property
    def shown_label(self) -> str:
        room = self.width() - self._frame_width
        return self.fontMetrics().elidedText(self.label, Qt.TextElideMode.ElideMiddle, room)

    def fill(self, label: str, has_others: bool) -> None:
        self.label = one_line(label)
        self.setEnabled(has_others)
        self.setAccessibleName(f"The note goes to {self.label}")
        self.setAccessibleDescription("Down and Up change the place" if has_others else "")
        self.setToolTip(plain_tool_tip(self.accessibleName()))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self.label) + self._frame_width + 1, metrics.height() + 6)

    def minimumSizeHint(self) -> QSize:
        return QSize(self._frame_width, self.sizeHint().height())

    def paintEvent(self, _: QPaintEvent) -> None:
        colour, box = self._theme.colour, QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        with smooth_painter(self) as painter:
            painter.setBrush(colour(Tone.WELL if self.underMouse() and self.isEnabled() else Tone.SURFACE))
            painter.setPen(colour(Tone.RULE))
            painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
            painter.setPen(colour(Tone.TEXT))
            words = self.rect().adjusted(_CHIP_PADDING, 0, 0, 0)
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, self.shown_label)
            if self.isEnabled():
                centre = QPointF(box.right() - _CHIP_PADDING - 3, box.center().y())
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour(Tone.TEXT))
                painter.drawPolygon([centre + corner for corner in _ARROW])

    @property
    def _frame_width(self) -> int:
        return 2 * _CHIP_PADDING + (_ARROW_WIDTH if self.isEnabled() else 0)


class _TargetRow(_MouseButton):
    """Wraps its name, so that one which the chip has cut can be read whole."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.setCheckable(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.name, self._remark = Text(theme, theme.small, lines=4), Text(theme, theme.small, Tone.QUIET)
        self.setLayout(row(self.name, self._remark, margins=(_TICK_WIDTH, 5, 10, 5), fill=self.name))

    def fill(self, name: TargetName, is_chosen: bool) -> None:
        self.name.say(name.label)
        self._remark.say(name.remark)
        self.setChecked(is_chosen)
        self.setAccessibleName(", ".join(filter(None, (self.name.text(), name.remark))))

    def paintEvent(self, _: QPaintEvent) -> None:
        theme = self._theme
        with smooth_painter(self) as painter:
            if self.isChecked() or self.underMouse():
                painter.setBrush(
                    theme.tint(Tone.ACCENT, 0.14) if self.isChecked() else theme.colour(Tone.WELL)
                )
                painter.drawRoundedRect(self.rect(), 7, 7)
            if self.isChecked():
                paint_tick(painter, theme, Tone.ACCENT, QPointF(_TICK_WIDTH / 2, self.height() / 2))


class TargetList(QWidget):
    """Is part of the prompt, since a pop-up would take the keyboard from the half-typed note."""

    clicked = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self._layout = theme, column(self, gap=1)
        self.rows: list[_TargetRow] = []
        self.setAccessibleName("Where the note goes")

    def fill(self, names: Sequence[TargetName], chosen: int) -> None:
        while len(self.rows) < len(names):
            added = _TargetRow(self._theme)
            added.clicked.connect(partial(self._row_clicked, len(self.rows)))
            self._layout.addWidget(added)
            self.rows.append(added)
        for index, each in enumerate(self.rows):
            each.setVisible(index < len(names))
            if index < len(names):
                each.fill(names[index], index == chosen)

    def _row_clicked(self, index: int, _checked: bool = False) -> None:
        self.clicked.emit(index)
