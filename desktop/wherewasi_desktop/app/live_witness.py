"""Notes what happens on the desktop while `doctor --live` runs."""

from typing import Any

from msgspec.structs import asdict
from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from wherewasi.model import live_check
from wherewasi.model.focus import Focus, FocusKind
from wherewasi.model.health_checks import Check
from wherewasi.model.live_check import LiveFacts
from wherewasi.model.snapshots import FOCUS
from wherewasi_desktop.app.hotkeys import Hotkeys
from wherewasi_desktop.attention.observer import AttentionObserver
from wherewasi_desktop.card.controller import CardController
from wherewasi_desktop.platforms import Desktop


class LiveWitness(QObject):
    """Each run has its own, which listens for as long as it exists."""

    def __init__(
        self, desktop: Desktop, observer: AttentionObserver, hotkeys: Hotkeys, cards: CardController
    ) -> None:
        super().__init__()
        self._observer, self._cards = observer, cards
        self._facts = LiveFacts(
            desktop=f"{type(desktop.focus).__name__} on {QGuiApplication.platformName()}",
            watches_any=bool(observer.checkouts.places),
            hotkey=hotkeys.bound.get("resume"),
        )
        self._last_in_editor: Focus | None = None
        self._is_in_editor = False
        observer.focus_found.connect(self._see_focus)
        hotkeys.pressed.connect(self._see_hotkey)
        going_back = cards.buttons.going_back
        going_back.started.connect(self._look_at_card)  # it may be gone before the next report
        going_back.switched.connect(self._see_card_leave)
        going_back.opened.connect(self._see_opened)
        going_back.stopped.connect(self._see_not_opened)
        going_back.failed.connect(self._see_not_opened)
        if _is_editor_at_work(observer.focus):  # the command runs in the editor's own terminal
            self._see_focus(observer.focus)

    def report(self, checks: list[Check]) -> dict[str, Any]:
        self._look_at_card()
        facts = self._facts
        facts.is_back_in_editor |= facts.going_back == live_check.OPENED and self._is_in_editor
        facts.failed_checks = sorted({check.name for check in checks if not check.ok})
        return asdict(facts)

    def _look_at_card(self) -> None:
        facts, window = self._facts, self._cards.focused_window
        if window.isVisible() and window.windowHandle().isExposed():
            facts.is_card_shown = True
            facts.card_has_keyboard |= window.isActiveWindow()
            facts.is_card_checked |= self._cards.is_checked

    def _see_focus(self, focus: Focus) -> None:
        if focus.whereabouts is FocusKind.UNKNOWN:
            return
        facts = self._facts
        self._is_in_editor = _is_editor_at_work(focus)
        if self._is_in_editor:
            self._last_in_editor = focus
            facts.editor = focus.editor or "one whose cursors are not read"
            facts.knows_file |= focus.file is not None
            return
        if (kind := _kind_of(focus)) not in facts.others_seen:
            facts.others_seen.append(kind)
        if self._last_in_editor and not facts.has_left_editor:
            facts.has_left_editor = True
            self._save_place(self._last_in_editor)

    def _save_place(self, focus: Focus) -> None:
        """Give Take me back a place to go to. A move to a terminal in the same checkout would save none."""
        checkouts = self._observer.checkouts
        if place := checkouts.place_in(focus.checkout):
            checkouts.snapshot(place.checkout, self._observer.capture_request(place, FOCUS), lambda *_: None)

    def _see_hotkey(self, name: str) -> None:
        self._facts.is_hotkey_pressed |= name == "resume"

    def _see_card_leave(self, _place: object) -> None:
        """Forget the focus, so that only a window that comes to the front from now on counts."""
        self._is_in_editor = False

    def _see_opened(self, has_file: bool) -> None:
        self._facts.going_back = live_check.OPENED if has_file else live_check.NOT_OPENED

    def _see_not_opened(self, *_: object) -> None:
        self._facts.going_back = live_check.NOT_OPENED


def _is_editor_at_work(focus: Focus) -> bool:
    return focus.whereabouts is FocusKind.WORK and (focus.editor is not None or not focus.in_terminal)


def _kind_of(focus: Focus) -> str:
    if focus.editor:
        return live_check.UNWATCHED if focus.unwatched_root else live_check.UNPLACED
    return live_check.OTHER
