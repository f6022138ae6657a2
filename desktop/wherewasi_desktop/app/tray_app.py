"""Builds the tray app's parts and connects their signals. Start reading here."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, QTimer
from PySide6.QtWidgets import QFileDialog

from wherewasi.capture.versions import prune_if_due
from wherewasi.card.load import RecentBranch, recent_branches
from wherewasi.engine import Engine
from wherewasi.local_history.discards import Discard
from wherewasi.model.errors import WherewasiError
from wherewasi.model.focus import FocusKind
from wherewasi.model.health_checks import Check
from wherewasi.model.places import Place
from wherewasi.model.text import HOUR, counted
from wherewasi.projects import watch
from wherewasi.system import pause_file, tray_client
from wherewasi.system.heap import give_back_free_memory
from wherewasi_desktop.app.commands import Commands
from wherewasi_desktop.app.first_run import FirstRun
from wherewasi_desktop.app.hotkeys import Hotkeys
from wherewasi_desktop.app.notices import Notices
from wherewasi_desktop.app.server_process import ServerProcess
from wherewasi_desktop.app.switcher import Switcher
from wherewasi_desktop.app.tray_icon import TrayIcon, TrayState
from wherewasi_desktop.app.worker_timer import WorkerTimer
from wherewasi_desktop.attention.observer import AttentionObserver
from wherewasi_desktop.attention.reminders import Reminders
from wherewasi_desktop.card.controller import CardController
from wherewasi_desktop.card.discard_notice import DiscardNotice
from wherewasi_desktop.card.explore.state import ExploreRun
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
        self._sync = BackgroundSync(engine, self._store_worker, self._is_paused)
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
        self._chooser: QFileDialog | None = None
        self._stored_pause: float | None = None
        self._housekeeping = QTimer(self, interval=_HOUSEKEEPING_MS)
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
        self._read_pause()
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
        folder, fallback = (
            Path(path) if (path := request.get(key)) else None for key in ("folder", "fallback")
        )
        actions: dict[object, Callable[[], None]] = {
            tray_client.WAKE: self._wake,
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
        checks = [vars(check) for check in self.checks]
        reply({"pid": os.getpid(), "checks": checks, "server": vars(self._server.state)})

    def _reload(self) -> None:
        """Read the pause and the watched checkouts again, since a command has changed them."""
        self._read_pause()
        self.observer.checkouts.reload()
        self._sync.consider()

    def _agents_changed(self) -> None:
        self.switcher.source.read_journal()
        self.card_controller.refresh()
        self._sync.stored()

    def _connect(self) -> None:
        observer, tray, card_controller = self.observer, self.tray, self.card_controller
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
        card_controller.buttons.explored_unseen.connect(self._announce)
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
        observer.checkouts.caught_up.connect(self.switcher.source.clone_changed)
        self.switcher.source.changed.connect(self._update_tray)
        self._connect_sync()
        self._connect_local_history()
        self.notices.changed.connect(self._update_tray)
        self._server.changed.connect(self._update_tray)
        self._server.failed.connect(self.notices.say_error)
        tray.capture_wanted.connect(self.commands.capture)
        tray.card_wanted.connect(self.commands.resume)
        tray.explore_wanted.connect(self.commands.explore)
        tray.search_wanted.connect(self.commands.search)
        tray.history_wanted.connect(self.commands.history)
        tray.settings_wanted.connect(self._windows["settings"].open)
        tray.thread_wanted.connect(self.switcher.open_card)
        tray.watch_wanted.connect(self._choose_folder)
        tray.pairing_wanted.connect(self._windows["pairing"].open)
        tray.pause_toggled.connect(self._toggle_pause)
        tray.presenting_toggled.connect(self._toggle_presenting)
        tray.problems_wanted.connect(self._show_problems)
        tray.quit_wanted.connect(QCoreApplication.exit)
        self._config_watcher.changed.connect(self._reread_settings)
        self._housekeeping.timeout.connect(self._keep_house)
        self._housekeeping.timeout.connect(lambda: self._store_worker.run(self._worker_timer.start_if_due))
        self._housekeeping.timeout.connect(lambda: self._store_worker.run(self._give_back_room))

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
        is_unwanted = self._is_paused() or observer.attention.is_shut_out or is_exposed
        if settings.attention.discard_notice and not is_unwanted:
            self.discard_notice.show(discard)
        self.card_controller.refresh()
        self._sync.stored()

    def _let_in(self, barrier: str) -> None:
        self.observer.let_in(barrier)
        self._sync.woke()

    def _is_paused(self) -> bool:
        return self.observer.attention.paused_until > self._engine.now()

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
            self._show_problems()

    def _desktop_changed(self) -> None:
        self.observer.attention.sees_focus = self._desktop.focus.status.ok
        self._bind_hotkeys()
        self._update_tray()

    def _bind_hotkeys(self) -> None:
        self._hotkeys.bind(self._engine.settings.hotkeys)
        self.prompt_controller.hotkey_name = self._hotkeys.bound.get("capture")

    def _problems(self) -> list[str]:
        """List what the user can put right. A desktop's limits are left to `doctor` and `_greet`."""
        hotkeys = self._hotkeys.checks if self._desktop.focus.status.ok else []
        parts = (self.observer.checkouts, self._reminders, self.notices, self._server)
        checks = [*hotkeys, *self._desktop.checks(), *(check for part in parts for check in part.checks)]
        checks += self._sync.problems
        settings = [f"{problem.message} {problem.hint}" for problem in self._engine.settings.problems]
        return list(dict.fromkeys(settings + [check.detail for check in checks if not check.ok]))

    def _show_problems(self) -> None:
        if problems := self._problems():
            more = f"`wherewasi doctor` lists {len(problems) - 1} more." if problems[1:] else ""
            self.notices.say(problems[0], more)

    def _greet(self) -> None:
        if self.first_run.is_welcoming:
            return
        if not self.observer.checkouts.places and not self._problems():
            self._wake()
            return
        for limit in (self._desktop.focus.status, *self._desktop.checks(), self.tray.status):
            if not limit.ok:
                self.notices.say_once_ever(limit.detail, self._how_to_use())
                return

    def _wake(self) -> None:
        watched = len(self.observer.checkouts.places)
        start = "Run `wherewasi watch` in a repository, or choose one in the tray menu."
        message = f"Running, and watching {counted(watched, 'checkout') if watched else 'nothing yet'}."
        self.notices.say(message, self._how_to_use() if watched else start)

    def _announce(self, place: Place, run: ExploreRun) -> None:
        """Say that an explore has ended, without its findings, since the screen may be shared by now."""
        if run.failure:
            self.notices.say_error(run.failure)
        else:
            key = self._hotkeys.key_or_command("resume")
            self.notices.say(f"Explored {place.label}: {run.tally}.", f"{key} shows the card.")

    def _how_to_use(self) -> str:
        capture, resume = map(self._hotkeys.key_or_command, ("capture", "resume"))
        return f"{capture} leaves a note, and {resume} shows it."

    def _keep_house(self) -> None:
        """Pick up what raises no event, such as a disk that is mounted again. It runs no git by itself."""
        self._config_watcher.watch()
        self._reread_settings()
        self.observer.checkouts.reload()
        self._read_recent()
        self._sync.consider()

    def _give_back_room(self) -> None:
        """Drop old versions, and free the memory that is not in use. This runs on the store's worker."""
        prune_if_due(self._engine)
        self._engine.store.drop_cached_pages()
        give_back_free_memory()

    def _read_recent(self, *_: object) -> None:
        def take(recent: list[RecentBranch]) -> None:
            self.commands.recent = recent
            self.prompt_controller.recent = [each.place for each in recent]

        read = partial(recent_branches, self._engine, _RECENT_BRANCHES)
        self._store_worker.run(read, take, key=self)
        self.switcher.source.read_journal()

    def _update_tray(self) -> None:
        until = self.observer.attention.paused_until
        capture, resume, search = [
            self._hotkeys.bound.get(name, "") for name in ("capture", "resume", "search")
        ]
        paused_until = until if until > self._engine.now() else None
        problems, presenting = len(self._problems()), self._engine.settings.presenting
        self.tray.show_state(
            TrayState(self.switcher.threads, capture, resume, search, paused_until, problems, presenting)
        )

    def _toggle_presenting(self) -> None:
        from wherewasi.config.save import save_settings

        wanted = {"presenting": not self._engine.settings.presenting}
        save = partial(save_settings, self._engine.home.config_file, "appearance", wanted)
        self._store_worker.run(save, lambda _: self._reread_settings(), self.notices.say_error)

    def _toggle_pause(self) -> None:
        now, wanted = self._engine.now(), not self._is_paused()
        self._pause_until(now + HOUR if wanted else 0)
        try:
            pause_file.pause(self._engine.home, now, wanted=wanted)
        except WherewasiError as error:  # it still holds for this run
            self.notices.say_error(error)
        self._stored_pause = pause_file.paused_until(self._engine.home, now)

    def _read_pause(self) -> None:
        stored = pause_file.paused_until(self._engine.home, self._engine.now())
        if stored != self._stored_pause:
            self._stored_pause = stored
            self._pause_until(stored or 0)

    def _pause_until(self, until: float) -> None:
        self.observer.pause(until)
        self._sync.consider()
        if until:
            self.discard_notice.withdraw()
            self.card_controller.withdraw()
        self._update_tray()

    def _choose_folder(self) -> None:
        if self._chooser is None:
            self._chooser = QFileDialog(None, "Watch a repository, or a folder of them", str(Path.home()))
            self._chooser.setFileMode(QFileDialog.FileMode.Directory)
            self._chooser.setOption(QFileDialog.Option.ShowDirsOnly)
            self._chooser.fileSelected.connect(self._watch)
        self._theme.windowing.show_with_keyboard(self._chooser)

    def _watch(self, folder: str) -> None:
        def confirm(found: watch.Watched) -> None:
            names = ", ".join(checkout.project.name for checkout in found.checkouts)
            skipped = " ".join(f"Skipped {path.name}: {error.message}" for path, error in found.skipped)
            self.notices.say(f"Watching {names}.", skipped or self._how_to_use())

        self._git_worker.run(
            partial(watch.watch, self._engine, Path(folder)), confirm, self.notices.say_error
        )
