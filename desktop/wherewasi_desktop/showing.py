"""Showing the card: at once from the journal, then again with what git says now."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from wherewasi.engine import Engine
from wherewasi.model.cards import Card
from wherewasi.model.places import Place
from wherewasi.operations import resuming
from wherewasi.operations.capturing import mark_done
from wherewasi_desktop.platforms import IdleSource
from wherewasi_desktop.tasks import Lane, OnError
from wherewasi_desktop.windows.card import CardWindow
from wherewasi_desktop.windows.look import Look
from wherewasi_desktop.windows.placement import Corner

_ACTIVE_SECONDS_TO_FADE = 10
# A pause between keystrokes is still activity.
_STILL_ACTIVE_SECONDS = 2
_AFTER_PAINT_MS = 60


class Showing(QObject):
    note_wanted = Signal(object)
    retired = Signal()

    def __init__(
        self, engine: Engine, idle: IdleSource, store_lane: Lane, git_lane: Lane, look: Look, corner: Corner
    ) -> None:
        super().__init__()
        self._engine, self._idle, self._corner = engine, idle, corner
        self._store_lane, self._git_lane = store_lane, git_lane
        self.unasked, self.called = (CardWindow(look, takes_keyboard) for takes_keyboard in (False, True))
        self._window = self.unasked
        self._card: Card | None = None
        self._active_seconds = 0
        self._departures = 0
        self._ageing = QTimer(self, interval=1000)
        self._ageing.timeout.connect(self._age)
        for window in (self.unasked, self.called):
            window.note_wanted.connect(self._ask_for_note)
            window.done_wanted.connect(self._mark_done)

    def prepare(self, place: Place) -> None:
        """While the user is away, so that on their return little is left to lay out."""

        def lay_out(card: Card) -> None:
            if not self.unasked.isVisible():
                self.unasked.fill(card)
                self.unasked.fit()
                self.unasked.winId()

        self._store_lane.run(partial(resuming.recall, self._engine, place), lay_out)

    def offer(self, place: Place, away: float | None) -> None:
        """`away` is None where only the journal knows how long it was."""
        departures = self._departures

        def show_if_due(card: Card) -> None:
            card = card if away is None else replace(card, away_seconds=int(away))
            is_due = (
                away is not None or (card.away_seconds or 0) >= self._engine.settings.attention.away_after
            )
            if card.snapshot_count and is_due and departures == self._departures:
                self._show(self.unasked, card)

        self._store_lane.run(partial(resuming.recall, self._engine, place), show_if_due)

    def call(self, place: Place) -> None:
        self._store_lane.run(partial(resuming.recall, self._engine, place), partial(self._show, self.called))

    def call_for_folder(self, folder: Path, failed: OnError | None = None) -> None:
        self._git_lane.run(
            partial(resuming.resume, self._engine, folder), partial(self._show, self.called), failed
        )

    def withdraw(self) -> None:
        """A card that nobody asked for does not follow the user out of its branch."""
        self._departures += 1
        self.unasked.put_away()

    def hide_all(self) -> None:
        self.withdraw()
        self.called.put_away()

    def refresh(self) -> None:
        if self._card and self._window.isVisible():
            place = self._card.place
            fresh = partial(resuming.resume, self._engine, place.checkout.path, place.branch.name)
            # If git cannot be read, the stored card is still true.
            self._git_lane.run(fresh, self._update, lambda _: None)

    def _show(self, window: CardWindow, card: Card) -> None:
        if window is not self._window:
            self._window.put_away()
        self._window, self._card, self._active_seconds = window, card, 0
        window.fill(card)
        self._corner.show(window)
        self._ageing.start()
        QTimer.singleShot(_AFTER_PAINT_MS, self, self.refresh)

    def _update(self, card: Card) -> None:
        shown = self._card
        if shown and shown.place.branch.id == card.place.branch.id and self._window.isVisible():
            self._card = replace(card, away_seconds=shown.away_seconds, made_at=shown.made_at)
            if self._card != shown:
                self._window.fill(self._card)
                self._corner.refit(self._window)

    def _age(self) -> None:
        window = self._window
        if not window.isVisible():
            self._ageing.stop()
        elif window.underMouse() or (window.takes_keyboard and window.isActiveWindow()):
            self._active_seconds = min(self._active_seconds, _ACTIVE_SECONDS_TO_FADE - 3)
        elif (self._idle.seconds() or 0) < _STILL_ACTIVE_SECONDS:
            self._active_seconds += 1
            if self._active_seconds >= _ACTIVE_SECONDS_TO_FADE:
                window.fade()

    def _ask_for_note(self) -> None:
        self._window.put_away()
        self.note_wanted.emit(self._card)

    def _mark_done(self) -> None:
        def retire(place: Place) -> Card:
            mark_done(self._engine, place)
            return resuming.recall(self._engine, place)

        def show_result(card: Card) -> None:
            self._update(card)
            self.retired.emit()

        if self._card:
            self._store_lane.run(partial(retire, self._card.place), show_result)
