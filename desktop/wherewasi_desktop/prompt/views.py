"""Draws the prompt, and its form without the keyboard: the nudge."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from wherewasi.model.snapshots import Snapshot
from wherewasi.model.text import counted, one_line
from wherewasi_desktop.platforms.window_titles import PROMPT_TITLE
from wherewasi_desktop.widgets.controls import CloseButton, FramelessField, Well, column, row
from wherewasi_desktop.widgets.floating_window import PADDING, FloatingWindow
from wherewasi_desktop.widgets.text import Caption, Text
from wherewasi_desktop.widgets.theme import Theme, Tone

_HINT = "Your hypothesis -> the next step"
_FIELD_MARGINS = (11, 10, 11, 10)


def describe_saved(snapshot: Snapshot) -> str:
    files = snapshot.totals.files
    return (
        f"{counted(files, 'file')} and the diff are already saved" if files else "Your place is already saved"
    )


class _PromptFrame(FloatingWindow):
    def __init__(self, theme: Theme, takes_keyboard: bool) -> None:
        super().__init__(theme, PROMPT_TITLE, takes_keyboard)
        self.place = Text(theme, theme.small, Tone.QUIET, elide=Qt.TextElideMode.ElideMiddle)
        self.status = Text(theme, theme.small, Tone.QUIET, lines=5)
        self._header = row(Text(theme, theme.title, text=PROMPT_TITLE), None, self.place)
        self._rows = column(self, self._header, gap=9, margins=(PADDING, 16, PADDING, 16))

    def _add_field(self, field: QWidget, outline: Tone) -> None:
        well = Well(self.theme, Tone.SURFACE, outline)
        column(well, field, margins=_FIELD_MARGINS)
        self._rows.addWidget(well)
        self._rows.addWidget(self.status)


class NudgeWindow(_PromptFrame):
    """Invites a note. It is never given a note or code to show, since calls are often screen-shared."""

    sole_action = "Leave a line"

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, takes_keyboard=False)
        self.close_button = CloseButton(theme, "Skip this question")
        self.close_button.clicked.connect(self.dismiss)
        self._header.addWidget(self.close_button)
        self.invitation = Text(theme, theme.body, Tone.QUIET, elide=Qt.TextElideMode.ElideRight)
        self._add_field(self.invitation, Tone.RULE)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def fill(self, place_label: str, saved: str, hotkey: str | None) -> None:
        self.place.say(place_label)
        self.invitation.say(f"Click or press {hotkey} to leave a line" if hotkey else "Click to leave a line")
        self.status.say(saved, Tone.QUIET)

    def gist(self) -> tuple[str, ...]:
        return self.place.text(), self.status.text(), self.invitation.text()

    def fill_with_failure(self, place_label: str, failure: str, hotkey: str | None) -> None:
        self.place.say(place_label)
        self.invitation.say(f"Your note is kept. Click{f' or press {hotkey}' if hotkey else ''} to retry")
        self.status.say(failure, Tone.BAD)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.accepted.emit()


class PromptWindow(_PromptFrame):
    submitted = Signal(str)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, takes_keyboard=True)
        self._draft: str | None = None
        self.field = FramelessField(theme, theme.field, "Your hypothesis, and after an arrow the next step")
        self.field.returnPressed.connect(lambda: self.submitted.emit(self.field.text()))
        self.field.inputRejected.connect(self._explain_limit)
        self.field.textChanged.connect(self._offer_keys)
        self._add_field(self.field, Tone.ACCENT)
        self._tab = Caption(theme, "Tab  use the draft")
        enter, escape = Caption(theme, "Enter  save"), Caption(theme, "Esc  skip")
        self._rows.addLayout(row(enter, self._tab, escape, None, gap=18))

    def begin(self, place_label: str, text: str) -> None:
        """Reset the prompt for a place. Any `text` is selected, so that typing replaces it."""
        self.place.say(place_label)
        self.status.say("Saving your place…", Tone.QUIET)
        self.offer_draft(None, visibly=False)
        self.field.setText(text)
        self.field.setFocus()
        self.field.selectAll()

    def offer_draft(self, draft: str | None, visibly: bool) -> None:
        self._draft = draft and one_line(draft)
        self.field.setPlaceholderText(self._draft if self._draft and visibly else _HINT)
        self._offer_keys()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Make Tab fill in the draft, since it has nowhere else to go."""
        if forward and self._draft and not self.field.text():
            self.field.setText(self._draft)
        return True

    def _offer_keys(self) -> None:
        self._tab.setVisible(bool(self._draft) and not self.field.text())

    def _explain_limit(self) -> None:
        most = f"{self.field.maxLength():,}"
        self.status.say(
            f"Only the first {most} characters fit. `wherewasi capture -` takes more.", Tone.CAUTION
        )
        self.fit()
