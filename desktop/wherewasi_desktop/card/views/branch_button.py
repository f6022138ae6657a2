"""Draws the branch and its base in the card's header. Pressing it offers other bases."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QMenu, QSizePolicy

from wherewasi.model.cards import Card
from wherewasi.model.text import one_line
from wherewasi_desktop.widgets.controls import Button, paint_ring, row, smooth_painter
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import Theme, Tone

_OFFERED_BASES = 15
_BASE_EMS = 8


class BranchButton(Button):
    base_chosen = Signal(object)
    """Carries a branch's name, or None to have it worked out."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setAccessibleDescription("Changes the branch that this work will land on.")
        self.name = Text(theme, theme.code, Tone.QUIET, elide=Qt.TextElideMode.ElideMiddle)
        self._base = Text(theme, theme.code, Tone.QUIET, elide=Qt.TextElideMode.ElideMiddle)
        self._parts = row(self.name, self._base, gap=6, margins=(3, 2, 3, 2))
        self.setLayout(self._parts)
        self.bases: QMenu | None = None

    def fill(self, card: Card) -> None:
        self.name.say(card.branch_label)
        self._base.say(card.base_label)
        self._base.keep_width(_BASE_EMS)
        self.setMinimumWidth(self._parts.minimumSize().width())
        self.setAccessibleName(
            one_line(f"{card.branch_label}, landing on {card.base}" if card.base else card.branch_label)
        )

    def offer(self, candidates: Sequence[str], base: str | None, is_chosen: bool) -> None:
        """Open the menu of bases."""
        self.bases = menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("This work will land on").setEnabled(False)
        for name in list(dict.fromkeys(filter(None, (base, *candidates))))[:_OFFERED_BASES]:
            action = menu.addAction(one_line(name).replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(name == base)
            action.triggered.connect(lambda _=False, it=name: self.base_chosen.emit(it))
        if candidates[_OFFERED_BASES:]:
            menu.addAction("For another: wherewasi base NAME").setEnabled(False)
        if is_chosen:
            menu.addSeparator()
            menu.addAction("Work it out again").triggered.connect(lambda: self.base_chosen.emit(None))
        menu.popup(self.mapToGlobal(QPoint(0, self.height())))

    def sizeHint(self) -> QSize:
        return self._parts.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._parts.minimumSize()

    def paintEvent(self, _: QPaintEvent) -> None:
        box = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        with smooth_painter(self) as painter:
            if self.underMouse():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(self._theme.colour(Tone.WELL))
                painter.drawRoundedRect(box, 4, 4)
            if self.hasFocus():
                paint_ring(painter, self._theme, box, 4)
