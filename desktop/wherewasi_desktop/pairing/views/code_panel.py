"""The code, with what goes with it: its link, its time, what it grants, and the certificate to expect."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from wherewasi_desktop.pairing.views.qr_code import QrCode
from wherewasi_desktop.widgets.controls import Bar, Button, Well, column, row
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
        under = column(left, 8)
        under.addWidget(self.code)
        under.addSpacing(4)
        under.addWidget(self._bar)
        under.addWidget(self._time)
        under.addStretch()
        column(well, 0, (10, 0, 10, 0)).addWidget(self.link)
        well.setFixedHeight(self.copy.sizeHint().height() - 6)
        parts = column(right, 10)
        parts.addWidget(Text(theme, theme.headline, text="Scan this with your phone"))
        parts.addWidget(Text(theme, theme.small, Tone.QUIET, _ABOUT, lines=4))
        parts.addLayout(row(well, self.copy, gap=4, fill=well))
        about = "Lets the phone look, and change nothing."
        parts.addWidget(Group(theme, Row(theme, "Read-only", about, self.read_only)))
        parts.addSpacing(4)
        parts.addWidget(self._warning)
        parts.addWidget(self.fingerprint)
        parts.addStretch()
        self.setLayout(row(left, right, gap=24, fill=right))
