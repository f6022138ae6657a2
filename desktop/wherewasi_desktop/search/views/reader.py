"""An entry as one selectable text. Labels and line numbers are in a margin, so they are never copied."""

import re
from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import QElapsedTimer, QMimeData, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QFont,
    QFontMetrics,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from wherewasi_desktop.search.reader_lines import ReaderLine, Style
from wherewasi_desktop.widgets.scroll_bars import style_scroll_area
from wherewasi_desktop.widgets.theme import Theme, Tone

_MARGIN_EMS = 8
_LINES_AT_ONCE = 100
_SLICE_MS = 12
_COUNTS = {"+": Style.ADDED, "-": Style.REMOVED}


class _Margin(QWidget):
    def __init__(self, reader: "Reader") -> None:
        super().__init__(reader)
        self._paint = reader.paint_margin

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint(painter)


class Reader(QPlainTextEdit):
    """Lines go in a slice at a time, so that a megabyte does not hold up the keyboard."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self._loaded = theme, 0
        self._lines: Sequence[ReaderLine] = ()
        self._target: int | None = None
        self._margin = _Margin(self)
        self._loading = QTimer(self, interval=0)
        self._loading.timeout.connect(self._load_slice)
        self.setAccessibleName("The entry")
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setTabStopDistance(QFontMetrics(theme.small_code).horizontalAdvance("    "))
        self.setViewportMargins(_MARGIN_EMS * theme.em, 0, 8, 0)
        self.updateRequest.connect(self._repaint_margin)
        theme.follow(self._recolour)

    @property
    def is_loading(self) -> bool:
        return self._loading.isActive()

    def fill(self, lines: Sequence[ReaderLine], target: int | None) -> None:
        """`target` is the line to mark and scroll to."""
        self._lines, self._target, self._loaded = lines, target, 0
        self.setExtraSelections([])
        self.clear()
        self._loading.start()
        self._load_slice()

    def paint_margin(self, painter: QPainter) -> None:
        theme, block, width = self._theme, self.firstVisibleBlock(), self._margin.width() - 8
        while block.isValid() and (number := block.blockNumber()) < self._loaded:
            top = self.blockBoundingGeometry(block).translated(self.contentOffset()).top()
            if top > self.height():
                break
            line, is_target = self._lines[number], number == self._target
            is_number = line.label.isdecimal()
            font = QFont(theme.small_code if is_number else theme.caption)
            font.setBold(font.bold() or is_target)
            label = f"▶ {line.label}" if is_target and is_number else line.label
            metrics = QFontMetrics(font)
            first = block.layout().lineAt(0)
            painter.setFont(font)
            painter.setPen(theme.colour(Tone.ACCENT if is_target else Tone.QUIET))
            box = QRectF(0, top + first.y() + first.ascent() - metrics.ascent(), width, metrics.height())
            painter.drawText(box, Qt.AlignmentFlag.AlignRight, label)
            block = block.next()

    def createMimeDataFromSelection(self) -> QMimeData:
        cursor = self.textCursor()
        first = self.document().findBlock(cursor.selectionStart()).blockNumber()
        opening, *rest = cursor.selectedText().split("\u2029")
        later = zip(rest, self._lines[first + 1 :], strict=False)
        copied = QMimeData()
        copied.setText(opening + "".join(text if line.continues else f"\n{text}" for text, line in later))
        return copied

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._margin.setGeometry(QRect(0, 0, self.viewportMargins().left(), self.height()))

    def _repaint_margin(self) -> None:
        self._margin.update()

    def _load_slice(self) -> None:
        before, clock, cursor = self._loaded, QElapsedTimer(), QTextCursor(self.document())
        clock.start()
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        while self._loaded < len(self._lines) and clock.elapsed() < _SLICE_MS:
            self._append(cursor, self._lines[self._loaded : self._loaded + _LINES_AT_ONCE])
        cursor.endEditBlock()
        if not before:
            self.moveCursor(QTextCursor.MoveOperation.Start)
        if self._loaded == len(self._lines):
            self._loading.stop()
        if self._target is not None and not self.extraSelections():
            self._go_to(self._target)

    def _append(self, cursor: QTextCursor, lines: Sequence[ReaderLine]) -> None:
        for style, run in groupby(lines, lambda line: line.style):
            texts, (block, characters) = [line.text for line in run], self._formats[style]
            if self._loaded:
                cursor.insertBlock(block, characters)
            if style is Style.FILE:
                self._insert_files(cursor, texts)
            else:
                cursor.insertText("\n".join(texts), characters)
            self._loaded += len(texts)

    def _insert_files(self, cursor: QTextCursor, texts: list[str]) -> None:
        """After its tab, each has line counts or a remark."""
        for number, text in enumerate(texts):
            path, _, change = text.partition("\t")
            cursor.insertText(("\n" if number else "") + path + "  ", self._formats[Style.FILE][1])
            for word in re.findall(r"\S+ *", change):
                cursor.insertText(word, self._formats[_COUNTS.get(word[0], Style.REMARK)][1])

    def _go_to(self, target: int) -> None:
        """Once enough follows it to put it in the middle."""
        if self.is_loading and self._loaded < target + _LINES_AT_ONCE:
            return
        mark = QTextEdit.ExtraSelection()
        mark.cursor = QTextCursor(self.document().findBlockByNumber(target))
        self.setTextCursor(mark.cursor)
        if self.cursorRect().bottom() > self.viewport().height() - 3 * self._theme.em:
            self.centerCursor()
        mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        mark.format.setBackground(self._theme.tint(Tone.ACCENT, 0.16))
        mark.format.setForeground(self._theme.colour(Tone.TEXT))
        self.setExtraSelections([mark])

    def _recolour(self) -> None:
        theme = self._theme
        style_scroll_area(self, theme)
        heading = QFont(theme.code)
        heading.setBold(True)
        self._formats = {
            Style.PROSE: self._format(theme.body, Tone.TEXT),
            Style.FACT: self._format(theme.small, Tone.TEXT),
            Style.WARNING: self._format(theme.small, Tone.CAUTION),
            Style.FILE: self._format(theme.code, Tone.ACCENT),
            Style.HEADING: self._format(heading, Tone.TEXT, Tone.QUIET),
            Style.CONTEXT: self._format(theme.small_code, Tone.TEXT),
            Style.REMARK: self._format(theme.small_code, Tone.QUIET),
            Style.ADDED: self._format(theme.small_code, Tone.GOOD, Tone.GOOD),
            Style.REMOVED: self._format(theme.small_code, Tone.BAD, Tone.BAD),
        }
        self.fill(self._lines, self._target)

    def _format(
        self, font: QFont, tone: Tone, wash: Tone | None = None
    ) -> tuple[QTextBlockFormat, QTextCharFormat]:
        block, characters = QTextBlockFormat(), QTextCharFormat()
        characters.setFont(font)
        characters.setForeground(self._theme.colour(tone))
        if wash:
            block.setBackground(self._theme.tint(wash, 0.08))
        return block, characters
