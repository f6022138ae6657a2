"""The frameless, rounded window that the card, the prompt and notices are drawn on."""

import math

from PySide6.QtCore import QEvent, QMargins, QPropertyAnimation, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QColor, QKeyEvent, QPainter, QPainterPath, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QLayout, QWidget

from wherewasi_desktop.widgets.controls import smooth_painter
from wherewasi_desktop.widgets.theme import Theme, Tone

PADDING = 20
_WIDTH_EMS = 33
_RADIUS = 12
_SHADOW = 14
_SHADOW_DROP = 3
_FADE_MS = 250
_TRANSLUCENT = Qt.WidgetAttribute.WA_TranslucentBackground
_FLOATING = Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint


class FloatingWindow(QWidget):
    """Whether it takes the keyboard is fixed, since window managers read that only as a window is made."""

    dismissed = Signal()
    """The user closed it."""
    lost_keyboard = Signal()
    accepted = Signal()
    """The user took up what it offers."""
    sole_action = ""
    """What a notification that stands in for it offers."""

    def __init__(self, theme: Theme, title: str, takes_keyboard: bool) -> None:
        passive = Qt.WindowType.Tool | Qt.WindowType.WindowDoesNotAcceptFocus
        super().__init__(None, _FLOATING | (Qt.WindowType.Dialog if takes_keyboard else passive))
        self.theme, self.takes_keyboard = theme, takes_keyboard
        self.room = self.screen().availableGeometry().height()
        """The height that it may take, without its shadow."""
        self.setWindowTitle(title)
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, not takes_keyboard)
        # KWin hides an inactive app's tool windows as soon as it has two, but not its notifications.
        self.setAttribute(Qt.WidgetAttribute.WA_X11NetWmWindowTypeNotification, not takes_keyboard)
        self.setAttribute(Qt.WidgetAttribute.WA_AlwaysShowToolTips)
        self._fading = QPropertyAnimation(self, b"windowOpacity", self)
        self._fading.setDuration(_FADE_MS)
        self._fading.setEndValue(0.0)
        self._fading.finished.connect(self.put_away)
        theme.changed.connect(self.update)

    @property
    def face_width(self) -> int:
        return _WIDTH_EMS * self.theme.em

    def gist(self) -> tuple[str, ...]:
        """The lines of a notification that stands in for it."""
        return ()

    def fit(self) -> None:
        """Take the size that the content needs. Without a compositor, a shadow would be drawn black."""
        if not self.isVisible():
            self._set_translucent(self.theme.windowing.is_composited())
        shadow = _SHADOW if self.testAttribute(_TRANSLUCENT) else 0
        self.setContentsMargins(QMargins(shadow, shadow, shadow, shadow))
        layout = self.layout()
        assert layout is not None
        self._forget_sizes()
        self.setFixedSize(self._size_for(layout, shadow))
        layout.activate()
        self.setMask(QRegion() if shadow else _rounded(self.rect()))

    def present(self) -> None:
        self.stop_fading()
        if self.takes_keyboard:
            self.theme.windowing.show_with_keyboard(self)
        else:
            self.theme.windowing.show_quietly(self)

    def fade(self) -> None:
        if self.isVisible() and self.theme.windowing.can_fade:
            self._fading.start()
        elif self.isVisible():
            self.put_away()

    def stop_fading(self) -> None:
        self._fading.stop()
        if self.theme.windowing.can_fade:
            self.setWindowOpacity(1)

    def put_away(self) -> None:
        self._fading.stop()
        self.theme.windowing.hide(self)

    def dismiss(self) -> None:
        self.put_away()
        self.dismissed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, _: QCloseEvent) -> None:
        self.dismiss()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isVisible() and not self.isActiveWindow():
            self.lost_keyboard.emit()

    def paintEvent(self, _: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            if self.contentsMargins().left():
                self._paint_shadow(painter)
            else:
                painter.fillRect(self.rect(), self.theme.colour(Tone.RULE))
            painter.setBrush(self.theme.colour(Tone.SURFACE))
            painter.setPen(self.theme.colour(Tone.RULE))
            painter.drawPath(self._outline(-0.5))

    def _forget_sizes(self) -> None:
        """Qt passes a change of size up to the layouts around it only later, and not in a hidden window."""
        for layout in self.findChildren(QLayout):
            layout.invalidate()
            if group := layout.parentWidget():
                group.updateGeometry()

    def _size_for(self, layout: QLayout, shadow: int) -> QSize:
        width, wraps = self.face_width + 2 * shadow, layout.hasHeightForWidth()
        return QSize(width, layout.totalHeightForWidth(width) if wraps else layout.totalSizeHint().height())

    def _set_translucent(self, wanted: bool) -> None:
        """It is slow where no compositor needs it, and takes effect only as the native window is made."""
        if wanted != self.testAttribute(_TRANSLUCENT):
            self.destroy()
            self.setAttribute(_TRANSLUCENT, wanted)

    def _paint_shadow(self, painter: QPainter) -> None:
        reach = _SHADOW - _SHADOW_DROP
        for step in range(-_SHADOW_DROP, reach):
            strength = ((reach - step) / _SHADOW) ** 2
            painter.setPen(QPen(QColor(0, 0, 0, round(52 * strength)), 1))
            painter.drawPath(self._outline(step + 0.5).translated(0, _SHADOW_DROP))

    def _outline(self, grown: float) -> QPainterPath:
        path = QPainterPath()
        face = QRectF(self.contentsRect()).adjusted(-grown, -grown, grown, grown)
        path.addRoundedRect(face, _RADIUS + grown, _RADIUS + grown)
        return path


def _rounded(box: QRect) -> QRegion:
    region = QRegion(box.adjusted(0, _RADIUS, 0, -_RADIUS))
    for depth in range(_RADIUS):
        inset = round(_RADIUS - math.sqrt(_RADIUS**2 - (_RADIUS - depth - 0.5) ** 2))
        region = region.united(box.adjusted(inset, depth, -inset, -depth))
    return region
