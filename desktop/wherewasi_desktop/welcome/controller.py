"""The first run: watching the repositories that the user ticks, and setting up what they choose."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict
from PySide6.QtCore import QObject

from wherewasi.config import load_settings
from wherewasi.engine import Engine
from wherewasi.model.errors import WherewasiError
from wherewasi.model.health_checks import Check
from wherewasi.model.text import ago
from wherewasi.projects import watch_offers
from wherewasi.projects.discover import discover
from wherewasi.setup import first_run
from wherewasi.setup.first_run import Candidate
from wherewasi.setup.offers import Offer, find_offers
from wherewasi.setup.out_of_sight import out_of_sight
from wherewasi.system.guarded_folders import guarded_folders_for_code
from wherewasi.system.home import Home
from wherewasi_desktop.platforms.autostart import Autostart
from wherewasi_desktop.runtime.config_watcher import ConfigWatcher
from wherewasi_desktop.runtime.tray_status import refused_hotkeys
from wherewasi_desktop.runtime.workers import EngineWorker
from wherewasi_desktop.settings.login import LoginController
from wherewasi_desktop.welcome.views.offers import OfferRow
from wherewasi_desktop.welcome.views.window import WelcomeWindow
from wherewasi_desktop.widgets.theme import Theme, Tone

_COMMANDS = {"capture": "wherewasi prompt", "resume": "wherewasi card"}
_NONE_FOUND = "No repository was found in your home folder. Add the folder that holds yours."
_CUT_SHORT = "Not every folder was looked in. Add any that is missing."
_NO_TRAY = "Nothing is saved by itself until you start wherewasi tray."
_NO_KEYS = "Where a command is shown, no hotkey works. Choose one in Settings, or bind the command yourself."


class _Found(Struct, frozen=True):
    candidates: list[Candidate]
    is_complete: bool
    out_of_sight: list[Check]


class WelcomeController(QObject):
    def __init__(self, home: Home, theme: Theme, autostart: Autostart) -> None:
        super().__init__()
        self._home, self._presence = home, watch_offers.announce_welcome(home)
        self.window = window = WelcomeWindow(theme)
        self._store, self._search = EngineWorker(home, "store"), EngineWorker(home, "search")
        self._login, self._watcher = LoginController(window.login, autostart), ConfigWatcher(home.config_file)
        self._is_choosing = False
        window.add_folder.clicked.connect(
            lambda: window.choose("A repository, or a folder of them", self._add)
        )
        window.look_further.clicked.connect(self._look_further)
        window.start.clicked.connect(self._choose)
        self._watcher.changed.connect(self._follow_settings)
        self._follow_settings()
        self._store.run(lambda _: find_offers(home), self._show_offers, window.status_line.tell_error)
        self._search.run(_find, self._show_found, self._search_failed)
        window.look_further.setVisible(bool(guarded_folders_for_code()))

    def close(self, seconds: float | None = None) -> None:
        """With `seconds`, it waits that long for what the user chose, and not for the search."""
        self.window.hide()
        self._watcher.close()
        self._store.close(seconds)
        self._search.close(seconds and 0)
        self._presence.close()

    def _follow_settings(self) -> None:
        self._settings = load_settings(self._home.config_file)
        self.window.theme.set_mode(self._settings.theme)
        self._show_hotkeys(set())
        self._store.run(refused_hotkeys, self._show_hotkeys, self.window.tray_status.tell_error)

    def _show_hotkeys(self, refused: set[str] | None) -> None:
        wanted = {name: str(keys) for name, keys in asdict(self._settings.hotkeys).items() if keys}
        working = {name: keys for name, keys in wanted.items() if keys not in (refused or ())}
        self.window.show_hotkeys(_COMMANDS | working)
        no_keys = _NO_KEYS if _COMMANDS.keys() - working else ""
        self.window.tray_status.tell(_NO_TRAY if refused is None else no_keys, Tone.CAUTION)

    def _look_further(self) -> None:
        self.window.look_further.hide()
        self.window.status_line.tell("macOS may ask about each folder.")
        find = partial(_find, allowed=guarded_folders_for_code())
        self._search.run(find, self._show_found, self._search_failed)

    def _show_found(self, found: _Found) -> None:
        listed = {entry.root for entry in self.window.list.entries}  # the user may have unticked these
        self._list([each for each in found.candidates if each.root not in listed])
        self.window.out_of_sight.tell(" ".join(check.detail for check in found.out_of_sight))
        self.window.status_line.tell("" if found.is_complete else _CUT_SHORT)

    def _show_offers(self, offers: list[Offer]) -> None:
        for offer in offers:
            row = self.window.add_offer(offer.title, offer.about)
            row.button.clicked.connect(partial(self._set_up, offer, row))
            if offer.is_set_up:
                row.show_set_up("Set up already.")

    def _set_up(self, offer: Offer, row: OfferRow) -> None:
        def fail(error: WherewasiError) -> None:
            row.button.setEnabled(True)
            row.message.tell_error(error)

        row.button.setEnabled(False)
        row.message.tell("Setting up…")
        self._store.run(
            lambda _: offer.set_up(), lambda _: row.show_set_up(f"Set up. {offer.afterwards}"), fail
        )

    def _search_failed(self, error: WherewasiError) -> None:
        self._list([])
        self.window.status_line.tell_error(error)

    def _add(self, folder: str) -> None:
        self.window.status_line.tell("")
        self._store.run(
            lambda _: first_run.candidates_in(Path(folder))[::-1],
            partial(self._list, first=True),
            self.window.status_line.tell_error,
        )

    def _list(self, candidates: list[Candidate], first: bool = False) -> None:
        for each in candidates:
            used = ago(time.time() - each.used_at) if each.used_at else "missing"
            self.window.list.put(each.root, used, each.is_ticked, first)
        self.window.show_list(_NONE_FOUND)

    def _choose(self) -> None:
        if not self._is_choosing:
            self._is_choosing, ticks = True, self.window.list
            self.window.status_line.tell("Taking a first look…")
            task = partial(first_run.choose, ticked=ticks.roots(True), unticked=ticks.roots(False))
            self._store.run(task, self._chosen, self._not_chosen)

    def _chosen(self, failed: list[tuple[Path, WherewasiError]]) -> None:
        if not failed:
            self.window.close()
            return
        root, error = failed[0]
        more = f" and {len(failed) - 1} more" if failed[1:] else ""
        self._not_chosen(WherewasiError(f"Could not watch {root.name}{more}. {error.message}", error.hint))

    def _not_chosen(self, error: WherewasiError) -> None:
        self._is_choosing = False
        self.window.status_line.tell_error(error)


def _find(engine: Engine, allowed: Sequence[Path] = ()) -> _Found:
    for folder in allowed:
        # This waits for the user's answer to macOS's dialog, which the search has no time for.
        with suppress(OSError):
            os.scandir(folder).close()
    discovery = discover(Path.home(), allowed=allowed)
    candidates = first_run.candidates(engine, discovery.found)
    ticked = [each.root for each in candidates if each.is_ticked]
    return _Found(candidates, discovery.is_complete, out_of_sight(ticked))
