"""Above the timeline: the chosen branch as its card begins, or a project's tally."""

from msgspec import Struct
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from wherewasi.model.coverage import Coverage
from wherewasi_desktop.widgets.controls import Meter, column, row
from wherewasi_desktop.widgets.floating_window import PADDING
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import BAND_TONES, Theme, Tone

_RIGHT = Qt.TextElideMode.ElideRight


class Summary(Struct, frozen=True):
    name: str
    branch: str
    tally: str
    headline: str
    is_typed: bool
    next: str | None
    coverage: Coverage | None
    remark: str
    """The band's reasons, or why there is no band."""


class Heading(QWidget):
    """Its height is fixed, so that the lists do not jump from branch to branch."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.name = Text(theme, theme.strong, elide=_RIGHT)
        self.branch = Text(theme, theme.code, Tone.QUIET, elide=Qt.TextElideMode.ElideMiddle)
        self._tally = Text(theme, theme.small, Tone.QUIET, elide=_RIGHT)
        self.headline = Text(theme, theme.headline, elide=_RIGHT)
        self._next_label = Text(theme, theme.strong, Tone.QUIET)
        self.next = Text(theme, theme.body, elide=_RIGHT)
        self._meter, self.band = Meter(theme), Text(theme, theme.strong)
        self.remark = Text(theme, theme.small, Tone.QUIET, elide=_RIGHT)
        self._meter.hide()
        layout = column(self, gap=7, margins=(PADDING, 16, PADDING, 14))
        for line, tallest in (
            (row(self.name, self.branch, None, self._tally), self.name),
            (row(self.headline, None), self.headline),
            (row(self._next_label, self.next, None), self.next),
            (row(self._meter, self.band, self.remark, None), self.band),
        ):
            line.addStrut(tallest.sizeHint().height())
            layout.addLayout(line)
        self.setFixedHeight(layout.sizeHint().height())

    def fill(self, summary: Summary) -> None:
        self.name.say(summary.name)
        self.branch.say(summary.branch)
        self._tally.say(summary.tally)
        self.headline.say(summary.headline, Tone.TEXT if summary.is_typed else Tone.QUIET)
        self._next_label.say("Next" if summary.next else None)
        self.next.say(summary.next)
        self.remark.say(summary.remark)
        self._meter.setVisible(summary.coverage is not None)
        if coverage := summary.coverage:
            self._meter.fill(coverage.segments, BAND_TONES[coverage.band])
            self.band.say(coverage.band.capitalize(), BAND_TONES[coverage.band])
        else:
            self.band.say(None)
