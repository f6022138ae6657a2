"""Decides when the nudge and the prompt show, and what becomes of the text in them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from wherewasi.capture.save import Captured
from wherewasi.model.notes import read_note
from wherewasi.model.places import Place
from wherewasi.model.snapshots import CALENDAR, END_OF_DAY, Snapshot
from wherewasi_desktop.attention.observer import AttentionObserver
from wherewasi_desktop.prompt.note_saver import NoteSaver, PendingNote
from wherewasi_desktop.prompt.views import NudgeWindow, PromptWindow, describe_saved
from wherewasi_desktop.widgets.placement import Corner
from wherewasi_desktop.widgets.theme import Theme, Tone

_UNANSWERED_MS = 20_000
_AHEAD = {
    CALENDAR: "A meeting is about to start. A snapshot is saved",
    END_OF_DAY: "It is the end of your day. A snapshot is saved",
}


class PromptController(QObject):
    def __init__(self, observer: AttentionObserver, saver: NoteSaver, theme: Theme, corner: Corner) -> None:
        super().__init__()
        self._attention, self._saver, self._corner = observer.attention, saver, corner
        self.nudge, self.prompt = NudgeWindow(theme), PromptWindow(theme)
        self.hotkey_name: str | None = None
        self.conceals = False
        self._nudged: Captured | None = None
        self._pending: PendingNote | None = None
        self._unsaved: list[PendingNote] = []
        # By the note it was an edit of too, so that it is not offered once there is a newer one.
        self._half_typed: dict[tuple[Place | Path, str], str] = {}
        self._expiry = QTimer(self, singleShot=True, interval=_UNANSWERED_MS)
        self._expiry.timeout.connect(self._expire)
        observer.nudge_due.connect(self._show_nudge)
        observer.nudge_withdrawn.connect(self.nudge.put_away)
        saver.snapshot_saved.connect(self._snapshot_saved)
        saver.failed.connect(self._failed)
        saver.noted.connect(self._offer_retry)
        self.nudge.accepted.connect(self.focus_pending_note)
        self.nudge.dismissed.connect(lambda: self._attention.nudge_ended(ignored=True))
        self.prompt.submitted.connect(self._submit)
        self.prompt.dismissed.connect(self._skip)
        self.prompt.lost_keyboard.connect(self._expiry.start)

    def focus_pending_note(self) -> bool:
        """Give the keyboard to a prompt, a nudge or a note that failed. False if there is none."""
        if self._pending:
            self.prompt.present()
            return True
        if self.nudge.isVisible() and (left := self._nudged):
            self.nudge.put_away()
            # The screen may still be shared, so no earlier text shows, and the draft waits for Tab.
            self._begin(PendingNote(left.place, left.snapshot.id), "")
            self.prompt.status.say(describe_saved(left.snapshot))
            self.prompt.offer_draft(left.snapshot.draft, visibly=False)
        elif self._unsaved:
            pending = self._unsaved.pop(0)
            self._begin(pending, "")
            self.prompt.field.setText(pending.text)
            self.prompt.status.say(pending.failure, Tone.BAD)
        else:
            return False
        self._corner.show(self.prompt)
        return True

    def ask(self, about: Place | Path, prefill: str = "", snapshot_id: str | None = None) -> None:
        """Open the prompt, and only then take a snapshot. `snapshot_id` is for a branch not checked out."""
        self._keep_text()
        pending = PendingNote(about, snapshot_id, prefill)
        self._begin(pending, self._half_typed.pop((about, prefill), prefill))
        if isinstance(about, Path):
            self.prompt.status.say("Saving a note starts watching this repository")
        elif snapshot_id:
            self.prompt.status.say("The note goes with this branch's last snapshot")
        self._corner.show_centred(self.prompt)
        QTimer.singleShot(0, self, partial(self._saver.take_snapshot, pending))

    def finish(self) -> None:
        self._saver.finish(self._unsaved)

    def _show_nudge(self, left: Captured, ahead_of: str | None) -> None:
        if self._pending or (self._unsaved and self.nudge.isVisible()):
            self._attention.nudge_ended(ignored=False)
            return
        self._nudged = left
        status = _AHEAD.get(ahead_of or "") or describe_saved(left.snapshot)
        self.nudge.fill(left.place.label, status, self.hotkey_name)
        self._corner.show(self.nudge)
        self._expiry.start()

    def _begin(self, pending: PendingNote, text: str) -> None:
        if self.nudge.isVisible():
            self.nudge.put_away()
            self._attention.nudge_ended(ignored=False)
        self._pending = pending
        self._expiry.stop()
        self.prompt.begin(pending.label, text)

    def _snapshot_saved(self, pending: PendingNote, snapshot: Snapshot) -> None:
        if pending is self._pending:
            self.prompt.place.say(pending.label)
            self.prompt.status.say(describe_saved(snapshot), Tone.QUIET)
            self.prompt.offer_draft(snapshot.draft, visibly=not self.conceals)

    def _submit(self, text: str) -> None:
        pending, note = self._pending, read_note(text)
        if pending is None or note is None:
            self.prompt.dismiss()
            return
        # The keyboard goes back at once. If saving fails, the text is offered again.
        self.prompt.put_away()
        pending.text, self._pending = text, None
        self._half_typed.pop((pending.about, pending.prefill), None)
        self._attention.nudge_ended(ignored=False)
        if isinstance(pending.about, Place):
            self._attention.answered(pending.about)
        self._saver.save_note(pending, note)

    def _failed(self, pending: PendingNote, answered: bool) -> None:
        if answered:
            self._unsaved.append(pending)
            self._offer_retry()
        elif pending is self._pending:
            self.prompt.status.say(pending.failure, Tone.BAD)
            self._corner.refit(self.prompt)

    def _offer_retry(self) -> None:
        """Offer an unsaved note again, in a nudge that stays, since the user is typing elsewhere by now."""
        if self._unsaved and not self._pending:
            pending, self._nudged = self._unsaved[0], None
            self.nudge.fill_with_failure(pending.label, pending.failure, self.hotkey_name)
            self._corner.show(self.nudge)

    def _skip(self) -> None:
        self._keep_text()
        self._pending = None
        self._attention.nudge_ended(ignored=True)

    def _keep_text(self) -> None:
        if (pending := self._pending) and (text := self.prompt.field.text()) not in ("", pending.prefill):
            self._half_typed[pending.about, pending.prefill] = text

    def _expire(self) -> None:
        if self.nudge.isVisible() and self.nudge.underMouse():
            self._expiry.start()
        elif self.nudge.isVisible() and self._nudged:
            self.nudge.fade()
            self._attention.nudge_ended(ignored=True)
        elif self._pending and not (self.prompt.isActiveWindow() or self.prompt.field.text()):
            self.prompt.fade()
            self._skip()
