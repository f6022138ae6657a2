"""Asking for a note: the nudge, the prompt, and saving the answer."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from wherewasi.engine import Engine
from wherewasi.errors import WherewasiError
from wherewasi.model.notes import TypedNote, read_note
from wherewasi.model.places import Place
from wherewasi.model.snapshots import MANUAL
from wherewasi.operations.capturing import add_note, capture
from wherewasi.resume.capture import Captured
from wherewasi_desktop.observer import Observer
from wherewasi_desktop.tasks import Lane
from wherewasi_desktop.windows.look import Look, Tone
from wherewasi_desktop.windows.placement import Corner
from wherewasi_desktop.windows.prompt import NudgeWindow, PromptWindow, describe_saved

_UNANSWERED_MS = 20_000


@dataclass(eq=False)
class _Question:
    place: Place
    snapshot_id: str | None = None
    """None until the snapshot is saved."""
    saving_snapshot: bool = False
    answer: TypedNote | None = None
    """Typed, and not yet on disk."""
    text: str = ""
    failure: str = ""


class Asking(QObject):
    noted = Signal(object)

    def __init__(self, engine: Engine, observer: Observer, lane: Lane, look: Look, corner: Corner) -> None:
        super().__init__()
        self._engine, self._observer, self._lane, self._corner = engine, observer, lane, corner
        self.nudge, self.prompt = NudgeWindow(look), PromptWindow(look)
        self.hotkey_name: str | None = None
        self._nudged: Captured | None = None
        self._question: _Question | None = None
        self._waiting: set[_Question] = set()
        self._unsaved: list[_Question] = []
        self._unsent: dict[str, str] = {}
        self._expiry = QTimer(self, singleShot=True, interval=_UNANSWERED_MS)
        self._expiry.timeout.connect(self._expire)
        observer.nudge_due.connect(self._show_nudge)
        observer.nudge_withdrawn.connect(self.nudge.put_away)
        self.nudge.accepted.connect(self.take_up_open_question)
        self.nudge.dismissed.connect(lambda: observer.attention.nudge_ended(ignored=True))
        self.noted.connect(self._offer_retry)
        self.prompt.submitted.connect(self._submit)
        self.prompt.dismissed.connect(self._skip)
        self.prompt.lost_keyboard.connect(self._expiry.start)

    def take_up_open_question(self) -> bool:
        """Give the keyboard to a prompt or a nudge that is showing. False if there is none."""
        if self.prompt.isVisible():
            self.prompt.present()
        elif self._unsaved and not (self.nudge.isVisible() and self._nudged):
            question = self._begin(self._unsaved.pop(0))
            self.prompt.field.setText(question.text)
            self.prompt.status.say(question.failure, Tone.BAD)
            self._corner.show(self.prompt)
        elif self.nudge.isVisible() and (left := self._nudged):
            self.nudge.put_away()
            self._begin(_Question(left.place, left.snapshot.id))
            self.prompt.status.say(describe_saved(left.snapshot))
            # The screen may still be shared, so the draft waits for Tab.
            self.prompt.offer_draft(left.snapshot.draft, visibly=False)
            self._corner.show(self.prompt)
        else:
            return False
        return True

    def ask(self, place: Place, text: str = "") -> None:
        """Take a snapshot of a place that is checked out. The prompt does not wait for it."""
        question = self._begin(_Question(place), text)
        self._corner.show_centred(self.prompt)
        QTimer.singleShot(0, self, partial(self._take_snapshot, question))

    def ask_about(self, place: Place, snapshot_id: str, text: str) -> None:
        """For a branch that is not checked out."""
        self._begin(_Question(place, snapshot_id), text)
        self.prompt.status.say("The note goes with this branch's last snapshot")
        self._corner.show_centred(self.prompt)

    def finish(self) -> None:
        """At exit, before the lanes close: an answer that is still waiting for its snapshot gets its own."""
        for question in self._waiting:
            self._lane.run(partial(capture, self._engine, question.place.checkout.path, question.answer))

    def _show_nudge(self, left: Captured) -> None:
        if self.prompt.isVisible() or (self._unsaved and self.nudge.isVisible()):
            self._observer.attention.nudge_ended(ignored=False)
            return
        self._nudged = left
        self.nudge.fill(left.place.label, describe_saved(left.snapshot), self.hotkey_name)
        self._corner.show(self.nudge)
        self._expiry.start()

    def _begin(self, question: _Question, text: str = "") -> _Question:
        if self.prompt.isVisible():
            self._keep_text()
        if self.nudge.isVisible():
            self.nudge.put_away()
            self._observer.attention.nudge_ended(ignored=False)
        self._question = question
        self._expiry.stop()
        self.prompt.begin(question.place.label, self._unsent.pop(question.place.branch.id, text))
        return question

    def _take_snapshot(self, question: _Question) -> None:
        if question.saving_snapshot:
            return
        question.saving_snapshot = True
        self._observer.checkouts.snapshot(
            question.place.checkout,
            self._observer.occasion(question.place, MANUAL, always=True),
            lambda captured, _: self._snapshot_saved(question, captured),
            partial(self._failed, question),
        )

    def _snapshot_saved(self, question: _Question, captured: Captured) -> None:
        question.place, question.snapshot_id = captured.place, captured.snapshot.id
        if question.answer:
            self._save_answer(question)
        elif question is self._question:
            self.prompt.place.say(captured.place.label)
            self.prompt.status.say(describe_saved(captured.snapshot))
            self.prompt.offer_draft(captured.snapshot.draft, visibly=True)
        self._observer.saved.emit()

    def _submit(self, text: str) -> None:
        if (question := self._question) is None:
            return
        question.text, question.answer = text, read_note(text)
        if question.answer is None:
            self.prompt.dismiss()
            return
        # The keyboard goes back at once. If saving fails, the text is offered again.
        self.prompt.put_away()
        self._question = None
        self._observer.attention.nudge_ended(ignored=False)
        self._observer.attention.answered(question.place)
        if question.snapshot_id:
            self._save_answer(question)
        else:
            self._waiting.add(question)
            self._take_snapshot(question)

    def _save_answer(self, question: _Question) -> None:
        self._waiting.discard(question)
        if question.snapshot_id and question.answer:
            self._lane.run(
                partial(add_note, self._engine, question.place, question.snapshot_id, question.answer),
                lambda _: self.noted.emit(question.place),
                partial(self._failed, question),
            )

    def _failed(self, question: _Question, error: WherewasiError) -> None:
        question.saving_snapshot = False
        self._waiting.discard(question)
        question.failure = f"Not saved. {error.message} {error.hint}"
        if question.answer:
            question.answer = None
            self._unsaved.append(question)
            self._offer_retry()
        elif question is self._question:
            self.prompt.status.say(question.failure, Tone.BAD)
            self._corner.refit(self.prompt)

    def _offer_retry(self) -> None:
        """Without the keyboard, since the user is typing elsewhere by now. It does not fade."""
        if self._unsaved and not self.prompt.isVisible():
            question, self._nudged = self._unsaved[0], None
            self.nudge.fill_with_failure(question.place.label, question.failure, self.hotkey_name)
            self._corner.show(self.nudge)

    def _skip(self) -> None:
        self._keep_text()
        self._question = None
        self._observer.attention.nudge_ended(ignored=True)

    def _keep_text(self) -> None:
        if self._question and (text := self.prompt.field.text()):
            self._unsent[self._question.place.branch.id] = text

    def _expire(self) -> None:
        if self.nudge.isVisible() and self.nudge.underMouse():
            self._expiry.start()
        elif self.nudge.isVisible() and self._nudged:
            self.nudge.fade()
            self._observer.attention.nudge_ended(ignored=True)
        elif self.prompt.isVisible() and not (self.prompt.isActiveWindow() or self.prompt.field.text()):
            self.prompt.fade()
            self._skip()
