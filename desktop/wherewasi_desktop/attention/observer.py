"""Feeds the attention rules with what the desktop and git report, and carries out what they decide."""

import logging
import math
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from wherewasi.capture import visits
from wherewasi.capture.save import Captured, CaptureRequest
from wherewasi.editors.read_state import can_be_read
from wherewasi.engine import Engine
from wherewasi.model.cursors import EditorView
from wherewasi.model.focus import Focus, FocusKind
from wherewasi.model.health_checks import Check
from wherewasi.model.places import Checkout, Place
from wherewasi.model.snapshots import QUIT
from wherewasi_desktop.attention import rules
from wherewasi_desktop.attention.checkouts import CheckoutReport, Checkouts
from wherewasi_desktop.attention.editor_focus import FocusTracker
from wherewasi_desktop.attention.editor_requests import EditorRequests
from wherewasi_desktop.attention.saves import SaveWatcher
from wherewasi_desktop.platforms import Desktop
from wherewasi_desktop.runtime.single_instance import Reply
from wherewasi_desktop.runtime.workers import OnError, WorkerThread

_POLL_MS = 1000
# With the time that git takes, a look comes within ten seconds of the last.
_ROLL_SECONDS = 9
# Where git is slow, rolling snapshots are spaced out so that it runs for at most a tenth of the time.
_ROLL_SPACING = 9
_STAY_RECORD_SECONDS = 120
_REREAD_EDITOR_MS = 1500
_LONGEST_TIMER_MS = 2**31 - 1

_log = logging.getLogger(__name__)


class AttentionObserver(QObject):
    card_offered = Signal(object, object)
    nudge_due = Signal(object, object)
    """Carries what was captured, and the trigger if the user has not left yet."""
    unwatched_focused = Signal(object)
    """Carries the `Focus` of an editor or a terminal in a repository that is not watched."""
    focus_found = Signal(object)
    nudge_withdrawn = Signal()
    went_away = Signal()
    """The user left a checkout or a branch."""
    screen_exposed = Signal()
    """Others may see the screen: a call has the focus, or the user has locked it and gone."""
    saved = Signal()
    departed = Signal(object)

    def __init__(self, engine: Engine, desktop: Desktop, git_worker: WorkerThread, on_error: OnError) -> None:
        super().__init__()
        self._engine, self._git_worker = engine, git_worker
        self.attention = rules.Attention(engine.settings.attention, sees_focus=desktop.focus.status.ok)
        self.checkouts = Checkouts(engine, git_worker, self._attends, on_error)
        self.focus = Focus(FocusKind.ELSEWHERE)
        self.last_checkout: Checkout | None = None
        self._focus_tracker = FocusTracker(engine, desktop, on_error)
        self.saves = SaveWatcher(
            engine, self.checkouts, git_worker, self._attends, self._focus_tracker.idle_seconds
        )
        self._requests = EditorRequests(self._focus_tracker)
        self._open_files: dict[str, str] = {}
        self._left: dict[Place, Captured] = {}
        self._stay_recorded_at = 0.0
        self._next_look_for_work = 0.0
        self._polling = self._timer(self._poll, _POLL_MS)
        self._deciding = self._timer(lambda: self._apply(self.attention.tick(engine.now())))
        self._deciding.setTimerType(Qt.TimerType.PreciseTimer)
        self._rolling = self._timer(self._roll)
        self._rolling.setTimerType(Qt.TimerType.PreciseTimer)
        self._focus_tracker.found.connect(self._focus_found)
        self._focus_tracker.found.connect(self.focus_found)
        self.checkouts.listed.connect(self._checkouts_listed)
        self.checkouts.reported.connect(self._checkout_reported)

    @property
    def checks(self) -> list[Check]:
        return self._requests.checks

    def start(self) -> None:
        self._git_worker.run(partial(visits.leave_everywhere, self._engine))
        self.checkouts.reload()
        self._focus_tracker.start()

    def stop(self) -> None:
        if place := self.attention.present:
            self.checkouts.snapshot(
                place.checkout, self.capture_request(place, QUIT, leaving=True), lambda *_: None
            )
        self._focus_tracker.close()
        self.saves.close()
        self.checkouts.close()

    def capture_request(
        self, place: Place, trigger: str, *, leaving: bool = False, always: bool = False
    ) -> CaptureRequest:
        """Describe a snapshot to take. Asking for one from another window does not end the absence."""
        open_file, seen_at = self._open_files.get(place.checkout.id), self.attention.left_at(place)
        view = self._focus_tracker.view_of(place.checkout.path)
        return CaptureRequest(
            trigger, always=always, open_file=open_file, seen_at=seen_at, leaving=leaving, view=view
        )

    def shut_out(self, barrier: str) -> None:
        self._read_input()
        self.screen_exposed.emit()
        self._apply(self.attention.shut_out(self._engine.now(), barrier))

    def let_in(self, barrier: str) -> None:
        self._apply(self.attention.let_in(self._engine.now(), barrier))

    def hear_editor(self, request: dict[str, Any], reply: Reply) -> None:
        self._requests.answer(request, reply)

    def foresee(self, trigger: str) -> None:
        self._read_input()
        last = self.checkouts.place_in(self.last_checkout)
        self._apply(self.attention.foresee(self._engine.now(), trigger, last))

    def pause(self, until: float) -> None:
        self._apply(self.attention.pause(until))

    def look_for_work(self, found: Callable[[Place], object] = lambda _: None) -> None:
        """Withdraw the nudge if a change was saved where the user has gone, and tell `found` that place."""
        if not (arrival := self.attention.elsewhere):
            return
        asked, self._next_look_for_work = time.monotonic(), math.inf

        def take(is_changed: bool) -> None:
            now = time.monotonic()
            self._next_look_for_work = now + (now - asked) * _ROLL_SPACING
            if is_changed:
                found(arrival.place)
                self._apply(self.attention.worked(arrival.place))

        self.checkouts.find_saved_change(arrival.place, arrival.at, take)

    def _timer(self, action: object, interval: int = 0) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=interval)
        timer.timeout.connect(action)
        return timer

    def _attends(self, checkout_id: str) -> bool:
        self._read_input()
        return self.attention.attends(checkout_id)

    def _focus_found(self, focus: Focus) -> None:
        if focus.whereabouts is FocusKind.UNKNOWN:
            self.focus = replace(self.focus, in_terminal=self.focus.in_terminal or focus.in_terminal)
            self._schedule()
            return
        if focus.whereabouts is FocusKind.CALL:
            self.screen_exposed.emit()
        if focus.checkout != self.focus.checkout and self.focus.checkout:
            self._read_input()
            self.look_for_work()
            self.went_away.emit()
        if focus != self.focus:
            _log.debug("Focus: %s %s", focus.whereabouts.name, focus.checkout.path if focus.checkout else "")
            if focus.unwatched_root:
                self.unwatched_focused.emit(focus)
        self.focus = focus
        self.last_checkout = focus.checkout or self.last_checkout
        if focus.checkout and focus.file:
            self._open_files[focus.checkout.id] = focus.file
        if focus.checkout:
            self.saves.focus(focus.checkout, self._open_files.get(focus.checkout.id))
        self._tell_focus()

    def _tell_focus(self) -> None:
        focus, place = self.focus, self.checkouts.place_in(self.focus.checkout)
        not_yet_read = focus.checkout and not place
        whereabouts = FocusKind.ELSEWHERE if not_yet_read else focus.whereabouts
        self._apply(self.attention.focus(self._engine.now(), whereabouts, place, focus.fullscreen))

    def _poll(self) -> None:
        """Read the input time and the terminal's pane, since neither raises an event."""
        self._read_input()
        self._focus_tracker.log_reading()
        if time.monotonic() >= self._next_look_for_work:
            self.look_for_work()
        is_idle = self._focus_tracker.idle_seconds() >= self._engine.settings.attention.away_after
        if self.focus.in_terminal and not is_idle:
            self._focus_tracker.refresh()
        self._schedule()

    def _read_input(self) -> None:
        if self.attention.focused:
            idle, now = self._focus_tracker.idle_seconds(), self._engine.now()
            self._apply(self.attention.activity(now, now - idle))

    def _checkouts_listed(self, checkouts: list[Checkout]) -> None:
        self._focus_tracker.set_checkouts(checkouts)
        if (focused := self.attention.focused) and not self.checkouts.place_in(focused.checkout):
            self.focus = Focus(FocusKind.ELSEWHERE)
            self.attention.forget_focus()
        self._focus_tracker.refresh()

    def _checkout_reported(self, report: CheckoutReport, before: Place | None) -> None:
        attention, now = self.attention, self._engine.now()
        place, switch = report.position.place, report.position.switch
        attention.remember(place, report.last_seen)
        if before and before.branch.id != place.branch.id:
            self._open_files.pop(place.checkout.id, None)
            if switch and (switch.left or not switch.attended):  # or else the work goes on under a new name
                self._focus_tracker.reading.forget(place.checkout.path)
            if switch and switch.attended and switch.left:
                self.went_away.emit()
                self.last_checkout, self._left = place.checkout, {before: switch.left}
                evidence = _evidence(switch.left, report.left_noted_at, report.position.state)
                self._apply(attention.switched(now, before, place, evidence))
            else:
                self._apply(attention.moved(now, before, place, continues=not switch or switch.attended))
            self.saved.emit()
            self._focus_tracker.refresh()
        if before != place and self.focus.checkout and self.focus.checkout.id == place.checkout.id:
            self._tell_focus()

    def _departure_saved(
        self, place: Place, view: EditorView | None, captured: Captured, noted_at: float | None
    ) -> None:
        if captured.place.branch.id == place.branch.id:  # or else a switch came first, and has been reported
            self._left = {place: captured}
            evidence = _evidence(captured, noted_at, captured.snapshot.state)
            self._apply(self.attention.saved(self._engine.now(), place, evidence))
        self.saved.emit()
        self.departed.emit(captured.place)
        QTimer.singleShot(_REREAD_EDITOR_MS, self, partial(self._reread_editor, captured, view))

    def _reread_editor(self, captured: Captured, before: EditorView | None) -> None:
        """Read the editor again after a departure: some write their state only on losing the focus."""
        view = self._focus_tracker.view_of(captured.place.checkout.path)
        has_changed = view.reported != (before and before.reported) if view.reported else can_be_read(view)
        if has_changed and self.attention.present != captured.place:
            self.checkouts.reread_editor(captured, view, partial(self.departed.emit, captured.place))

    def _apply(self, effects: Iterable[rules.Effect]) -> None:
        for effect in effects:
            _log.debug("Decided: %s", type(effect).__name__)
            match effect:
                case rules.TakeSnapshot(place, trigger, seen_at, leaving):
                    capture_request = replace(
                        self.capture_request(place, trigger, leaving=leaving), seen_at=seen_at
                    )
                    saved = partial(self._departure_saved, place, capture_request.view)
                    # Two that are waiting for git would save the same files.
                    same = (place.branch.id, trigger, leaving)
                    self.checkouts.snapshot(place.checkout, capture_request, saved, key=same)
                case rules.Arrive(place):
                    self._stay_recorded_at = self._engine.now()
                    self._git_worker.run(partial(visits.arrive, self._engine, place, self._engine.now()))
                    self._rolling.start(_POLL_MS)  # not at once, so that a card is painted first
                case rules.OfferCard(place, away):
                    self.card_offered.emit(place, away)
                case rules.ShowNudge(place, ahead_of) if place in self._left:
                    self.nudge_due.emit(self._left[place], ahead_of)
                case rules.WithdrawNudge():
                    self.nudge_withdrawn.emit()
        self._schedule()

    def _schedule(self) -> None:
        attention = self.attention
        self.saves.sweeper.attended = attention.present.checkout.id if attention.present else None
        attention.utc_offset = time.localtime().tm_gmtoff
        if (deadline := attention.deadline) is not None:
            self._deciding.start(
                min(max(int((deadline - self._engine.now()) * 1000) + 1, 0), _LONGEST_TIMER_MS)
            )
        needs_polling = (attention.focused or self.focus.in_terminal) and not attention.is_shut_out
        if needs_polling and not self._polling.isActive():
            self._polling.start()

    def _roll(self) -> None:
        if not (place := self.attention.present):
            return
        view = self._focus_tracker.view_of(place.checkout.path)
        self.checkouts.roll(place.checkout, self._open_files.get(place.checkout.id), view, self._rolled)
        if (now := self._engine.now()) - self._stay_recorded_at >= _STAY_RECORD_SECONDS:
            self._stay_recorded_at = now
            self._git_worker.run(partial(visits.stay, self._engine, place, now))

    def _rolled(self, seconds: float) -> None:
        if not self._rolling.isActive():
            self._rolling.start(int(max(_ROLL_SECONDS, seconds * _ROLL_SPACING) * 1000))


def _evidence(left: Captured, noted_at: float | None, state: str | None) -> rules.Evidence:
    return rules.Evidence(left.unexplained, noted_at, state == "rebase", left.reading_seconds)
