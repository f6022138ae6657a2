"""Draws the card's footer in each of its states. Each has a `default`: the button that gets the keyboard."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from wherewasi.model.cards import Card
from wherewasi.model.coverage import GAP
from wherewasi_desktop.card.explore.state import Answer, ExploreRun, ExploreStage
from wherewasi_desktop.card.state import ActionFailure, Share, ShareStage
from wherewasi_desktop.card.views.list_items import progress_items, result_items
from wherewasi_desktop.card.views.team import sending_items
from wherewasi_desktop.widgets.controls import Bar, Button, Meter, column, row, smooth_painter
from wherewasi_desktop.widgets.floating_window import PADDING
from wherewasi_desktop.widgets.lists import Item, Items, Sign
from wherewasi_desktop.widgets.text import Clauses, Text
from wherewasi_desktop.widgets.theme import BAND_TONES, Theme, Tone

# Buttons keep this much room around them for their focus ring.
_RING = 3
_BUTTONS = 2


class Footer(QWidget):
    default: Button

    def _stack(self, *lines: QHBoxLayout) -> None:
        column(self, *lines, gap=10, margins=(PADDING - _RING, 13, PADDING - _RING, 13))


class _Action(Button):
    """Draws an action as a button or, where it matters less, as only a word."""

    def __init__(self, theme: Theme, name: str, word: str, description: str) -> None:
        super().__init__(theme)
        self.name, self._word, self._is_quiet = name, word, False
        self._ranked: tuple[int, str] | None = None
        self.setAccessibleDescription(description)
        self.setToolTip(description)

    def rank(self, place: int) -> None:
        if self._ranked == (place, self.name):  # a card that was laid out ahead must stay so
            return
        self._ranked, self._is_quiet = (place, self.name), place >= _BUTTONS
        self.set_primary(place == 0)
        self.setFont(self._theme.small if self._is_quiet else self._theme.strong)
        self.setText(self._word if self._is_quiet else self.name)
        self.setAccessibleName(self.name)

    def sizeHint(self) -> QSize:
        """Ask for less width than other buttons do, so that all five fit in a wide font."""
        if self._is_quiet:
            return self.fontMetrics().size(0, self.text()) + QSize(3 * _RING, 4 * _RING)
        return super().sizeHint() - QSize(self._theme.em // 2, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._is_quiet:
            super().paintEvent(event)
            return
        with smooth_painter(self) as painter:
            painter.setPen(self._theme.colour(Tone.TEXT if self.underMouse() else Tone.QUIET))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.text())
            self._paint_focus(painter)


class ActionsFooter(Footer):
    """Shows how an explore or going back went, then the coverage, and then the card's actions."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._result, self._meter = Items(theme), Meter(theme)
        self._band = Text(theme, theme.strong)
        self._reason = Clauses(theme, theme.small, Tone.QUIET, lines=3)
        self.default = self.note = _Action(theme, "", "Note", "Asks what you are thinking.")
        self.back = _Action(
            theme, "", "Back", "Switches to the branch if that is safe, and opens your files at their lines."
        )
        self.done = _Action(
            theme, "Done", "Done", "Retires the note, asides and failures. The history stays."
        )
        self.history = _Action(theme, "History", "History", "Opens this branch's snapshots.")
        looks_up = "Fetches, and looks up what has changed around this work. Uses the network."
        self.explore = _Action(theme, "Explore now", "Explore", looks_up)
        self._order = [self.back, self.note, self.explore, self.done, self.history]
        self._actions = row(*self._order[:_BUTTONS], None, *self._order[_BUTTONS:], gap=2)
        band = _inset(row(self._meter, self._band, self._reason, fill=self._reason))
        self._stack(_inset(row(self._result)), band, self._actions)

    def fill(
        self, card: Card, run: ExploreRun | None, is_checked: bool, failure: ActionFailure | None
    ) -> None:
        coverage = card.coverage
        stopped = [Item(Sign.FAILED, failure.message, detail=failure.hint)] if failure else []
        self._result.fill(stopped or (result_items(run) if run else []))
        if is_checked:
            self._meter.fill(coverage.segments, tone := BAND_TONES[coverage.band])
            self._band.say(coverage.band.capitalize(), tone)
            self._reason.say(" · ".join(coverage.reasons))
        else:
            self._meter.fill(0, Tone.QUIET)
            self._band.say("Checking", Tone.QUIET)
            self._reason.say("what changed while you were away")
        offers_worktree = bool(failure and failure.offers_worktree)
        self.note.name = "Update note" if card.has_note else "Add a note"
        self.back.name = "Open it there" if offers_worktree else "Take me back"
        # With no snapshot, it is a note that fills the gap.
        is_gap = coverage.band == GAP and card.snapshot_count > 0 and (is_checked or not run)
        wanted = (
            (self.explore, is_gap and not offers_worktree),
            (self.back, card.files or offers_worktree),
            (self.note, True),
            (self.back, card.snapshot_count),
            (self.explore, True),
            (self.done, card.can_be_done),
            (self.history, card.snapshot_count),
        )
        self._arrange(list(dict.fromkeys(action for action, applies in wanted if applies)))

    def _arrange(self, order: list[_Action]) -> None:
        if order != self._order:
            for action in self._order:
                self._actions.removeWidget(action)
                action.setVisible(action in order)
            for place, action in enumerate(order):
                self._actions.insertWidget(place + (place >= _BUTTONS), action)
                action.show()
        self._order, self.default = order, order[0]
        for place, action in enumerate(order):
            action.rank(place)


class _Cancel(Button):
    def mouseDoubleClickEvent(self, _: QMouseEvent) -> None:
        """Ignore a double click, whose first half was on Explore now, which this has replaced."""


class ProgressFooter(Footer):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._sources, self._bar = Items(theme), Bar(theme)
        self.default = self.cancel = _Cancel(theme)
        last = row(self._bar, self.cancel, gap=12, margins=(_RING, 0, 0, 0))
        self._stack(_inset(row(self._sources)), last)

    def fill(self, run: ExploreRun) -> None:
        self._sources.fill(progress_items(run))
        # Planning is one step, and ranking another.
        steps = sum(map(bool, run.sources.values())) + bool(run.sources)
        self._bar.fill("Exploring", steps / (len(run.sources) + 2))
        self.cancel.setText("Stopping…" if run.stage is ExploreStage.STOPPING else "Cancel")


class ConsentFooter(Footer):
    answered = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.allow = allow = _explained(theme, "Allow", "Searches the web like this, now and from now on.")
        # So that an Enter too many sends nothing to a search engine.
        self.default = _explained(
            theme, "Not this time", "Explores without the web, and asks again next time."
        )
        never = _explained(theme, "Never", "Explores without the web, and takes it out of explore.sources.")
        self._answers = {allow: Answer.ALLOW, self.default: Answer.NOT_NOW, never: Answer.NEVER}
        for button in self._answers:
            button.clicked.connect(self._answer)
        # Allow is neither where Explore now was, nor where Cancel was.
        self._stack(row(self.default, allow, never, None, gap=2))
        allow.set_primary(True)

    def _answer(self) -> None:
        if isinstance(button := self.sender(), Button):
            self.answered.emit(self._answers[button])


class ShareFooter(Footer):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._state = Items(theme)
        self.send = _explained(theme, "Share", "Sends what is shown to the team.")
        # So that an Enter too many sends nothing.
        self.default = self.cancel = _explained(theme, "Cancel", "Returns to the card.")
        self.send.set_primary(True)
        self._stack(_inset(row(self._state)), row(self.cancel, self.send, None, gap=2))

    def fill(self, share: Share) -> None:
        self._state.fill(sending_items(share))
        self.send.setText("Try again" if share.failure else "Share")
        self.send.setVisible(share.stage is ShareStage.ASKING)
        self.cancel.setText("Cancel" if share.stage is ShareStage.ASKING else "Back")


class PagerFooter(Footer):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.default = self.back = _explained(theme, "Back", "Returns to the card.")
        self.previous, self.next = Button(theme, "Previous"), Button(theme, "Next")
        self._position = Text(theme, theme.small, Tone.QUIET)
        self._position.setFixedHeight(self.back.sizeHint().height())
        line = row(self.back, None, self._position, self.previous, self.next, gap=2)
        line.insertSpacing(3, 8)
        self._stack(line)

    def fill(self, index: int, total: int) -> None:
        self._position.say(f"{index + 1:,} of {total:,}" if total > 1 else None)
        for button in (self.previous, self.next):
            button.setVisible(total > 1)


def _explained(theme: Theme, text: str, description: str) -> Button:
    button = Button(theme, text)
    button.setAccessibleDescription(description)
    button.setToolTip(description)
    return button


def _inset(line: QHBoxLayout) -> QHBoxLayout:
    line.setContentsMargins(_RING, 0, _RING, 0)
    return line
