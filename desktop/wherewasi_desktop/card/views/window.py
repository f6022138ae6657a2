"""Draws the card's window. In place of its usual body it can show findings, conflicts or a question."""

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt, QUrl, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QShortcut
from PySide6.QtWidgets import QAbstractSlider, QLayout, QWidget

from wherewasi.model.cards import Card
from wherewasi_desktop.card.explore.state import Answer, ExploreRun, ExploreStage
from wherewasi_desktop.card.state import NO_TEAM, ActionFailure, Comparing, Share, ShareStage, TeamView
from wherewasi_desktop.card.views.branch_button import BranchButton
from wherewasi_desktop.card.views.compare import CompareView
from wherewasi_desktop.card.views.findings import Findings
from wherewasi_desktop.card.views.footer import (
    ActionsFooter,
    ConsentFooter,
    Footer,
    PagerFooter,
    ProgressFooter,
    ShareFooter,
)
from wherewasi_desktop.card.views.overview import Overview
from wherewasi_desktop.card.views.team import SHARE_QUESTION, SharePreview
from wherewasi_desktop.card.views.web_consent import QUESTION, WebConsent
from wherewasi_desktop.platforms.window_titles import CARD_TITLE
from wherewasi_desktop.widgets.controls import Button, CloseButton, Rule, column, row
from wherewasi_desktop.widgets.floating_window import PADDING, FloatingWindow
from wherewasi_desktop.widgets.scroller import Scroller
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import Theme, Tone

# Beyond this it would hide too much of the editor, however tall the screen.
_COMFORTABLE_EMS = 54
_LEAST_BODY_EMS = 4
# An explore gives a dozen, but the journal may hold an earlier release's hundreds.
_MOST_FINDINGS = 50
_CODE_EMS = 50
_PROJECT_EMS = 6
_SCROLL_KEYS = {
    Qt.Key.Key_Up: QAbstractSlider.SliderAction.SliderSingleStepSub,
    Qt.Key.Key_Down: QAbstractSlider.SliderAction.SliderSingleStepAdd,
    Qt.Key.Key_PageUp: QAbstractSlider.SliderAction.SliderPageStepSub,
    Qt.Key.Key_PageDown: QAbstractSlider.SliderAction.SliderPageStepAdd,
}


class CardWindow(FloatingWindow):
    note_wanted = Signal()
    done_wanted = Signal()
    explore_wanted = Signal()
    history_wanted = Signal()
    share_wanted = Signal()
    share_answered = Signal(bool)
    back_wanted = Signal(object)
    """Carries one file's path, or None for them all."""
    answered = Signal(object)
    alert_action_wanted = Signal(object)
    aside_ticked = Signal(str)
    link_wanted = Signal(QUrl)
    page_turned = Signal()
    """The user went to another body, or unfolded a group, so its size is out of date."""
    hidden = Signal(object)
    """Carries the window itself."""
    sole_action = "Show the card"

    def __init__(self, theme: Theme, takes_keyboard: bool) -> None:
        super().__init__(theme, CARD_TITLE, takes_keyboard)
        self.overview = Overview(theme)
        self._all = Findings(theme, in_full=True)
        self._plan, self.compare_view = WebConsent(theme), CompareView(theme)
        self.actions_footer, self._progress = ActionsFooter(theme), ProgressFooter(theme)
        self._consent, self._pager = ConsentFooter(theme), PagerFooter(theme)
        self._preview, self._share_footer = SharePreview(theme), ShareFooter(theme)
        self._bodies: tuple[QWidget, ...] = (
            self.overview,
            self._all,
            self._plan,
            self._preview,
            self.compare_view,
        )
        self._footers: tuple[Footer, ...] = (
            self.actions_footer,
            self._progress,
            self._consent,
            self._pager,
            self._share_footer,
        )
        self._body: QWidget = self.overview
        self._footer: Footer = self.actions_footer
        self._is_reading_all = False
        self._comparing: Comparing | None = None
        self._has_tabbed = self.conceals = False
        self._header, self.scroller = self._make_header(), self._make_scroller()
        column(self, self._header, self.scroller, Rule(theme), *self._footers)
        self._connect()

    def fill(
        self,
        card: Card,
        run: ExploreRun | None = None,
        is_checked: bool = True,
        *,
        team: TeamView = NO_TEAM,
        share: Share | None = None,
        failure: ActionFailure | None = None,
    ) -> None:
        """Draw the card. `is_checked` is False until git has been asked what moved."""
        card = card.concealed() if self.conceals else card
        self._card, self._run, self._is_checked = card, run, is_checked
        self._team, self._share, self._failure = team, share, failure
        self._project.say(card.place.checkout.project.name)
        self._project.keep_width(_PROJECT_EMS)
        self.branch.fill(card)
        self._away.say(card.away_label)
        self._found = run.best_of(card.findings) if run and not self.conceals else card.findings
        self._choose_body()

    def compare(self, comparing: Comparing) -> None:
        """Show both sides of the conflicts in place of the overview, until the user goes back."""
        self._comparing = comparing
        self._turn(is_reading_all=False)

    def gist(self) -> tuple[str, ...]:
        card = self._card
        headline = ("Draft: " if card.drafted else "") + (card.hypothesis or "")
        return card.place.label, headline, f"Next: {card.next}" if card.next else ""

    def rewind(self) -> None:
        """Go back to the top of the overview, ready for another card."""
        self._is_reading_all, self._comparing, self._has_tabbed = False, None, False
        self.scroller.bar.setValue(0)

    def present(self) -> None:
        if not self.isVisible():
            self._footer.default.setFocus()
        super().present()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # as on a change of workspace
            self.rewind()
            self.hidden.emit(self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._body in (self._all, self.compare_view):
            self._turn_back()
        elif event.key() == Qt.Key.Key_Escape and self._body is self._preview:
            self.share_answered.emit(False)
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Move the focus in the order on screen, footer first. Qt would go by the order of making."""
        buttons = sorted(
            (each for each in self._footer.findChildren(Button) if each.isVisible()), key=lambda it: it.x()
        )
        links = [each for each in self._body.findChildren(Button) if each.isVisible() and each.isEnabled()]
        links.sort(key=lambda it: it.mapTo(self, it.rect().center()).y())
        ring = list[QWidget]((*buttons, *links, self.branch, self.close_button))[:: 1 if forwards else -1]
        current = self.focusWidget()
        target = ring[(ring.index(current) + 1) % len(ring) if current in ring else 0]
        target.setFocus()
        self.scroller.reveal(target)
        self._has_tabbed = True
        return True

    def _choose_body(self) -> None:
        run = self._run
        if run and run.stage is ExploreStage.ASKING:
            self._plan.fill(run.plan, self.conceals)
            self._consent.allow.setVisible(not self.conceals)  # nobody can agree to what they cannot read
            self._switch(self._plan, self._consent, QUESTION)
        elif self._share and self._share.stage is not ShareStage.SENT and not self.conceals:
            self._preview.fill(self._share)
            self._share_footer.fill(self._share)
            self._switch(self._preview, self._share_footer, SHARE_QUESTION)
        elif self._comparing and not self.conceals:
            conflicts, first = self._comparing.conflicts, self._comparing.first
            self.compare_view.fill(conflicts[first])
            self._pager.fill(first, len(conflicts))
            self._switch(self.compare_view, self._pager, f"Both sides of {conflicts[first].path}")
        elif self._is_reading_all and self._found:
            self._all.fill(self._found[:_MOST_FINDINGS], len(self._found))
            self._pager.fill(0, 1)
            self._switch(self._all, self._pager, "Findings")
        else:
            self._fill_overview()

    def _fill_overview(self) -> None:
        run = self._run
        self.overview.fill(self._card, run, self._found)
        self.overview.alerts.fill(self._card.alerts, self.conceals)
        self.overview.team.fill(self._card, NO_TEAM if self.conceals else self._team, bool(self._share))
        if run and run.is_active:
            self._progress.fill(run)
            self._switch(self.overview, self._progress, "Exploring")
        else:
            self.actions_footer.fill(self._card, run, self._is_checked, self._failure)
            self._switch(self.overview, self.actions_footer, self.overview.headline.text())

    def _switch(self, body: QWidget, footer: Footer, description: str) -> None:
        if body is not self._body:
            self.scroller.bar.setValue(0)
        had_tabbed, focused = self._has_tabbed and footer is self._footer, self.focusWidget()
        self._body, self._footer = body, footer
        for part in (*self._bodies, *self._footers):
            part.setVisible(part in (body, footer))
        # The keyboard follows the leading action, unless the user has put it somewhere.
        self._has_tabbed = had_tabbed and focused is not None and focused.isVisibleTo(self)
        if not self._has_tabbed:
            footer.default.setFocus()
        self.setAccessibleDescription(description)

    def _turn(self, is_reading_all: bool) -> None:
        self._is_reading_all = is_reading_all
        self.scroller.bar.setValue(0)
        self._choose_body()
        self.page_turned.emit()

    def _turn_back(self) -> None:
        self._comparing = None
        self._turn(is_reading_all=False)

    def _turn_by(self, files: int) -> None:
        self._has_tabbed = True
        if comparing := self._comparing:
            self.compare(replace(comparing, first=(comparing.first + files) % len(comparing.conflicts)))

    def _size_for(self, layout: QLayout, shadow: int) -> QSize:
        width, em, content = self.face_width, self.theme.em, self.scroller.content
        if self._body in (self._all, self.compare_view):
            width = max(width, min(_CODE_EMS * em, self.screen().availableGeometry().width() - 2 * shadow))
        footer = max(self._footer.heightForWidth(width), self._footer.minimumSizeHint().height())
        frame = self._header.sizeHint().height() + 1 + footer
        room = max(min(self.room, _COMFORTABLE_EMS * em) - frame, _LEAST_BODY_EMS * em)
        if self._body is self.overview and content.heightForWidth(width) > room:
            for cut in self.overview.cuts():
                cut()
                self._forget_sizes()
                if content.heightForWidth(width) <= room:
                    break
        self.scroller.fit(width, room)
        return QSize(width + 2 * shadow, frame + self.scroller.maximumHeight() + 2 * shadow)

    def _make_header(self) -> QWidget:
        theme, header = self.theme, QWidget()
        self._project = Text(theme, theme.strong, elide=Qt.TextElideMode.ElideRight)
        self.branch = BranchButton(theme)
        self._away = Text(theme, theme.small, Tone.QUIET)
        self.close_button = CloseButton(theme, "Close the card")
        parts = row(self._project, self.branch, None, self._away, self.close_button)
        column(header, parts, margins=(PADDING, 14, PADDING - 8, 8))
        return header

    def _make_scroller(self) -> Scroller:
        content = QWidget()
        column(content, *self._bodies, margins=(PADDING, 0, PADDING, 16))
        return Scroller(self.theme, content, "the card")

    def _connect(self) -> None:
        self.close_button.clicked.connect(self.dismiss)
        self.actions_footer.note.clicked.connect(self.note_wanted)
        self.actions_footer.back.clicked.connect(lambda: self.back_wanted.emit(None))
        self.overview.where.file_wanted.connect(self.back_wanted)
        self.actions_footer.history.clicked.connect(self.history_wanted)
        self.actions_footer.done.clicked.connect(self.done_wanted)
        self.actions_footer.explore.clicked.connect(self.explore_wanted)
        self._progress.cancel.clicked.connect(lambda: self.answered.emit(Answer.CANCEL))
        self._consent.answered.connect(self.answered)
        self.overview.team.share.clicked.connect(self.share_wanted)
        self._share_footer.send.clicked.connect(lambda: self.share_answered.emit(True))
        self._share_footer.cancel.clicked.connect(lambda: self.share_answered.emit(False))
        for findings in (self.overview.findings, self._all):
            findings.link_wanted.connect(self.link_wanted)
        self.overview.findings.all_link.clicked.connect(lambda: self._turn(is_reading_all=True))
        self._all.unfolded.connect(self.page_turned)
        self._pager.back.clicked.connect(self._turn_back)
        self.overview.alerts.action_wanted.connect(self.alert_action_wanted)
        self.overview.asides.ticked.connect(self.aside_ticked)
        self._pager.previous.clicked.connect(lambda: self._turn_by(-1))
        self._pager.next.clicked.connect(lambda: self._turn_by(1))
        for key, action in _SCROLL_KEYS.items():
            QShortcut(key, self).activated.connect(lambda it=action: self.scroller.bar.triggerAction(it))
