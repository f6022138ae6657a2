"""The notice that work has vanished and can be had back. It never takes the keyboard, and fades."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from wherewasi_desktop.platforms.window_titles import DISCARD_TITLE
from wherewasi_desktop.widgets.controls import Button, CloseButton, column, row
from wherewasi_desktop.widgets.floating_window import PADDING, FloatingWindow
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import Theme, Tone

_READING_MS = 15_000


class DiscardWindow(FloatingWindow):
    sole_action = "Bring back"

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, DISCARD_TITLE, takes_keyboard=False)
        self.message = Text(theme, theme.strong, lines=2)
        self.detail = Text(theme, theme.body, Tone.QUIET, elide=Qt.TextElideMode.ElideMiddle)
        self.bring_back = Button(theme, self.sole_action)
        close, words = CloseButton(theme, "Close this notice"), QWidget()
        column(words, self.message, self.detail, gap=3)
        column(self, row(words, self.bring_back, close, gap=2, fill=words), margins=(PADDING, 14, 8, 14))
        self._countdown = QTimer(self, interval=_READING_MS)
        self._countdown.timeout.connect(self._time_up)
        self.bring_back.clicked.connect(self.accepted)
        close.clicked.connect(self.dismiss)

    def fill(self, message: str, detail: str) -> None:
        self.message.say(message)
        self.detail.say(detail)
        self.setAccessibleDescription(f"{self.message.text()}. {self.detail.text()}")
        self._countdown.start()

    def gist(self) -> tuple[str, ...]:
        return self.message.text(), self.detail.text()

    def put_away(self) -> None:
        self._countdown.stop()
        super().put_away()
        self.destroy()  # it is rarely needed again, and the tray gets the memory of its pixels back

    def _time_up(self) -> None:
        if not self.underMouse():
            self.fade()
