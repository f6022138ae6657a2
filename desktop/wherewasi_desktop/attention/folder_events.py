"""Gathers the events of the folders in play, so that a build's thousands reach the GUI thread as a few."""

import os
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from posixpath import join

from PySide6.QtCore import QObject, QTimer, Signal
from watchdog.events import EVENT_TYPE_DELETED, FileSystemEvent

from wherewasi.model.places import Checkout
from wherewasi_desktop.runtime.file_watcher import FileWatcher

_GATHERING_MS = 50
_DELETION_SECONDS = 30


class FolderEvents(QObject):
    written = Signal(str, object)
    """Carries a checkout's id, and paths in it. As a Qt list they would lose bytes that are not UTF-8."""
    _woken = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._watcher = FileWatcher(self._gather)
        self._folders: dict[Path, tuple[str, str]] = {}
        self._lock = threading.Lock()
        # By file, whether it was deleted. None if it was only written.
        self._gathered: dict[str, bool | None] = {}
        self._deleted_at: dict[tuple[str, str], float] = {}
        self._gathering = QTimer(self, singleShot=True, interval=_GATHERING_MS)
        self._gathering.timeout.connect(self._hand_over)
        self._woken.connect(self._gathering.start)

    def watch_only(self, folders: Sequence[tuple[Checkout, str]]) -> None:
        self._folders = {checkout.path / folder: (checkout.id, folder) for checkout, folder in folders}
        self._watcher.watch_only(self._folders)

    def folders_of(self, checkout_id: str) -> set[str]:
        """Return the folders in which a deletion would be seen. Polling misses one that a write follows."""
        if self._watcher.is_polling:
            return set()
        return {folder for owner, folder in self._folders.values() if owner == checkout_id}

    def lately_deleted(self, checkout_id: str) -> dict[str, float]:
        """Return when files were deleted, but for those that a rename has replaced since."""
        since = time.time() - _DELETION_SECONDS
        self._deleted_at = {file: at for file, at in self._deleted_at.items() if at > since}
        return {path: at for (owner, path), at in self._deleted_at.items() if owner == checkout_id}

    def close(self) -> None:
        self._gathering.stop()
        self._watcher.close()

    def _gather(self, event: FileSystemEvent) -> None:
        """Record an event, on the watcher's thread."""
        source = os.fsdecode(event.src_path)
        with self._lock:
            is_first = not self._gathered
            self._gathered.setdefault(source, None)
            if event.event_type == EVENT_TYPE_DELETED:
                self._gathered[source] = True
            if event.dest_path:  # Windows reports the file that a rename replaces as deleted
                self._gathered[os.fsdecode(event.dest_path)] = False
        if is_first:
            self._woken.emit()

    def _hand_over(self) -> None:
        with self._lock:
            gathered, self._gathered = self._gathered, {}
        folders = {str(location): place for location, place in self._folders.items()}
        written: dict[str, list[str]] = {}
        for location, was_deleted in gathered.items():
            parent, name = os.path.split(location)
            if parent not in folders or name == ".git":
                continue
            checkout_id, folder = folders[parent]
            path = join(folder, name)
            written.setdefault(checkout_id, []).append(path)
            if was_deleted:
                self._deleted_at[checkout_id, path] = time.time()
            elif was_deleted is False:
                self._deleted_at.pop((checkout_id, path), None)
        for checkout_id, paths in written.items():
            self.written.emit(checkout_id, paths)
