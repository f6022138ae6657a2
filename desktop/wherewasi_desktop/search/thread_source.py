"""Keeps the threads for the switcher and the tray's menu: from the journal, and filled in from git."""

import logging
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from wherewasi.engine import Engine
from wherewasi.model.threads import Thread, in_order
from wherewasi.threads.compose import Part, compose_threads
from wherewasi.threads.facts import CloneFacts
from wherewasi.threads.read_clones import read_clones
from wherewasi_desktop.runtime.workers import WorkerThread

# A rebase or an agent runs git many times in a row.
_SETTLE_MS = 1500

_log = logging.getLogger(__name__)


class ThreadSource(QObject):
    changed = Signal()

    def __init__(self, engine: Engine, store_worker: WorkerThread) -> None:
        super().__init__()
        self.threads: list[Thread] | None = None
        """None until the journal has been read."""
        self.is_checking = False
        self._engine, self._store_worker = engine, store_worker
        self._facts: dict[str, CloneFacts] = {}
        self._changed_clones: set[str] = set()
        self._latest: list[Thread] = []
        self._oldest: list[Thread] = []
        # Not the tray's own git worker, on which a snapshot would have to wait for this.
        self._git_worker = WorkerThread("threads", lambda error: _log.warning("%s", error.message))
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self._check_changed)

    def read_journal(self, *_: object) -> None:
        compose = partial(compose_threads, self._engine, dict(self._facts), Part.LATEST)
        self._store_worker.run(compose, self._take_latest, self._failed, key=self)

    def read_oldest(self) -> None:
        """Read the threads that only the open switcher lists. A card must not wait for so many."""
        compose = partial(compose_threads, self._engine, dict(self._facts), Part.OLDEST)
        self._git_worker.run(compose, self._take_oldest, key=self)

    def check_all(self) -> None:
        """Ask git about every watched clone and its worktrees, unless that is under way."""
        if not self.is_checking:
            self.is_checking = True
            check = partial(read_clones, self._engine, in_depth=True)
            self._git_worker.run(check, self._checked, lambda _: self._checked({}))

    def clone_changed(self, repository_id: str) -> None:
        """Ask git about a clone's branches soon. That is enough to tell which are threads."""
        self._changed_clones.add(repository_id)
        self._settling.start()

    def close(self) -> None:
        self._settling.stop()
        self._git_worker.close()

    def _check_changed(self) -> None:
        changed, self._changed_clones = self._changed_clones, set()
        for each in changed:
            check = partial(read_clones, self._engine, in_depth=False, only=each)
            self._git_worker.run(check, self._take_facts, key=each)

    def _checked(self, facts: dict[str, CloneFacts]) -> None:
        self.is_checking = False
        self._take_facts(facts)
        self.read_oldest()

    def _take_facts(self, facts: dict[str, CloneFacts]) -> None:
        self._facts |= facts
        self.read_journal()

    def _take_latest(self, threads: list[Thread]) -> None:
        self._latest = threads
        self._announce()

    def _take_oldest(self, threads: list[Thread]) -> None:
        self._oldest = threads
        if self.threads is not None:
            self._announce()

    def _announce(self) -> None:
        listed = {thread.place for thread in self._latest}
        threads = in_order([*self._latest, *(each for each in self._oldest if each.place not in listed)])
        if threads != self.threads:
            self.threads = threads
            self.changed.emit()

    def _failed(self, _: object) -> None:
        """Whatever saves or searches next says what is wrong with the journal."""
        self._announce()
