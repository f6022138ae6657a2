"""Draws the card's sections. Their rows are made once and filled again, so that a card paints at once."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from wherewasi.model.cards import Card, command_outcome, file_location, file_remark
from wherewasi.model.snapshots import ChangedFile, SnippetLine
from wherewasi.model.text import ago, one_line
from wherewasi.model.trails import trail_label
from wherewasi_desktop.card.views.list_items import agent_items, away_items
from wherewasi_desktop.widgets.controls import Button, Well, column, row
from wherewasi_desktop.widgets.lists import SECTION_MARGINS, Items
from wherewasi_desktop.widgets.text import Caption, Text
from wherewasi_desktop.widgets.theme import Theme, Tone

_RECENT_SNAPSHOTS = 3
_FILES = 4
_SNIPPET_LINES = 5
_TRAIL_STEPS = 3
_ROW_PADDING = 2
_MARK_TONES = {"+": Tone.GOOD, "-": Tone.BAD, " ": Tone.QUIET}
_RIGHT = Qt.TextElideMode.ElideRight


class _FileRow(Button):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.path = ""
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        # The end of a path is the part that tells files apart.
        self._location = Text(theme, theme.code, Tone.ACCENT, elide=Qt.TextElideMode.ElideLeft)
        self._added = Text(theme, theme.code, Tone.GOOD)
        self._removed = Text(theme, theme.code, Tone.BAD)
        self._remark = Text(theme, theme.small, Tone.QUIET)
        self._parts = row(
            self._location,
            self._added,
            self._removed,
            self._remark,
            fill=self._location,
            margins=(0, _ROW_PADDING, 0, _ROW_PADDING),
        )
        self.setLayout(self._parts)

    def sizeHint(self) -> QSize:
        return self._parts.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._parts.minimumSize()

    def paintEvent(self, _: QPaintEvent) -> None:
        """Underline the name if it would open, and more heavily when the keyboard is on it."""
        if self.isEnabled() and (self.underMouse() or self.hasFocus()):
            name = self._location
            width = name.fontMetrics().horizontalAdvance(name.fitted_lines(name.width())[0])
            with QPainter(self) as painter:
                line = QRect(name.x(), name.y() + name.height(), width, 1 + self.hasFocus())
                painter.fillRect(line, self._theme.colour(Tone.ACCENT))

    def fill(self, file: ChangedFile) -> None:
        remark, self.path = file_remark(file), file.path
        self.setAccessibleName(f"Open {one_line(file_location(file))}")
        self.setEnabled(file.status != "deleted" and file.left_out != "flood")
        self._location.say(file_location(file), Tone.ACCENT if self.isEnabled() else Tone.QUIET)
        self._added.say(None if remark else f"+{file.added:,}")
        self._removed.say(None if remark else f"-{file.removed:,}")
        self._remark.say(remark, Tone.BAD if file.status == "conflicted" else Tone.QUIET)


class _Snippet(Well):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.setAccessibleName("The last edit")
        self._lines = [Text(theme, theme.small_code, elide=_RIGHT) for _ in range(_SNIPPET_LINES)]
        column(self, *self._lines, gap=2, margins=(10, 8, 10, 8))

    def fill(self, snippet: Sequence[SnippetLine]) -> None:
        digits = max((len(str(each.number)) for each in snippet), default=0)
        for line, each in zip(self._lines, snippet, strict=False):
            line.say(f"{each.number:>{digits}}{each.mark} {each.text.expandtabs(4)}", _MARK_TONES[each.mark])
        for line in self._lines[len(snippet) :]:
            line.say(None)
        self.setVisible(bool(snippet))


class WhereYouWere(QWidget):
    file_wanted = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._rows = [_FileRow(theme) for _ in range(_FILES)]
        self._more = Text(theme, theme.small, Tone.QUIET, elide=_RIGHT)
        self.snippet = _Snippet(theme)
        self._cuts = Text(theme, theme.small, Tone.CAUTION, lines=3)
        # The end of the trail is the last edit.
        self.trail = Text(theme, theme.small_code, Tone.QUIET, elide=Qt.TextElideMode.ElideLeft)
        self._trail_label = Text(theme, theme.small, Tone.QUIET)
        self._command = Text(theme, theme.small_code, elide=_RIGHT)
        self._outcome = Text(theme, theme.small)
        self._files = files = QVBoxLayout()
        files.setSpacing(6 - 2 * _ROW_PADDING)
        trail = row(self._trail_label, self.trail, fill=self.trail)
        command = row(self._command, self._outcome, fill=self._command)
        parts = (files, self._more, trail, command, self._cuts)
        column(self, Caption(theme, "Where you were"), *parts, gap=6, margins=SECTION_MARGINS)
        for file_row in self._rows:
            files.addWidget(file_row)
            file_row.clicked.connect(self._file_clicked)
        files.insertWidget(1, self.snippet)

    def fill(self, card: Card) -> None:
        for number, file_row in enumerate(self._rows):
            file_row.setVisible(number < len(card.files))
            if number < len(card.files):
                file_row.fill(card.files[number])
        self._more.say(card.more_files_label(_FILES))
        snippet_row = card.snippet_row(_FILES)
        self.snippet.fill(() if snippet_row is None else card.snippet)
        if snippet_row is not None and self._files.indexOf(self.snippet) != snippet_row + 1:
            self._files.removeWidget(self.snippet)
            self._files.insertWidget(snippet_row + 1, self.snippet)
        self._cuts.say(" ".join(card.cuts))
        self.trail.say(trail := trail_label(card.trail, _TRAIL_STEPS))
        self._trail_label.say("Edited" if trail else None)
        command = card.last_command
        self._command.say(f"$ {command.text}" if command else None)
        failed = command and command.status
        self._outcome.say(command_outcome(command) if command else None, Tone.BAD if failed else Tone.QUIET)
        self.setVisible(bool(card.files or card.cuts or command))

    def _file_clicked(self) -> None:
        if isinstance(file_row := self.sender(), _FileRow):
            self.file_wanted.emit(file_row.path)


class WhileAway(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._items = Items(theme)
        column(self, Caption(theme, "While you were away"), self._items, gap=6, margins=SECTION_MARGINS)

    def fill(self, card: Card) -> None:
        self._items.fill(items := away_items(card))
        self.setVisible(bool(items))


class FromAgent(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._heading = Text(theme, theme.caption, Tone.QUIET, elide=_RIGHT)
        self._summary, self._items = Text(theme, theme.body, lines=3), Items(theme)
        column(self, self._heading, self._summary, self._items, gap=6, margins=SECTION_MARGINS)

    def fill(self, card: Card) -> None:
        if work := card.agent:
            self._heading.say(work.heading(card.made_at))
            self._summary.say(work.last_words)
            self._items.fill(agent_items(work, with_task=not card.drafted))
        self.setVisible(work is not None)


class RecentSnapshots(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._rows = [
            (Text(theme, theme.small, Tone.QUIET), Text(theme, theme.body, elide=_RIGHT))
            for _ in range(_RECENT_SNAPSHOTS)
        ]
        lines = [row(when, what, gap=14, fill=what) for when, what in self._rows]
        column(self, Caption(theme, "Recent snapshots"), *lines, gap=5, margins=SECTION_MARGINS)

    def fill(self, card: Card) -> None:
        snapshots = card.recent(_RECENT_SNAPSHOTS)
        for number, (when, what) in enumerate(self._rows):
            snapshot = snapshots[number] if number < len(snapshots) else None
            when.say(ago(card.made_at - snapshot.at) if snapshot else None)
            tone = Tone.QUIET if snapshot and snapshot.retired else Tone.TEXT
            what.say(snapshot.label if snapshot else None, tone)
        widest = max(when.sizeHint().width() for when, _ in self._rows)
        for when, _ in self._rows:
            when.setFixedWidth(widest)
        self.setVisible(bool(snapshots))
