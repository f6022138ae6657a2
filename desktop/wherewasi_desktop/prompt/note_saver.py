"""Saves a note that is typed in the prompt, and the snapshot that it goes with."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from wherewasi.capture.save import Captured
from wherewasi.capture.take_snapshot import add_note, capture
from wherewasi.engine import Engine
from wherewasi.model.errors import WherewasiError
from wherewasi.model.notes import TypedNote, read_note
from wherewasi.model.places import Place
from wherewasi.model.snapshots import MANUAL
from wherewasi_desktop.attention.observer import AttentionObserver
from wherewasi_desktop.runtime.workers import WorkerThread


@dataclass(eq=False)
class PendingNote:
    """Follows one note from the opening of the prompt until it is saved."""

    about: Place | Path
    """A path is a repository that is not watched, where nothing is saved without a note."""
    snapshot_id: str | None = None
    prefill: str = ""
    text: str = ""
    failure: str = ""

    @property
    def label(self) -> str:
        return self.about.label if isinstance(self.about, Place) else self.about.name


class NoteSaver(QObject):
    snapshot_saved = Signal(object, object)
    noted = Signal()
    failed = Signal(object, bool)
    """Carries the pending note, and whether the user had submitted it."""

    def __init__(
        self,
        engine: Engine,
        observer: AttentionObserver,
        store_worker: WorkerThread,
        git_worker: WorkerThread,
    ) -> None:
        super().__init__()
        self._engine, self._observer = engine, observer
        self._store_worker, self._git_worker = store_worker, git_worker
        self._awaiting_snapshot: set[PendingNote] = set()
        self._waiting: dict[PendingNote, TypedNote] = {}

    def take_snapshot(self, pending: PendingNote) -> None:
        place = pending.about
        if isinstance(place, Place) and not pending.snapshot_id and pending not in self._awaiting_snapshot:
            self._awaiting_snapshot.add(pending)
            self._observer.checkouts.snapshot(
                place.checkout,
                self._observer.capture_request(place, MANUAL, always=True),
                lambda captured, _: self._snapshot_taken(pending, captured),
                partial(self._snapshot_failed, pending),
            )

    def save_note(self, pending: PendingNote, note: TypedNote) -> None:
        failed = partial(self._fail, pending, answered=True)
        if isinstance(pending.about, Path):
            first_capture = partial(capture, self._engine, pending.about, note)
            self._git_worker.run(first_capture, lambda _: self.noted.emit(), failed)
        elif pending.snapshot_id:
            attach = partial(add_note, self._engine, pending.about, pending.snapshot_id, note)
            self._store_worker.run(attach, lambda _: self.noted.emit(), failed)
        else:
            self._waiting[pending] = note
            self.take_snapshot(pending)

    def finish(self, unsaved: list[PendingNote]) -> None:
        """Save what is left at exit. No result comes back now, so a waiting note takes its own snapshot."""
        for pending in unsaved:
            if note := read_note(pending.text):
                self.save_note(pending, note)
        for pending, note in self._waiting.items():
            if isinstance(pending.about, Place):
                self._git_worker.run(partial(capture, self._engine, pending.about.checkout.path, note))

    def _snapshot_taken(self, pending: PendingNote, captured: Captured) -> None:
        self._awaiting_snapshot.discard(pending)
        pending.about, pending.snapshot_id = captured.place, captured.snapshot.id
        self.snapshot_saved.emit(pending, captured.snapshot)
        if note := self._waiting.pop(pending, None):
            self.save_note(pending, note)

    def _snapshot_failed(self, pending: PendingNote, error: WherewasiError) -> None:
        self._awaiting_snapshot.discard(pending)
        self._fail(pending, error, answered=self._waiting.pop(pending, None) is not None)

    def _fail(self, pending: PendingNote, error: WherewasiError, answered: bool) -> None:
        pending.failure = f"Not saved. {error.message} {error.hint}"
        self.failed.emit(pending, answered)
