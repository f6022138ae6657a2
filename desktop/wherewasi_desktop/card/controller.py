"""Showing the card: at once from the journal, then again with what git says now, and as an explore goes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices

from wherewasi.capture.take_snapshot import mark_done
from wherewasi.card.load import fresh_card, stored_card
from wherewasi.engine import Engine
from wherewasi.model.cards import Card
from wherewasi.model.coverage import RICH, SPARSE, Coverage
from wherewasi.model.errors import UnavailableError, WherewasiError
from wherewasi.model.places import Place
from wherewasi.model.upstream_changes import UpstreamChanges
from wherewasi.teams.card_checkpoints import with_team_news
from wherewasi_desktop.card.explore.runs import ExploreRuns
from wherewasi_desktop.card.explore.state import Answer, ExploreRun, ExploreStage
from wherewasi_desktop.card.go_back import GoBackController
from wherewasi_desktop.card.share import ShareController
from wherewasi_desktop.card.share_state import ShareStage
from wherewasi_desktop.card.views.footer import GoBackFailure
from wherewasi_desktop.card.views.window import CardWindow
from wherewasi_desktop.platforms import IdleSource
from wherewasi_desktop.runtime.workers import OnError, WorkerThread
from wherewasi_desktop.widgets.placement import Corner
from wherewasi_desktop.widgets.theme import Theme

_GLANCE_SECONDS = 10
_READING_SECONDS = 60
_AFTER_HOVER_SECONDS = 3
# A pause between keystrokes is still activity.
_STILL_ACTIVE_SECONDS = 2
_AFTER_PAINT_MS = 60
_BETWEEN_DRAWINGS_MS = 100
# Later than this after a return, a card would interrupt work that has begun.
_LATE_CARD_SECONDS = 30


class CardController(QObject):
    note_wanted = Signal(object)
    history_wanted = Signal(object)
    retired = Signal()
    summoned = Signal()
    remarked = Signal(str)
    failed = Signal(object)
    explored_unseen = Signal(object, object)
    """With the place and the run, which ended while no card showed it."""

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
        self.passive_window, self.focused_window = (
            CardWindow(theme, takes_keyboard) for takes_keyboard in (False, True)
        )
        self.runs, self.sharing = ExploreRuns(engine.home), ShareController(engine, store_worker)
        self._window = self.passive_window
        self._card: Card | None = None
        self._unmet: Callable[[], None] | None = None
        self._is_checked = self._is_in_use = False
        self._seconds_left = self._departures = 0
        self._ageing = QTimer(self, interval=1000)
        self._ageing.timeout.connect(self.age)
        self._drawing = QTimer(self, singleShot=True, interval=_BETWEEN_DRAWINGS_MS)
        self._drawing.timeout.connect(self._draw)
        self._way_back = GoBackController(engine, git_worker)
        self._way_back.cleared.connect(self._way_cleared)
        self._way_back.stopped.connect(self._way_stopped)
        self._way_back.remarked.connect(self.remarked)
        self._way_back.failed.connect(self.failed)
        self.runs.changed.connect(self._run_changed)
        self.sharing.changed.connect(self._draw)
        self.sharing.sent.connect(self.refresh)
        self.sharing.remarked.connect(self.remarked)
        self.sharing.failed.connect(self.failed)
        self.passive_window.accepted.connect(lambda: self._card and self.call(self._card.place))
        for window in (self.passive_window, self.focused_window):
            window.note_wanted.connect(self._ask_for_note)
            window.done_wanted.connect(self._mark_done)
            window.explore_wanted.connect(self._explore)
            window.back_wanted.connect(self._go_back)
            window.history_wanted.connect(self._ask_for_history)
            window.answered.connect(self._answer)
            window.share_wanted.connect(self._offer_to_share)
            window.share_answered.connect(self._answer_share)
            window.link_wanted.connect(self._open_link)
            window.page_turned.connect(self._page_turned)
            window.hidden.connect(self._let_go)

    def conceal(self, wanted: bool) -> None:
        self.passive_window.conceals = self.focused_window.conceals = wanted
        self._draw()

    def prepare(self, place: Place) -> None:
        """While the user is away, so that on their return little is left to lay out."""

        def lay_out(card: Card) -> None:
            self.sharing.look_up(card)
            if not self.passive_window.isVisible():
                self.passive_window.team, self.passive_window.share = self.sharing.team_of(card), None
                self.passive_window.fill(card, is_checked=False)
                self.passive_window.fit()
                self.passive_window.winId()

        self._store_worker.run(partial(self._recall, place), lay_out, key=self)

    def offer(self, place: Place, away: float | None) -> None:
        """`away` is None where only the journal knows how long it was."""
        departures, offered_at, self._unmet = self._departures, self._engine.now(), None

        def offer_again() -> None:
            if departures == self._departures and self._engine.now() - offered_at <= _LATE_CARD_SECONDS:
                self._store_worker.run(partial(self._recall, place), show_if_due)

        def show_if_due(card: Card) -> None:
            card = card if away is None else replace(card, away_seconds=int(away))
            is_due = (
                away is not None or (card.away_seconds or 0) >= self._engine.settings.attention.away_after
            )
            is_due = is_due and not self._way_back.has_just_led_to(place)
            if not card.snapshot_count:
                self._unmet = offer_again
            elif self._window is self.focused_window and self._shows(place):
                self.refresh()  # the hotkey was what ended the absence, and its card keeps the keyboard
            elif is_due and departures == self._departures:
                self._show(self.passive_window, card)

        self._store_worker.run(partial(self._recall, place), show_if_due)

    def call(self, place: Place, explore: bool = False) -> None:
        self._store_worker.run(partial(self._recall, place), partial(self._called, explore))

    def call_for_folder(self, folder: Path, failed: OnError | None = None, explore: bool = False) -> None:
        self._git_worker.run(
            partial(fresh_card, self._engine, folder), partial(self._called, explore), failed
        )

    def withdraw(self) -> None:
        """A card that nobody asked for does not follow the user out of its branch, unless it is in use."""
        self._departures += 1
        if not self._is_in_use:
            self.passive_window.put_away()

    def hide_all(self) -> None:
        self._departures += 1
        self._window.put_away()

    def refresh(self) -> None:
        if self._card and self._window.isVisible():
            self._store_worker.run(partial(with_team_news, self._engine, self._card), self._team_read)
            place = self._card.place
            fresh = partial(fresh_card, self._engine, place.checkout.path, place.branch.name)
            checked, unchecked = partial(self._checked, place), partial(self._unchecked, place)
            self._git_worker.run(fresh, checked, unchecked, key=self)

    def catch_up(self) -> None:
        """After a sync, which may have brought the first notes of the branch that the user has come to."""
        unmet, self._unmet = self._unmet, None
        if self._window.isVisible():
            self.refresh()
        elif unmet:
            unmet()

    def age(self) -> None:
        """A second has passed."""
        window, run = self._window, self._run
        if not window.isVisible():
            self._ageing.stop()
        elif (run and run.is_active) or (window.share and window.share.stage is ShareStage.SENDING):
            self._hold()
        elif window.underMouse() or (window.takes_keyboard and window.isActiveWindow()):
            self._seconds_left = max(self._seconds_left, _AFTER_HOVER_SECONDS)
        elif (self._idle.seconds() or 0) < _STILL_ACTIVE_SECONDS:
            self._seconds_left -= 1
            if self._seconds_left <= 0:
                window.fade()

    @property
    def _run(self) -> ExploreRun | None:
        return self.runs.of(self._card.place) if self._card else None

    def _recall(self, place: Place) -> Card:
        """Each team is a store of its own to open, so its news follows the first paint."""
        return stored_card(self._engine, place, with_team=False)

    def _team_read(self, card: Card) -> None:
        self.sharing.look_up(card)
        news, shown = card.team_checkpoints, self._card
        if shown and self._shows(card.place) and news != shown.team_checkpoints:
            self._update(replace(shown, team_checkpoints=news), self._is_checked)

    def _shows(self, place: Place) -> bool:
        card = self._card
        return card is not None and card.place.branch.id == place.branch.id and self._window.isVisible()

    def _called(self, explore: bool, card: Card) -> None:
        self._show(self.focused_window, card)
        self.summoned.emit()
        if explore:
            self._explore()

    def _show(self, window: CardWindow, card: Card) -> None:
        if self._shows(card.place) and (shown := self._card) and shown.place == card.place:
            card = replace(shown, away_seconds=card.away_seconds, made_at=card.made_at)
        else:
            self._let_go()
            window.rewind()
            self._is_checked = False
        if window is not self._window:
            self._card = None  # its explore passes to the other window, question and all
            self._window.put_away()
        self._window, self._card = window, card
        self._seconds_left = _READING_SECONDS if self._is_in_use else _GLANCE_SECONDS
        self._fill(card)
        self._corner.show(window)
        if self._run:
            self._hold()
        self._ageing.start()
        QTimer.singleShot(_AFTER_PAINT_MS, self, self.refresh)

    def _fill(self, card: Card) -> None:
        window = self._window
        window.team, window.share = self.sharing.team_of(card), self.sharing.share_of(card)
        window.fill(card, self._run, self._is_checked)

    def _let_go(self) -> None:
        """Of the card that was showing. To close the question is not to agree to the rest of its plan."""
        card, run = self._card, self._run
        self._card, self._is_in_use = None, False
        self.sharing.drop()
        if card and run and run.stage is ExploreStage.ASKING:
            self.runs.answer(card.place, Answer.CANCEL)
        elif card:
            self.runs.forget(card.place)

    def _hold(self) -> None:
        self._is_in_use, self._seconds_left = True, _READING_SECONDS
        self._window.stop_fading()

    def _draw(self) -> None:
        self._drawing.stop()
        if self._card and self._window.isVisible():
            self._fill(self._card)
            self._corner.refit(self._window)

    def _update(self, card: Card, is_checked: bool) -> None:
        if self._shows(card.place) and (shown := self._card):
            if _has_news(card, shown):
                self._seconds_left = max(self._seconds_left, _GLANCE_SECONDS)
            self._card = replace(card, away_seconds=shown.away_seconds, made_at=shown.made_at)
            self._is_checked = is_checked
            self._draw()

    def _checked(self, place: Place, card: Card) -> None:
        if card.place.branch.id == place.branch.id:
            self._update(card, is_checked=True)
        else:
            self._unchecked(place, UnavailableError("The branch is no longer the same one.", ""))

    def _unchecked(self, place: Place, error: WherewasiError) -> None:
        """The stored card is still true, but it cannot vouch for the rest of the world."""
        if self._shows(place) and (card := self._card):
            moved = UpstreamChanges(unchecked=(f"What changed could not be read. {error.message}",))
            doubt = Coverage(SPARSE, ("not everything could be checked",))
            coverage = doubt if card.coverage.band == RICH else card.coverage
            self._update(replace(card, moved=moved, coverage=coverage), is_checked=True)

    def _explore(self) -> None:
        if self._card:
            self._hold()
            self.runs.start(self._card.place)
            self._draw()

    def _answer(self, answer: Answer) -> None:
        if self._card:
            self.runs.answer(self._card.place, answer)
            self._draw()

    def _offer_to_share(self) -> None:
        if self._card:
            self._hold()
            self.sharing.begin(self._card)

    def _answer_share(self, is_agreed: bool) -> None:
        self._hold()
        if is_agreed:
            self.sharing.send()
        else:
            self.sharing.drop()
            self._draw()

    def _run_changed(self, place: Place, run: ExploreRun) -> None:
        if self._shows(place):
            if not run.is_active:
                self._is_checked = False
                self.refresh()
            if not self._drawing.isActive():
                self._drawing.start()
        elif run.stage is ExploreStage.ASKING:
            self.runs.answer(place, Answer.NOT_NOW)  # the card was closed before it could ask
        elif not run.is_active and not run.is_cancelled:
            self.explored_unseen.emit(place, run)

    def _page_turned(self) -> None:
        self._hold()
        self._corner.refit(self._window)

    def _open_link(self, url: QUrl) -> None:
        self._hold()
        if not QDesktopServices.openUrl(url):
            hint = "Install xdg-utils. `wherewasi findings` prints the addresses."
            self.failed.emit(UnavailableError("Cannot open a browser.", hint))

    def _go_back(self, path: str | None) -> None:
        if card := self._card:
            self._hold()
            setback = self._window.failure
            self._way_back.take(card.place, path, worktree=bool(setback and setback.offers_worktree))

    def _way_cleared(self, place: Place) -> None:
        if self._shows(place):
            self._window.put_away()

    def _way_stopped(self, place: Place, setback: GoBackFailure) -> None:
        if self._shows(place):
            self._window.failure = setback
            self._draw()
        else:
            self.failed.emit(UnavailableError(setback.message, setback.hint))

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

        def show_result(moved: UpstreamChanges, card: Card) -> None:
            self._update(replace(card, moved=moved), is_checked=False)
            self.refresh()
            self.retired.emit()

        if card := self._card:
            self._store_worker.run(partial(retire, card.place), partial(show_result, card.moved))


def _has_news(card: Card, shown: Card) -> bool:
    """Enough for another glance."""
    is_noted = card.hypothesis != shown.hypothesis and not card.drafted
    has_moved = bool(card.moved.concerning and not shown.moved.concerning)
    return is_noted or has_moved or any(each not in shown.team_checkpoints for each in card.team_checkpoints)
