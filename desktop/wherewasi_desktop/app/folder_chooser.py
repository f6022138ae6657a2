"""Choosing a folder to watch, from the tray's menu."""

from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog

from wherewasi.engine import Engine
from wherewasi.projects.watch import watch
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.widgets.theme import Theme


class FolderChooser(QObject):
    watched = Signal(object)
    failed = Signal(object)

    def __init__(self, engine: Engine, git_worker: WorkerThread, theme: Theme) -> None:
        super().__init__()
        self._engine, self._git_worker, self._theme = engine, git_worker, theme

    def open(self) -> None:
        self._theme.windowing.show_with_keyboard(self._dialog)

    @cached_property
    def _dialog(self) -> QFileDialog:
        dialog = QFileDialog(None, "Watch a repository, or a folder of them", str(Path.home()))
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        dialog.fileSelected.connect(self._watch)
        return dialog

    def _watch(self, folder: str) -> None:
        self._git_worker.run(partial(watch, self._engine, Path(folder)), self.watched.emit, self.failed.emit)
