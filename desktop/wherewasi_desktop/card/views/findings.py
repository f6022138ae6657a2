"""Draws what an explore found, on the card."""

from collections.abc import Sequence

from msgspec.structs import replace
from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtWidgets import QWidget

from wherewasi.model.findings import Finding
from wherewasi.model.ids import short_id
from wherewasi.model.search_results import day
from wherewasi.model.text import one_line
from wherewasi.model.times import is_moment
from wherewasi_desktop.card.explore.state import Claim
from wherewasi_desktop.card.views.finding_text import FindingText
from wherewasi_desktop.card.views.list_items import source_name
from wherewasi_desktop.widgets.controls import Well, column, row
from wherewasi_desktop.widgets.link import Link, WebLink
from wherewasi_desktop.widgets.lists import SECTION_MARGINS, Rows
from wherewasi_desktop.widgets.text import Caption, Passage, Text
from wherewasi_desktop.widgets.theme import Theme, Tone

_BRIEF_LINES = 2
_FULL_LINES = 6
_CLAIMS = 6
_MEMBERS = 200


class _FindingRow(Well):
    """Draws the title and why it matters. In full it adds the text, or for a group a link that unfolds it."""

    unfolded = Signal()

    def __init__(self, theme: Theme, in_full: bool) -> None:
        super().__init__(theme)
        self._in_full, self._is_unfolded = in_full, False
        self._finding: Finding | None = None
        lines = _FULL_LINES if in_full else _BRIEF_LINES
        self._title = Text(theme, theme.strong, lines=lines)
        self._why = Text(theme, theme.small, Tone.QUIET, lines=lines)
        self._passage = Passage(theme, theme.small, lines=2 * _MEMBERS if in_full else _BRIEF_LINES)
        self._text = FindingText(theme)
        self._origin = Caption(theme)
        self.link, self.fold = WebLink(theme), Link(theme)
        self.fold.clicked.connect(self._toggle)
        title, origin = row(self._title, self.fold, fill=self._title), row(self._origin, None, self.link)
        column(self, title, self._why, self._passage, self._text, origin, gap=3, margins=(10, 8, 10, 7))

    def fill(self, finding: Finding) -> None:
        self._is_unfolded &= self._finding is not None and self._finding.key == finding.key
        self._finding = finding
        self._title.say(finding.title)
        self._why.say(finding.why)
        self._passage.say(self._passage_of(finding))
        self._text.fill(finding if self._in_full and not finding.is_group else replace(finding, text=""))
        self.fold.setVisible(self._in_full and finding.is_group)
        self.fold.setText("Hide" if self._is_unfolded else "Show")
        self.fold.setAccessibleName(f"{self.fold.text()} {one_line(finding.title)}")
        date = f" · {day(finding.at)}" if finding.at and is_moment(finding.at) else ""
        self._origin.say(None if finding.is_group else source_name(finding.source[:20]) + date)
        self.link.lead_to(finding.url, finding.title)

    def _passage_of(self, finding: Finding) -> str | None:
        """In brief, a diff is left to Read all, where it has the room."""
        if not self._in_full:
            return None if finding.source == "git" else finding.text
        if not self._is_unfolded:
            return None
        members = finding.text.split("\n")
        if hidden := len(members[_MEMBERS:]):
            members[_MEMBERS:] = [f"and {hidden:,} more: wherewasi show {short_id(finding.id)}"]
        return "\n".join(members)

    def _toggle(self) -> None:
        if self._finding:
            self._is_unfolded = not self._is_unfolded
            self.fill(self._finding)
            self.unfolded.emit()


class Findings(QWidget):
    link_wanted = Signal(QUrl)
    unfolded = Signal()
    """A group was opened or closed, so the size is out of date."""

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
        made.unfolded.connect(self.unfolded)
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
