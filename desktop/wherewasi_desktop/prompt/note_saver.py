"""A question to the user, and getting its snapshot and its answer onto the disk."""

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
from wherewasi_desktop.attention.observer import Observer
from wherewasi_desktop.runtime.workers import Lane


@dataclass(eq=False)
class Question:
    about: Place | Path
    """A path is a repository that is not watched, where nothing is saved without an answer."""
    snapshot_id: str | None = None
    prefill: str = ""
    text: str = ""
    failure: str = ""

    @property
    def label(self) -> str:
        return self.about.label if isinstance(self.about, Place) else self.about.name


class Recorder(QObject):
    snapshot_saved = Signal(object, object)
    noted = Signal()
    failed = Signal(object, bool)
    """The question, and whether it had been answered."""

    def __init__(self, engine: Engine, observer: Observer, store_lane: Lane, git_lane: Lane) -> None:
        super().__init__()
        self._engine, self._observer = engine, observer
        self._store_lane, self._git_lane = store_lane, git_lane
        self._being_pictured: set[Question] = set()
        self._waiting: dict[Question, TypedNote] = {}

    def take_snapshot(self, question: Question) -> None:
        place = question.about
        if isinstance(place, Place) and not question.snapshot_id and question not in self._being_pictured:
            self._being_pictured.add(question)
            self._observer.checkouts.snapshot(
                place.checkout,
                self._observer.occasion(place, MANUAL, always=True),
                lambda captured, _: self._pictured(question, captured),
                partial(self._not_pictured, question),
            )

    def save_answer(self, question: Question, note: TypedNote) -> None:
        failed = partial(self._fail, question, answered=True)
        if isinstance(question.about, Path):
            first_capture = partial(capture, self._engine, question.about, note)
            self._git_lane.run(first_capture, lambda _: self.noted.emit(), failed)
        elif question.snapshot_id:
            attach = partial(add_note, self._engine, question.about, question.snapshot_id, note)
            self._store_lane.run(attach, lambda _: self.noted.emit(), failed)
        else:
            self._waiting[question] = note
            self.take_snapshot(question)

    def finish(self, unsaved: list[Question]) -> None:
        """At exit, when no result comes back any more: an answer without a snapshot gets one of its own."""
        for question in unsaved:
            if note := read_note(question.text):
                self.save_answer(question, note)
        for question, note in self._waiting.items():
            if isinstance(question.about, Place):
                self._git_lane.run(partial(capture, self._engine, question.about.checkout.path, note))

    def _pictured(self, question: Question, captured: Captured) -> None:
        self._being_pictured.discard(question)
        question.about, question.snapshot_id = captured.place, captured.snapshot.id
        self.snapshot_saved.emit(question, captured.snapshot)
        if note := self._waiting.pop(question, None):
            self.save_answer(question, note)

    def _not_pictured(self, question: Question, error: WherewasiError) -> None:
        self._being_pictured.discard(question)
        self._fail(question, error, answered=self._waiting.pop(question, None) is not None)

    def _fail(self, question: Question, error: WherewasiError, answered: bool) -> None:
        question.failure = f"Not saved. {error.message} {error.hint}"
        self.failed.emit(question, answered)
