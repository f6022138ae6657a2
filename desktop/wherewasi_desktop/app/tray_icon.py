"""Shows the tray icon, and fills its menu."""

import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QIcon
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from wherewasi.model.health_checks import Check
from wherewasi.model.text import brief_duration, counted, one_line, shorten
from wherewasi.model.threads import Thread
from wherewasi_desktop.widgets.theme import Theme, Tone
from wherewasi_resources import icon_file

_PANEL_CHECK_MS = 3000
_LONGEST_PANEL_CHECK_MS = 60_000
_LABEL_CHARS = 60
_LISTED_THREADS = 8
_MENU_STYLE = """
QMenu {{ background: {SURFACE}; color: {TEXT}; border: 1px solid {RULE}; padding: 5px 0; }}
QMenu::item {{ padding: 6px 14px; margin: 0 5px; border-radius: 6px; }}
QMenu::item:selected {{ background: {ACCENT}; color: {ON_ACCENT}; }}
QMenu::separator {{ height: 1px; background: {RULE}; margin: 5px 0; }}
"""
LIGHT, DARK, MASK = "light", "dark", "mask"
# Their panels follow the colour scheme. GNOME's, Cinnamon's, Xfce's and most bars are dark under either.
_FOLLOWING_DESKTOPS = {"kde", "lxqt", "mate", "deepin", "dde"}
_WINDOWS_THEME = r"Software\Microsoft\Windows\CurrentVersion\Themes\Personalize"


@dataclass
class TrayState:
    threads: list[Thread] = field(default_factory=list)
    capture_key: str = ""
    resume_key: str = ""
    search_key: str = ""
    paused_until: float | None = None
    problems: int = 0
    presenting: bool = False
    has_presented: bool = False
    is_serving: bool = False
    watches_nothing: bool = False


class _Menu(QMenu):
    """Draws the menu in the card's colours. Panels that draw menus themselves use their own."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.setFont(theme.body)
        theme.follow(self._colour)

    def show_as_window(self) -> None:
        """Show the menu as a window that floats, since on Wayland a pop-up needs a window to belong to."""
        self.setWindowFlags(Qt.WindowType.Dialog | Qt.WindowType.FramelessWindowHint)
        self.setWindowTitle("wherewasi menu")
        self.aboutToShow.emit()
        self.setFixedSize(self.sizeHint())  # or a tiling compositor would tile it
        self.triggered.connect(self.hide, Qt.ConnectionType.UniqueConnection)
        self.show()

    def _colour(self) -> None:
        self.setStyleSheet(
            _MENU_STYLE.format(**{tone.name: self._theme.colour(tone).name() for tone in Tone})
        )


class TrayIcon(QObject):
    capture_wanted = Signal()
    card_wanted = Signal()
    search_wanted = Signal()
    settings_wanted = Signal()
    thread_wanted = Signal(object)
    watch_wanted = Signal()
    pairing_wanted = Signal()
    pause_toggled = Signal()
    presenting_toggled = Signal()
    problems_wanted = Signal()
    quit_wanted = Signal()

    def __init__(self, clock: Callable[[], float], theme: Theme) -> None:
        super().__init__()
        self._now, self._state = clock, TrayState()
        self.menu = _Menu(theme)
        self.menu.aboutToShow.connect(self._fill_menu)
        self._fill_menu()
        self._icon: QSystemTrayIcon | None = None
        self._icon_key: tuple[str, str] | None = None
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._update_icon)
        # Qt picks the kind of tray as an icon is made, so that waits until there is a panel.
        self._polling = QTimer(self, singleShot=True, interval=250)
        self._polling.timeout.connect(self._poll_for_panel)
        self._poll_for_panel()

    @property
    def status(self) -> Check:
        shown = self._icon is not None and QSystemTrayIcon.isSystemTrayAvailable()
        needs = "its AppIndicator extension" if "GNOME" in os.getenv("XDG_CURRENT_DESKTOP", "") else "a panel"
        missing = f"This desktop shows no tray icon without {needs}. The rest works."
        return Check("tray icon", shown, "Shown." if shown else missing)

    def show_state(self, state: TrayState) -> None:
        self._state = state
        if not self.menu.isVisible():
            self._fill_menu()  # some panels never say that they are about to show it
        self._update_icon()

    def close(self) -> None:
        self._polling.stop()
        if self._icon:
            self._icon.hide()

    def _poll_for_panel(self) -> None:
        if not QSystemTrayIcon.isSystemTrayAvailable():
            step = min(self._polling.interval(), _PANEL_CHECK_MS // 10)
            self._polling.start(min(self._polling.interval() + step, _LONGEST_PANEL_CHECK_MS))
            return
        self._icon = QSystemTrayIcon(self)
        self._icon.setContextMenu(self.menu)
        self._icon.activated.connect(self._activated)
        self._update_icon()
        self._icon.show()

    def _update_icon(self) -> None:
        state = self._state
        name, remark = "plain", ""
        waiting = sum(thread.has_waiting_agent for thread in state.threads)
        if state.paused_until:
            name, remark = "paused", ": paused"
        elif waiting:
            name, remark = "waiting", f": {counted(waiting, 'agent waits', 'agents wait')} for you"
        elif state.problems:
            name, remark = "trouble", f": {counted(state.problems, 'problem')}"
        if self._icon and self._icon_key != (wanted := (name, panel_form())):
            self._icon_key = wanted
            self._icon.setIcon(tray_icon(*wanted))
        if self._icon and self._icon.toolTip() != f"wherewasi{remark}":
            self._icon.setToolTip(f"wherewasi{remark}")

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS that same click opens the menu.
        if reason == QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":
            self.card_wanted.emit()
        elif (
            reason == QSystemTrayIcon.ActivationReason.Context and QGuiApplication.platformName() == "wayland"
        ):
            self.menu.show_as_window()  # swaybar draws no menu, and asks us to

    def _fill_menu(self) -> None:
        state, menu = self._state, self.menu
        menu.clear()
        self._add("Capture…", self.capture_wanted.emit, state.capture_key)
        self._add("Where was I?", self.card_wanted.emit, state.resume_key)
        self._add("Threads and search…", self.search_wanted.emit, state.search_key)
        menu.addSeparator()
        for thread in state.threads[:_LISTED_THREADS]:
            headline = "" if state.presenting else f": {thread.headline}"
            label = shorten(shorten(thread.place.label, _LABEL_CHARS // 2) + headline, _LABEL_CHARS)
            aside = thread.state_label if thread.active_agent else brief_duration(self._now() - thread.at)
            self._add(label, partial(self.thread_wanted.emit, thread.place), aside)
        if more := len(state.threads[_LISTED_THREADS:]):
            self._add(f"{counted(more, 'more thread')}…", self.search_wanted.emit)
        menu.addSeparator()
        self._add_what_is_in_use()
        if state.paused_until:
            until = time.strftime("%H:%M", time.localtime(state.paused_until))
            self._add(f"End the pause (until {until})", self.pause_toggled.emit)
        else:
            self._add("Pause for an hour", self.pause_toggled.emit)
        self._add("Settings…", self.settings_wanted.emit)
        self._add("Quit", self.quit_wanted.emit)

    def _add_what_is_in_use(self) -> None:
        state = self._state
        if state.problems:
            self._add(f"Show {counted(state.problems, 'problem')}…", self.problems_wanted.emit)
        if state.watches_nothing:
            self._add("Watch a repository…", self.watch_wanted.emit)
        if state.is_serving:
            self._add("Pair a phone…", self.pairing_wanted.emit)
        if state.presenting:
            self._add("Show notes again", self.presenting_toggled.emit)
        elif state.has_presented:
            self._add("Hide notes while presenting", self.presenting_toggled.emit)

    def _add(self, label: str, action: Callable[[], None], aside: str = "") -> None:
        # In a menu, `&` marks a shortcut and a tab starts the right-hand column.
        text = one_line(label).replace("&", "&&") + (f"\t{aside}" if aside else "")
        # Later, so that the menu has let go of the keyboard, and may be refilled.
        self.menu.addAction(text).triggered.connect(lambda: QTimer.singleShot(0, self, action))


def panel_form() -> str:
    """Choose the icon's shade to suit the panel. Each has a rim of the other, for a wrong guess."""
    if sys.platform == "darwin":
        return MASK  # the menu bar colours it, by the wallpaper too
    return LIGHT if _is_panel_light() else DARK


def tray_icon(state: str, form: str) -> QIcon:
    icon = QIcon(str(icon_file(f"tray/{state}-{form}")))
    icon.setIsMask(form == MASK)
    return icon


def _is_panel_light() -> bool:
    if sys.platform == "win32":
        import winreg

        # The taskbar has a setting of its own, apart from the apps' one that Qt reports.
        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, _WINDOWS_THEME) as key:
                return bool(winreg.QueryValueEx(key, "SystemUsesLightTheme")[0])
        except OSError:
            return False
    follows = _FOLLOWING_DESKTOPS & set(os.getenv("XDG_CURRENT_DESKTOP", "").lower().split(":"))
    return bool(follows) and QGuiApplication.styleHints().colorScheme() != Qt.ColorScheme.Dark
