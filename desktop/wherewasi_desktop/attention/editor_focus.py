"""Finds where the focus is, from the desktop and the plugins, and remembers each checkout's last editor."""

import time
from collections import deque
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from wherewasi.editors import seen_editors
from wherewasi.editors.app_kinds import App, Window, classify
from wherewasi.editors.window_to_checkout import Locator
from wherewasi.engine import Engine
from wherewasi.model.cursors import Cursor, EditorState, EditorView
from wherewasi.model.focus import Focus, FocusKind
from wherewasi.model.places import Checkout
from wherewasi_desktop.attention.editor_plugins import EditorPlugin, EditorPlugins
from wherewasi_desktop.attention.reading import ReadingLog
from wherewasi_desktop.platforms import Desktop
from wherewasi_desktop.runtime.workers import OnError, WorkerThread

# A plugin tells of losing the focus before anything tells where it went, which may be to our own prompt.
_HANDOVER_MS = 400
# Input this recent shows which window a plugin is in.
_FRESH_SECONDS = 3
_RECENT_WINDOWS = 20
_ELSEWHERE = Focus(FocusKind.ELSEWHERE)
_UNKNOWN = Focus(FocusKind.UNKNOWN)


class _LastEditor(Struct, frozen=True):
    name: str
    pid: int | None
    window: int | None


class FocusTracker(QObject):
    found = Signal(object)
    """Carries the `Focus`."""

    def __init__(self, engine: Engine, desktop: Desktop, on_error: OnError) -> None:
        super().__init__()
        self._engine, self._desktop = engine, desktop
        self._locator, self._worker = Locator(), WorkerThread("windows", on_error)
        self.plugins = EditorPlugins(self._locator, self._worker)
        self._window: Window | None = None
        self._recent_windows: deque[tuple[float, Window | None]] = deque(maxlen=_RECENT_WINDOWS)
        self._by_desktop = _ELSEWHERE
        self._located: int | None = None
        self._by_plugin: EditorPlugin | None = None
        self._used_last: EditorPlugin | None = None
        self._announced = _ELSEWHERE
        self.reading = ReadingLog()
        self._last_editors: dict[Path, _LastEditor] = {}
        self._handover = QTimer(self, singleShot=True, interval=_HANDOVER_MS)
        self._handover.timeout.connect(self._end_handover)
        self.plugins.changed.connect(self._plugin_changed)

    def start(self) -> None:
        self._desktop.focus.start(self._window_changed)

    def close(self) -> None:
        self._handover.stop()
        self._worker.close()

    def set_checkouts(self, checkouts: list[Checkout]) -> None:
        self._worker.run(partial(self._locator.set_checkouts, checkouts))
        self.plugins.relocate()

    def refresh(self) -> None:
        if window := self._window:
            self._worker.run(partial(self._locate_if_current, window), partial(self._window_located, window))

    def idle_seconds(self) -> float:
        """Return the time since the last input. Where the desktop cannot tell, go by the editor's plugin."""
        if (seconds := self._desktop.idle.seconds()) is not None:
            return seconds
        return max(time.monotonic() - self._by_plugin.input_at, 0) if self._by_plugin else 0

    def view_of(self, root: Path) -> EditorView:
        last = self._last_editors.get(root)
        plugin = next(iter(self.plugins.on(root, last.name if last else None)), None)
        reads = self.reading.of(root)
        if plugin and plugin.located:
            editor = plugin.editor
            return EditorView(editor, plugin.pid, EditorState(editor, plugin.located.cursors[root]), reads)
        return EditorView(last.name, last.pid, reads=reads) if last else EditorView(reads=reads)

    def log_reading(self) -> None:
        """Note the file in front. A plugin knows it better than the window, which may name an earlier one."""
        focus = self._announced
        root = focus.checkout.path if focus.checkout else None
        cursor, given_at = Cursor(focus.file) if focus.file else None, focus.file_given_at
        for plugin in self.plugins.on(root, focus.editor) if root and focus.editor else ():
            if root and plugin.located and not plugin.is_gone:
                cursor, given_at = next(iter(plugin.located.cursors[root]), None), None
                break
        self.reading.look(self._engine.now(), root, cursor, self.idle_seconds() if cursor else 0, given_at)

    def window_of(self, root: Path, editor: object) -> int | None:
        last = self._last_editors.get(root)
        return last.window if last and last.name == editor else None

    def raise_window(self, window: int) -> None:
        if windowing := self._desktop.windowing:
            windowing.raise_foreign(window)

    def window_at(self, moment: float) -> Window | None:
        """Return the window that had the keyboard a short while ago, without its title."""
        return next((window for since, window in reversed(self._recent_windows) if since <= moment), None)

    def is_terminal(self, window: Window) -> bool:
        return classify(window, self._engine.settings.apps) is App.TERMINAL

    def _window_changed(self, window: Window | None) -> None:
        if window is None or self._window is None or window.id != self._window.id:
            self._recent_windows.append((self._engine.now(), window and replace(window, title="")))
        self._window = window
        self.refresh()

    def _locate_if_current(self, window: Window) -> Focus:
        """Locate a window unless its title has changed again, so that quick changes build up no queue."""
        is_stale = self._window is not None and self._window.id == window.id and self._window is not window
        return _UNKNOWN if is_stale else self._locator.locate(window, self._engine.settings.apps)

    def _window_located(self, window: Window, focus: Focus) -> None:
        if focus.whereabouts is FocusKind.UNKNOWN:
            self.found.emit(focus)
        else:
            self._by_desktop, self._located = focus, window.id
            self._decide()

    def _plugin_changed(self, plugin: EditorPlugin) -> None:
        if plugin.report.focused and time.monotonic() - plugin.input_at < _FRESH_SECONDS:
            self._used_last = plugin
            plugin.window = self._window.id if self._window else plugin.window
        if self._by_plugin or self._claimant():
            self._decide()
        else:
            self.log_reading()

    def _claimant(self) -> EditorPlugin | None:
        """Return the plugin that has the focus, unless the desktop sees a call or a terminal."""
        if self._by_desktop.whereabouts is FocusKind.CALL or self._by_desktop.in_terminal:
            return None
        return next(filter(self._has_focus, self.plugins.running), None)

    def _has_focus(self, plugin: EditorPlugin) -> bool:
        if not (plugin.report.focused and plugin.located):
            return False
        if self._desktop.focus.status.ok:
            # code-server's extension outlives a browser that was killed, and goes on claiming the focus.
            return plugin.report.sure and plugin.window is not None and plugin.window == self._located
        return plugin is self._used_last or (plugin.report.sure and self._used_last is None)

    def _decide(self) -> None:
        desktop = self._by_desktop
        if (plugin := self._claimant()) and plugin.located:
            self._by_plugin = plugin
            self._handover.stop()
            focus = replace(plugin.located.focus, pid=plugin.pid, fullscreen=desktop.fullscreen)
            self._announce(focus, plugin.window)
        elif self._by_plugin and desktop.whereabouts is not FocusKind.CALL:
            self._handover.start()
        else:
            self._by_plugin = None
            self._announce(desktop, self._located)

    def _end_handover(self) -> None:
        is_ours = self._window is None if self._desktop.focus.status.ok else QGuiApplication.focusWindow()
        if is_ours and self._by_plugin and not self._by_plugin.is_gone:
            self._handover.start()
        else:
            self._by_plugin = None
            self._decide()

    def _announce(self, focus: Focus, window: int | None) -> None:
        if focus.checkout and focus.editor:  # a plain shell leaves the last editor as it was
            self._last_editors[focus.checkout.path] = _LastEditor(focus.editor, focus.pid, window)
        if focus.checkout and focus.editor and focus.program and focus != self._announced:
            self._worker.run(partial(seen_editors.remember, self._engine.home, focus.editor, focus.program))
        self._announced = focus
        self.log_reading()
        self.found.emit(focus)
