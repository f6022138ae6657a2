"""Lays out and draws one result of a search."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QPainter

from wherewasi.model.search_results import Hit, Passage, day
from wherewasi.model.text import one_line, shorten
from wherewasi_desktop.search.views.highlighted_passage import Marked
from wherewasi_desktop.widgets.theme import Theme, Tone

_SHOWN_EARLIER = 2
_ABOVE = 9
_GAP = 3
_CODE_LABELS = ("file", "function", "branch")


class HitRow:
    """One result, laid out."""

    def __init__(self, theme: Theme, hit: Hit, now: float, width: int) -> None:
        self.subject, self.key, self._theme = hit, hit.id, theme
        self._pieces: list[tuple[Marked, int, int]] = []
        self.height = _ABOVE
        headline, evidence = hit.lines
        self._add(Marked(theme, headline, theme.body, Tone.QUIET if hit.drafted else Tone.TEXT, width, 2))
        if evidence:
            self._add_evidence(evidence, width)
        earlier = [f"earlier, from {day(it.at)}: {shorten(it.text, 200)}" for it in hit.earlier]
        remarks = [one_line(each) for each in (*earlier[:_SHOWN_EARLIER], hit.origin(now))]
        for remark in remarks:
            self._add(Marked(theme, Passage("", remark), theme.small, Tone.QUIET, width))
        self.height += _ABOVE - _GAP
        found = [f"{one_line(evidence.label)}: {evidence.text}"] if evidence else []
        self.spoken = ". ".join([headline.text, *found, *remarks])

    def draw(self, painter: QPainter, left: int, top: int) -> None:
        for piece, across, down in self._pieces:
            piece.draw(painter, left + across, top + down)

    def _add(self, piece: Marked, across: int = 0) -> None:
        self._pieces.append((piece, across, self.height))
        self.height += piece.height + _GAP

    def _add_evidence(self, evidence: Passage, width: int) -> None:
        theme = self._theme
        is_code = ":" in evidence.label or evidence.label in _CODE_LABELS
        font = theme.code if is_code else theme.small
        metrics = QFontMetrics(font)
        label = metrics.elidedText(one_line(evidence.label), Qt.TextElideMode.ElideLeft, width // 3)
        across = metrics.horizontalAdvance(label) + 10
        self._pieces.append((Marked(theme, Passage("", label), font, Tone.ACCENT, across), 0, self.height))
        self._add(Marked(theme, evidence, font, Tone.TEXT, width - across, 1 if is_code else 2), across)
