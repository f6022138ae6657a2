"""KDE Plasma 5 and 6, through a script that KWin runs for as long as the tray does."""

import json
import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence

from wherewasi.model.hotkeys import Hotkey
from wherewasi_desktop.platforms import WINDOW_CLASS, Actions, StatusChanges
from wherewasi_desktop.platforms.wayland import find_sockets, keys
from wherewasi_desktop.platforms.wayland.bus import Bus, Interface
from wherewasi_desktop.platforms.wayland.compositor import Compositor
from wherewasi_resources import plugin_folder

KWIN = "org.kde.KWin"
_SCRIPTING = Interface(KWIN, "/Scripting", "org.kde.kwin.Scripting")
_SHORTCUTS = Interface("org.kde.kglobalaccel", "/kglobalaccel", "org.kde.KGlobalAccel")
_TRAY = "app.wherewasi.Tray"
_FIRST_RETRY_MS, _LONGEST_RETRY_MS = 1000, 30_000
_QT_NAMES = {"Super": "Meta", "PageUp": "PgUp", "PageDown": "PgDown"}


class KWin(Compositor):
    name = "KWin"

    def __init__(self, changes: StatusChanges, bus: Bus) -> None:
        super().__init__(changes)
        self._bus = bus
        self._actions: Actions = {}
        self._registered: list[Hotkey] = []
        self._loaded: dict[str, Path] = {}
        self._serial = 0
        # KWin is on the bus a while before it can load scripts, and does not say when it can.
        self._retry = QTimer(singleShot=True, interval=_FIRST_RETRY_MS // 2)
        self._retry.timeout.connect(lambda: self._take_up(True))

    def follow(self) -> None:
        self._bus.serve(_TRAY, "Focused", self._report_described)
        self._bus.serve(_TRAY, "Pressed", self._pressed)
        self._bus.follow(KWIN, self._take_up)
        self._remove_leftovers()
        self._take_up(True)

    def bind(self, actions: Actions) -> dict[Hotkey, str]:
        self._actions = actions
        free = [hotkey for hotkey in actions if not self._is_taken(hotkey)]
        if free != self._registered:
            self._load_follower(free)
        return {hotkey: keys.TAKEN for hotkey in actions if hotkey not in free}

    def activate(self, title: str) -> None:
        self._load("activate", pid=os.getpid(), title=title)

    def raise_foreign(self, window_id: int) -> None:
        self._load("activate", id=window_id)

    def close(self) -> None:
        self._retry.stop()
        for script in tuple(self._loaded):
            self._unload(script)
        self._unregister([])
        super().close()

    def _take_up(self, is_running: bool) -> None:
        self._retry.stop()
        self._set_connected(is_running and self._load_follower(self._registered))
        if is_running and not self.is_connected:
            self._retry.start(min(self._retry.interval() * 2, _LONGEST_RETRY_MS))
        else:
            self._retry.setInterval(_FIRST_RETRY_MS // 2)

    def _load_follower(self, hotkeys: list[Hotkey]) -> bool:
        self._unload("follow")
        self._unregister(hotkeys)
        shortcuts = [
            {"name": _name_of(each), "label": f"wherewasi: {self._actions[each].label}", "keys": _in_qt(each)}
            for each in hotkeys
        ]
        return self._load("follow", tray=self._bus.own_name, ownClass=WINDOW_CLASS, shortcuts=shortcuts)

    def _unregister(self, kept: list[Hotkey]) -> None:
        """KDE would keep a key reserved for good, even after its script is gone."""
        for hotkey in {*self._registered} - {*kept}:
            self._bus.call(_SHORTCUTS, "unregister", "ss", "kwin", _name_of(hotkey))
        self._registered = kept

    def _is_taken(self, hotkey: Hotkey) -> bool:
        code = QKeySequence(_in_qt(hotkey))[0].toCombined()  # type: ignore[index]
        reply = self._bus.call(_SHORTCUTS, "getGlobalShortcutsByKey", "i", code)
        return reply is not None and any(_name_of(hotkey) not in holder for holder in reply[0])

    def _load(self, script: str, **given: object) -> bool:
        """Under a new name each time, since KWin takes a moment to let go of an old one."""
        self._unload(script)
        self._serial += 1
        file = find_sockets.runtime_folder() / f"{WINDOW_CLASS}-kwin-{os.getpid()}-{self._serial}.js"
        parts = [(plugin_folder("kwin") / f"{name}.js").read_text("utf-8") for name in ("workspace", script)]
        try:
            file.write_text("\n".join([f"const given = {json.dumps(given)};", *parts]), "utf-8")
        except OSError:
            return False
        self._loaded[script] = file
        reply = self._bus.call(_SCRIPTING, "loadScript", "ss", str(file), file.stem)
        self._bus.ask(_SCRIPTING, "start")
        return reply is not None and reply[0] >= 0

    def _unload(self, script: str) -> None:
        if file := self._loaded.pop(script, None):
            self._remove(file)

    def _remove(self, file: Path) -> None:
        self._bus.call(_SCRIPTING, "unloadScript", "s", file.stem)
        with suppress(OSError):
            file.unlink()

    def _remove_leftovers(self) -> None:
        """Of trays that were killed, or of this one before it started itself again."""
        for file in find_sockets.runtime_folder().glob(f"{WINDOW_CLASS}-kwin-*-*.js"):
            pid = file.stem.split("-")[2]
            if pid == str(os.getpid()) or not Path("/proc", pid).exists():
                self._remove(file)

    def _pressed(self, name: str) -> None:
        for hotkey, action in tuple(self._actions.items()):
            if _name_of(hotkey) == name:
                action()


def _name_of(hotkey: Hotkey) -> str:
    """With the keys in it, since KDE heeds a script's choice of keys only for a name that it has not seen."""
    return f"{WINDOW_CLASS} {hotkey}"


def _in_qt(hotkey: Hotkey) -> str:
    return "+".join(_QT_NAMES.get(name, name) for name in (*hotkey.modifiers, hotkey.key))
