"""Saves a note that is typed in the prompt, and the snapshot that it goes with."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from wherewasi.capture.save import Captured
from wherewasi.capture.take_snapshot import add_note, add_note_to_branch, capture
from wherewasi.card.load import draft_for_prompt
from wherewasi.engine import Engine
from wherewasi.model.errors import NotFoundError, WherewasiError
from wherewasi.model.notes import TypedNote, read_line
from wherewasi.model.places import Place
from wherewasi.model.snapshots import MANUAL, Snapshot
from wherewasi_desktop.attention.observer import AttentionObserver
from wherewasi_desktop.prompt.targets import Target, is_same
from wherewasi_desktop.runtime.workers import WorkerThread


@dataclass(eq=False)
class PendingNote:
    """Follows one note from the opening of the prompt until it is saved."""

    about: Target
    snapshot_id: str | None = None
    prefill: str = ""
    text: str = ""
    failure: str = ""
    snapshot: Snapshot | None = None
    """The one that `snapshot_id` names, where the prompt has a draft and a tally to show of it."""
    draft: str | None = None


class NoteSaver(QObject):
    snapshot_saved = Signal(object)
    draft_read = Signal(object)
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

    def read_draft(self, pending: PendingNote) -> None:
        """Fetch the draft as the card words it, which may be an agent's task."""

        def take(draft: str) -> None:
            pending.draft = draft
            self.draft_read.emit(pending)

        if isinstance(pending.about, Place) and pending.snapshot and pending.snapshot.draft:
            self._store_worker.run(
                partial(draft_for_prompt, self._engine, pending.about, pending.snapshot), take
            )

    def save_note(self, pending: PendingNote, note: TypedNote) -> None:
        failed = partial(self._fail, pending, answered=True)
        if isinstance(pending.about, Path):
            first_capture = partial(capture, self._engine, pending.about, note)
            self._git_worker.run(first_capture, lambda _: self.noted.emit(), failed)
        elif pending.snapshot_id:
            attach = partial(add_note, self._engine, pending.about, pending.snapshot_id, note)
            self._store_worker.run(attach, lambda _: self.noted.emit(), failed)
        elif pending in self._awaiting_snapshot or self.is_checked_out(pending.about):
            self._waiting[pending] = note
            self.take_snapshot(pending)
        else:
            self._save_on_branch(pending, pending.about, note)

    def is_checked_out(self, place: Place) -> bool:
        return is_same(place, self._observer.checkouts.place_in(place.checkout))

    def finish(self, unsaved: list[PendingNote]) -> None:
        """Save what is left at exit. No result comes back now, so a waiting note takes its own snapshot."""
        for pending in unsaved:
            if note := read_line(pending.text):
                self.save_note(pending, note)
        for pending, note in self._waiting.items():
            if isinstance(pending.about, Place):
                self._git_worker.run(partial(capture, self._engine, pending.about.checkout.path, note))

    def _save_on_branch(self, pending: PendingNote, place: Place, note: TypedNote) -> None:
        attach = partial(add_note_to_branch, self._engine, place, note)
        self._store_worker.run(
            attach, lambda _: self.noted.emit(), partial(self._fail, pending, answered=True)
        )

    def _snapshot_taken(self, pending: PendingNote, captured: Captured) -> None:
        self._awaiting_snapshot.discard(pending)
        note = self._waiting.pop(pending, None)
        if note and isinstance(pending.about, Place) and not is_same(pending.about, captured.place):
            # The branch was switched meanwhile, and the note goes where the prompt said that it would.
            self._save_on_branch(pending, pending.about, note)
            return
        pending.about = captured.place
        pending.snapshot_id, pending.snapshot = captured.snapshot.id, captured.snapshot
        self.snapshot_saved.emit(pending)
        if note:
            self.save_note(pending, note)

    def _snapshot_failed(self, pending: PendingNote, error: WherewasiError) -> None:
        self._awaiting_snapshot.discard(pending)
        self._fail(pending, error, answered=self._waiting.pop(pending, None) is not None)

    def _fail(self, pending: PendingNote, error: WherewasiError, answered: bool) -> None:
        pending.failure = f"Not saved. {error.message} {error.hint}"
        if isinstance(error, NotFoundError):  # it was forgotten, so another try needs another snapshot
            pending.snapshot_id = pending.snapshot = None
        self.failed.emit(pending, answered)
