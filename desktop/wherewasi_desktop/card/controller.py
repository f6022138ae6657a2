"""Shows the card: at once from the journal, and then again with what git says now.

This loads cards. `state.py` decides which is shown, `display.py` draws it, and `buttons.py` acts on it.
"""

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from wherewasi.card.load import fresh_card, stored_card
from wherewasi.engine import Engine
from wherewasi.model.alerts import BLOCKER
from wherewasi.model.cards import Card
from wherewasi.model.errors import UnavailableError, WherewasiError
from wherewasi.model.places import Place
from wherewasi_desktop.card.buttons import CardButtons
from wherewasi_desktop.card.display import CardDisplay
from wherewasi_desktop.card.explore.runs import ExploreRuns
from wherewasi_desktop.card.share import ShareController
from wherewasi_desktop.card.state import Decision, Offer, ShareStage
from wherewasi_desktop.platforms import IdleSource
from wherewasi_desktop.runtime.workers import OnError, WorkerThread
from wherewasi_desktop.widgets.placement import Corner
from wherewasi_desktop.widgets.theme import Theme

_AFTER_PAINT_MS = 60


class CardController(QObject):
    opened_by_user = Signal()

    def __init__(
        self,
        engine: Engine,
        idle: IdleSource,
        store_worker: WorkerThread,
        git_worker: WorkerThread,
        theme: Theme,
        corner: Corner,
    ) -> None:
        super().__init__()
        self._engine, self._idle = engine, idle
        self._store_worker, self._git_worker = store_worker, git_worker
        self.runs = ExploreRuns(engine.home)
        self.sharing = ShareController(engine, store_worker)
        self._display = CardDisplay(self.runs, self.sharing, theme, corner)
        self.passive_window = self._display.passive_window
        self.focused_window = self._display.focused_window
        self.passive_window.accepted.connect(self._take_keyboard)
        self.buttons = CardButtons(engine, self._display, store_worker, git_worker)
        self.buttons.refresh_wanted.connect(self.refresh)
        self._ticking = QTimer(self, interval=1000)
        self._ticking.timeout.connect(self.tick)

    @property
    def is_checked(self) -> bool:
        """Say whether a card is shown, and git has confirmed it."""
        shown = self._display.state.shown
        return shown is not None and shown.is_checked

    def conceal(self, wanted: bool) -> None:
        self._display.conceal(wanted)

    def prepare(self, place: Place) -> None:
        """Lay a card out while the user is away, so that it paints sooner on their return."""
        self._store_worker.run(partial(self._load, place), self._display.lay_out, key=self)

    def offer(self, place: Place, away: float | None) -> None:
        """Show the card unasked, if it is due. `away` is None where only the journal knows the absence."""
        self._try_offer(self._display.state.offer(self._engine.now(), place, away))

    def open(self, place: Place) -> None:
        """Show the card with the keyboard, since the user has asked for it."""
        self._store_worker.run(partial(self._load, place), self._open)

    def open_for_folder(self, folder: Path, failed: OnError | None = None) -> None:
        self._git_worker.run(partial(fresh_card, self._engine, folder), self._open, failed)

    def withdraw(self) -> None:
        """Hide a card that nobody asked for as the user leaves its branch, unless it is in use."""
        self._display.state.user_left()
        if (shown := self._display.state.shown) and not shown.is_in_use:
            self.passive_window.put_away()

    def hide_all(self) -> None:
        self._display.state.user_left()
        self._display.window.put_away()

    def refresh(self) -> None:
        """Read the shown card again from git and from the teams' stores."""
        if card := self._display.card:
            self._store_worker.run(partial(stored_card, self._engine, card.place), self._team_read)
            place = card.place
            fresh = partial(fresh_card, self._engine, place.checkout.path, place.branch.name)
            checked, failed = partial(self._checked, place), partial(self._check_failed, place)
            self._git_worker.run(fresh, checked, failed, key=self)

    def catch_up(self) -> None:
        """Show what a sync has brought, which may be the first note of the branch that the user is on."""
        self.refresh()
        if offer := self._display.state.synced(self._engine.now()):
            self._try_offer(offer)

    def tick(self) -> None:
        """Count a second of the card's time on screen. It stays while it explores or sends."""
        if (card := self._display.card) is None:
            self._ticking.stop()
            return
        window, run, share = self._display.window, self.runs.of(card.place), self.sharing.share_of(card)
        is_attended = window.underMouse() or (window.takes_keyboard and window.isActiveWindow())
        idle_seconds = self._idle.seconds() or 0
        if (run and run.is_active) or (share and share.stage is ShareStage.SENDING):
            self._display.hold()
        elif self._display.state.tick(is_attended=is_attended, idle_seconds=idle_seconds):
            window.fade()
        elif not is_attended and self._display.state.is_due_a_check(idle_seconds):
            self.refresh()

    def close(self) -> None:
        self.runs.close()
        self.sharing.close()

    def _load(self, place: Place) -> Card:
        """Read the card from the journal. Each team is a store to open, so teams follow the first paint."""
        return stored_card(self._engine, place, with_team=False)

    def _try_offer(self, offer: Offer) -> None:
        def take(card: Card) -> None:
            away_after = self._engine.settings.attention.away_after
            match self._display.state.decide(self._engine.now(), offer, card, away_after):
                case Decision.SHOW:
                    self._show(offer.with_absence(card), has_keyboard=False)
                case Decision.REFRESH:
                    self.refresh()

        self._store_worker.run(partial(self._load, offer.place), take)

    def _open(self, card: Card) -> None:
        self._show(card, has_keyboard=True)
        self.opened_by_user.emit()

    def _take_keyboard(self) -> None:
        if card := self._display.card:
            self.open(card.place)

    def _show(self, card: Card, has_keyboard: bool) -> None:
        self._display.show(card, has_keyboard)
        self._ticking.start()
        QTimer.singleShot(_AFTER_PAINT_MS, self, self.refresh)

    def _team_read(self, card: Card) -> None:
        self.sharing.look_up(card)
        shown = self._display.state.shown_for(card.place)
        if shown and card.team_checkpoints != shown.card.team_checkpoints:
            alerts = (*(each for each in shown.card.alerts if each.kind != BLOCKER), *card.alerts)
            # A new blocker changes the band, which is therefore hidden until the refresh has answered.
            is_checked = shown.is_checked and alerts == shown.card.alerts
            self._display.update(
                replace(shown.card, team_checkpoints=card.team_checkpoints, alerts=alerts), is_checked
            )

    def _checked(self, place: Place, card: Card) -> None:
        if card.place.branch.id == place.branch.id:
            self._display.update(card, is_checked=True)
        else:
            self._check_failed(
                place, UnavailableError("The branch has changed since this card was made.", "")
            )

    def _check_failed(self, place: Place, error: WherewasiError) -> None:
        self._display.state.check_failed(place, error.message)
        self._display.draw()
