"""Shows the card: at once from the journal, and then again with what git says now.

`state.py` decides. This loads cards, draws them, and passes each button to the part that carries it out.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices

from wherewasi.capture.take_snapshot import mark_done
from wherewasi.card.base import BranchBase
from wherewasi.card.load import fresh_card, stored_card
from wherewasi.engine import Engine
from wherewasi.model.alerts import BLOCKER, Alert
from wherewasi.model.cards import Card
from wherewasi.model.errors import UnavailableError, WherewasiError
from wherewasi.model.places import Place
from wherewasi_desktop.card.alert_actions import AlertActions
from wherewasi_desktop.card.explore.runs import ExploreRuns
from wherewasi_desktop.card.explore.state import Answer, ExploreRun, ExploreStage
from wherewasi_desktop.card.go_back import GoBackController
from wherewasi_desktop.card.share import ShareController
from wherewasi_desktop.card.state import ActionFailure, CardState, Comparing, Decision, Offer, ShareStage
from wherewasi_desktop.card.views.window import CardWindow
from wherewasi_desktop.platforms import IdleSource
from wherewasi_desktop.runtime.workers import OnError, WorkerThread
from wherewasi_desktop.widgets.placement import Corner
from wherewasi_desktop.widgets.theme import Theme

_AFTER_PAINT_MS = 60
_BETWEEN_DRAWINGS_MS = 100


class CardController(QObject):
    """Has two windows, since whether one takes the keyboard is fixed. At most one is on screen."""

    note_wanted = Signal(object)
    history_wanted = Signal(object)
    marked_done = Signal()
    opened_by_user = Signal()
    remarked = Signal(str)
    failed = Signal(object)
    explored_unseen = Signal(object, object)
    """Carries the place and the run of an explore that ended while no card showed it."""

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
        self._engine, self._idle, self._corner = engine, idle, corner
        self._store_worker, self._git_worker = store_worker, git_worker
        self._state = CardState()
        self.passive_window = CardWindow(theme, takes_keyboard=False)
        self.focused_window = CardWindow(theme, takes_keyboard=True)
        self.runs = ExploreRuns(engine.home)
        self.sharing = ShareController(engine, store_worker)
        self._going_back = GoBackController(engine, git_worker)
        self._actions = AlertActions(engine, git_worker)
        self._ticking = QTimer(self, interval=1000)
        self._drawing = QTimer(self, singleShot=True, interval=_BETWEEN_DRAWINGS_MS)
        self._connect()

    def conceal(self, wanted: bool) -> None:
        """Hide notes and code, for a user who is presenting, or show them again."""
        self.passive_window.conceals = self.focused_window.conceals = wanted
        self._draw()

    def prepare(self, place: Place) -> None:
        """Lay a card out while the user is away, so that it paints sooner on their return."""

        def lay_out(card: Card) -> None:
            self.sharing.look_up(card)
            if not self.passive_window.isVisible():
                self.passive_window.fill(card, is_checked=False, team=self.sharing.team_of(card))
                self.passive_window.fit()
                self.passive_window.winId()

        self._store_worker.run(partial(self._load, place), lay_out, key=self)

    def offer(self, place: Place, away: float | None) -> None:
        """Show the card unasked, if it is due. `away` is None where only the journal knows the absence."""
        self._try_offer(self._state.offer(self._engine.now(), place, away))

    def open(self, place: Place, explore: bool = False) -> None:
        """Show the card with the keyboard, since the user has asked for it."""
        self._store_worker.run(partial(self._load, place), partial(self._open, explore))

    def open_for_folder(self, folder: Path, failed: OnError | None = None, explore: bool = False) -> None:
        self._git_worker.run(partial(fresh_card, self._engine, folder), partial(self._open, explore), failed)

    def withdraw(self) -> None:
        """Hide a card that nobody asked for as the user leaves its branch, unless it is in use."""
        self._state.user_left()
        if (shown := self._state.shown) and not shown.is_in_use:
            self.passive_window.put_away()

    def hide_all(self) -> None:
        self._state.user_left()
        self._window.put_away()

    def refresh(self) -> None:
        """Read the shown card again from git and from the teams' stores."""
        if card := self._card:
            self._store_worker.run(partial(stored_card, self._engine, card.place), self._team_read)
            place = card.place
            fresh = partial(fresh_card, self._engine, place.checkout.path, place.branch.name)
            checked, failed = partial(self._checked, place), partial(self._check_failed, place)
            self._git_worker.run(fresh, checked, failed, key=self)

    def catch_up(self) -> None:
        """Show what a sync has brought, which may be the first note of the branch that the user is on."""
        self.refresh()
        if offer := self._state.synced(self._engine.now()):
            self._try_offer(offer)

    def tick(self) -> None:
        """Count a second of the card's time on screen. It stays while it explores or sends."""
        if (card := self._card) is None:
            self._ticking.stop()
            return
        window, run, share = self._window, self.runs.of(card.place), self.sharing.share_of(card)
        is_attended = window.underMouse() or (window.takes_keyboard and window.isActiveWindow())
        idle_seconds = self._idle.seconds() or 0
        if (run and run.is_active) or (share and share.stage is ShareStage.SENDING):
            self._hold()
        elif self._state.tick(is_attended=is_attended, idle_seconds=idle_seconds):
            window.fade()
        elif not is_attended and self._state.is_due_a_check(idle_seconds):
            self.refresh()

    def close(self) -> None:
        self.runs.close()
        self.sharing.close()

    @property
    def _card(self) -> Card | None:
        return self._state.shown.card if self._state.shown else None

    @property
    def _window(self) -> CardWindow:
        shown = self._state.shown
        return self.focused_window if shown and shown.has_keyboard else self.passive_window

    def _connect(self) -> None:
        self._ticking.timeout.connect(self.tick)
        self._drawing.timeout.connect(self._draw)
        self.runs.changed.connect(self._run_changed)
        self.sharing.changed.connect(self._draw)
        self.sharing.sent.connect(self.refresh)
        self._going_back.switched.connect(self._went_back)
        self._going_back.stopped.connect(self._action_failed)
        self._actions.compared.connect(self._compared)
        self._actions.bases_read.connect(self._offer_bases)
        self._actions.finished.connect(self._action_finished)
        self._actions.stopped.connect(self._action_failed)
        self._actions.remarked.connect(self.remarked)
        for part in (self.sharing, self._going_back):
            part.remarked.connect(self.remarked)
            part.failed.connect(self.failed)
        self.passive_window.accepted.connect(self._take_keyboard)
        for window in (self.passive_window, self.focused_window):
            window.note_wanted.connect(self._ask_for_note)
            window.done_wanted.connect(self._mark_done)
            window.explore_wanted.connect(self._explore)
            window.back_wanted.connect(self._go_back)
            window.history_wanted.connect(self._ask_for_history)
            window.answered.connect(self._answer_explore)
            window.alert_action_wanted.connect(self._act)
            window.branch.clicked.connect(self._read_bases)
            window.branch.base_chosen.connect(self._set_base)
            window.share_wanted.connect(self._offer_to_share)
            window.share_answered.connect(self._answer_share)
            window.link_wanted.connect(self._open_link)
            window.page_turned.connect(self._page_turned)
            window.hidden.connect(self._window_hidden)

    def _load(self, place: Place) -> Card:
        """Read the card from the journal. Each team is a store to open, so teams follow the first paint."""
        return stored_card(self._engine, place, with_team=False)

    def _try_offer(self, offer: Offer) -> None:
        def take(card: Card) -> None:
            away_after = self._engine.settings.attention.away_after
            match self._state.decide(self._engine.now(), offer, card, away_after):
                case Decision.SHOW:
                    self._show(offer.with_absence(card), has_keyboard=False)
                case Decision.REFRESH:
                    self.refresh()

        self._store_worker.run(partial(self._load, offer.place), take)

    def _open(self, explore: bool, card: Card) -> None:
        self._show(card, has_keyboard=True)
        self.opened_by_user.emit()
        if explore:
            self._explore()

    def _take_keyboard(self) -> None:
        if card := self._card:
            self.open(card.place)

    def _show(self, card: Card, has_keyboard: bool) -> None:
        previous = self._window
        if not self._state.is_showing_exactly(card.place):
            self._release_card()
            previous.rewind()
        self._state.show(card, has_keyboard)
        if self._window is not previous:  # an explore passes to the other window, question and all
            self.sharing.drop()
            previous.put_away()
        self._fill()
        self._corner.show(self._window)
        if self.runs.of(card.place):
            self._hold()
        self._ticking.start()
        QTimer.singleShot(_AFTER_PAINT_MS, self, self.refresh)

    def _window_hidden(self, window: CardWindow) -> None:
        if window is self._window:
            self._release_card()

    def _release_card(self) -> None:
        """End what belonged to the shown card. To close explore's question is not to agree to its plan."""
        shown = self._state.close()
        self.sharing.drop()
        if shown and (run := self.runs.of(place := shown.card.place)):
            if run.stage is ExploreStage.ASKING:
                self.runs.answer(place, Answer.CANCEL)
            else:
                self.runs.forget(place)

    def _hold(self) -> None:
        self._state.hold()
        self._window.stop_fading()

    def _fill(self) -> None:
        if shown := self._state.shown:
            self._window.fill(
                shown.card,
                self.runs.of(shown.card.place),
                shown.is_checked,
                team=self.sharing.team_of(shown.card),
                share=self.sharing.share_of(shown.card),
                failure=shown.failure,
            )

    def _draw(self) -> None:
        self._drawing.stop()
        if self._state.shown:
            self._fill()
            self._corner.refit(self._window)

    def _update(self, card: Card, is_checked: bool) -> None:
        if self._state.shown_for(card.place):
            self._state.update(card, is_checked)
            self._draw()

    def _team_read(self, card: Card) -> None:
        self.sharing.look_up(card)
        shown = self._state.shown_for(card.place)
        if shown and card.team_checkpoints != shown.card.team_checkpoints:
            alerts = (*(each for each in shown.card.alerts if each.kind != BLOCKER), *card.alerts)
            # A new blocker changes the band, which is therefore hidden until the refresh has answered.
            is_checked = shown.is_checked and alerts == shown.card.alerts
            self._update(
                replace(shown.card, team_checkpoints=card.team_checkpoints, alerts=alerts), is_checked
            )

    def _checked(self, place: Place, card: Card) -> None:
        if card.place.branch.id == place.branch.id:
            self._update(card, is_checked=True)
        else:
            self._check_failed(place, UnavailableError("The branch is no longer the same one.", ""))

    def _check_failed(self, place: Place, error: WherewasiError) -> None:
        self._state.check_failed(place, error.message)
        self._draw()

    def _explore(self) -> None:
        if card := self._card:
            self._hold()
            self.runs.start(card.place)
            self._draw()

    def _answer_explore(self, answer: Answer) -> None:
        if card := self._card:
            self.runs.answer(card.place, answer)
            self._draw()

    def _run_changed(self, place: Place, run: ExploreRun) -> None:
        if shown := self._state.shown_for(place):
            if not run.is_active:
                shown.is_checked = False
                self.refresh()
            if not self._drawing.isActive():
                self._drawing.start()
        elif run.stage is ExploreStage.ASKING:
            self.runs.answer(place, Answer.NOT_NOW)  # the card was closed before it could ask
        elif not run.is_active and not run.is_cancelled:
            self.explored_unseen.emit(place, run)

    def _offer_to_share(self) -> None:
        if card := self._card:
            self._hold()
            self.sharing.begin(card)

    def _answer_share(self, is_agreed: bool) -> None:
        self._hold()
        if is_agreed:
            self.sharing.send()
        else:
            self.sharing.drop()
            self._draw()

    def _go_back(self, path: str | None) -> None:
        if shown := self._state.shown:
            self._hold()
            failure = shown.failure
            self._going_back.start(shown.card.place, path, worktree=bool(failure and failure.offers_worktree))

    def _went_back(self, place: Place) -> None:
        self._state.went_back(self._engine.now(), place)
        if self._state.shown_for(place):
            self._window.put_away()

    def _action_failed(self, place: Place, failure: ActionFailure) -> None:
        if shown := self._state.shown_for(place):
            shown.failure = failure
            self._draw()
        else:
            self.failed.emit(UnavailableError(failure.message, failure.hint))

    def _act(self, alert: Alert) -> None:
        if card := self._card:
            self._hold()
            self._actions.act(card.place, alert)

    def _compared(self, place: Place, comparing: Comparing) -> None:
        if self._state.shown_for(place) and comparing.conflicts:
            self._window.compare(comparing)
        else:
            self._action_finished(place)

    def _read_bases(self) -> None:
        if card := self._card:
            self._hold()
            self._actions.read_bases(card.place)

    def _offer_bases(self, place: Place, base: BranchBase) -> None:
        if self._state.shown_for(place):
            self._window.branch.offer(base.candidates, base.base, is_chosen=base.source == "chosen")

    def _set_base(self, name: str | None) -> None:
        if card := self._card:
            self._hold()
            self._actions.set_base(card.place, name)

    def _action_finished(self, place: Place) -> None:
        if shown := self._state.shown_for(place):
            shown.failure = None
            self.refresh()

    def _page_turned(self) -> None:
        self._hold()
        self._corner.refit(self._window)

    def _open_link(self, url: QUrl) -> None:
        self._hold()
        if not QDesktopServices.openUrl(url):
            hint = "Install xdg-utils. `wherewasi findings` prints the addresses."
            self.failed.emit(UnavailableError("Cannot open a browser.", hint))

    def _ask_for_history(self) -> None:
        if card := self._card:
            self._window.put_away()
            self.history_wanted.emit(card.place)

    def _ask_for_note(self) -> None:
        if card := self._card:
            self._window.put_away()
            self.note_wanted.emit(card)

    def _mark_done(self) -> None:
        def retire(place: Place) -> Card:
            mark_done(self._engine, place)
            return stored_card(self._engine, place)

        def show_result(before: Card, card: Card) -> None:
            self._update(replace(card, moved=before.moved, alerts=before.alerts), is_checked=False)
            self.refresh()
            self.marked_done.emit()

        if card := self._card:
            self._store_worker.run(partial(retire, card.place), partial(show_result, card))
