"""Carries out what the hotkeys, the menu and the command line ask, and finds which place they mean."""

from collections.abc import Callable
from pathlib import Path

from wherewasi.card.load import RecentBranch
from wherewasi.git.repository import enclosing_root
from wherewasi.model.cards import Card
from wherewasi.model.errors import NotFoundError
from wherewasi.model.notes import join_note
from wherewasi.model.places import Place
from wherewasi.system.paths import real_path
from wherewasi_desktop.app.switcher import Switcher
from wherewasi_desktop.attention.observer import AttentionObserver
from wherewasi_desktop.card.controller import CardController
from wherewasi_desktop.prompt.controller import PromptController
from wherewasi_desktop.runtime.window_process import WindowProcess
from wherewasi_desktop.runtime.workers import OnError
from wherewasi_desktop.search.open_request import OpenRequest


class Commands:
    def __init__(
        self,
        observer: AttentionObserver,
        prompt_controller: PromptController,
        card_controller: CardController,
        switcher: Switcher,
        windows: dict[str, WindowProcess],
        on_error: OnError,
    ) -> None:
        self._switcher, self._windows = switcher, windows
        self._observer, self._on_error = observer, on_error
        self._prompt_controller, self._card_controller = prompt_controller, card_controller
        self.recent: list[RecentBranch] = []

    def capture(self, folder: Path | None = None, fallback: Path | None = None) -> None:
        """Open the prompt. As with `wherewasi capture`, a note starts watching an unwatched repository."""
        if folder is None and self._prompt_controller.focus_pending_note():
            return
        self._act_on(folder, fallback, self._prompt_controller.ask, self._ask_unwatched)

    def resume(self, folder: Path | None = None, fallback: Path | None = None) -> None:
        self._act_on(folder, fallback, self._card_controller.open, self._resume_unwatched)

    def search(self, folder: Path | None = None, fallback: Path | None = None, query: str = "") -> None:
        """Open the switcher. With no repository at all, it searches every project."""
        place, unwatched = self._meant(folder, fallback)
        project = place.checkout.project if place else None
        named, other = (str(path) if path else None for path in (folder, unwatched))
        self._switcher.open(OpenRequest(query, project, named, other))

    def history(self, folder: Path | None = None, fallback: Path | None = None) -> None:
        place, unwatched = self._meant(folder, fallback)
        if place:
            self.history_of(place)
        else:
            self._windows["history"].open(fallback=str(unwatched) if unwatched else None)

    def history_of(self, place: Place) -> None:
        self._windows["history"].open(project_id=place.checkout.project.id, branch_id=place.branch.id)

    def edit_note(self, card: Card) -> None:
        text = join_note(None if card.drafted else card.hypothesis, card.next)
        text = "" if self._card_controller.focused_window.conceals else text
        current = self._observer.checkouts.place_in(card.place.checkout)
        if current and current.branch.id == card.place.branch.id:
            self._prompt_controller.ask(current, text)
        elif card.snapshots:
            self._prompt_controller.ask(card.place, text, card.snapshots[0].id)
        else:
            self._prompt_controller.ask(card.place.checkout.path)

    def _act_on(
        self,
        folder: Path | None,
        fallback: Path | None,
        watched: Callable[[Place], None],
        unwatched: Callable[[Path], None],
    ) -> None:
        place, folder = self._meant(folder, fallback)
        if place:
            watched(place)
        elif folder:
            unwatched(folder)
        else:
            self._on_error(
                NotFoundError(
                    "No repository is watched yet.",
                    "Choose “Watch a repository…” in the tray menu, or run `wherewasi watch` in one.",
                )
            )

    def _meant(self, folder: Path | None, fallback: Path | None) -> tuple[Place | None, Path | None]:
        """Return the watched place that a command means, and the folder to use if there is none."""
        observer = self._observer
        if folder := folder or observer.focus.unwatched_root:
            return self._place_at(folder), folder
        place = observer.checkouts.place_in(observer.last_checkout) or self._place_at(fallback)
        return place or self._most_recent(), fallback if fallback and enclosing_root(fallback) else None

    def _place_at(self, folder: Path | None) -> Place | None:
        root = enclosing_root(real_path(folder)) if folder else None
        return next((place for place in self._observer.checkouts.places if place.checkout.path == root), None)

    def _most_recent(self) -> Place | None:
        checkouts = self._observer.checkouts
        used = [checkouts.place_in(each.place.checkout) for each in self.recent]
        return next(filter(None, [*used, *checkouts.places]), None)

    def _ask_unwatched(self, folder: Path) -> None:
        self._prompt_controller.ask(enclosing_root(folder) or folder)

    def _resume_unwatched(self, folder: Path) -> None:
        self._card_controller.open_for_folder(folder, self._on_error)
