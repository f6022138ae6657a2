"""A picture of the real card, about made-up work."""

from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from wherewasi.model.cards import Card
from wherewasi.model.coverage import RICH, Coverage
from wherewasi.model.places import Branch, Checkout, Place, Project
from wherewasi.model.snapshots import ChangedFile, SnippetLine, Totals
from wherewasi.model.text import MINUTE
from wherewasi_desktop.card.views.window import CardWindow
from wherewasi_desktop.widgets.controls import smooth_painter
from wherewasi_desktop.widgets.theme import Theme, Tone

_RADIUS = 12
_CARD = Card(
    Place(Checkout("", Path("sample"), "", Project("", "sample")), Branch("", "fix/double-charge")),
    made_at=0,
    coverage=Coverage(RICH, ("noted 1 h ago, no work since",)),
    hypothesis="Each retry gets a new key",
    next="Reuse the key, then rerun test_retry",
    away_seconds=72 * MINUTE,
    files=(
        ChangedFile("billing/charge.py", "modified", 1, 0, 4),
        ChangedFile("tests/test_charge.py", "modified", 5, 0, 3),
    ),
    totals=Totals(2, 6, 0),
    snippet=(
        SnippetLine(3, " ", "key = new_key(order)"),
        SnippetLine(4, "+", 'log.info("try %s: %s", attempt, key)'),
        SnippetLine(5, " ", "try:"),
    ),
    snapshot_count=1,
)


class SampleCard(QWidget):
    """Only a picture, so that its buttons take no click and no Tab. It shrinks on a small screen."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self.card = theme, CardWindow(theme, takes_keyboard=False)
        self.card.fill(_CARD)
        self.card.fit()
        self.setAccessibleName(f"A sample card. Your note: {_CARD.hypothesis}. Next: {_CARD.next}.")
        self.setAccessibleDescription("Below the note are the files that you were in, and your last edit.")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        theme.follow(self._draw)

    def sizeHint(self) -> QSize:
        return self.card.contentsRect().size()

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint() / 2

    def paintEvent(self, _: QPaintEvent) -> None:
        size = self.sizeHint().scaled(
            self.size().boundedTo(self.sizeHint()), Qt.AspectRatioMode.KeepAspectRatio
        )
        box, outline = QRectF(0, 0, size.width(), size.height()), QPainterPath()
        outline.addRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), _RADIUS, _RADIUS)
        with smooth_painter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setClipPath(outline)
            painter.drawPixmap(box, self._image, QRectF(self._image.rect()))
            painter.setClipping(False)
            painter.setPen(self._theme.colour(Tone.RULE))
            painter.drawPath(outline)

    def _draw(self) -> None:
        self._image = self.card.grab(self.card.contentsRect())
        self.update()
