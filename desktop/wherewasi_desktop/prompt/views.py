"""Draws the prompt, and its form without the keyboard: the nudge."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from wherewasi.model.snapshots import Snapshot
from wherewasi.model.text import counted, one_line
from wherewasi_desktop.platforms.window_titles import PROMPT_TITLE
from wherewasi_desktop.prompt.target_views import TargetChip, TargetList
from wherewasi_desktop.prompt.targets import TargetName
from wherewasi_desktop.widgets.controls import CloseButton, FramelessField, Well, column, row
from wherewasi_desktop.widgets.floating_window import PADDING, FloatingWindow
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import Theme, Tone

_HINT = "Your hypothesis -> the next step"
_FIELD_MARGINS = (11, 10, 11, 10)
_STEPS: dict[int, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


def describe_saved(snapshot: Snapshot) -> str:
    files = snapshot.totals.files
    return (
        f"{counted(files, 'file')} and the diff are already saved" if files else "Your place is already saved"
    )


def _key_hint(theme: Theme, key: str, action: str) -> QWidget:
    hint = QWidget()
    parts = Text(theme, theme.caption, Tone.QUIET, key), Text(theme, theme.small, Tone.QUIET, action)
    hint.setLayout(row(*parts, gap=4))
    return hint


class _PromptFrame(FloatingWindow):
    def __init__(self, theme: Theme, takes_keyboard: bool, place: QWidget) -> None:
        super().__init__(theme, PROMPT_TITLE, takes_keyboard)
        self.status = Text(theme, theme.small, Tone.QUIET, lines=5)
        self._header = row(Text(theme, theme.title, text=PROMPT_TITLE), None, place)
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
        place = Text(theme, theme.small, elide=Qt.TextElideMode.ElideMiddle)
        super().__init__(theme, takes_keyboard=False, place=place)
        self.place = place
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
    target_chosen = Signal(int)
    """Carries the index of the place that the note is to go to."""
    list_toggled = Signal()

    def __init__(self, theme: Theme) -> None:
        chip = TargetChip(theme)
        super().__init__(theme, takes_keyboard=True, place=chip)
        self.chip, self.targets = chip, TargetList(theme)
        self.chip.clicked.connect(lambda: self._show_list(self.targets.isHidden()))
        self.targets.clicked.connect(self._pick)
        self._chosen = self._target_count = 0
        self._draft: str | None = None
        self.field = FramelessField(theme, theme.field, "Your hypothesis, and after an arrow the next step")
        self.field.returnPressed.connect(lambda: self.submitted.emit(self.field.text()))
        self.field.inputRejected.connect(self._explain_limit)
        self.field.textChanged.connect(self._offer_keys)
        self._add_field(self.field, Tone.ACCENT)
        self._rows.addWidget(self.targets)
        self._tab, self.down_hint = (
            _key_hint(theme, "Tab", "use draft"),
            _key_hint(theme, "↓", "change place"),
        )
        self._aside = _key_hint(theme, "+", "aside")
        enter, escape = _key_hint(theme, "Enter", "save"), _key_hint(theme, "Esc", "skip")
        self._rows.addLayout(row(enter, self._tab, self._aside, self.down_hint, escape, None, gap=12))

    def begin(self, text: str) -> None:
        """Reset the prompt. Any `text` is selected, so that typing replaces it."""
        self.targets.hide()
        self.offer_draft(None, visibly=False)
        self.field.setText(text)
        self.field.setFocus()
        self.field.selectAll()

    def name_targets(self, names: Sequence[TargetName], chosen: int) -> None:
        self._chosen, self._target_count = chosen, len(names)
        self.chip.fill(names[chosen].label, has_others=len(names) > 1)
        self.targets.fill(names, chosen)
        self.down_hint.setVisible(len(names) > 1)
        self.field.setAccessibleDescription(self.chip.accessibleName())

    def offer_draft(self, draft: str | None, visibly: bool) -> None:
        self._draft = draft and one_line(draft)
        self.field.setPlaceholderText(self._draft if self._draft and visibly else _HINT)
        self._offer_keys()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Make Tab fill in the draft, since it has nowhere else to go."""
        if forward and self._draft and not self.field.text():
            self.field.setText(self._draft)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := _STEPS.get(event.key())) and self._target_count > 1:
            self.target_chosen.emit((self._chosen + step) % self._target_count)
            self._show_list(True)
        else:
            super().keyPressEvent(event)

    def _pick(self, index: int) -> None:
        self.target_chosen.emit(index)
        self._show_list(False)

    def _show_list(self, shown: bool) -> None:
        self.targets.setVisible(shown)
        self.list_toggled.emit()

    def _offer_keys(self) -> None:
        self._tab.setVisible(bool(self._draft) and not self.field.text())

    def _explain_limit(self) -> None:
        most = f"{self.field.maxLength():,}"
        self.status.say(
            f"Only the first {most} characters fit. `wherewasi capture -` takes more.", Tone.CAUTION
        )
        self.fit()
