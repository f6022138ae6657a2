"""The one offer to watch a repository. It never takes the keyboard, and fades."""

from PySide6.QtCore import Qt, QTimer

from wherewasi_desktop.platforms.window_titles import OFFER_TITLE
from wherewasi_desktop.widgets.controls import Button, CloseButton, column, row
from wherewasi_desktop.widgets.floating_window import PADDING, FloatingWindow
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import Theme, Tone

_READING_MS = 15_000
_WHY = "It saves where you were when you leave, and shows you when you return. Nothing is written in it."


class OfferWindow(FloatingWindow):
    sole_action = "Watch it"

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, OFFER_TITLE, takes_keyboard=False)
        self.folder = Text(theme, theme.code, Tone.ACCENT, elide=Qt.TextElideMode.ElideMiddle)
        self.watch = Button(theme, self.sole_action, primary=True)
        close = CloseButton(theme, "Do not watch it")
        later = Text(theme, theme.small, Tone.QUIET, "Asked once. Settings can add it later.", lines=2)
        header = row(Text(theme, theme.title, text=OFFER_TITLE), None, close)
        why = Text(theme, theme.small, Tone.QUIET, _WHY, lines=3)
        answer = row(self.watch, later, fill=later)
        column(self, header, self.folder, why, 4, answer, gap=6, margins=(PADDING, 14, PADDING - 8, 14))
        self.countdown = QTimer(self, interval=_READING_MS)
        self.countdown.timeout.connect(self._time_up)
        self.watch.clicked.connect(self.accepted)
        close.clicked.connect(self.dismiss)

    def fill(self, folder: str) -> None:
        self.folder.say(folder)
        self.setAccessibleDescription(self.folder.text())
        self.countdown.start()

    def gist(self) -> tuple[str, ...]:
        return self.folder.text(), f"Click to watch it. {_WHY}"

    def put_away(self) -> None:
        self.countdown.stop()
        super().put_away()
        self.destroy()  # it is rarely needed again, and the tray gets the memory of its pixels back

    def _time_up(self) -> None:
        if not self.underMouse():
            self.fade()
