"""Draws a finding's text in full: prose in the usual font, and code with its changed lines coloured."""

import re
from itertools import groupby

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from wherewasi.model.findings import Finding
from wherewasi_desktop.widgets.controls import column, smooth_painter
from wherewasi_desktop.widgets.lists import Rows
from wherewasi_desktop.widgets.text import Passage
from wherewasi_desktop.widgets.theme import Theme, Tone

_LINES = 60
_TINT = 0.12
_TONES = {"+ ": Tone.GOOD, "- ": Tone.BAD, "yours: ": Tone.GOOD, "theirs:": Tone.ACCENT}
_QUOTES_CODE = re.compile(r".*:\d+\n(?:[-+ ] |yours: )")


class _Block(QWidget):
    """Draws neighbouring lines that have the same mark."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.tone: Tone | None = None
        self.passage = Passage(theme, theme.small, lines=_LINES)
        self._layout = column(self, self.passage)

    def fill(self, text: str, tone: Tone | None, is_code: bool, starts_a_paragraph: bool) -> None:
        self.tone = tone
        self._layout.setContentsMargins(0, self._theme.em // 2 if starts_a_paragraph else 0, 0, 0)
        self.passage.quote(text, self._theme.small_code if is_code else self._theme.small)
        self.passage.say(text, tone if tone and is_code else Tone.TEXT)
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        if self.tone:
            with smooth_painter(self) as painter:
                painter.fillRect(QRectF(self.passage.geometry()), self._theme.tint(self.tone, _TINT))


class FindingText(Rows[_Block]):
    def __init__(self, theme: Theme) -> None:
        super().__init__(lambda: _Block(theme), gap=0)

    def fill(self, finding: Finding) -> None:
        blocks = []
        for paragraph in filter(str.strip, finding.text.split("\n\n")):
            is_code = finding.has_diffs and _QUOTES_CODE.match(paragraph) is not None
            by_tone = groupby(paragraph.split("\n"), key=lambda it: _tone(it) if finding.has_diffs else None)
            for number, (tone, lines) in enumerate(by_tone):
                blocks.append(("\n".join(lines), tone, is_code, number == 0))
        for row, block in zip(self.take(len(blocks)), blocks, strict=True):
            row.fill(*block)


def _tone(line: str) -> Tone | None:
    return next((tone for mark, tone in _TONES.items() if line.startswith(mark)), None)
