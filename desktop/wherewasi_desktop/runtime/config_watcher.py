"""Tells the tray or a window that config.toml may have changed."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from wherewasi_desktop.runtime.file_watcher import FileWatcher, changed_path

# An editor may save in several steps.
_SETTLE_MS = 200


class ConfigWatcher(QObject):
    changed = Signal()
    _touched = Signal(object)

    def __init__(self, file: Path, settle_ms: int = _SETTLE_MS) -> None:
        super().__init__()
        self._file = file
        self._watcher = FileWatcher(lambda event: self._touched.emit(changed_path(event)))
        self._settling = QTimer(self, singleShot=True, interval=settle_ms)
        self._touched.connect(self._note)
        self._settling.timeout.connect(self.watch)
        self._settling.timeout.connect(self.changed)
        with suppress(OSError):  # a folder that is missing cannot be watched
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.watch()

    def close(self) -> None:
        self._watcher.close()
        self.blockSignals(True)
        self._touched.disconnect(self._note)
        self._settling.stop()

    def watch(self) -> None:
        """Watch the folder that holds the file now, and the one that a link to it leads to."""
        self._watcher.watch_only({self._file.parent, self._file.resolve().parent})

    def _note(self, path: Path) -> None:
        if path.name in (self._file.name, self._file.resolve().name):
            self._settling.start()
