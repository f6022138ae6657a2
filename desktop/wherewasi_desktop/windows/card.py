"""The resume card."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from wherewasi.model.cards import Card
from wherewasi_desktop.windows.card_parts import MOMENTS, Moments, WhereYouWere
from wherewasi_desktop.windows.controls import Button, CloseButton, Meter, Rule, column, row
from wherewasi_desktop.windows.look import BAND_TONES, Look, Tone
from wherewasi_desktop.windows.surface import PADDING, Surface
from wherewasi_desktop.windows.text import Text

CARD_TITLE = "Where was I?"
_TOP = Qt.AlignmentFlag.AlignTop
# Buttons keep this much room around them for their focus ring.
_RING = 3


class CardWindow(Surface):
    note_wanted = Signal()
    done_wanted = Signal()

    def __init__(self, look: Look, takes_keyboard: bool) -> None:
        super().__init__(look, CARD_TITLE, takes_keyboard)
        layout = column(self, 0)
        for part in (self._make_header(), self._make_body(), Rule(look), self._make_foot()):
            layout.addWidget(part)
        self.setTabOrder(self.note_button, self.done_button)
        self.setTabOrder(self.done_button, self.close_button)

    def fill(self, card: Card) -> None:
        self._project.say(card.place.checkout.project.name)
        self._branch.say(card.branch_label)
        self._away.say(card.away_label)
        self._state.say(card.state_label.capitalize())
        typed = card.hypothesis is not None and not card.drafted
        self.headline.say(
            card.hypothesis or "Nothing saved on this branch yet", Tone.TEXT if typed else Tone.QUIET
        )
        self.headline.setAccessibleDescription("A draft" if card.drafted else "")
        self._draft_label.say("Draft" if card.drafted else None)
        self._next_label.say("Next" if card.next else None)
        self._next.say(card.next)
        self._where.fill(card)
        self._meanwhile.fill(card.meanwhile, card.made_at)
        self._recent.fill(card.recent(MOMENTS), card.made_at)
        tone = BAND_TONES[card.coverage.band]
        self._meter.fill(card.coverage.segments, tone)
        self._band.say(card.coverage.band.capitalize(), tone)
        self._reason.say(" · ".join(card.coverage.reasons))
        self.note_button.setText("Update note" if card.has_note else "Add a note")
        self.done_button.setVisible(card.has_note)
        self.setAccessibleDescription(self.headline.text())

    def present(self) -> None:
        if not self.isVisible():
            self.note_button.setFocus()
        super().present()

    def _make_header(self) -> QWidget:
        look, header = self.look, QWidget()
        self._project = Text(look, look.strong, elide=Qt.TextElideMode.ElideRight)
        self._branch = Text(look, look.code, Tone.QUIET, elide=Qt.TextElideMode.ElideMiddle)
        self._away = Text(look, look.small, Tone.QUIET)
        self.close_button = CloseButton(look, "Close the card")
        self.close_button.clicked.connect(self.dismiss)
        parts = row(self._project, self._branch, None, self._away, self.close_button)
        column(header, 0, (PADDING, 14, PADDING - 8, 8)).addLayout(parts)
        return header

    def _make_body(self) -> QWidget:
        look, body = self.look, QWidget()
        self._state = Text(look, look.caption, Tone.CAUTION)
        self._draft_label = Text(look, look.caption, Tone.QUIET)
        self.headline = Text(look, look.headline, lines=3)
        self._next_label = Text(look, look.strong, Tone.QUIET)
        self._next = Text(look, look.body, lines=3)
        self._where = WhereYouWere(look)
        self._meanwhile = Moments(look, "While you were away")
        self._recent = Moments(look, "Recent snapshots")
        step = row(self._next_label, self._next, fill=self._next)
        step.setAlignment(self._next_label, _TOP)
        layout = column(body, 6, (PADDING, 0, PADDING, 16))
        layout.addLayout(row(self._draft_label, self._state, None))
        layout.addWidget(self.headline)
        layout.addLayout(step)
        for section in (self._where, self._meanwhile, self._recent):
            layout.addWidget(section)
        return body

    def _make_foot(self) -> QWidget:
        look, foot = self.look, QWidget()
        self._meter = Meter(look)
        self._band = Text(look, look.strong)
        self._reason = Text(look, look.small, Tone.QUIET, lines=3)
        self.note_button = Button(look, primary=True)
        self.note_button.clicked.connect(self.note_wanted)
        self.done_button = Button(look, "Done")
        self.done_button.setAccessibleDescription("Retires the note. It stays in the log.")
        self.done_button.setToolTip(self.done_button.accessibleDescription())
        self.done_button.clicked.connect(self.done_wanted)
        band = row(self._meter, self._band, self._reason, fill=self._reason)
        band.setContentsMargins(_RING, 0, _RING, 0)
        layout = column(foot, 10, (PADDING - _RING, 13, PADDING - _RING, 13))
        layout.addLayout(band)
        layout.addLayout(row(self.note_button, self.done_button, None, gap=2))
        return foot
