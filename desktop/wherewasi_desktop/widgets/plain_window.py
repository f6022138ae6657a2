"""An ordinary, resizable window in our colours."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QDir, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QFileDialog, QLayout, QScrollArea, QWidget

from wherewasi_desktop.widgets.controls import Background
from wherewasi_desktop.widgets.theme import Theme, Tone

# For the title bar, and a panel that reserves no space.
_SCREEN_MARGIN = QSize(40, 64)


class PlainWindow(Background):
    dismissed = Signal()

    def __init__(self, theme: Theme, title: str, ems: QSize) -> None:
        super().__init__(theme, Tone.SURFACE)
        self.theme = theme
        self.may_close: Callable[[], bool] = lambda: True
        self.chooser: QFileDialog | None = None
        self.setWindowTitle(title)
        self.setAccessibleName(title)
        self.setFont(theme.body)
        self.resize((ems * theme.em).boundedTo(self.screen().availableSize() - _SCREEN_MARGIN))
        QShortcut(QKeySequence("Ctrl+W"), self).activated.connect(self.close)
        theme.changed.connect(self.update)

    def present(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.theme.windowing.show_with_keyboard(self)

    def choose(self, title: str, then: Callable[[str], object], files: str = "") -> None:
        """A folder, or a file that passes the filter."""
        self.chooser = dialog = QFileDialog(self, title, QDir.homePath(), files)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile if files else QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly, not files)
        dialog.fileSelected.connect(then)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """In the order on screen. Qt's own would put each row that is added later at the very end."""
        parts = list(_parts_of(self))[:: 1 if forwards else -1]
        after = parts.index(current) + 1 if (current := self.focusWidget()) in parts else 0
        for part in (*parts[after:], *parts[:after]):
            if part.isVisible() and part.isEnabled() and part.focusPolicy() & Qt.FocusPolicy.TabFocus:
                part.setFocus(
                    Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason
                )
                return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.may_close())
        if event.isAccepted():
            self.dismissed.emit()


def _parts_of(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QWidget):
        yield part
        yield from _parts_of(part.widget() if isinstance(part, QScrollArea) else part.layout())
    elif part is not None:
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _parts_of(item.widget() or item.layout())
