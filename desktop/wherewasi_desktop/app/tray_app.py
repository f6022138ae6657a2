"""Builds the tray app's parts and connects their signals. Start reading here."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict
from PySide6.QtCore import QCoreApplication, QObject, QTimer

from wherewasi.capture.versions import prune_if_due
from wherewasi.card.load import RecentBranch, recent_branches
from wherewasi.engine import Engine
from wherewasi.local_history.discards import Discard
from wherewasi.model.focus import FocusKind
from wherewasi.model.health_checks import Check
from wherewasi.system import tray_client
from wherewasi.system.heap import give_back_free_memory
from wherewasi_desktop.app.announcer import Announcer
from wherewasi_desktop.app.commands import Commands
from wherewasi_desktop.app.first_run import FirstRun
from wherewasi_desktop.app.hotkeys import Hotkeys
from wherewasi_desktop.app.notices import Notices
from wherewasi_desktop.app.pause import Pause
from wherewasi_desktop.app.server_process import ServerProcess
from wherewasi_desktop.app.switcher import Switcher
from wherewasi_desktop.app.tray_icon import TrayIcon, TrayState
from wherewasi_desktop.app.worker_timer import WorkerTimer
from wherewasi_desktop.attention.observer import AttentionObserver
from wherewasi_desktop.attention.reminders import Reminders
from wherewasi_desktop.card.controller import CardController
from wherewasi_desktop.card.discard_notice import DiscardNotice
from wherewasi_desktop.platforms import Desktop
from wherewasi_desktop.prompt.controller import PromptController
from wherewasi_desktop.prompt.note_saver import NoteSaver
from wherewasi_desktop.runtime.config_watcher import ConfigWatcher
from wherewasi_desktop.runtime.single_instance import Reply
from wherewasi_desktop.runtime.tray_status import RETRY_SERVER
from wherewasi_desktop.runtime.window_process import WindowProcess
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.sync.background_sync import BackgroundSync
from wherewasi_desktop.widgets.placement import Corner
from wherewasi_desktop.widgets.theme import Theme

if TYPE_CHECKING:
    from wherewasi_desktop.app.live_witness import LiveWitness

_RECENT_BRANCHES = 5
_SETTINGS_SETTLE_MS = 300
# A panel often starts a little after us.
_GREETING_MS = 8000
_HOUSEKEEPING_MS = 60_000
_LARGE_WINDOWS = ("history", "settings", "welcome", "pairing")


class TrayApp(QObject):
    def __init__(self, engine: Engine, desktop: Desktop) -> None:
        super().__init__()
        self._engine, self._desktop = engine, desktop
        self._theme, corner = Theme(engine.settings.theme, desktop.windowing), Corner()
        self.notices = Notices(engine.home.data_dir, self._theme, corner)
        self._store_worker = WorkerThread("store", self.notices.report_failure)
        self._git_worker = WorkerThread("git", self.notices.report_failure)
        self.observer = AttentionObserver(engine, desktop, self._git_worker, self.notices.report_failure)
        self._saver = NoteSaver(engine, self.observer, self._store_worker, self._git_worker)
        self.prompt_controller = PromptController(self.observer, self._saver, self._theme, corner)
        self.card_controller = CardController(
            engine, desktop.idle, self._store_worker, self._git_worker, self._theme, corner
        )
        self.discard_notice = DiscardNotice(engine, self._git_worker, self._theme, corner)
        self._windows = {
            name: WindowProcess(engine.home, name, self.notices.say_error) for name in _LARGE_WINDOWS
        }
        for window in self._windows.values():
            window.opening.connect(self._theme.windowing.lend_keyboard)
            window.opening.connect(self.card_controller.withdraw)  # it would float over the window
        self._reminders = Reminders(engine, self.observer.foresee)
        self.first_run = FirstRun(
            engine,
            self.observer,
            self._git_worker,
            self.notices,
            self._theme,
            corner,
            self._windows["welcome"].open,
        )
        self._worker_timer, self._server = WorkerTimer(engine), ServerProcess(engine.home)
        self._pause = Pause(engine)
        self._sync = BackgroundSync(engine, self._store_worker, self._pause.is_on)
        self.switcher = Switcher(
            engine, self._store_worker, self._git_worker, self.card_controller, self.notices, self._theme
        )
        self.commands = Commands(
            self.observer,
            self.prompt_controller,
            self.card_controller,
            self.switcher,
            self._windows,
            self.notices.say_error,
        )
        self.tray = TrayIcon(engine.now, self._theme)
        self._config_watcher = ConfigWatcher(engine.home.config_file, _SETTINGS_SETTLE_MS)
        self._hotkeys = Hotkeys(desktop, self.commands)
        self._announcer = Announcer(self.notices, self._hotkeys, self.observer, self._problems)
        self._housekeeping = QTimer(self, interval=_HOUSEKEEPING_MS)
        self._witness: LiveWitness | None = None
        self._connect()

    @property
    def checks(self) -> list[Check]:
        sources = (self._desktop.focus, self._desktop.idle, self._desktop.lock, self.tray)
        desktop = [*(source.status for source in sources if source), *self._desktop.checks()]
        parts = (self.observer, self.observer.checkouts, self._reminders, self.notices, self._server)
        return [
            *desktop,
            *self._hotkeys.checks,
            *(check for it in (*parts, self._sync) for check in it.checks),
        ]

    def start(self) -> None:
        self._pause.read_file()
        self._apply_settings()
        self.observer.start()
        self._keep_house()
        self._housekeeping.start()
        self.first_run.start()
        QTimer.singleShot(_GREETING_MS, self, self._greet)

    def stop(self) -> None:
        self._housekeeping.stop()
        self.tray.close()
        for window in self._windows.values():
            window.close()
        self.switcher.close()
        self._reminders.close()
        self._sync.close()
        self.card_controller.close()
        self.observer.stop()
        self._config_watcher.close()
        self._finish_writing()
        self._server.close()
        self._desktop.close()

    def _finish_writing(self) -> None:
        self.prompt_controller.finish()
        self._git_worker.close()
        self._store_worker.close()

    def answer(self, request: dict[str, Any], reply: Reply) -> None:
        if request.get("request") == tray_client.EDITOR:
            self.observer.hear_editor(request, reply)
            return
        if request.get("request") == tray_client.LIVE:
            reply({"facts": self._witness_facts(request.get("action"))})
            return
        folder, fallback = (
            Path(path) if (path := request.get(key)) else None for key in ("folder", "fallback")
        )
        actions: dict[object, Callable[[], None]] = {
            tray_client.WAKE: self._announcer.say_running,
            tray_client.QUIT: QCoreApplication.exit,
            tray_client.RELOAD: self._reload,
            tray_client.AGENTS: self._agents_changed,
            tray_client.PROMPT: partial(self.commands.capture, folder, fallback),
            tray_client.CARD: partial(self.commands.resume, folder, fallback),
            tray_client.FIND: partial(self.commands.search, folder, fallback, request.get("query") or ""),
            tray_client.HISTORY: partial(self.commands.history, folder, fallback),
            tray_client.SETTINGS: self._windows["settings"].open,
            tray_client.WELCOME: self._windows["welcome"].open,
            RETRY_SERVER: self._server.retry,
        }
        if action := actions.get(request.get("request")):
            action()
        checks = [asdict(check) for check in self.checks]
        reply({"pid": os.getpid(), "checks": checks, "server": asdict(self._server.state)})

    def _witness_facts(self, action: object) -> dict[str, Any]:
        """Tell `doctor --live` what has happened since it began."""
        from wherewasi_desktop.app.live_witness import LiveWitness

        if self._witness is None or action == "begin":
            self._witness = LiveWitness(self._desktop, self.observer, self._hotkeys, self.card_controller)
        facts = self._witness.report(self.checks)
        if action == "end":
            self._witness = None
        return facts

    def _reload(self) -> None:
        """Read the pause and the watched checkouts again, since a command has changed them."""
        self._pause.read_file()
        self.observer.checkouts.reload()
        self._sync.consider()

    def _agents_changed(self) -> None:
        self.switcher.source.read_journal()
        self.card_controller.refresh()
        self._sync.stored()

    def _connect(self) -> None:
        observer, card_controller = self.observer, self.card_controller
        if self._desktop.lock:
            self._desktop.lock.start(observer.shut_out, self._let_in)
        self._desktop.changes.listeners.append(self._desktop_changed)
        self._desktop.outlive_display(self._finish_writing)
        observer.card_offered.connect(card_controller.offer)
        observer.departed.connect(card_controller.prepare)
        observer.went_away.connect(card_controller.withdraw)
        observer.saved.connect(self.notices.clear_failure)
        card_controller.buttons.note_wanted.connect(self.commands.edit_note)
        card_controller.buttons.history_wanted.connect(self.commands.history_of)
        card_controller.buttons.remarked.connect(self.notices.say)
        card_controller.buttons.failed.connect(self.notices.say_error)
        card_controller.buttons.explored_unseen.connect(self._announcer.say_explored)
        observer.screen_exposed.connect(card_controller.hide_all)
        self._saver.noted.connect(card_controller.refresh)
        self._saver.noted.connect(self.notices.clear_failure)
        written = (
            self._saver.noted,
            self._saver.snapshot_saved,
            card_controller.buttons.marked_done,
            self.switcher.marked_done,
        )
        for signal in (observer.saved, observer.checkouts.caught_up, *written):
            signal.connect(self._read_recent)
            signal.connect(self._sync.stored)
        observer.checkouts.listed.connect(self._read_recent)
        observer.checkouts.listed.connect(self._update_tray)
        observer.checkouts.reported.connect(self._update_tray)
        observer.checkouts.caught_up.connect(self.switcher.source.clone_changed)
        self.switcher.source.changed.connect(self._update_tray)
        self._connect_sync()
        self._connect_local_history()
        self.notices.changed.connect(self._update_tray)
        self._server.changed.connect(self._update_tray)
        self._server.failed.connect(self.notices.say_error)
        self._pause.changed.connect(self._pause_until)
        self._pause.failed.connect(self.notices.say_error)
        self.switcher.put_away.connect(self._give_back_room)
        self._connect_menu()
        self._config_watcher.changed.connect(self._reread_settings)
        self._housekeeping.timeout.connect(self._keep_house)
        self._housekeeping.timeout.connect(lambda: self._store_worker.run(self._worker_timer.start_if_due))
        self._housekeeping.timeout.connect(self._give_back_room)

    def _connect_menu(self) -> None:
        tray = self.tray
        tray.capture_wanted.connect(self.commands.capture)
        tray.card_wanted.connect(self.commands.resume)
        tray.search_wanted.connect(self.commands.search)
        tray.settings_wanted.connect(self._windows["settings"].open)
        tray.thread_wanted.connect(self.switcher.open_card)
        tray.watch_wanted.connect(self._windows["welcome"].open)
        tray.pairing_wanted.connect(self._windows["pairing"].open)
        tray.pause_toggled.connect(self._pause.toggle)
        tray.presenting_toggled.connect(self._toggle_presenting)
        tray.problems_wanted.connect(self._announcer.say_problems)
        tray.quit_wanted.connect(QCoreApplication.exit)

    def _connect_sync(self) -> None:
        sync = self._sync
        self.observer.card_offered.connect(sync.returned)
        self.card_controller.opened_by_user.connect(sync.returned)
        sync.arrived.connect(self.card_controller.catch_up)
        sync.arrived.connect(self._read_recent)
        sync.changed.connect(self._update_tray)
        sync.refused.connect(self.notices.say_error)

    def _connect_local_history(self) -> None:
        notice = self.discard_notice
        self.observer.saves.discarded.connect(self._announce_discard)
        self.observer.screen_exposed.connect(notice.withdraw)
        notice.brought_back.connect(self.notices.say)
        notice.brought_back.connect(self.card_controller.refresh)
        notice.failed.connect(self.notices.say_error)

    def _announce_discard(self, discard: Discard) -> None:
        settings, observer = self._engine.settings, self.observer
        is_exposed = settings.presenting or observer.focus.whereabouts is FocusKind.CALL
        is_unwanted = self._pause.is_on() or observer.attention.is_shut_out or is_exposed
        if settings.attention.discard_notice and not is_unwanted:
            self.discard_notice.show(discard)
        self.card_controller.refresh()
        self._sync.stored()

    def _let_in(self, barrier: str) -> None:
        self.observer.let_in(barrier)
        self._sync.woke()

    def _reread_settings(self) -> None:
        if self._engine.settings != self._engine.reload_settings():
            self._apply_settings()

    def _apply_settings(self) -> None:
        settings = self._engine.settings
        self.observer.attention.settings = settings.attention
        self._reminders.apply_settings()
        self._server.apply(settings.serve)
        self._sync.consider()
        self.card_controller.conceal(settings.presenting)
        self.switcher.conceal(settings.presenting)
        if settings.presenting:
            self.discard_notice.withdraw()
        self.prompt_controller.conceals = settings.presenting
        self._theme.set_mode(settings.theme)
        self._bind_hotkeys()
        self._update_tray()
        # A permission that was refused is the user's choice, so it marks the icon but is said only once.
        # The server and sync tell of their own failures.
        told = {it.detail for it in (*self._desktop.checks(), *self._server.checks, *self._sync.problems)}
        if {*self._problems()} - told and self._desktop.focus.status.ok:
            self._announcer.say_problems()

    def _desktop_changed(self) -> None:
        self.observer.attention.sees_focus = self._desktop.focus.status.ok
        self._bind_hotkeys()
        self._update_tray()

    def _bind_hotkeys(self) -> None:
        self._hotkeys.bind(self._engine.settings.hotkeys)
        self.prompt_controller.hotkey_name = self._hotkeys.bound.get("capture")

    def _problems(self) -> list[str]:
        """List what the user can put right. A desktop's limits are left to `doctor` and the greeting."""
        hotkeys = self._hotkeys.checks if self._desktop.focus.status.ok else []
        parts = (self.observer.checkouts, self._reminders, self.notices, self._server)
        checks = [*hotkeys, *self._desktop.checks(), *(check for part in parts for check in part.checks)]
        checks += self._sync.problems
        settings = [f"{problem.message} {problem.hint}" for problem in self._engine.settings.problems]
        return list(dict.fromkeys(settings + [check.detail for check in checks if not check.ok]))

    def _greet(self) -> None:
        if not self.first_run.is_welcoming:
            self._announcer.greet((self._desktop.focus.status, *self._desktop.checks(), self.tray.status))

    def _keep_house(self) -> None:
        """Pick up what raises no event, such as a disk that is mounted again. It runs no git by itself."""
        self._config_watcher.watch()
        self._reread_settings()
        self.observer.checkouts.reload()
        self._read_recent()
        self._sync.consider()

    def _give_back_room(self) -> None:
        """Drop old versions, and free the memory that is not in use."""
        self._store_worker.run(partial(prune_if_due, self._engine))
        self._store_worker.run(self._engine.store.drop_cached_pages)
        self._store_worker.run(give_back_free_memory)

    def _read_recent(self, *_: object) -> None:
        def take(recent: list[RecentBranch]) -> None:
            self.commands.recent = recent
            self.prompt_controller.recent = [each.place for each in recent]

        read = partial(recent_branches, self._engine, _RECENT_BRANCHES)
        self._store_worker.run(read, take, key=self)
        self.switcher.source.read_journal()

    def _update_tray(self, *_: object) -> None:
        settings, keys = self._engine.settings, self._hotkeys.bound
        state = TrayState(
            threads=self.switcher.threads,
            capture_key=keys.get("capture", ""),
            resume_key=keys.get("resume", ""),
            search_key=keys.get("search", ""),
            paused_until=self._pause.until if self._pause.is_on() else None,
            problems=len(self._problems()),
            presenting=settings.presenting,
            has_presented=settings.has_presented,
            is_serving=settings.serve.enabled,
            watches_nothing=not self.observer.checkouts.places,
        )
        self.tray.show_state(state)

    def _toggle_presenting(self) -> None:
        from wherewasi.config.save import save_settings

        wanted = {"presenting": not self._engine.settings.presenting}
        save = partial(save_settings, self._engine.home.config_file, "appearance", wanted)
        self._store_worker.run(save, lambda _: self._reread_settings(), self.notices.say_error)

    def _pause_until(self, until: float) -> None:
        self.observer.pause(until)
        self._sync.consider()
        if until:
            self.discard_notice.withdraw()
            self.card_controller.withdraw()
        self._update_tray()
