"""A label that is always plain text, and elides what does not fit."""

from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QHelpEvent, QPainter, QPaintEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolTip, QWidget

from wherewasi.model.text import one_line, printable
from wherewasi_desktop.widgets.controls import column
from wherewasi_desktop.widgets.theme import Theme, Tone
from wherewasi_desktop.widgets.tool_tips import plain_tool_tip


class Text(QLabel):
    """With more than one line it wraps; with `elide` it gives way to its neighbours in a row."""

    def __init__(
        self,
        theme: Theme,
        font: QFont,
        tone: Tone = Tone.TEXT,
        text: str = "",
        *,
        lines: int = 1,
        elide: Qt.TextElideMode | None = None,
    ) -> None:
        super().__init__()
        self._theme, self.tone, self._most_lines = theme, tone, lines
        self._elide = Qt.TextElideMode.ElideRight if lines > 1 else elide
        self._shown: tuple[str | None, Tone | None] | None = None
        self._fitted: dict[int, list[str]] = {}
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setFont(font)
        self.setText(text)
        across = QSizePolicy.Policy.Preferred if self._elide else QSizePolicy.Policy.Fixed
        self.setSizePolicy(across, QSizePolicy.Policy.Preferred if lines > 1 else QSizePolicy.Policy.Fixed)

    def say(self, text: str | None, tone: Tone | None = None) -> None:
        """Hidden while it has nothing to say."""
        if self._shown == (text, tone):
            return
        self._shown, self.tone = (text, tone), tone or self.tone
        self._fitted.clear()
        self.setText(self._plain(text or ""))
        self.setVisible(bool(text))
        self.updateGeometry()
        self.update()

    def keep_width(self, most_ems: int) -> None:
        """Give way to its neighbours only with what is wider than this."""
        self.setMinimumWidth(min(self.sizeHint().width(), most_ems * self._theme.em))

    def fitted_lines(self, width: int) -> list[str]:
        if width not in self._fitted:
            self._fitted[width] = self._fit(width)
        return self._fitted[width]

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self.text()) + 1, metrics.height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height()) if self._elide else self.sizeHint()

    def hasHeightForWidth(self) -> bool:
        return self._most_lines > 1

    def heightForWidth(self, width: int) -> int:
        return self.fontMetrics().height() * len(self.fitted_lines(width))

    def paintEvent(self, _: QPaintEvent) -> None:
        metrics, lines = self.fontMetrics(), self.fitted_lines(self.width())
        top = (self.height() - metrics.height() * len(lines)) // 2
        is_centred = self.alignment() & Qt.AlignmentFlag.AlignHCenter
        with QPainter(self) as painter:
            painter.setPen(self._theme.colour(self.tone))
            for number, line in enumerate(lines):
                left = (self.width() - metrics.horizontalAdvance(line.rstrip())) // 2 if is_centred else 0
                painter.drawText(left, top + metrics.ascent() + number * metrics.height(), line)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._is_cut():
            QToolTip.showText(event.globalPos(), plain_tool_tip(self.text()), self)
            return True
        return super().event(event)

    def _is_cut(self) -> bool:
        return "".join(self.fitted_lines(self.width())) != self.text().replace("\n", "")

    def _plain(self, text: str) -> str:
        return one_line(text)

    def _fit(self, width: int) -> list[str]:
        return self._wrap(self.text(), width, self._most_lines)

    def _wrap(self, rest: str, width: int, most: int) -> list[str]:
        lines: list[str] = []
        while len(lines) < most - 1 and (line := self._first_line(rest, width)) != rest:
            lines.append(line)
            rest = rest[len(line) :]
        return [*lines, self.fontMetrics().elidedText(rest, self._elide, width) if self._elide else rest]

    def _first_line(self, text: str, width: int) -> str:
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout = QTextLayout(text, self.font())
        layout.setTextOption(option)
        layout.beginLayout()
        line = layout.createLine()
        line.setLineWidth(width)
        layout.endLayout()
        # Qt counts in UTF-16 units, and Python in characters.
        return text.encode("utf-16-le")[: 2 * line.textLength()].decode("utf-16-le", "ignore")


class Caption(Text):
    """Is small and quiet, for a section's title or a key's hint."""

    def __init__(self, theme: Theme, text: str = "") -> None:
        super().__init__(theme, theme.caption, Tone.QUIET, text)


class Clauses(Text):
    """Parts with ` · ` between them. Where they need more than a line, each gets its own if it can."""

    def _fit(self, width: int) -> list[str]:
        wrapped, parts = super()._fit(width), self.text().split(" · ")
        each_fits = all(self.fontMetrics().horizontalAdvance(part) <= width for part in parts)
        return parts if each_fits and len(wrapped) > 1 and len(parts) <= self._most_lines else wrapped


class LedText(Text):
    """Where its text starts with `lead`, those words are in the strong font."""

    def __init__(self, theme: Theme, lead: str, lines: int) -> None:
        super().__init__(theme, theme.body, lines=lines)
        self._lead = lead

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.text().startswith(self._lead):
            super().paintEvent(event)
            return
        metrics, (first, *others) = self.fontMetrics(), self.fitted_lines(self.width())
        with QPainter(self) as painter:
            painter.setPen(self._theme.colour(self.tone))
            painter.drawText(self._lead_width(), metrics.ascent(), first.removeprefix(self._lead))
            for number, line in enumerate(others, 1):
                painter.drawText(0, metrics.ascent() + number * metrics.height(), line)
            painter.setFont(self._theme.strong)
            painter.drawText(0, metrics.ascent(), self._lead)

    def _lead_width(self) -> int:
        return QFontMetrics(self._theme.strong).horizontalAdvance(self._lead)

    def _fit(self, width: int) -> list[str]:
        if not self.text().startswith(self._lead):
            return super()._fit(width)
        rest = self.text().removeprefix(self._lead)
        beside = self._first_line(rest, width - self._lead_width())
        if beside == rest:
            return [self.text()]
        # A word that does not fit beside the lead goes whole to the next line.
        beside = beside if beside.endswith(" ") else ""
        return [self._lead + beside, *self._wrap(rest[len(beside) :], width, self._most_lines - 1)]


class Passage(Text):
    """Quoted text, which keeps its line breaks."""

    def quote(self, text: str, font: QFont) -> None:
        self.setFont(font)
        self._fitted.clear()
        self.say(text)

    def _plain(self, text: str) -> str:
        lines = printable(text).expandtabs(4).splitlines()
        return "\n".join(line.rstrip() for line in lines if line.strip())

    def _fit(self, width: int) -> list[str]:
        lines: list[str] = []
        for paragraph in self.text().split("\n"):
            if len(lines) == self._most_lines:
                last = lines.pop().removesuffix("…") + " …"
                return [*lines, self.fontMetrics().elidedText(last, Qt.TextElideMode.ElideRight, width)]
            lines += self._wrap(paragraph, width, self._most_lines - len(lines))
        return lines


class EmptyState(QWidget):
    """Says why there is nothing to show."""

    def __init__(self, theme: Theme, side_ems: int = 2, hint_lines: int = 6) -> None:
        super().__init__()
        self.message = Text(theme, theme.title, lines=4)
        self.hint = Text(theme, theme.body, Tone.QUIET, lines=hint_lines)
        layout = column(self, gap=8, margins=(side_ems * theme.em, 0, side_ems * theme.em, 0))
        layout.addStretch(4)
        for text in (self.message, self.hint):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(text)
        layout.addStretch(5)

    def say(self, message: str, hint: str = "", tone: Tone = Tone.TEXT) -> None:
        self.message.say(message, tone)
        self.hint.say(hint)


def short_path(path: Path) -> str:
    home = Path.home()
    return one_line(str("~" / path.relative_to(home) if path.is_relative_to(home) else path))
