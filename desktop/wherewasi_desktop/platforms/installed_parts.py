"""What wherewasi has added to the desktop, for `uninstall`. No Qt, so that it works where Qt cannot load."""

from collections.abc import Iterator
from functools import partial

from wherewasi.setup.installed_parts import Addition
from wherewasi.system.home import Home
from wherewasi_desktop.platforms.autostart import connect_autostart
from wherewasi_desktop.platforms.macos.launch_agent import LaunchAgent
from wherewasi_desktop.platforms.menu_entry import connect_menu
from wherewasi_desktop.platforms.wayland import gnome_extension, kde_shortcuts
from wherewasi_desktop.platforms.xdg_autostart import XdgAutostart


def login_entry(home: Home) -> Iterator[Addition]:
    autostart = connect_autostart(home)
    # One that the desktop has switched off is still ours to remove.
    if isinstance(autostart, XdgAutostart):
        yield Addition(autostart.file, autostart.remove_entry, autostart.has_own_entry)
        yield from (Addition(line.config.file, line.remove, line.is_there) for line in autostart.lines)
    elif isinstance(autostart, LaunchAgent):
        yield Addition(autostart.file, partial(autostart.switch, False), autostart.has_own_entry)
    else:
        yield Addition(
            "the registry", partial(autostart.switch, False), getattr(autostart, "is_there", autostart.is_on)
        )


def menu_entry(home: Home) -> Iterator[Addition]:
    entry = connect_menu(home)
    yield Addition(entry.file, entry.remove, entry.is_there)


def kde_keys(_: Home) -> Iterator[Addition]:
    for name in kde_shortcuts.registered():
        yield Addition(name, partial(kde_shortcuts.unregister, name))


def shell_extension(_: Home) -> Iterator[Addition]:
    yield Addition(gnome_extension.folder(), gnome_extension.remove, gnome_extension.is_installed)
