"""The editor windows whose plugins are reporting.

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
from wherewasi_desktop.runtime.workers import Lane

# Quitting is a departure, whose snapshot needs the last cursors.
_KEPT_AFTER_GOING_MS = 3000
_MOST_WINDOWS = 200


@dataclass
class Plugin:
    report: Report
    pid: int | None
    line: Reply | None = None
    sighting: ReportedCheckout | None = None
    input_at: float = 0
    """On the monotonic clock."""
    window: int | None = None
    """The desktop's id for it."""
    is_gone: bool = False
    orders: list[dict[str, Any]] = field(default_factory=list)


class Plugins(QObject):
    changed = Signal(object)

    def __init__(self, locator: Locator, lane: Lane) -> None:
        super().__init__()
        self._locator, self._lane = locator, lane
        self._by_window: dict[str, Plugin] = {}

    @property
    def running(self) -> list[Plugin]:
        return [each for each in self._by_use() if not each.is_gone]

    def named(self, window: object) -> Plugin | None:
        return self._by_window.get(window) if isinstance(window, str) else None

    def on(self, root: Path, editor: object = None) -> list[Plugin]:
        """The one used last comes first. One that has only just gone is among them."""
        return [
            each
            for each in self._by_use()
            if each.sighting and root in each.sighting.cursors and editor in (None, each.report.editor)
        ]

    def hear(self, report: Report, line: Reply) -> None:
        if report.window not in self._by_window and len(self._by_window) >= _MOST_WINDOWS:
            line.close()
            return
        plugin = self._by_window.setdefault(report.window, Plugin(report, line.sender_pid))
        if plugin.line:
            plugin.line({})
        plugin.report, plugin.line, plugin.is_gone = report, line, False
        plugin.input_at = time.monotonic() - report.idle
        line.hung_up.connect(partial(self._lose, plugin))
        self._deliver(plugin)
        self._sight(plugin)

    def order(self, plugin: Plugin, order: dict[str, Any]) -> None:
        plugin.orders.append(order)
        self._deliver(plugin)

    def look_again(self) -> None:
        """The watched checkouts changed."""
        for plugin in self.running:
            self._sight(plugin)

    def _by_use(self) -> list[Plugin]:
        return sorted(self._by_window.values(), key=lambda each: (each.is_gone, -each.input_at))

    def _deliver(self, plugin: Plugin) -> None:
        if plugin.line and plugin.orders:
            line, plugin.line = plugin.line, None
            line(plugin.orders.pop(0))
            # It reports again as soon as it has the order, unless it ends first.
            QTimer.singleShot(_KEPT_AFTER_GOING_MS, self, lambda: None if plugin.line else self._lose(plugin))

    def _sight(self, plugin: Plugin) -> None:
        report = plugin.report

        def take(sighting: ReportedCheckout | None) -> None:
            if sighting:
                plugin.sighting = sighting
                self.changed.emit(plugin)

        # A report that has been overtaken is skipped, so that a slow disk builds up no queue.
        self._lane.run(lambda: sight(report, self._locator) if plugin.report is report else None, take)

    def _lose(self, plugin: Plugin) -> None:
        plugin.line, plugin.is_gone = None, True
        QTimer.singleShot(_KEPT_AFTER_GOING_MS, self, partial(self._forget, plugin, plugin.report))
        self.changed.emit(plugin)

    def _forget(self, plugin: Plugin, last: Report) -> None:
        # It may have come back and gone again, and that departure needs its cursors too.
        if plugin.is_gone and plugin.report is last:
            self._by_window.pop(plugin.report.window, None)
