"""A short message with its remedy. It is our own window, since a desktop may have no notifications."""

from PySide6.QtCore import Qt, QTimer

from wherewasi_desktop.platforms.window_titles import NOTICE_TITLE
from wherewasi_desktop.widgets.controls import CloseButton, column, row
from wherewasi_desktop.widgets.floating_window import PADDING, FloatingWindow
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import Theme, Tone

_READING_MS = 12_000


class NoticeWindow(FloatingWindow):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, NOTICE_TITLE, takes_keyboard=False)
        self.message = Text(theme, theme.body, lines=6)
        self.hint = Text(theme, theme.small, Tone.QUIET, lines=6)
        close = CloseButton(theme, "Close this notice")
        close.clicked.connect(self.dismiss)
        header = row(Text(theme, theme.strong, text="wherewasi"), None, close)
        header.setAlignment(close, Qt.AlignmentFlag.AlignRight)
        column(self, header, self.message, self.hint, gap=6, margins=(PADDING, 12, PADDING - 8, 16))
        self._timer = QTimer(self, interval=_READING_MS)
        self._timer.timeout.connect(self._time_up)

    def fill(self, message: str, hint: str) -> None:
        self.message.say(message)
        self.hint.say(hint)
        self._timer.start()

    def gist(self) -> tuple[str, ...]:
        return self.message.text(), self.hint.text()

    def _time_up(self) -> None:
        if not self.underMouse():
            self._timer.stop()
            self.fade()
