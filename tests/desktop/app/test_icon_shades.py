import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QStyleHints
from PySide6.QtWidgets import QSystemTrayIcon

from wherewasi_desktop.app.icon_shades import panel_form, tray_icon
from wherewasi_desktop.app.tray_icon import TrayIcon, TrayState


def drawn(icon):
    return icon.pixmap(16, 16).toImage()


@pytest.mark.parametrize("form", ["light", "dark", "mask"])
def test_the_states_differ_in_shape_and_not_only_in_colour(qapp, form):
    def solid(state):
        image = drawn(tray_icon(state, form))
        return frozenset((x, y) for x in range(16) for y in range(16) if image.pixelColor(x, y).alpha() > 240)

    assert len({solid(state) for state in ("plain", "paused", "trouble")} - {frozenset()}) == 3


def test_macos_gets_a_mask(qapp, monkeypatch):
    monkeypatch.setattr("sys.platform", "darwin")
    assert tray_icon("plain", panel_form()).isMask()


@pytest.mark.parametrize(("desktop", "by_day"), [("KDE", "light"), ("ubuntu:GNOME", "dark")])
def test_the_icon_follows_the_panel_and_the_state(qapp, theme, clock, monkeypatch, desktop, by_day):
    # The offscreen platform has neither a panel nor a scheme.
    monkeypatch.setattr(QSystemTrayIcon, "isSystemTrayAvailable", lambda: True)
    monkeypatch.setattr(QSystemTrayIcon, "show", lambda _: None)
    monkeypatch.setattr(QStyleHints, "colorScheme", lambda _: Qt.ColorScheme.Light)
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", desktop)
    tray = TrayIcon(clock, theme)
    icon = tray.findChild(QSystemTrayIcon).icon
    assert drawn(icon()) == drawn(tray_icon("plain", by_day))
    monkeypatch.setattr(QStyleHints, "colorScheme", lambda _: Qt.ColorScheme.Dark)
    qapp.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert drawn(icon()) == drawn(tray_icon("plain", "dark"))
    tray.show_state(TrayState(problems=1))
    assert drawn(icon()) == drawn(tray_icon("trouble", "dark"))
    tray.close()
