"""Chooses the tray icon's shade to suit the panel. Each has a rim of the other, for a wrong guess."""

import os
import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QIcon

from wherewasi_resources import icon_file

LIGHT, DARK, MASK = "light", "dark", "mask"
# Their panels follow the colour scheme. GNOME's, Cinnamon's, Xfce's and most bars are dark under either.
_FOLLOWING_DESKTOPS = {"kde", "lxqt", "mate", "deepin", "dde"}
_WINDOWS_THEME = r"Software\Microsoft\Windows\CurrentVersion\Themes\Personalize"


def panel_form() -> str:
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
