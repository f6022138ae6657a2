"""Styles Qt's own scrolling views."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from wherewasi_desktop.widgets.theme import Theme, Tone

_SCROLL_BAR = """
QScrollBar {{ background: {track}; width: 10px; border: none; }}
QScrollBar::handle {{ background: {handle}; margin: 2px; border-radius: 3px; min-height: 32px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page, QScrollBar::handle:disabled {{ background: none; }}
"""


def style_scroll_area(area: QAbstractScrollArea, theme: Theme, ground: Tone = Tone.SURFACE) -> None:
    """No frame, and a thin bar in our colours."""
    track, handle = theme.colour(ground), theme.tint(Tone.QUIET, 0.45)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    palette = theme.text_palette()
    palette.setColor(palette.ColorRole.Base, track)
    area.setPalette(palette)
    area.verticalScrollBar().setAccessibleName(f"Scroll: {area.accessibleName()}")
    area.verticalScrollBar().setStyleSheet(
        _SCROLL_BAR.format(track=track.name(), handle=handle.name(handle.NameFormat.HexArgb))
    )
