"""Draws the tray's menu in the card's colours. Panels that draw menus themselves use their own."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from wherewasi_desktop.widgets.theme import Theme, Tone

_STYLE = """
QMenu {{ background: {SURFACE}; color: {TEXT}; border: 1px solid {RULE}; padding: 5px 0; }}
QMenu::item {{ padding: 6px 14px; margin: 0 5px; border-radius: 6px; }}
QMenu::item:selected {{ background: {ACCENT}; color: {ON_ACCENT}; }}
QMenu::separator {{ height: 1px; background: {RULE}; margin: 5px 0; }}
"""


class Menu(QMenu):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.setFont(theme.body)
        theme.changed.connect(self._colour)
        self._colour()

    def show_as_window(self) -> None:
        """Show the menu as a window that floats, since on Wayland a pop-up needs a window to belong to."""
        self.setWindowFlags(Qt.WindowType.Dialog | Qt.WindowType.FramelessWindowHint)
        self.setWindowTitle("wherewasi menu")
        self.aboutToShow.emit()
        self.setFixedSize(self.sizeHint())  # or a tiling compositor would tile it
        self.triggered.connect(self.hide, Qt.ConnectionType.UniqueConnection)
        self.show()

    def _colour(self) -> None:
        self.setStyleSheet(_STYLE.format(**{tone.name: self._theme.colour(tone).name() for tone in Tone}))
