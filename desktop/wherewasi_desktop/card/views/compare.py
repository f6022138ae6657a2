"""Draws both sides of one file's conflict."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from wherewasi.model.clashes import Clash, ConflictSides
from wherewasi.model.text import counted
from wherewasi_desktop.widgets.controls import Well, column, smooth_painter
from wherewasi_desktop.widgets.lists import Rows
from wherewasi_desktop.widgets.text import Caption, Passage, Text
from wherewasi_desktop.widgets.theme import Theme, Tone

_CLASHES = 20
_LINES_A_SIDE = 60
_TINT = 0.12
_EDGE = 3


class _Lines(QWidget):
    """Draws one side under its name and in its colour, or with no tone, the lines around both."""

    def __init__(self, theme: Theme, tone: Tone | None) -> None:
        super().__init__()
        self._theme, self._tone = theme, tone
        self._name = Text(theme, theme.caption, tone or Tone.QUIET, elide=Qt.TextElideMode.ElideMiddle)
        self._code = Passage(theme, theme.code, Tone.TEXT if tone else Tone.QUIET, lines=_LINES_A_SIDE)
        column(self, self._name, self._code, gap=2, margins=(12, 5, 10, 5))

    def fill(self, lines: Sequence[str], name: str | None = None) -> None:
        has_text = any(line.strip() for line in lines)
        self._name.say(
            name if has_text or not name else f"{name}: {'only blank lines' if lines else 'nothing here'}"
        )
        self._code.say("\n".join(lines) if has_text else None)
        self.setVisible(has_text or bool(name))

    def paintEvent(self, _: QPaintEvent) -> None:
        if self._tone:
            with smooth_painter(self) as painter:
                painter.fillRect(QRectF(self.rect()), self._theme.tint(self._tone, _TINT))
                painter.fillRect(QRectF(0, 0, _EDGE, self.height()), self._theme.colour(self._tone))


class _ClashView(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._line = Caption(theme)
        self._before, self._after = _Lines(theme, None), _Lines(theme, None)
        self._yours, self._theirs = _Lines(theme, Tone.GOOD), _Lines(theme, Tone.ACCENT)
        well = Well(theme)
        column(well, self._before, self._yours, self._theirs, self._after, margins=(0, 6, 0, 6))
        column(self, self._line, well, gap=4)

    def fill(self, clash: Clash, names: tuple[str, str]) -> None:
        self._line.say(f"Line {clash.line:,}")
        self._before.fill(clash.before)
        self._yours.fill(clash.yours, names[0])
        self._theirs.fill(clash.theirs, names[1])
        self._after.fill(clash.after)


class CompareView(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.path = Text(theme, theme.title, elide=Qt.TextElideMode.ElideLeft)
        self._clashes = Rows(lambda: _ClashView(theme), gap=12)
        self._remark = Text(theme, theme.body, Tone.QUIET, lines=4)
        column(self, self.path, self._clashes, self._remark, gap=8)

    def fill(self, conflict: ConflictSides) -> None:
        self.path.say(conflict.path)
        shown = conflict.clashes[:_CLASHES]
        for view, clash in zip(self._clashes.take(len(shown)), shown, strict=True):
            view.fill(clash, conflict.side_names)
        hidden = len(conflict.clashes) - len(shown)
        self._remark.say(
            f"and {counted(hidden, 'more place')}: wherewasi compare" if hidden else conflict.remark
        )
