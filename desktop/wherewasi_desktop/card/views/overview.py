"""Draws the card's usual body, which gives up its least pressing parts where it would be too tall."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from wherewasi.model.cards import Card
from wherewasi.model.findings import Finding
from wherewasi_desktop.card.explore.state import ExploreRun
from wherewasi_desktop.card.views.alerts import Alerts
from wherewasi_desktop.card.views.asides import Asides
from wherewasi_desktop.card.views.findings import Findings, Summary
from wherewasi_desktop.card.views.sections import FromAgent, RecentSnapshots, WhereYouWere, WhileAway
from wherewasi_desktop.card.views.team import FromTeam
from wherewasi_desktop.widgets.controls import column, row
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import Theme, Tone

_FINDINGS = 3


class Overview(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._state = Text(theme, theme.caption, Tone.CAUTION)
        self._draft_label = Text(theme, theme.small, Tone.QUIET)
        self.headline = Text(theme, theme.headline, lines=3)
        self._next_label = Text(theme, theme.strong, Tone.QUIET)
        self._next = Text(theme, theme.body, lines=3)
        self.where, self._away, self._summary = WhereYouWere(theme), WhileAway(theme), Summary(theme)
        self._machine = Text(theme, theme.small, Tone.QUIET, elide=Qt.TextElideMode.ElideRight)
        self.asides, self.alerts = Asides(theme), Alerts(theme)
        self.agent, self.team = FromAgent(theme), FromTeam(theme)
        self.findings = Findings(theme, in_full=False)
        self._recent = RecentSnapshots(theme)
        step = row(self._next_label, self._next, fill=self._next)
        step.setAlignment(self._next_label, Qt.AlignmentFlag.AlignTop)
        note = (self._state, self.headline, self._draft_label, step, self.asides, self._machine)
        updates = (self._away, self.team, self.agent, self._summary, self.findings)
        column(self, *note, self.alerts, self.where, *updates, self._recent, gap=6)

    def fill(self, card: Card, run: ExploreRun | None, findings: Sequence[Finding]) -> None:
        self._found, self._is_exploring = findings, run is not None
        self._state.say(card.state_label.capitalize())
        self.headline.say(
            card.hypothesis or "Nothing saved on this branch yet",
            Tone.TEXT if card.hypothesis else Tone.QUIET,
        )
        self.headline.setAccessibleDescription(card.draft_label if card.drafted else "")
        self._draft_label.say(card.draft_label if card.drafted else None)
        self._next_label.say("Next" if card.next else None)
        self._next.say(card.next)
        self.asides.fill(card.open_asides)
        self._machine.say(card.note_machine and f"Written on {card.note_machine}")
        self.where.fill(card)
        self._away.fill(card)
        self.agent.fill(card)
        self._summary.fill(run.summary if run and findings else ())
        self._list_findings(_FINDINGS)
        self._recent.fill(card)

    def cuts(self) -> list[Callable[[], None]]:
        """List the steps that shorten the card, in order. Findings that were just asked for go last."""
        fewer = [partial(self._list_findings, count) for count in range(_FINDINGS - 1, 0, -1)]
        extras = [self._recent.hide, self.where.snippet.hide, self.team.shorten]
        if self._is_exploring and self._found:
            return [*extras, self.agent.hide, self.where.hide, self.team.hide, self._away.hide, *fewer]
        return [*fewer, *extras]

    def _list_findings(self, most: int) -> None:
        self.findings.fill(self._found[:most], len(self._found))
