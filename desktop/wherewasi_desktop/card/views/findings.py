"""Draws what an explore found, on the card."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtWidgets import QWidget

from wherewasi.model.findings import Finding
from wherewasi.model.search_results import day
from wherewasi.model.times import is_moment
from wherewasi_desktop.card.explore.state import Claim
from wherewasi_desktop.card.views.list_items import source_name
from wherewasi_desktop.widgets.controls import Well, column, row
from wherewasi_desktop.widgets.link import Link, WebLink
from wherewasi_desktop.widgets.lists import SECTION_MARGINS, Rows
from wherewasi_desktop.widgets.text import Caption, Passage, Text
from wherewasi_desktop.widgets.theme import Theme, Tone

_BRIEF_LINES = 2
_FULL_LINES = 60
_CLAIMS = 6


class _FindingRow(Well):
    def __init__(self, theme: Theme, in_full: bool) -> None:
        super().__init__(theme)
        lines = _FULL_LINES if in_full else _BRIEF_LINES
        self._title = Text(theme, theme.strong, lines=lines)
        self._passage = Passage(theme, theme.small, lines=lines + 1)
        self._diff_font = theme.small_code if in_full else theme.small
        self._why = Text(theme, theme.small, Tone.QUIET, lines=lines)
        self._origin = Caption(theme)
        self.link = WebLink(theme)
        origin = row(self._origin, None, self.link)
        column(self, self._title, self._passage, self._why, origin, gap=3, margins=(10, 8, 10, 7))

    def fill(self, finding: Finding) -> None:
        self._title.say(finding.title)
        self._passage.quote(finding.text, self._diff_font if finding.source == "git" else self._theme.small)
        self._why.say(finding.why)
        date = f" · {day(finding.at)}" if finding.at and is_moment(finding.at) else ""
        self._origin.say(source_name(finding.source[:20]) + date)
        self.link.lead_to(finding.url, finding.title)


class Findings(QWidget):
    link_wanted = Signal(QUrl)

    def __init__(self, theme: Theme, in_full: bool) -> None:
        super().__init__()
        self._theme, self._in_full = theme, in_full
        self._rows = Rows(self._make_row, gap=6)
        self.all_link = Link(theme)
        header = row(Caption(theme, "Findings"), None, self.all_link)
        column(self, header, self._rows, gap=4, margins=(0, 0, 0, 0) if in_full else SECTION_MARGINS)
        self.all_link.setVisible(not in_full)

    def fill(self, shown: Sequence[Finding], total: int) -> None:
        for each, finding in zip(self._rows.take(len(shown)), shown, strict=True):
            each.fill(finding)
        self.all_link.setText(f"Read all {total:,}" if total > 1 else "Read in full")
        self.all_link.setAccessibleName(f"Findings: {self.all_link.text()}")
        self.setVisible(bool(shown))

    def _make_row(self) -> _FindingRow:
        made = _FindingRow(self._theme, self._in_full)
        made.link.clicked.connect(self._follow)
        return made

    def _follow(self) -> None:
        if isinstance(link := self.sender(), WebLink):
            self.link_wanted.emit(link.url)


class _ClaimRow(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.claim = Text(theme, theme.body, lines=4)
        self.sources = Rows(
            lambda: Text(theme, theme.small, Tone.QUIET, elide=Qt.TextElideMode.ElideRight), 0
        )
        column(self, self.claim, self.sources, gap=1)


class Summary(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._rows = Rows(lambda: _ClaimRow(theme), gap=6)
        column(self, Caption(theme, "Summary by your chat model"), self._rows, gap=5, margins=SECTION_MARGINS)

    def fill(self, claims: Sequence[Claim]) -> None:
        for each, claim in zip(self._rows.take(len(claims[:_CLAIMS])), claims, strict=False):
            each.claim.say(claim.text)
            for line, title in zip(each.sources.take(len(claim.sources)), claim.sources, strict=True):
                line.say(f"from “{title}”")
        self.setVisible(bool(claims))
