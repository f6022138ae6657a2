"""Decides when the nudge and the prompt show, and what becomes of the text in them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from wherewasi.capture.save import Captured
from wherewasi.model.notes import read_line
from wherewasi.model.places import Place
from wherewasi.model.snapshots import CALENDAR, END_OF_DAY
from wherewasi_desktop.attention.observer import AttentionObserver
from wherewasi_desktop.prompt.note_saver import NoteSaver, PendingNote
from wherewasi_desktop.prompt.targets import Target, is_same, label_of, list_targets, name_targets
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
        self._observer, self._attention = observer, observer.attention
        self._saver, self._corner = saver, corner
        self.nudge, self.prompt = NudgeWindow(theme), PromptWindow(theme)
        self.hotkey_name: str | None = None
        self.conceals = False
        self.recent: list[Place] = []
        self._nudged: Captured | None = None
        self._pending: PendingNote | None = None
        # One for each place that the open prompt offers. It opened on the first, and `_pending` is chosen.
        self._choices: list[PendingNote] = []
        self._has_chosen = False
        self._may_be_shared = False
        self._has_lost_keyboard = False
        self._unsaved: list[PendingNote] = []
        # By the note it was an edit of too, so that it is not offered once there is a newer one.
        self._half_typed: dict[tuple[Target, str], PendingNote] = {}
        self._expiry = QTimer(self, singleShot=True, interval=_UNANSWERED_MS)
        self._expiry.timeout.connect(self._expire)
        observer.nudge_due.connect(self._show_nudge)
        observer.nudge_withdrawn.connect(self._withdraw_nudge)
        saver.snapshot_saved.connect(self._snapshot_saved)
        saver.draft_read.connect(self._offer_draft)
        saver.failed.connect(self._failed)
        saver.noted.connect(self._offer_retry)
        self.nudge.accepted.connect(self._take_up)
        self.nudge.dismissed.connect(lambda: self._attention.nudge_ended(ignored=True))
        self.prompt.submitted.connect(self._submit)
        self.prompt.target_chosen.connect(self._choose)
        self.prompt.list_toggled.connect(lambda: self._corner.refit(self.prompt))
        self.prompt.dismissed.connect(self._skip)
        self.prompt.lost_keyboard.connect(self._lose_keyboard)

    def focus_pending_note(self) -> bool:
        """Give the keyboard to a prompt, a nudge or a note that failed. False if there is none."""
        if self._is_abandoned():
            self.prompt.dismiss()
        answers_nudge = not self._pending and self._nudged is not None and self.nudge.isVisible()
        if self._take_up():
            if answers_nudge:  # a change may have been saved since the last look, a moment ago
                self._observer.look_for_work(partial(self._follow_work, self._pending))
            return True
        # A repository that the user only passed through, on the way to a call, is not what they mean.
        left = self._attention.unanswered
        if left and not self._observer.focus.unwatched_root and not is_same(left, self._here()):
            self._begin(PendingNote(left), "", may_be_shared=True)
            self._corner.show_centred(self.prompt)
            return True
        return False

    def ask(self, about: Target, prefill: str = "", snapshot_id: str | None = None) -> None:
        """Open the prompt, and only then take a snapshot. `snapshot_id` is for a branch not checked out."""
        self._keep_text()
        pending, earlier = PendingNote(about, snapshot_id, prefill), self._take_half_typed(about, prefill)
        self._begin(pending, earlier.text if earlier else prefill)
        if isinstance(about, Place) and not snapshot_id:
            self.prompt.status.say("Saving your place…")
        if earlier and not is_same(earlier.about, about):
            self._aim_at(earlier.about)
        self._corner.show_centred(self.prompt)
        QTimer.singleShot(0, self, partial(self._saver.take_snapshot, pending))

    def finish(self) -> None:
        self._saver.finish(self._unsaved)

    def _take_up(self) -> bool:
        if self._pending:
            self.prompt.present()
            return True
        if self.nudge.isVisible() and (left := self._nudged):
            self.nudge.put_away()
            self._begin(
                PendingNote(left.place, left.snapshot.id, snapshot=left.snapshot), "", may_be_shared=True
            )
        elif self._unsaved:
            pending = self._unsaved.pop(0)
            self._begin(pending, "")
            self.prompt.field.setText(pending.text)
        else:
            return False
        self._corner.show(self.prompt)
        return True

    def _lose_keyboard(self) -> None:
        self._has_lost_keyboard = True
        self._expiry.start()

    def _is_abandoned(self) -> bool:
        """Say whether the user has left the prompt, with nothing typed, for another watched place."""
        pending, focused = self._pending, self._attention.focused
        if not pending or not focused or not self._has_lost_keyboard or self.prompt.isActiveWindow():
            return False
        return self.prompt.field.text() in ("", pending.prefill) and not is_same(pending.about, focused)

    def _here(self) -> Target | None:
        """Return the repository in focus, or else the last one that was."""
        observer = self._observer
        return observer.focus.unwatched_root or observer.checkouts.place_in(observer.last_checkout)

    def _show_nudge(self, left: Captured, ahead_of: str | None) -> None:
        if self._pending or (self._unsaved and self.nudge.isVisible()):
            self._attention.nudge_ended(ignored=False)
            return
        self._nudged = left
        status = _AHEAD.get(ahead_of or "") or describe_saved(left.snapshot)
        self.nudge.fill(left.place.label, status, self.hotkey_name)
        self._corner.show(self.nudge)
        self._expiry.start()

    def _withdraw_nudge(self) -> None:
        if self._nudged:  # or else it offers a note that failed, and stays
            self.nudge.put_away()

    def _begin(self, pending: PendingNote, text: str, may_be_shared: bool = False) -> None:
        """Fill the prompt. On a screen that `may_be_shared`, the draft waits for Tab."""
        if self.nudge.isVisible():
            self.nudge.put_away()
            self._attention.nudge_ended(ignored=False)
        others = [self._here(), *self.recent, *self._observer.checkouts.places]
        targets = list_targets(pending.about, others)
        self._choices = [pending, *(PendingNote(each, prefill=pending.prefill) for each in targets[1:])]
        self._has_chosen = self._has_lost_keyboard = False
        self._may_be_shared = may_be_shared
        self._expiry.stop()
        self.prompt.begin(text)
        self._show(pending)

    def _choose(self, index: int) -> None:
        self._has_chosen = True
        self._show(self._choices[index])

    def _follow_work(self, answering: PendingNote | None, place: Place) -> None:
        """Turn from a nudge's place to where a change was saved, unless the user has chosen by now."""
        if answering is self._pending and not self._has_chosen:
            self._aim_at(place)
            self._corner.refit(self.prompt)

    def _aim_at(self, target: Target) -> None:
        pending = next((each for each in self._choices if is_same(each.about, target)), None)
        if pending is None:
            pending = PendingNote(target, prefill=self._choices[0].prefill)
            self._choices.append(pending)
        self._show(pending)

    def _show(self, pending: PendingNote) -> None:
        """Make one of the choices the note's place. Its snapshot waits for Enter, as it may be passed by."""
        self._pending = pending
        names = name_targets([each.about for each in self._choices], self._here())
        self.prompt.name_targets(names, self._choices.index(pending))
        self.prompt.status.say(self._describe(pending), Tone.BAD if pending.failure else Tone.QUIET)
        self._offer_draft(pending)
        self._saver.read_draft(pending)

    def _offer_draft(self, pending: PendingNote) -> None:
        if pending is self._pending:
            draft = pending.draft or (pending.snapshot.draft if pending.snapshot else None)
            self.prompt.offer_draft(draft, visibly=not (self.conceals or self._may_be_shared))

    def _describe(self, pending: PendingNote) -> str:
        if pending.failure:
            return pending.failure
        if pending.snapshot:
            return describe_saved(pending.snapshot)
        if isinstance(pending.about, Path):
            return "Saving a note starts watching this repository"
        if pending.snapshot_id or not self._saver.is_checked_out(pending.about):
            return "The note goes with this branch's last snapshot"
        return "A snapshot is saved with the note"

    def _snapshot_saved(self, pending: PendingNote) -> None:
        if pending is self._pending:
            self._show(pending)

    def _submit(self, text: str) -> None:
        pending, note = self._pending, read_line(text)
        if pending is None or note is None:
            self.prompt.dismiss()
            return
        # The keyboard goes back at once. If saving fails, the text is offered again.
        self.prompt.put_away()
        pending.text, self._pending = text, None
        self._take_half_typed(pending.about, pending.prefill)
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
            self.nudge.fill_with_failure(label_of(pending.about), pending.failure, self.hotkey_name)
            self._corner.show(self.nudge)

    def _skip(self) -> None:
        self._keep_text()
        self._pending = None
        self._attention.nudge_ended(ignored=True)

    def _keep_text(self) -> None:
        if (pending := self._pending) and (text := self.prompt.field.text()) not in ("", pending.prefill):
            pending.text = text
            # The hotkey may next be pressed where the prompt opened, or where the note was to go.
            for each in (self._choices[0], pending):
                self._half_typed[each.about, each.prefill] = pending

    def _take_half_typed(self, about: Target, prefill: str) -> PendingNote | None:
        found = self._half_typed.get((about, prefill))
        self._half_typed = {key: each for key, each in self._half_typed.items() if each is not found}
        return found

    def _expire(self) -> None:
        if self.nudge.isVisible() and self.nudge.underMouse():
            self._expiry.start()
        elif self.nudge.isVisible() and self._nudged:
            self.nudge.fade()
            self._attention.nudge_ended(ignored=True)
        elif self._pending and not (self.prompt.isActiveWindow() or self.prompt.field.text()):
            self.prompt.fade()
            self._skip()
