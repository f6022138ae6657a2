"""Under the results: what is going on, what was missing, the coverage band and the keys."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from wherewasi.model.search_results import Results
from wherewasi_desktop.widgets.controls import Bar, Meter, column, row
from wherewasi_desktop.widgets.floating_window import PADDING
from wherewasi_desktop.widgets.text import Caption, Text
from wherewasi_desktop.widgets.theme import BAND_TONES, Theme, Tone


class SearchFooter(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.notice = Text(theme, theme.small, Tone.CAUTION, lines=4)
        self._meter = Meter(theme)
        self.band = Text(theme, theme.strong)
        self.reason = Text(theme, theme.small, Tone.QUIET, lines=2)
        self.method = Text(theme, theme.small, Tone.QUIET)
        self.scope_key, self._look_key, self._done_key = Caption(theme), Caption(theme), Caption(theme)
        self._band_row = QWidget()
        self._band_row.setLayout(
            band := row(self._meter, self.band, self.reason, self.method, fill=self.reason)
        )
        # It sets the row's height, so that the list does not jump as the band comes and goes.
        band.addStrut(self.band.sizeHint().height())
        moving, going, closing = (
            Caption(theme, it) for it in ("↑↓  move", "Enter  take me back", "Esc  close")
        )
        keys = row(moving, going, self._look_key, self._done_key, self.scope_key, closing, None, gap=16)
        progress = self._make_progress(theme)
        column(self, progress, self.notice, self._band_row, keys, gap=9, margins=(PADDING, 12, PADDING, 14))
        self.reset()

    def reset(self) -> None:
        self.notice.say(None)
        self._progress.hide()
        self.say("Opening your journal…")

    def show_band(self, is_wanted: bool) -> None:
        self._band_row.setVisible(is_wanted)

    def name_keys(self, is_on_thread: bool, other_scope: str | None) -> None:
        self._look_key.say("→  card" if is_on_thread else "→  read")
        self._done_key.say("Ctrl+D  done" if is_on_thread else None)
        self.scope_key.say(f"Tab  {other_scope}" if other_scope else None)

    def fill(self, results: Results) -> None:
        coverage, tone = results.coverage, BAND_TONES[results.coverage.band]
        self._meter.fill(coverage.segments, tone)
        self._meter.show()
        self.band.say(coverage.band.capitalize(), tone)
        self.reason.say(" · ".join(coverage.reasons))
        self.method.say("by keyword and meaning" if results.by_meaning else "by keyword only")

    def say(self, text: str) -> None:
        """In place of the band, while there is no question for it to judge."""
        self._meter.hide()
        self.band.say(None)
        self.method.say(None)
        self.reason.say(text)

    def warn(self, notices: Sequence[str]) -> None:
        self.notice.say(" ".join(notices))

    def show_progress(self, doing: str, done: int, total: int) -> None:
        self._progress.setVisible(done < total)
        if done < total:
            self.doing.say(doing)
            self._percent.say(f"{done * 100 // total}%")
            self.bar.fill(doing, done / total)

    def _make_progress(self, theme: Theme) -> QWidget:
        self._progress, self.bar = QWidget(), Bar(theme)
        self.doing = Text(theme, theme.small, elide=Qt.TextElideMode.ElideMiddle)
        self._percent = Text(theme, theme.small, Tone.QUIET)
        words = row(self.doing, self._percent, fill=self.doing)
        column(self._progress, words, self.bar, gap=6, margins=(0, 0, 0, 3))
        self._progress.hide()
        return self._progress
