"""Reading and pressing a card as its user would."""

from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QAbstractButton

from wherewasi_desktop.widgets.text import Text


def said(window):
    """From top to bottom, and left to right."""
    shown = [each for each in window.findChildren(Text) if each.isVisible()]
    corners = {each: each.mapTo(window, each.rect().center()) for each in shown}
    return [each.text() for each in sorted(shown, key=lambda it: (corners[it].y() // 12, corners[it].x()))]


def name_of(control):
    return QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name)


def controls(window):
    """The visible ones, by accessible name."""
    return {name_of(each): each for each in window.findChildren(QAbstractButton) if each.isVisible()}
