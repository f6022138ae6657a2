"""The card's sections. Their rows are made once and filled again, so that a card paints at once."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from wherewasi.model.cards import Card, Moment, file_location, file_remark
from wherewasi.model.snapshots import ChangedFile, SnippetLine
from wherewasi.model.text import ago, counted
from wherewasi_desktop.windows.card_words import away_items
from wherewasi_desktop.windows.controls import Well, column, row
from wherewasi_desktop.windows.lists import SECTION_MARGINS, Items
from wherewasi_desktop.windows.look import Look, Tone
from wherewasi_desktop.windows.text import Text

MOMENTS = 3
_FILES = 4
_SNIPPET_LINES = 5
_MARK_TONES = {"+": Tone.GOOD, "-": Tone.BAD, " ": Tone.QUIET}
_RIGHT = Qt.TextElideMode.ElideRight


class _FileRow(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        # The end of a path is the part that tells files apart.
        self._location = Text(look, look.code, Tone.ACCENT, elide=Qt.TextElideMode.ElideLeft)
        self._added = Text(look, look.code, Tone.GOOD)
        self._removed = Text(look, look.code, Tone.BAD)
        self._remark = Text(look, look.small, Tone.QUIET)
        self.setLayout(row(self._location, self._added, self._removed, self._remark, fill=self._location))

    def fill(self, file: ChangedFile) -> None:
        remark = file_remark(file)
        self._location.say(file_location(file))
        self._added.say(None if remark else f"+{file.added:,}")
        self._removed.say(None if remark else f"-{file.removed:,}")
        self._remark.say(remark, Tone.BAD if file.status == "conflicted" else Tone.QUIET)


class _Snippet(Well):
    def __init__(self, look: Look) -> None:
        super().__init__(look)
        self.setAccessibleName("The last edit")
        self._lines = [Text(look, look.small_code, elide=_RIGHT) for _ in range(_SNIPPET_LINES)]
        layout = column(self, 2, (10, 8, 10, 8))
        for line in self._lines:
            layout.addWidget(line)

    def fill(self, snippet: Sequence[SnippetLine]) -> None:
        digits = max((len(str(each.number)) for each in snippet), default=0)
        for line, each in zip(self._lines, snippet, strict=False):
            line.say(f"{each.number:>{digits}}{each.mark} {each.text.expandtabs(4)}", _MARK_TONES[each.mark])
        for line in self._lines[len(snippet) :]:
            line.say(None)
        self.setVisible(bool(snippet))


class WhereYouWere(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._rows = [_FileRow(look) for _ in range(_FILES)]
        self._more = Text(look, look.small, Tone.QUIET, elide=_RIGHT)
        self.snippet = _Snippet(look)
        self._cuts = Text(look, look.small, Tone.CAUTION, lines=3)
        layout = column(self, 6, SECTION_MARGINS)
        title = Text(look, look.caption, Tone.QUIET, "Where you were")
        for part in (title, *self._rows, self._more, self.snippet, self._cuts):
            layout.addWidget(part)

    def fill(self, card: Card) -> None:
        for number, file_row in enumerate(self._rows):
            file_row.setVisible(number < len(card.files))
            if number < len(card.files):
                file_row.fill(card.files[number])
        more, totals = card.more_files(_FILES), card.totals
        self._more.say(
            f"and {counted(more, 'more file')} · +{totals.added:,} -{totals.removed:,} in all"
            if more
            else None
        )
        self.snippet.fill(card.snippet)
        self._cuts.say(" ".join(card.cuts))
        self.setVisible(bool(card.files or card.cuts))


class Away(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._items = Items(look)
        layout = column(self, 6, SECTION_MARGINS)
        layout.addWidget(Text(look, look.caption, Tone.QUIET, "While you were away"))
        layout.addWidget(self._items)

    def fill(self, card: Card) -> None:
        self._items.fill(items := away_items(card))
        self.setVisible(bool(items))


class Moments(QWidget):
    def __init__(self, look: Look, title: str) -> None:
        super().__init__()
        self._rows = [
            (Text(look, look.small, Tone.QUIET), Text(look, look.body, elide=_RIGHT)) for _ in range(MOMENTS)
        ]
        layout = column(self, 5, SECTION_MARGINS)
        layout.addWidget(Text(look, look.caption, Tone.QUIET, title))
        for when, what in self._rows:
            layout.addLayout(row(when, what, gap=14, fill=what))

    def fill(self, moments: Sequence[Moment], now: float) -> None:
        for number, (when, what) in enumerate(self._rows):
            moment = moments[number] if number < len(moments) else None
            when.say(ago(now - moment.at) if moment else None)
            what.say(moment.label if moment else None, Tone.QUIET if moment and moment.retired else Tone.TEXT)
        widest = max(when.sizeHint().width() for when, _ in self._rows)
        for when, _ in self._rows:
            when.setFixedWidth(widest)
        self.setVisible(bool(moments))
