import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QStyleHints
from PySide6.QtWidgets import QSystemTrayIcon

from tests.support.hooked_agents import HookedAgent
from tests.support.users import User
from wherewasi.threads.compose import compose_threads
from wherewasi_desktop.app.tray_icon import TrayIcon, TrayState, panel_form, tray_icon


def labels(tray):
    return [action.text() for action in tray.menu.actions() if not action.isSeparator()]


def test_the_menu_lists_the_threads_with_their_headlines_as_text(theme, engine, repo, clock):
    User(engine).capture(repo, "R&D\tcache")
    clock.advance(7200)
    repo.git("switch", "--create", "fix")
    User(engine).capture(repo, "x" * 500)
    tray = TrayIcon(clock, theme)
    tray.show_state(TrayState(compose_threads(engine, {}), "Ctrl+Alt+W", "Ctrl+Alt+R"))
    tray.close()
    assert labels(tray) == [
        "Capture…\tCtrl+Alt+W",
        "Where was I?\tCtrl+Alt+R",
        "Threads and search…",
        f"shop · fix: {'x' * 47}…\tnow",
        "shop · main: R&&D cache\t2 h",
        "Pause for an hour",
        "Settings…",
        "Quit",
    ]
    tray.show_state(TrayState(compose_threads(engine, {}), presenting=True))
    assert {"shop · fix\tnow", "shop · main\t2 h", "Show notes again"} < set(labels(tray))


@pytest.mark.qt_log_ignore("systemTrayWindowChanged", extend=True)  # the offscreen platform has no panel
def test_the_icon_and_the_menu_show_an_agent_that_waits(theme, engine, repo, clock, monkeypatch):
    monkeypatch.setattr(QSystemTrayIcon, "isSystemTrayAvailable", lambda: True)
    User(engine).capture(repo, "an idea")
    HookedAgent(engine, repo).ask()
    tray = TrayIcon(clock, theme)
    tray.show_state(TrayState(compose_threads(engine, {})))
    icon = tray.findChild(QSystemTrayIcon)
    assert (icon.toolTip(), drawn(icon.icon())) == (
        "wherewasi: 1 agent waits for you",
        drawn(tray_icon("waiting", panel_form())),
    )
    tray.close()
    assert "shop · main: an idea\tClaude asks to run a command" in labels(tray)


def test_the_menu_shows_a_pause_and_problems(theme, clock):
    tray = TrayIcon(clock, theme)
    tray.show_state(TrayState(paused_until=clock() + 3600, problems=2))
    tray.close()
    assert "Show 2 problems…" in labels(tray)
    assert labels(tray)[-3].startswith("End the pause (until ")


@pytest.mark.parametrize(
    ("in_use", "item"),
    [
        ("watches_nothing", "Watch a repository…"),
        ("is_serving", "Pair a phone…"),
        ("has_presented", "Hide notes while presenting"),
    ],
)
def test_other_items_appear_only_once_they_are_of_use(theme, clock, in_use, item):
    tray = TrayIcon(clock, theme)
    plain = labels(tray)
    tray.show_state(TrayState(**{in_use: True}))
    tray.close()
    assert len(plain) == 6
    assert set(labels(tray)) - set(plain) == {item}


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
