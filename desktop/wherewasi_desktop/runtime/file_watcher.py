"""Watches a few folders, never their trees. An event says only that something there is worth reading."""

import os
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch

# Not opens and closes: our own reading would set off a loop.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
]
_POLL_SECONDS = 2


def changed_path(event: events.FileSystemEvent) -> Path:
    """Return the path that an event ends at. git and editors write under another name, and then rename."""
    return Path(os.fsdecode(event.dest_path or event.src_path))


class FileWatcher(events.FileSystemEventHandler):
    """Calls `on_event` with each change, on another thread."""

    def __init__(self, on_event: Callable[[events.FileSystemEvent], object]) -> None:
        self._on_event = on_event
        self._observers: dict[bool, BaseObserver] = {}
        self._watches: dict[tuple[Path, int], tuple[bool, ObservedWatch]] = {}

    @property
    def is_polling(self) -> bool:
        return any(polled for polled, _ in self._watches.values())

    def watch_only(self, folders: Collection[Path]) -> None:
        """Watch only these folders. A missing one is skipped, and a replaced one is watched afresh."""
        wanted = set()
        for folder in folders:
            with suppress(OSError):
                wanted.add((folder, folder.stat().st_ino))
        alive = {
            each.watch
            for observer in self._observers.values()
            for each in observer.emitters
            if each.is_alive()
        }
        for key, (polled, watch) in list(self._watches.items()):
            if key not in wanted or watch not in alive:
                del self._watches[key]
                with suppress(KeyError, OSError):
                    self._observers[polled].unschedule(watch)
        for key in wanted - self._watches.keys():
            try:
                self._watches[key] = self._schedule(key[0], polled=False)
            except OSError:  # out of inotify watches or instances
                with suppress(OSError):
                    self._watches[key] = self._schedule(key[0], polled=True)

    def close(self) -> None:
        for observer in self._observers.values():
            observer.stop()
            observer.join()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._on_event(event)

    def _schedule(self, folder: Path, polled: bool) -> tuple[bool, ObservedWatch]:
        if polled not in self._observers:
            observer = _polling_observer() if polled else Observer()
            observer.start()
            self._observers[polled] = observer
        return polled, self._observers[polled].schedule(self, str(folder), event_filter=_CHANGES)


def _polling_observer() -> BaseObserver:
    from watchdog.observers.polling import PollingObserver  # late, since the tray keeps all that it loads

    return PollingObserver(timeout=_POLL_SECONDS)
