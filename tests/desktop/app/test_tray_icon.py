from tests.support.users import User
from wherewasi.card.load import recent_branches
from wherewasi_desktop.app.tray_icon import TrayIcon, TrayState


def labels(tray):
    return [action.text() for action in tray.menu.actions() if not action.isSeparator()]


def test_the_menu_lists_recent_branches_with_their_headlines_as_text(theme, engine, repo, clock):
    User(engine).capture(repo, "R&D\tcache")
    clock.advance(7200)
    repo.git("switch", "--create", "fix")
    User(engine).capture(repo, "x" * 500)
    tray = TrayIcon(clock, theme)
    tray.show_state(TrayState(recent_branches(engine, 5), "Ctrl+Alt+W", "Ctrl+Alt+R"))
    tray.close()
    assert labels(tray) == [
        "Capture…\tCtrl+Alt+W",
        "Where was I?\tCtrl+Alt+R",
        "Explore now",
        "Search…",
        "History…",
        f"shop · fix: {'x' * 47}…\tnow",
        "shop · main: R&&D cache\t2 h",
        "Watch a repository…",
        "Pair a phone…",
        "Pause for an hour",
        "Hide notes while presenting",
        "Settings…",
        "Quit",
    ]
    tray.show_state(TrayState(recent_branches(engine, 5), presenting=True))
    assert {"shop · fix\tnow", "shop · main\t2 h", "Show notes again"} < set(labels(tray))


def test_the_menu_shows_a_pause_and_problems(theme, clock):
    tray = TrayIcon(clock, theme)
    tray.show_state(TrayState(paused_until=clock() + 3600, problems=2))
    tray.close()
    assert "Show 2 problems…" in labels(tray)
    assert labels(tray)[-4].startswith("End the pause (until ")
