"""The card's pixels on a real screen."""

import pytest

from tests.support.desktop import eventually, require
from tests.support.desktop_desk import CARD
from tests.support.desktop_services import MOCK, start_mock
from wherewasi_desktop.widgets.theme import DARK, LIGHT, Tone

PORTAL = (
    "org.freedesktop.portal.Desktop",
    "/org/freedesktop/portal/desktop",
    "org.freedesktop.portal.Settings",
)


def await_card_colour(desk, colours, **variables):
    require("import")
    screen = desk.screen
    desk.start_tray(**variables)
    desk.command("card")
    left, top, width, height = screen.geometry(screen.await_window(CARD))
    spot = f"1x1+{left + width - 8}+{top + height - 30}"

    def colour():
        return screen.run("import", "-window", "root", "-crop", spot, "-depth", "8", "txt:-").lower()

    eventually(lambda: colours[Tone.SURFACE] in colour(), "the card has the theme's colour")
    return width


@pytest.mark.parametrize("desktop", ["GNOME", "i3"])
def test_it_follows_the_portals_dark_style(desk, screen, desktop):
    call = start_mock(screen, PORTAL[0], *PORTAL)
    dark = "ret = {'org.freedesktop.appearance': {'color-scheme': dbus.UInt32(1)}}"
    eventually(lambda: call(PORTAL[1], MOCK, "AddMethod", "", "ReadAll", "as", "a{sa{sv}}", dark), "it is up")
    await_card_colour(desk, DARK, XDG_CURRENT_DESKTOP=desktop)


def test_it_follows_kdes_colour_scheme(desk, screen):
    (screen.folder / ".config").mkdir(exist_ok=True)
    (screen.folder / ".config/kdeglobals").write_text("[General]\nColorScheme=BreezeDark\n")
    await_card_colour(desk, DARK, XDG_CURRENT_DESKTOP="KDE", KDE_SESSION_VERSION="5")


def test_it_has_a_shadow_only_under_a_compositor(desk, screen):
    require("xcompmgr")
    bare = await_card_colour(desk, LIGHT)
    screen.start("xcompmgr", "-n")

    def has_grown():
        desk.await_keyboard_in(CARD)
        screen.xdotool("key", "Escape")
        screen.await_gone(CARD)
        desk.command("card")
        return screen.geometry(screen.await_window(CARD))[2] > bare

    eventually(has_grown, "the card makes room for a shadow")
