"""The tray's side of the threads: the list for its menu, and the switcher, made when first needed."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from wherewasi.engine import Engine
from wherewasi.model.places import Place
from wherewasi.model.threads import Thread
from wherewasi.threads.places import known_place
from wherewasi_desktop.app.notices import Notices
from wherewasi_desktop.card.controller import CardController
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.search.open_request import OpenRequest
from wherewasi_desktop.search.thread_source import ThreadSource
from wherewasi_desktop.widgets.theme import Theme

if TYPE_CHECKING:
    from wherewasi_desktop.search.controller import SearchController

_PREPARE_MS = 2000


class Switcher(QObject):
    marked_done = Signal()
    put_away = Signal()

    def __init__(
        self,
        engine: Engine,
        store_worker: WorkerThread,
        git_worker: WorkerThread,
        cards: CardController,
        notices: Notices,
        theme: Theme,
    ) -> None:
        super().__init__()
        self._engine, self._git_worker, self._theme = engine, git_worker, theme
        self._cards, self._notices = cards, notices
        self.source = ThreadSource(engine, store_worker)
        self._preparing = QTimer(self, singleShot=True, interval=_PREPARE_MS)
        self._preparing.timeout.connect(self._prepare)
        self.source.changed.connect(self._preparing.start)

    @property
    def threads(self) -> list[Thread]:
        return [thread for thread in self.source.threads or () if not thread.folded]

    @cached_property
    def controller(self) -> "SearchController":
        from wherewasi_desktop.search.controller import SearchController

        controller = SearchController(self._engine, self.source, self._git_worker, self._theme)
        controller.card_wanted.connect(self._show_card)
        controller.marked_done.connect(self.marked_done)
        controller.window.dismissed.connect(self.put_away)
        controller.going_back.switched.connect(controller.put_away)
        controller.going_back.remarked.connect(self._notices.say)
        controller.going_back.failed.connect(self._notices.say_error)
        return controller

    def open(self, request: OpenRequest) -> None:
        self._cards.hide_all()  # it would float over the window
        self.controller.open(request)

    def open_card(self, place: Place) -> None:
        find = partial(known_place, self._engine, place)
        self._git_worker.run(find, self._cards.open, self._notices.say_error)

    def conceal(self, wanted: bool) -> None:
        if self._is_made:
            self.controller.window.conceal(wanted)

    def close(self) -> None:
        self._preparing.stop()
        if self._is_made:
            self.controller.close()
        self.source.close()

    @property
    def _is_made(self) -> bool:
        return "controller" in vars(self)

    def _prepare(self) -> None:
        """Make the window ahead of the hotkey, once there is something to switch between."""
        if len(self.threads) > 1 and not self._is_made:
            self.controller.prepare()

    def _show_card(self, place: Place) -> None:
        self.controller.put_away()
        self._cards.open(place)
