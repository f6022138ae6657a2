"""Small painted parts, such as buttons and the meter. Style sheets would slow the first paint."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QHBoxLayout, QLayout, QLineEdit, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from wherewasi.model.coverage import METER_SEGMENTS
from wherewasi_desktop.widgets.theme import Theme, Tone

_RADIUS = 7
_FOCUS_RING = 3
_SEGMENT = QSize(12, 6)
_SEGMENT_GAP = 3
_NO_MARGINS = (0, 0, 0, 0)

Margins = tuple[int, int, int, int]


def row(
    *parts: QWidget | None, gap: int = 8, margins: Margins = _NO_MARGINS, fill: QWidget | None = None
) -> QHBoxLayout:
    """Lay parts out side by side. None stands for the space that is left, unless `fill` takes it."""
    layout = QHBoxLayout()
    layout.setContentsMargins(*margins)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch()
        else:
            layout.addWidget(part, int(part is fill))
    return layout


def column(
    parent: QWidget,
    *parts: QWidget | QLayout | int | None,
    gap: int = 0,
    margins: Margins = _NO_MARGINS,
    fill: QWidget | QLayout | None = None,
) -> QVBoxLayout:
    """Lay parts out from the top of `parent`, as `row` does across. A number is that much more space."""
    layout = QVBoxLayout(parent)
    layout.setContentsMargins(*margins)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is fill))
        else:
            layout.addWidget(part, int(part is fill))
    return layout


def smooth_painter(widget: QWidget) -> QPainter:
    painter = QPainter(widget)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    return painter


def paint_ring(painter: QPainter, theme: Theme, box: QRectF, radius: float) -> None:
    """Draw the ring around what has the keyboard."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(theme.colour(Tone.ACCENT), 1.5))
    painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), radius, radius)


class Button(QPushButton):
    def __init__(self, theme: Theme, text: str = "", primary: bool = False) -> None:
        super().__init__(text)
        self._theme, self._primary = theme, primary
        self.setFont(theme.strong)
        self.setAutoDefault(True)  # so that Enter presses it, as Space does
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def set_primary(self, primary: bool) -> None:
        self._primary = primary
        self.update()

    def sizeHint(self) -> QSize:
        text, em = self.fontMetrics().size(0, self.text()), self._theme.em
        return text + QSize(2 * em + 2 * _FOCUS_RING, em + 2 * _FOCUS_RING)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, _: QPaintEvent) -> None:
        colour = self._theme.colour
        fill = colour(Tone.ACCENT if self._primary else Tone.WELL)
        inset = _FOCUS_RING + 0.5
        with smooth_painter(self) as painter:
            painter.setBrush(fill.darker(118 if self.isDown() else 107 if self.underMouse() else 100))
            painter.setPen(fill if self._primary else colour(Tone.RULE))
            painter.drawRoundedRect(
                QRectF(self.rect()).adjusted(inset, inset, -inset, -inset), _RADIUS, _RADIUS
            )
            painter.setPen(colour(Tone.ON_ACCENT if self._primary else Tone.TEXT))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.text())
            self._paint_focus(painter)

    def _paint_focus(self, painter: QPainter) -> None:
        if self.hasFocus():
            paint_ring(painter, self._theme, QRectF(self.rect()), _RADIUS + 2)


class CloseButton(Button):
    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme)
        self.setAccessibleName(name)

    def sizeHint(self) -> QSize:
        return QSize(24, 24)

    def paintEvent(self, _: QPaintEvent) -> None:
        centre = QRectF(self.rect()).center()
        with smooth_painter(self) as painter:
            if self.underMouse():
                painter.setBrush(self._theme.colour(Tone.WELL))
                painter.drawRoundedRect(self.rect(), _RADIUS, _RADIUS)
            painter.setPen(QPen(self._theme.colour(Tone.QUIET), 1.5, c=Qt.PenCapStyle.RoundCap))
            for arm in QPointF(3.5, 3.5), QPointF(3.5, -3.5):
                painter.drawLine(centre - arm, centre + arm)
            self._paint_focus(painter)


class Meter(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self._filled, self._tone = theme, 0, Tone.QUIET
        self.setFixedSize(METER_SEGMENTS * (_SEGMENT.width() + _SEGMENT_GAP), _SEGMENT.height())

    def fill(self, segments: int, tone: Tone) -> None:
        self._filled, self._tone = segments, tone
        self.setAccessibleName(f"Coverage: {segments} of {METER_SEGMENTS}")
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            for number in range(METER_SEGMENTS):
                painter.setBrush(self._theme.colour(self._tone if number < self._filled else Tone.RULE))
                left = number * (_SEGMENT.width() + _SEGMENT_GAP)
                painter.drawRoundedRect(QRectF(left, 0, _SEGMENT.width(), _SEGMENT.height()), 2.5, 2.5)


class Bar(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self.share = theme, 0.0
        self.setFixedHeight(6)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def fill(self, doing: str, share: float) -> None:
        self.share = share
        self.setAccessibleName(f"{doing}: {share:.0%}")
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            for tone, share in (Tone.RULE, 1), (Tone.ACCENT, self.share):
                painter.setBrush(self._theme.colour(tone))
                painter.drawRoundedRect(QRectF(0, 0, self.width() * share, self.height()), 3, 3)


class Background(QWidget):
    def __init__(self, theme: Theme, tone: Tone) -> None:
        super().__init__()
        self._theme, self._tone = theme, tone

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._theme.colour(self._tone))


class Rule(Background):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, Tone.RULE)
        self.setFixedHeight(1)


class FramelessField(QLineEdit):
    """Takes a line of text, inside a `Well` that draws its frame."""

    def __init__(self, theme: Theme, font: QFont, name: str) -> None:
        super().__init__()
        self._theme = theme
        self.setFrame(False)
        self.setFont(font)
        self.setAccessibleName(name)
        theme.follow(self._recolour)

    def _recolour(self) -> None:
        self.setPalette(self._theme.text_palette())


class Well(QWidget):
    """A rounded box around other parts."""

    def __init__(self, theme: Theme, fill: Tone = Tone.WELL, outline: Tone = Tone.WELL) -> None:
        super().__init__()
        self._theme, self._fill, self._outline = theme, fill, outline

    def paintEvent(self, _: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            painter.setBrush(self._theme.colour(self._fill))
            painter.setPen(self._theme.colour(self._outline))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), _RADIUS, _RADIUS)
