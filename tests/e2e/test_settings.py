"""The settings window, the first run and the offer, with the real tray and real keystrokes."""

import pytest

from tests.support.desktop import eventually
from tests.support.desktop_desk import CARD, FILE, PROGRAM, PROMPT, Desk
from tests.support.repos import Repo
from wherewasi.engine import Engine
from wherewasi.projects.watch import watched_checkouts
from wherewasi.system.home import Home
from wherewasi.system.tray_client import STATUS, ask_tray

SETTINGS, WELCOME, OFFER = "^Settings$", "^Welcome to wherewasi", "^Watch this repository"
both_managers = pytest.mark.parametrize("manager", ["openbox", "kwin_x11"])


def watched(home):
    with Engine(home) as engine:
        return [each.path for each in watched_checkouts(engine)]


def await_saved(home, text):
    file = home.config_file
    eventually(lambda: file.exists() and text in file.read_text(), f"config.toml holds {text}")


# Past the login switch, the theme and presenting.
TO_FIRST_HOTKEY = ["Tab"] * 4


def open_settings(desk):
    desk.command("settings")
    desk.await_keyboard_in(SETTINGS)


@both_managers
def test_a_hotkey_is_recorded_past_the_trays_grab_and_works_at_once(desk, screen, home, tmp_path):
    rival = Desk(screen, Home.at(tmp_path / "rival"), Repo.new(tmp_path / "theirs"))
    rival.configure('[hotkeys]\ncapture = "Ctrl+Alt+T"\nresume = ""')
    rival.command("watch")
    rival.start_tray()
    desk.sit_down(more='[hotkeys]\ncapture = "Ctrl+Alt+W"  # mine\n')
    before = home.config_file.read_text()
    open_settings(desk)
    screen.xdotool("key", *TO_FIRST_HOTKEY)
    for refused in ("ctrl+alt+w", "ctrl+alt+r", "ctrl+alt+t"):
        screen.xdotool("key", "Return", "sleep", 1, "key", refused, "sleep", 1)
        assert not screen.window(PROMPT)
        assert not screen.window(CARD)
        assert home.config_file.read_text() == before
    screen.xdotool("key", "Return", "sleep", 1, "key", "ctrl+shift+F9")
    eventually(lambda: desk.checks()["capture hotkey"]["detail"] == "Ctrl+Shift+F9", "the tray has it")
    assert home.config_file.read_text() == before.replace("Ctrl+Alt+W", "Ctrl+Shift+F9")
    screen.xdotool("key", "ctrl+shift+F9")
    desk.answer("my own key")
    desk.await_note("my own key")


def test_a_timing_that_was_being_typed_at_the_close_applies_without_a_restart(desk, screen):
    desk.sit_down()
    open_settings(desk)
    screen.xdotool("key", "t", "Tab", "Tab", "1", "ctrl+w")
    screen.await_gone(SETTINGS)
    await_saved(desk.home, "nudge_after = 1\n")
    desk.return_to_editor()
    desk.edit("x")
    screen.focus(screen.open_app("firefox", "A page", "cat"))
    screen.await_window(PROMPT)


def test_quitting_the_tray_saves_what_was_being_typed(desk, screen):
    desk.command("watch")
    desk.start_tray()
    open_settings(desk)
    screen.xdotool("key", "t", "Tab", "7", "7")
    desk.linger(1)
    desk.tray.terminate()
    assert desk.tray.wait(60) == 0
    assert desk.home.config_file.read_text() == "[attention]\naway_after = 77\n"


@pytest.mark.parametrize(("command", "title"), [("settings", SETTINGS), ("welcome", WELCOME)])
def test_each_window_runs_without_a_tray_and_fits_a_small_screen(desk, screen, command, title):
    alone = screen.start(PROGRAM, command)
    desk.await_keyboard_in(title)
    _, _, width, height = screen.geometry(screen.active)
    assert width <= 1280
    assert height <= 680
    screen.xdotool("key", "Escape")
    assert alone.wait(60) == 0


def test_the_first_run_in_the_usual_folders(desk, screen):
    home = Home(screen.folder / ".config/wherewasi", screen.folder / ".local/share/wherewasi")
    mine, usual = Repo.new(screen.folder / "code/mine"), {"WHEREWASI_HOME": ""}
    tray = screen.start(PROGRAM, "tray", variables=usual)
    desk.await_keyboard_in(WELCOME)
    desk.linger(3)
    # Backwards to the switch for login, since the number of offers before it depends on the machine.
    screen.xdotool("key", *["shift+Tab"] * 4, "space", "Return")
    screen.await_gone(WELCOME)
    assert watched(home) == [mine.path]
    assert "-m wherewasi tray" in (screen.folder / ".config/autostart/wherewasi.desktop").read_text()

    screen.start(PROGRAM, "settings", variables=usual)
    desk.await_keyboard_in(SETTINGS)
    screen.xdotool("key", *TO_FIRST_HOTKEY, "Tab", "space")
    await_saved(home, 'capture = ""')
    eventually(lambda: "capture hotkey" not in str(ask_tray(home, STATUS)), "the tray lets the key go")
    tray.terminate()
    assert tray.wait(60) == 0


@both_managers
def test_an_editor_brings_one_offer_that_takes_no_key_and_a_shell_none(desk, screen, repo, home, tmp_path):
    desk.command("watch", repo=(other := Repo.new(tmp_path / "other")))
    desk.start_tray()
    screen.focus(screen.open_app("XTerm", "a shell", "cat", cwd=repo.path))
    desk.linger(4)
    assert not screen.window(OFFER)
    assert not screen.window(WELCOME)

    screen.focus(editor := screen.open_geany(repo.path / FILE))
    offer = screen.await_window(OFFER)
    desk.edit("still typing")
    assert screen.active == editor
    screen.click(offer, 60, screen.geometry(offer)[3] - 32)
    eventually(lambda: set(watched(home)) == {other.path, repo.path}, "it is watched")
    assert screen.active == editor

    third = Repo.new(tmp_path / "third")
    screen.focus(editor := screen.open_geany(third.path / "README.md"))
    screen.await_window(OFFER)
    desk.linger(1)
    assert screen.active == editor
