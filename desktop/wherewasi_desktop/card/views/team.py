"""Draws the team's checkpoints on the card, and the preview before a note is shared with it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from wherewasi.model.cards import Card
from wherewasi.model.text import MINUTE, ago, shorten
from wherewasi_desktop.card.state import Share, ShareStage, TeamView
from wherewasi_desktop.widgets.controls import Well, column, row
from wherewasi_desktop.widgets.link import Link
from wherewasi_desktop.widgets.lists import SECTION_MARGINS, Item, Items, Rows, Sign
from wherewasi_desktop.widgets.text import Passage, Text
from wherewasi_desktop.widgets.theme import Theme, Tone

SHARE_QUESTION = "Share this with your team?"
_ONLY_THIS = "Only this is sent, under your name. No code or files go."
_CHECKPOINTS = 3
_CHECKPOINT_CHARS = 160
# Three background syncs have been missed.
_OLD_SECONDS = 15 * MINUTE
# What the user agrees to must not be elided.
_EVERY_LINE = 10_000


class FromTeam(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._heading = Text(theme, theme.caption, Tone.QUIET, elide=Qt.TextElideMode.ElideRight)
        self._age, self._sent = Text(theme, theme.small, Tone.CAUTION), Text(theme, theme.small, Tone.GOOD)
        self.share, self._items = Link(theme), Items(theme)
        self.share.setText("Share with team")
        self.share.setAccessibleDescription("Shows what would be sent, and to whom, before anything is.")
        self._sent.setFixedHeight(self.share.sizeHint().height())
        header = row(self._heading, self._age, None, self.share, self._sent)
        column(self, header, self._items, gap=4, margins=SECTION_MARGINS)

    def fill(self, card: Card, team: TeamView, is_sent: bool) -> None:
        self._card, can_share = card, bool(team.bound and card.hypothesis)
        self._heading.say("From your team" if card.team_news else f"Team {team.bound}")
        age = card.made_at - team.synced_at if team.synced_at else 0
        self._age.say(f"last synced {ago(age)}" if age >= _OLD_SECONDS else None)
        self.share.setVisible(can_share and not is_sent)
        self._sent.say("✓ Shared" if is_sent else None)
        self._list(_CHECKPOINTS)
        self.setVisible(can_share or bool(card.team_news))

    def shorten(self) -> None:
        self._list(1)

    def _list(self, most: int) -> None:
        """List at most that many checkpoints."""
        checkpoints, now = self._card.team_news, self._card.made_at
        kept = checkpoints[:most]
        items = [
            Item(
                Sign.CHANGE,
                shorten(each.label, _CHECKPOINT_CHARS),
                ago(now - each.at),
            )
            for each in kept
        ]
        if checkpoints[most:]:
            items.append(Item(Sign.ASIDE, "and more: wherewasi team timeline", tone=Tone.QUIET))
        self._items.fill(items)


class _SentRow(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._label = Text(theme, theme.small, Tone.QUIET)
        self._text = Passage(theme, theme.body, lines=_EVERY_LINE)
        self._label.setFixedSize(6 * theme.em, self._text.fontMetrics().height())
        self.setLayout(parts := row(self._label, self._text, fill=self._text))
        parts.setAlignment(self._label, Qt.AlignmentFlag.AlignTop)

    def fill(self, label: str, text: str) -> None:
        self._label.say(label)
        self._text.say(text)


class SharePreview(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._audience = Text(theme, theme.body, lines=_EVERY_LINE)
        self._rows = Rows(lambda: _SentRow(theme), gap=5)
        box = Well(theme, outline=Tone.ACCENT)
        column(box, self._rows, margins=(10, 8, 10, 9))
        terms = Text(theme, theme.small, Tone.QUIET, _ONLY_THIS, lines=3)
        column(self, Text(theme, theme.headline, text=SHARE_QUESTION), self._audience, box, terms, gap=8)

    def fill(self, share: Share) -> None:
        self._audience.say(share.audience)
        for each, (label, text) in zip(self._rows.take(len(share.rows)), share.rows, strict=True):
            each.fill(label, text)


def sending_items(share: Share) -> list[Item]:
    if share.failure:
        return [Item(Sign.FAILED, share.failure.message, detail=share.failure.hint)]
    return [Item(Sign.WORKING, "Sending", tone=Tone.QUIET)] if share.stage is ShareStage.SENDING else []
