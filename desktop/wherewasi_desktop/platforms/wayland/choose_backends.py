"""Choosing, for the compositor that is running, a source for each part of the desktop."""

from PySide6.QtGui import QGuiApplication

from wherewasi.model.health_checks import Check
from wherewasi.system.home import Home
from wherewasi_desktop.platforms import Desktop, StatusChanges
from wherewasi_desktop.platforms.logind import Logind
from wherewasi_desktop.platforms.menu_entry.xdg import XdgEntry
from wherewasi_desktop.platforms.wayland import find_sockets, restart_on_exit
from wherewasi_desktop.platforms.wayland.bus import Bus
from wherewasi_desktop.platforms.wayland.compositor import Compositor, UnknownCompositor
from wherewasi_desktop.platforms.wayland.gnome import SHELL, Gnome
from wherewasi_desktop.platforms.wayland.hyprland import Hyprland
from wherewasi_desktop.platforms.wayland.idle import MutterIdle, ProtocolIdle
from wherewasi_desktop.platforms.wayland.kwin import KWIN, KWin
from wherewasi_desktop.platforms.wayland.notifications import Notifying
from wherewasi_desktop.platforms.wayland.portal import CompositorOrPortal, Portal
from wherewasi_desktop.platforms.wayland.sway import Sway
from wherewasi_desktop.platforms.wayland.tiling import TilingCompositor, TilingWindowing
from wherewasi_desktop.platforms.wayland.xwayland import XWaylandWindowing
from wherewasi_desktop.platforms.windowing import Windowing
from wherewasi_desktop.platforms.xdg_autostart import XdgAutostart


def connect_desktop() -> Desktop:
    changes, bus, home = StatusChanges(), Bus(), Home.from_environment()
    compositor, portal = _compositor(changes, bus), Portal(changes, bus, XdgEntry(home))
    idle = MutterIdle(bus) if isinstance(compositor, Gnome) else ProtocolIdle()
    notifying = Notifying(bus, compositor)
    windowing = _windowing(compositor, notifying)
    autostart = XdgAutostart(home)
    compositor.follow()

    def checks() -> list[Check]:
        lacks_rules = isinstance(windowing, TilingWindowing) and not windowing.has_rules
        notices = [notifying.status] if lacks_rules or windowing is notifying else []
        return [*portal.checks, *notices, *autostart.checks()]

    def close() -> None:
        compositor.close()
        bus.close()

    hotkeys = CompositorOrPortal(compositor, portal)
    return Desktop(
        compositor, idle, hotkeys, Logind(idle), windowing, changes, checks, close, restart_on_exit.hold
    )


def connect_windowing() -> Windowing:
    compositor = _compositor(StatusChanges(), bus := Bus())
    return _windowing(compositor, Notifying(bus, compositor))


def _compositor(changes: StatusChanges, bus: Bus) -> Compositor:
    if tiling := find_sockets.tiling_compositor():
        return Sway(changes) if tiling == find_sockets.SWAY else Hyprland(changes)
    if bus.is_running(KWIN):
        return KWin(changes, bus)
    return Gnome(changes, bus) if bus.is_running(SHELL) else UnknownCompositor(changes)


def _windowing(compositor: Compositor, notifying: Notifying) -> Windowing:
    if not QGuiApplication.platformName().startswith("wayland"):
        return XWaylandWindowing(compositor)
    return TilingWindowing(compositor, notifying) if isinstance(compositor, TilingCompositor) else notifying
