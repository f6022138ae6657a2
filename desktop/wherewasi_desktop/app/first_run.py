"""Opens the welcome window at the first run, and offers to watch a repository that an editor shows."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from wherewasi.engine import Engine
from wherewasi.model.focus import Focus
from wherewasi.model.places import Checkout
from wherewasi.projects import watch, watch_offers
from wherewasi_desktop.app.notices import Notices
from wherewasi_desktop.attention.observer import AttentionObserver
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.widgets.placement import Corner
from wherewasi_desktop.widgets.text import short_path
from wherewasi_desktop.widgets.theme import Theme

if TYPE_CHECKING:
    from wherewasi_desktop.welcome.views.watch_offer import OfferWindow

# Passing through a window on the way to another must not use up the only offer.
_STAY_MS = 2000
# The welcome window's process needs a moment before it can say that it is open.
_LAUNCH_MS = 10_000


class FirstRun:
    def __init__(
        self,
        engine: Engine,
        observer: AttentionObserver,
        git_worker: WorkerThread,
        notices: Notices,
        theme: Theme,
        corner: Corner,
        open_welcome: Callable[[], None],
    ) -> None:
        self._engine = engine
        self._observer = observer
        self._git_worker = git_worker
        self._notices = notices
        self._theme, self._corner, self._open_welcome = theme, corner, open_welcome
        self.offer: OfferWindow | None = None
        self._offered = Path()
        self._settled: set[Path] = set()
        self._launching = QTimer(observer, singleShot=True, interval=_LAUNCH_MS)
        self.staying = QTimer(observer, singleShot=True, interval=_STAY_MS)
        self.staying.timeout.connect(self._consider)
        observer.unwatched_focused.connect(self._notice)
        observer.checkouts.listed.connect(self._withdraw_if_watched)
        observer.screen_exposed.connect(self._withdraw)

    @property
    def is_welcoming(self) -> bool:
        return self._launching.isActive() or watch_offers.is_welcome_open(self._engine.home)

    def start(self) -> None:
        self._git_worker.run(partial(watch_offers.claim_welcome, self._engine), self._welcome)

    def _welcome(self, is_due: bool) -> None:
        if is_due:
            self._launching.start()
            self._open_welcome()

    def _notice(self, focus: Focus) -> None:
        if focus.editor and focus.unwatched_root not in self._settled:
            self.staying.start()

    def _due(self) -> Path | None:
        """Return the unwatched repository in the focused editor, if now is a good time to ask about it."""
        focus, attention, now = self._observer.focus, self._observer.attention, self._engine.now()
        settings, local = self._engine.settings, time.localtime(now)
        quiet_hours = settings.attention.quiet_hours
        is_unwelcome = (
            (quiet_hours is not None and quiet_hours.covers(local.tm_hour * 60 + local.tm_min))
            or now < attention.paused_until
            or attention.is_shut_out
            or settings.presenting
            or focus.fullscreen
            or self.is_welcoming
            or (self.offer is not None and self.offer.isVisible())
        )
        is_new = focus.editor and focus.unwatched_root not in self._settled
        return focus.unwatched_root if is_new and not is_unwelcome else None

    def _consider(self) -> None:
        if root := self._due():
            self._git_worker.run(
                partial(watch_offers.may_offer, self._engine, root), partial(self._ask, root)
            )

    def _ask(self, root: Path, may_offer: bool) -> None:
        if root != self._due():
            return
        self._settled.add(root)
        if may_offer:
            self._git_worker.run(partial(watch_offers.settle, self._engine, [root]))
            self._offered, window = root, self._window()
            window.fill(short_path(root))
            self._corner.show(window)

    def _window(self) -> "OfferWindow":
        if self.offer is None:
            from wherewasi_desktop.welcome.views.watch_offer import OfferWindow

            self.offer = OfferWindow(self._theme)
            self.offer.accepted.connect(self._accept)
        return self.offer

    def _withdraw(self) -> None:
        if self.offer:
            self.offer.put_away()

    def _withdraw_if_watched(self, checkouts: list[Checkout]) -> None:
        if any(each.path == self._offered for each in checkouts):
            self._withdraw()

    def _accept(self) -> None:
        def confirm(watched: watch.Watched) -> None:
            name = watched.checkouts[0].project.name
            self._notices.say(f"Watching {name}.", "Its card appears when you come back to it.")

        self._withdraw()
        task = partial(watch.watch, self._engine, self._offered)
        self._git_worker.run(task, confirm, self._notices.say_error)
