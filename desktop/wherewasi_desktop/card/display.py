"""Draws the card that `state.py` says is shown, with its explore and its sharing."""

from PySide6.QtCore import QObject, QTimer

from wherewasi.model.cards import Card
from wherewasi_desktop.card.explore.runs import ExploreRuns
from wherewasi_desktop.card.explore.state import Answer, ExploreStage
from wherewasi_desktop.card.share import ShareController
from wherewasi_desktop.card.state import CardState
from wherewasi_desktop.card.views.window import CardWindow
from wherewasi_desktop.widgets.placement import Corner
from wherewasi_desktop.widgets.theme import Theme

_BETWEEN_DRAWINGS_MS = 100


class CardDisplay(QObject):
    """Has two windows, since whether one takes the keyboard is fixed. At most one is on screen."""

    def __init__(self, runs: ExploreRuns, sharing: ShareController, theme: Theme, corner: Corner) -> None:
        super().__init__()
        self.runs, self.sharing, self._corner = runs, sharing, corner
        self.state = CardState()
        self.passive_window = CardWindow(theme, takes_keyboard=False)
        self.focused_window = CardWindow(theme, takes_keyboard=True)
        self._drawing = QTimer(self, singleShot=True, interval=_BETWEEN_DRAWINGS_MS)
        self._drawing.timeout.connect(self.draw)
        sharing.changed.connect(self.draw)
        for window in (self.passive_window, self.focused_window):
            window.page_turned.connect(self._page_turned)
            window.hidden.connect(self._window_hidden)

    @property
    def card(self) -> Card | None:
        return self.state.shown.card if self.state.shown else None

    @property
    def window(self) -> CardWindow:
        shown = self.state.shown
        return self.focused_window if shown and shown.has_keyboard else self.passive_window

    def conceal(self, wanted: bool) -> None:
        """Hide notes and code, for a user who is presenting, or show them again."""
        self.passive_window.conceals = self.focused_window.conceals = wanted
        self.draw()

    def lay_out(self, card: Card) -> None:
        """Lay a card out without showing it, so that it paints sooner later."""
        self.sharing.look_up(card)
        if not self.passive_window.isVisible():
            self.passive_window.fill(card, is_checked=False, team=self.sharing.team_of(card))
            self.passive_window.fit()
            self.passive_window.winId()

    def show(self, card: Card, has_keyboard: bool) -> None:
        previous = self.window
        if not self.state.is_showing_exactly(card.place):
            self._release_card()
            previous.rewind()
        self.state.show(card, has_keyboard)
        if self.window is not previous:  # an explore passes to the other window, question and all
            self.sharing.drop()
            previous.put_away()
        self._fill()
        self._corner.show(self.window)
        if self.runs.of(card.place):
            self.hold()

    def hold(self) -> None:
        self.state.hold()
        self.window.stop_fading()

    def draw(self) -> None:
        self._drawing.stop()
        if self.state.shown:
            self._fill()
            self._corner.refit(self.window)

    def draw_soon(self) -> None:
        """Draw once for a burst of changes."""
        if not self._drawing.isActive():
            self._drawing.start()

    def update(self, card: Card, is_checked: bool) -> None:
        if self.state.shown_for(card.place):
            self.state.update(card, is_checked)
            self.draw()

    def _fill(self) -> None:
        if shown := self.state.shown:
            self.window.fill(
                shown.card,
                self.runs.of(shown.card.place),
                shown.is_checked,
                team=self.sharing.team_of(shown.card),
                share=self.sharing.share_of(shown.card),
                failure=shown.failure,
            )

    def _window_hidden(self, window: CardWindow) -> None:
        if window is self.window:
            self._release_card()

    def _release_card(self) -> None:
        """End what belonged to the shown card. To close explore's question is not to agree to its plan."""
        shown = self.state.close()
        self.sharing.drop()
        if shown and (run := self.runs.of(place := shown.card.place)):
            if run.stage is ExploreStage.ASKING:
                self.runs.answer(place, Answer.CANCEL)
            else:
                self.runs.forget(place)

    def _page_turned(self) -> None:
        self.hold()
        self._corner.refit(self.window)
