"""How a page is laid out: groups of rows, each with a title, its controls, and room for a message."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import one_line
from wherewasi_desktop.widgets.controls import Rule, Well, column, row
from wherewasi_desktop.widgets.scroll_bars import style_scroll_area
from wherewasi_desktop.widgets.text import Caption, Text
from wherewasi_desktop.widgets.theme import Theme, Tone

MARGINS = (14, 9, 12, 9)


class Message(Text):
    """What became of an edit. A mistake has a mark as well as its colour."""

    def __init__(self, theme: Theme, lines: int = 6) -> None:
        super().__init__(theme, theme.small, Tone.QUIET, lines=lines)
        self.hide()

    def tell(self, text: str, tone: Tone = Tone.QUIET) -> None:
        marked = f"⚠ {text}" if text and tone in (Tone.BAD, Tone.CAUTION) else text or ""
        if text and marked != self.text() and QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, one_line(text)))
        self.say(marked, tone)

    def tell_error(self, error: WherewasiError) -> None:
        self.tell(f"{error.message} {error.hint}", Tone.BAD)


class Row(QWidget):
    def __init__(self, theme: Theme, title: str, about: str = "", *controls: QWidget) -> None:
        super().__init__()
        self.title = Text(theme, theme.body, text=one_line(title), elide=Qt.TextElideMode.ElideMiddle)
        self.about, self.message = Text(theme, theme.small, Tone.QUIET, lines=8), Message(theme)
        words = QWidget()
        column(words, None, self.title, self.about, None, gap=1)
        self.about.say(about)
        self.line = row(words, *controls, fill=words)
        self.line.insertSpacing(1, 8)
        self.lines = column(self, self.line, self.message, gap=6, margins=MARGINS)
        for control in controls:
            control.setAccessibleDescription(self.about.text())


class Group(Well):
    def __init__(self, theme: Theme, *rows: QWidget) -> None:
        super().__init__(theme, Tone.SURFACE, Tone.RULE)
        self._rows = column(self, margins=(1, 2, 1, 2))
        for each in rows:
            self.add(each)

    def add(self, part: QWidget) -> None:
        if self._rows.count():
            self._rows.addWidget(Rule(self._theme))
        self._rows.addWidget(part)
        part.show()

    def set_shown(self, part: QWidget, is_shown: bool) -> None:
        """With the rule above it."""
        part.setVisible(is_shown)
        if (above := self._rows.itemAt(self._rows.indexOf(part) - 1)) and (rule := above.widget()):
            rule.setVisible(is_shown)

    def clear(self) -> None:
        while (item := self._rows.takeAt(0)) and (part := item.widget()):
            part.hide()
            part.deleteLater()


class Panel(QWidget):
    """The settings on one subject, under a heading."""

    reveal_wanted = Signal(QWidget)
    """Carries a part that has just appeared, and should be scrolled into view."""

    def __init__(self, theme: Theme, title: str, about: str = "") -> None:
        super().__init__()
        self.theme, self.title = theme, title
        self.setAccessibleName(title)
        self._parts = column(self, gap=6)
        self.add(Text(theme, theme.headline, text=title))
        self.about = Text(theme, theme.small, Tone.QUIET, lines=5)
        self.add(self.about)
        self.about.say(about)

    def add(self, part: QWidget, gap: int = 0) -> None:
        self._parts.addSpacing(gap)
        self._parts.addWidget(part)

    def section(self, caption: str, part: QWidget) -> None:
        if caption:
            self.add(Caption(self.theme, caption), gap=12)
        self.add(part, gap=0 if caption else 8)

    def group(self, caption: str, *rows: QWidget) -> Group:
        self.section(caption, group := Group(self.theme, *rows))
        return group


class Page(QScrollArea):
    """Panels that scroll together, the most wanted first."""

    def __init__(self, theme: Theme, title: str, *panels: Panel) -> None:
        super().__init__()
        self.theme, self.title, self.panels = theme, title, panels
        self.setAccessibleName(title)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setWidgetResizable(True)
        self.setWidget(content := QWidget())
        content.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        column(content, *panels, gap=32, margins=(26, 20, 26, 24)).addStretch(1)
        for panel in panels:
            panel.reveal_wanted.connect(self.ensureWidgetVisible)
        theme.follow(self._recolour)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._reveal)

    def _reveal(self, _: QWidget | None, focused: QWidget | None) -> None:
        """Not under the pointer, where it would move a control away in the middle of a click."""
        if focused and self.isAncestorOf(focused) and not QApplication.mouseButtons():
            self.ensureWidgetVisible(focused, 0, 4 * self.theme.em)

    def _recolour(self) -> None:
        style_scroll_area(self, self.theme)
