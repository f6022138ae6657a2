"""Asking for a note: when the nudge and the prompt show, and what becomes of the text in them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from wherewasi.capture.save import Captured
from wherewasi.model.notes import read_note
from wherewasi.model.places import Place
from wherewasi.model.snapshots import CALENDAR, END_OF_DAY, Snapshot
from wherewasi_desktop.attention.observer import Observer
from wherewasi_desktop.prompt.note_saver import Question, Recorder
from wherewasi_desktop.prompt.views import NudgeWindow, PromptWindow, describe_saved
from wherewasi_desktop.widgets.placement import Corner
from wherewasi_desktop.widgets.theme import Look, Tone

_UNANSWERED_MS = 20_000
_AHEAD = {
    CALENDAR: "A meeting is about to start. A snapshot is saved",
    END_OF_DAY: "It is the end of your day. A snapshot is saved",
}


class Asking(QObject):
    def __init__(self, observer: Observer, recorder: Recorder, look: Look, corner: Corner) -> None:
        super().__init__()
        self._attention, self._recorder, self._corner = observer.attention, recorder, corner
        self.nudge, self.prompt = NudgeWindow(look), PromptWindow(look)
        self.hotkey_name: str | None = None
        self.conceals = False
        self._nudged: Captured | None = None
        self._question: Question | None = None
        self._unsaved: list[Question] = []
        # By the note it was an edit of too, so that it is not offered once there is a newer one.
        self._half_typed: dict[tuple[Place | Path, str], str] = {}
        self._expiry = QTimer(self, singleShot=True, interval=_UNANSWERED_MS)
        self._expiry.timeout.connect(self._expire)
        observer.nudge_due.connect(self._show_nudge)
        observer.nudge_withdrawn.connect(self.nudge.put_away)
        recorder.snapshot_saved.connect(self._snapshot_saved)
        recorder.failed.connect(self._failed)
        recorder.noted.connect(self._offer_retry)
        self.nudge.accepted.connect(self.take_up_open_question)
        self.nudge.dismissed.connect(lambda: self._attention.nudge_ended(ignored=True))
        self.prompt.submitted.connect(self._submit)
        self.prompt.dismissed.connect(self._skip)
        self.prompt.lost_keyboard.connect(self._expiry.start)

    def take_up_open_question(self) -> bool:
        """Give the keyboard to a prompt, a nudge or a note that failed. False if there is none."""
        if self._question:
            self.prompt.present()
            return True
        if self.nudge.isVisible() and (left := self._nudged):
            self.nudge.put_away()
            # The screen may still be shared, so no earlier text shows, and the draft waits for Tab.
            self._begin(Question(left.place, left.snapshot.id), "")
            self.prompt.status.say(describe_saved(left.snapshot))
            self.prompt.offer_draft(left.snapshot.draft, visibly=False)
        elif self._unsaved:
            question = self._unsaved.pop(0)
            self._begin(question, "")
            self.prompt.field.setText(question.text)
            self.prompt.status.say(question.failure, Tone.BAD)
        else:
            return False
        self._corner.show(self.prompt)
        return True

    def ask(self, about: Place | Path, prefill: str = "", snapshot_id: str | None = None) -> None:
        """It does not wait for its snapshot. `snapshot_id` is for a branch that is not checked out."""
        self._keep_text()
        question = Question(about, snapshot_id, prefill)
        self._begin(question, self._half_typed.pop((about, prefill), prefill))
        if isinstance(about, Path):
            self.prompt.status.say("Saving a note starts watching this repository")
        elif snapshot_id:
            self.prompt.status.say("The note goes with this branch's last snapshot")
        self._corner.show_centred(self.prompt)
        QTimer.singleShot(0, self, partial(self._recorder.take_snapshot, question))

    def finish(self) -> None:
        self._recorder.finish(self._unsaved)

    def _show_nudge(self, left: Captured, ahead_of: str | None) -> None:
        if self._question or (self._unsaved and self.nudge.isVisible()):
            self._attention.nudge_ended(ignored=False)
            return
        self._nudged = left
        status = _AHEAD.get(ahead_of or "") or describe_saved(left.snapshot)
        self.nudge.fill(left.place.label, status, self.hotkey_name)
        self._corner.show(self.nudge)
        self._expiry.start()

    def _begin(self, question: Question, text: str) -> None:
        if self.nudge.isVisible():
            self.nudge.put_away()
            self._attention.nudge_ended(ignored=False)
        self._question = question
        self._expiry.stop()
        self.prompt.begin(question.label, text)

    def _snapshot_saved(self, question: Question, snapshot: Snapshot) -> None:
        if question is self._question:
            self.prompt.place.say(question.label)
            self.prompt.status.say(describe_saved(snapshot), Tone.QUIET)
            self.prompt.offer_draft(snapshot.draft, visibly=not self.conceals)

    def _submit(self, text: str) -> None:
        question, note = self._question, read_note(text)
        if question is None or note is None:
            self.prompt.dismiss()
            return
        # The keyboard goes back at once. If saving fails, the text is offered again.
        self.prompt.put_away()
        question.text, self._question = text, None
        self._half_typed.pop((question.about, question.prefill), None)
        self._attention.nudge_ended(ignored=False)
        if isinstance(question.about, Place):
            self._attention.answered(question.about)
        self._recorder.save_answer(question, note)

    def _failed(self, question: Question, answered: bool) -> None:
        if answered:
            self._unsaved.append(question)
            self._offer_retry()
        elif question is self._question:
            self.prompt.status.say(question.failure, Tone.BAD)
            self._corner.refit(self.prompt)

    def _offer_retry(self) -> None:
        """Without the keyboard, since the user is typing elsewhere by now. It does not fade."""
        if self._unsaved and not self._question:
            question, self._nudged = self._unsaved[0], None
            self.nudge.fill_with_failure(question.label, question.failure, self.hotkey_name)
            self._corner.show(self.nudge)

    def _skip(self) -> None:
        self._keep_text()
        self._question = None
        self._attention.nudge_ended(ignored=True)

    def _keep_text(self) -> None:
        if (question := self._question) and (text := self.prompt.field.text()) not in ("", question.prefill):
            self._half_typed[question.about, question.prefill] = text

    def _expire(self) -> None:
        if self.nudge.isVisible() and self.nudge.underMouse():
            self._expiry.start()
        elif self.nudge.isVisible() and self._nudged:
            self.nudge.fade()
            self._attention.nudge_ended(ignored=True)
        elif self._question and not (self.prompt.isActiveWindow() or self.prompt.field.text()):
            self.prompt.fade()
            self._skip()
