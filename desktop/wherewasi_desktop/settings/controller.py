"""Wiring the settings window's parts together."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from wherewasi.model.health_checks import Check
from wherewasi.setup import doctor
from wherewasi.system.home import Home
from wherewasi_desktop.platforms import Hotkeys
from wherewasi_desktop.platforms.autostart import Autostart
from wherewasi_desktop.runtime.config_watcher import ConfigWatcher
from wherewasi_desktop.runtime.tray_status import refused_hotkeys
from wherewasi_desktop.runtime.workers import EngineWorker
from wherewasi_desktop.settings.form import Form
from wherewasi_desktop.settings.hotkeys import HotkeyChecker
from wherewasi_desktop.settings.keys import KeysController
from wherewasi_desktop.settings.login import LoginController
from wherewasi_desktop.settings.models import ModelsController
from wherewasi_desktop.settings.repositories import RepositoriesController
from wherewasi_desktop.settings.server import ServerController
from wherewasi_desktop.settings.sync import SyncController
from wherewasi_desktop.settings.views.window import SettingsWindow
from wherewasi_desktop.widgets.form_rows import Panel
from wherewasi_desktop.widgets.theme import Theme, Tone

# The store raises no event when a command or the background worker changes it.
_POLL_MS = 3000


class SettingsController(QObject):
    def __init__(self, home: Home, theme: Theme, autostart: Autostart, hotkeys: Hotkeys | None) -> None:
        super().__init__()
        self.window = window = SettingsWindow(theme)
        # Apart, since the keyring may wait for a password, a model for its download, and a hub for ever.
        self._store, self._keyring, self._model, self._checks, self._hub = (
            EngineWorker(home, name) for name in ("store", "keyring", "model", "checks", "hub")
        )
        self._form, self._watcher = Form(home, window), ConfigWatcher(home.config_file)
        self._hotkeys = HotkeyChecker(self._form, window.hotkeys, hotkeys)
        self._models = ModelsController(window.models, self._form, self._store, self._model)
        self._repositories = RepositoriesController(window.repositories, self._store)
        self._keys = KeysController(window.keys, self._keyring)
        self._login = LoginController(window.login, autostart)
        self.serving = ServerController(home, window.serving, self._store)
        self._sync = SyncController(window.sync, self._store, self._hub)
        self._is_checking = self._is_finished = False
        self._readers: dict[Panel, Callable[[], None]] = {
            window.general: self._login.read,
            window.repositories: self._repositories.read,
            window.hotkeys: self._ask_tray,
            window.models: self._models.read,
            window.keys: self._keys.read,
            window.serving: self.serving.read,
            window.sync: self._sync.read,
            window.health: self._check,
        }
        self._polling = QTimer(self, interval=_POLL_MS)
        self._connect()
        self._form.start()
        self._polling.start()

    def close(self, seconds: float | None = None) -> None:
        """With `seconds`, it waits that long for what the user changed, but for no model, hub or check."""
        if not self._is_finished:
            self._finish()
        self.window.hide()
        self._polling.stop()
        self._watcher.close()
        self.serving.close()
        for worker in (self._store, self._keyring):
            worker.close(seconds)
        for worker in (self._model, self._checks, self._hub):
            worker.close(seconds and 0)

    def _connect(self) -> None:
        window = self.window
        window.may_close = self._may_close
        window.navigation.currentRowChanged.connect(self._sync.visit)
        window.navigation.currentRowChanged.connect(self._read_page)
        window.health.again.clicked.connect(self._check)
        window.repositories.add_folder.clicked.connect(
            lambda: window.choose("Watch a repository, or a folder of them", self._repositories.add)
        )
        self._watcher.changed.connect(self._form.follow_file)
        self._watcher.changed.connect(self._reread_page)
        self._polling.timeout.connect(self._reread_page)
        self._polling.timeout.connect(self._form.retry)

    def _may_close(self) -> bool:
        if objection := self._sync.objection_to_closing():
            self.window.status_line.tell(objection, Tone.CAUTION)
            return False
        return self._finish()

    def _finish(self) -> bool:
        self._keys.finish()
        self._is_finished = self._form.finish(self._models.unfinished)
        return self._is_finished

    def _read_page(self) -> None:
        self.window.flag_mistakes()
        for panel in self.window.page.panels:
            if read := self._readers.get(panel):
                read()

    def _reread_page(self) -> None:
        if self.window.health not in self.window.page.panels:  # its checks read the whole journal
            self._read_page()

    def _ask_tray(self) -> None:
        self._store.run(
            refused_hotkeys, lambda keys: self._hotkeys.take_refused(keys or set()), lambda _: None
        )

    def _check(self) -> None:
        if not self._is_checking:
            self._is_checking = True
            self.window.health.summary.title.say("Checking…")
            self._checks.run(
                lambda it: doctor.run_checks(it, it.home.data_dir),
                self._checked,
                lambda it: self._checked([Check("checks", False, f"{it.message} {it.hint}")]),
            )

    def _checked(self, checks: list[Check]) -> None:
        self._is_checking = False
        self.window.health.fill(checks)
        self.window.flag_mistakes()
