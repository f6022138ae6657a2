"""Passes each of the card's buttons to the part that carries it out, and shows the result."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices

from wherewasi.capture.take_snapshot import mark_done
from wherewasi.card.base import BranchBase
from wherewasi.card.load import stored_card
from wherewasi.engine import Engine
from wherewasi.model.alerts import Alert
from wherewasi.model.cards import Card
from wherewasi.model.errors import UnavailableError
from wherewasi.model.places import Place
from wherewasi_desktop.card.alert_actions import AlertActions
from wherewasi_desktop.card.display import CardDisplay
from wherewasi_desktop.card.explore.state import Answer, ExploreRun, ExploreStage
from wherewasi_desktop.card.go_back import GoBackController
from wherewasi_desktop.card.state import ActionFailure, Comparing
from wherewasi_desktop.runtime.workers import WorkerThread


class CardButtons(QObject):
    note_wanted = Signal(object)
    history_wanted = Signal(object)
    marked_done = Signal()
    refresh_wanted = Signal()
    remarked = Signal(str)
    failed = Signal(object)
    explored_unseen = Signal(object, object)
    """Carries the place and the run of an explore that ended while no card showed it."""

    def __init__(
        self, engine: Engine, display: CardDisplay, store_worker: WorkerThread, git_worker: WorkerThread
    ) -> None:
        super().__init__()
        self._engine, self._display, self._store_worker = engine, display, store_worker
        self._runs, self._sharing = display.runs, display.sharing
        self.going_back = GoBackController(engine, git_worker)
        self._actions = AlertActions(engine, git_worker)
        self._connect()

    def _connect(self) -> None:
        self._runs.changed.connect(self._run_changed)
        self._sharing.sent.connect(self.refresh_wanted)
        self.going_back.switched.connect(self._went_back)
        self.going_back.stopped.connect(self._action_failed)
        self._actions.compared.connect(self._compared)
        self._actions.bases_read.connect(self._offer_bases)
        self._actions.finished.connect(self._action_finished)
        self._actions.stopped.connect(self._action_failed)
        self._actions.remarked.connect(self.remarked)
        for part in (self._sharing, self.going_back):
            part.remarked.connect(self.remarked)
            part.failed.connect(self.failed)
        for window in (self._display.passive_window, self._display.focused_window):
            window.note_wanted.connect(self._ask_for_note)
            window.done_wanted.connect(self._mark_done)
            window.explore_wanted.connect(self.explore)
            window.back_wanted.connect(self._go_back)
            window.history_wanted.connect(self._ask_for_history)
            window.answered.connect(self._answer_explore)
            window.alert_action_wanted.connect(self._act)
            window.aside_ticked.connect(self._tick_off)
            window.branch.clicked.connect(self._read_bases)
            window.branch.base_chosen.connect(self._set_base)
            window.share_wanted.connect(self._offer_to_share)
            window.share_answered.connect(self._answer_share)
            window.link_wanted.connect(self._open_link)

    def explore(self) -> None:
        if card := self._display.card:
            self._display.hold()
            self._runs.start(card.place)
            self._display.draw()

    def _answer_explore(self, answer: Answer) -> None:
        if card := self._display.card:
            self._runs.answer(card.place, answer)
            self._display.draw()

    def _run_changed(self, place: Place, run: ExploreRun) -> None:
        if shown := self._display.state.shown_for(place):
            if not run.is_active:
                shown.is_checked = False
                self.refresh_wanted.emit()
            self._display.draw_soon()
        elif run.stage is ExploreStage.ASKING:
            self._runs.answer(place, Answer.NOT_NOW)  # the card was closed before it could ask
        elif not run.is_active and not run.is_cancelled:
            self.explored_unseen.emit(place, run)

    def _offer_to_share(self) -> None:
        if card := self._display.card:
            self._display.hold()
            self._sharing.begin(card)

    def _answer_share(self, is_agreed: bool) -> None:
        self._display.hold()
        if is_agreed:
            self._sharing.send()
        else:
            self._sharing.drop()
            self._display.draw()

    def _go_back(self, path: str | None) -> None:
        if shown := self._display.state.shown:
            self._display.hold()
            failure = shown.failure
            self.going_back.start(shown.card.place, path, worktree=bool(failure and failure.offers_worktree))

    def _went_back(self, place: Place) -> None:
        self._display.state.went_back(self._engine.now(), place)
        if self._display.state.shown_for(place):
            self._display.window.put_away()

    def _action_failed(self, place: Place, failure: ActionFailure) -> None:
        if shown := self._display.state.shown_for(place):
            shown.failure = failure
            self._display.draw()
        else:
            self.failed.emit(UnavailableError(failure.message, failure.hint))

    def _act(self, alert: Alert) -> None:
        if card := self._display.card:
            self._display.hold()
            self._actions.act(card.place, alert)

    def _tick_off(self, aside_id: str) -> None:
        if card := self._display.card:
            self._display.hold()
            self._actions.tick_off(card.place, aside_id)

    def _compared(self, place: Place, comparing: Comparing) -> None:
        if self._display.state.shown_for(place) and comparing.conflicts:
            self._display.window.compare(comparing)
        else:
            self._action_finished(place)

    def _read_bases(self) -> None:
        if card := self._display.card:
            self._display.hold()
            self._actions.read_bases(card.place)

    def _offer_bases(self, place: Place, base: BranchBase) -> None:
        if self._display.state.shown_for(place):
            self._display.window.branch.offer(base.candidates, base.base, is_chosen=base.source == "chosen")

    def _set_base(self, name: str | None) -> None:
        if card := self._display.card:
            self._display.hold()
            self._actions.set_base(card.place, name)

    def _action_finished(self, place: Place) -> None:
        if shown := self._display.state.shown_for(place):
            shown.failure = None
            self.refresh_wanted.emit()

    def _open_link(self, url: QUrl) -> None:
        self._display.hold()
        if not QDesktopServices.openUrl(url):
            hint = "Install xdg-utils. `wherewasi findings` prints the addresses."
            self.failed.emit(UnavailableError("Cannot open a browser.", hint))

    def _ask_for_history(self) -> None:
        if card := self._display.card:
            self._display.window.put_away()
            self.history_wanted.emit(card.place)

    def _ask_for_note(self) -> None:
        if card := self._display.card:
            self._display.window.put_away()
            self.note_wanted.emit(card)

    def _mark_done(self) -> None:
        def retire(place: Place) -> Card:
            mark_done(self._engine, place)
            return stored_card(self._engine, place)

        def show_result(before: Card, card: Card) -> None:
            self._display.update(replace(card, moved=before.moved, alerts=before.alerts), is_checked=False)
            self.refresh_wanted.emit()
            self.marked_done.emit()

        if card := self._display.card:
            self._store_worker.run(partial(retire, card.place), partial(show_result, card))
