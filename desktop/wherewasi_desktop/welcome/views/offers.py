"""Draws the shell, editors and agents that were found, each with a button that sets it up."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from wherewasi_desktop.widgets.controls import Button, column
from wherewasi_desktop.widgets.form_rows import Group, Row
from wherewasi_desktop.widgets.scroll_bars import style_scroll_area
from wherewasi_desktop.widgets.theme import Theme, Tone


class OfferRow(Row):
    def __init__(self, theme: Theme, title: str, about: str) -> None:
        button = Button(theme, "Set up")
        super().__init__(theme, title, about, button)
        self.button = button
        button.setAccessibleName(f"Set up: {title}")

    def show_set_up(self, remark: str) -> None:
        self.button.hide()
        self.message.tell(f"✓ {remark}", Tone.GOOD)


class Offers(QScrollArea):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self._group = theme, Group(theme)
        self.rows: list[OfferRow] = []
        self.setAccessibleName("Ways to give the card more to go on")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidgetResizable(True)
        self.setWidget(content := QWidget())
        content.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        column(content, self._group, None)
        theme.follow(self._recolour)

    def add(self, title: str, about: str) -> OfferRow:
        self.rows.append(added := OfferRow(self._theme, title, about))
        self._group.add(added)
        return added

    def _recolour(self) -> None:
        style_scroll_area(self, self._theme)
