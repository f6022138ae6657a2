"""Keeps track of the editor windows whose plugins are reporting.

A report's connection is kept open until the next report. Its end tells that the editor has gone, however
that came about, and its answer can carry files to open.
"""

import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from wherewasi.editors.plugin_reports import Report, ReportedCheckout, sight
from wherewasi.editors.window_to_checkout import Locator
from wherewasi_desktop.runtime.single_instance import Reply
from wherewasi_desktop.runtime.workers import WorkerThread

# Quitting is a departure, whose snapshot needs the last cursors.
_KEPT_AFTER_GOING_MS = 3000
_MOST_WINDOWS = 200


@dataclass
class EditorPlugin:
    report: Report
    pid: int | None
    reply: Reply | None = None
    located: ReportedCheckout | None = None
    input_at: float = 0
    """When the user last typed in it, on the monotonic clock."""
    window: int | None = None
    """The desktop's id for the editor's window."""
    is_gone: bool = False
    orders: list[dict[str, Any]] = field(default_factory=list)

    @property
    def editor(self) -> str:
        """This is its editor's name. A fork of VS Code is told by its program, whatever it calls itself."""
        return (self.located and self.located.focus.editor) or self.report.editor


class EditorPlugins(QObject):
    changed = Signal(object)

    def __init__(self, locator: Locator, worker: WorkerThread) -> None:
        super().__init__()
        self._locator, self._worker = locator, worker
        self._by_window: dict[str, EditorPlugin] = {}

    @property
    def running(self) -> list[EditorPlugin]:
        return [each for each in self._by_use() if not each.is_gone]

    def named(self, window: object) -> EditorPlugin | None:
        return self._by_window.get(window) if isinstance(window, str) else None

    def on(self, root: Path, editor: object = None) -> list[EditorPlugin]:
        """List the plugins that show a checkout, the last used first, with any that has only just gone."""
        return [
            each
            for each in self._by_use()
            if each.located and root in each.located.cursors and editor in (None, each.editor)
        ]

    def hear(self, report: Report, reply: Reply) -> None:
        if report.window not in self._by_window and len(self._by_window) >= _MOST_WINDOWS:
            reply.close()
            return
        plugin = self._by_window.setdefault(report.window, EditorPlugin(report, reply.sender_pid))
        if plugin.reply:
            plugin.reply({})
        plugin.report, plugin.reply, plugin.is_gone = report, reply, False
        plugin.input_at = time.monotonic() - report.idle
        reply.hung_up.connect(partial(self._lose, plugin))
        self._deliver(plugin)
        self._locate(plugin)

    def order(self, plugin: EditorPlugin, order: dict[str, Any]) -> None:
        plugin.orders.append(order)
        self._deliver(plugin)

    def relocate(self) -> None:
        """Match each plugin to a checkout again, since the watched checkouts have changed."""
        for plugin in self.running:
            self._locate(plugin)

    def _by_use(self) -> list[EditorPlugin]:
        return sorted(self._by_window.values(), key=lambda each: (each.is_gone, -each.input_at))

    def _deliver(self, plugin: EditorPlugin) -> None:
        if plugin.reply and plugin.orders:
            reply, plugin.reply = plugin.reply, None
            reply(plugin.orders.pop(0))
            # It reports again as soon as it has the order, unless it ends first.
            QTimer.singleShot(
                _KEPT_AFTER_GOING_MS, self, lambda: None if plugin.reply else self._lose(plugin)
            )

    def _locate(self, plugin: EditorPlugin) -> None:
        report = plugin.report

        def take(located: ReportedCheckout | None) -> None:
            if located:
                plugin.located = located
                self.changed.emit(plugin)

        # A report that has been overtaken is skipped, so that a slow disk builds up no queue.
        self._worker.run(lambda: sight(report, self._locator) if plugin.report is report else None, take)

    def _lose(self, plugin: EditorPlugin) -> None:
        plugin.reply, plugin.is_gone = None, True
        QTimer.singleShot(_KEPT_AFTER_GOING_MS, self, partial(self._forget, plugin, plugin.report))
        self.changed.emit(plugin)

    def _forget(self, plugin: EditorPlugin, last: Report) -> None:
        # It may have come back and gone again, and that departure needs its cursors too.
        if plugin.is_gone and plugin.report is last:
            self._by_window.pop(plugin.report.window, None)
