"""The code, with what goes with it: its link, its time, what it grants, and the certificate to expect."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QGuiApplication, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from wherewasi_desktop.widgets.controls import Bar, Button, Well, column, row, smooth_painter
from wherewasi_desktop.widgets.form_rows import Group, Message, Row
from wherewasi_desktop.widgets.inputs import Switch
from wherewasi_desktop.widgets.text import Passage, Text
from wherewasi_desktop.widgets.theme import Theme, Tone

_ABOUT = "Point its camera at the code, on the same network as this machine. Whoever scans it first gets in."
_SELF_SIGNED = (
    "The phone will warn that the certificate is self-signed. Go on only if its SHA-256 fingerprint is:"
)
_PLAIN = "TLS is off, so others on the network can read the traffic, unless a tailnet encrypts it."
_CODE_EMS = 20
_HALF_FINGERPRINT = 48
# In squares, as the standard asks.
_QUIET_ZONE = 4
_RADIUS = 7


class CodePanel(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.code, self._bar = QrCode(theme, _CODE_EMS * theme.em), Bar(theme)
        self.link = Text(theme, theme.small_code, elide=Qt.TextElideMode.ElideRight)
        self.copy, self.read_only = Button(theme, "Copy"), Switch(theme, "Read-only")
        self.copy.setFixedWidth(Button(theme, "Copied").sizeHint().width())
        self.copy.setAccessibleName("Copy the link")
        self._time, self._warning = Text(theme, theme.small, Tone.QUIET), Message(theme, 3)
        self.fingerprint = Passage(theme, theme.small_code, lines=4)
        self._lay_out(theme)
        self.copy.clicked.connect(self._copy)

    def show_code(self, link: str, squares: Sequence[bytes], fingerprint: str) -> None:
        if link != self.link.text():
            self.copy.setText("Copy")
        self.link.say(link)
        self.code.fill(squares)
        self.fingerprint.say(f"{fingerprint[:_HALF_FINGERPRINT]}\n{fingerprint[_HALF_FINGERPRINT:]}".strip())
        if link.startswith("http:"):
            self._warning.tell(_PLAIN, Tone.CAUTION)
        else:
            self._warning.tell(_SELF_SIGNED if fingerprint else "")

    def clear_code(self) -> None:
        self.link.say("")
        self.code.fill(())

    def show_time(self, seconds: float, share: float) -> None:
        self._time.say("Works once. A new code in {}:{:02}".format(*divmod(math.ceil(seconds), 60)))
        self._bar.fill("Time left", min(share, 1))

    def _copy(self) -> None:
        if link := self.link.text():
            QGuiApplication.clipboard().setText(link)
            self.copy.setText("Copied")

    def _lay_out(self, theme: Theme) -> None:
        left, right, well = QWidget(), QWidget(), Well(theme)
        left.setFixedWidth(self.code.width())
        column(left, self.code, 4, self._bar, self._time, None, gap=8)
        column(well, self.link, margins=(10, 0, 10, 0))
        well.setFixedHeight(self.copy.sizeHint().height() - 6)
        title = Text(theme, theme.headline, text="Scan this with your phone")
        about = Text(theme, theme.small, Tone.QUIET, _ABOUT, lines=4)
        link = row(well, self.copy, gap=4, fill=well)
        read_only = Row(theme, "Read-only", "Lets the phone look, and change nothing.", self.read_only)
        access = Group(theme, read_only)
        column(right, title, about, link, access, 4, self._warning, self.fingerprint, None, gap=10)
        self.setLayout(row(left, right, gap=24, fill=right))


class QrCode(QWidget):
    """Is dark on white in either theme, since a camera may not read it inverted."""

    def __init__(self, theme: Theme, side: int) -> None:
        super().__init__()
        self._theme = theme
        self._squares: Sequence[bytes] = ()
        self.setFixedSize(side, side)
        self.setAccessibleName("The link, as a QR code")

    def fill(self, squares: Sequence[bytes]) -> None:
        if squares != self._squares:
            self._squares = squares
            self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            painter.setBrush(Qt.GlobalColor.white)
            painter.setPen(self._theme.colour(Tone.RULE))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), _RADIUS, _RADIUS)
            self._paint_squares(painter)

    def _paint_squares(self, painter: QPainter) -> None:
        """In the screen's own pixels, a whole number to a square, so that no scale blurs an edge."""
        to_device, count = painter.deviceTransform(), len(self._squares)
        box = to_device.mapRect(QRectF(self.rect()).adjusted(2, 2, -2, -2))
        painter.setWorldTransform(to_device.inverted()[0])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        step = int(box.width() // (count + 2 * _QUIET_ZONE))
        left, top = (round(middle - step * count / 2) for middle in (box.center().x(), box.center().y()))
        for y, line in enumerate(self._squares):
            for x in (x for x, is_dark in enumerate(line) if is_dark):
                painter.fillRect(left + x * step, top + y * step, step, step, Qt.GlobalColor.black)
