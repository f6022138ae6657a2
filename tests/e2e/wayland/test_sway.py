import re
import time
from functools import partial

import pytest

from tests.support.compositor_desk import CARD, PROMPT, CompositorDesk
from tests.support.compositors import Sway
from tests.support.desktop import eventually, require
from tests.support.desktop_desk import FILE
from wherewasi.system.home import Home
from wherewasi.system.tray_client import is_tray_running

UNKNOWN_COMPOSITOR = {"SWAYSOCK": ""}


@pytest.fixture
def compositor():
    return Sway


def fall_idle_and_return(desk, screen, text="xyz"):
    time.sleep(5)
    desk.await_snapshot("idle")
    screen.type(text)


def is_inside(window, output):
    box, whole = window["rect"], output["rect"]
    return all(
        whole[at] <= box[at] and box[at] + box[size] <= whole[at] + whole[size]
        for at, size in (("x", "width"), ("y", "height"))
    )


def test_rules_and_keys_return_after_a_reload_unless_the_user_has_taken_one(desk, screen):
    desk.sit_down(away_after=3)
    assert "Off. sway has no config of yours in the usual place" in desk.await_check("start at login")
    mine = screen.folder / "mine"
    screen.write_config(f"set $mod Mod1\nbindsym $mod+Control+r exec touch {mine}")
    screen.command("reload")
    assert "your sway config" in desk.await_check("resume hotkey", ok=False)
    desk.leave_note("after a reload")
    desk.edit("a")
    fall_idle_and_return(desk, screen)
    assert screen.await_shown(CARD)["type"] == "floating_con"
    desk.edit("still typing")

    desk.tray.terminate()
    desk.tray.wait(60)
    screen.press("ctrl+alt+r")
    eventually(mine.exists, "the user's own binding runs")
    assert not screen.command("unbindsym --no-repeat Ctrl+Mod1+w")[0]["success"]


@pytest.mark.parametrize("compositor", [partial(Sway, "bar {\n position bottom\n}", outputs=2)])
def test_the_card_is_on_the_editors_screen_whatever_its_scale_and_outlives_it(desk, screen, tmp_path):
    screen.command("output HEADLESS-2 resolution 2400x1500 scale 1.5")
    screen.command("focus output HEADLESS-2")
    desk.sit_down(away_after=3)
    desk.await_check("tray icon")
    desk.edit("a")
    fall_idle_and_return(desk, screen)

    def is_above_the_bar_of(name):
        shown = [
            it for it in screen.command("-t", "get_workspaces") if it["output"] == name and it["visible"]
        ]
        box, area = screen.await_shown(CARD)["rect"], shown[0]["rect"]
        return is_inside({"rect": box}, shown[0]) and box["x"] + box["width"] > area["x"] + area["width"] - 40

    eventually(lambda: is_above_the_bar_of("HEADLESS-2"), "the card is in the second screen's corner")
    screen.photograph(tmp_path / "scales.png")
    screen.press("ctrl+alt+r")
    screen.await_keyboard_in(CARD)
    if screen.command("output HEADLESS-2 unplug")[0]["success"]:  # from sway 1.8
        eventually(lambda: is_above_the_bar_of("HEADLESS-1"), "the card is in the first screen's corner")


def test_the_pointer_does_not_leave_the_keyboard_on_the_card(desk, screen):
    desk.sit_down(away_after=3)
    desk.edit("a")
    fall_idle_and_return(desk, screen)
    box = eventually(
        lambda: (it := screen.find(CARD)) and it["rect"]["y"] + it["rect"]["height"] > 750 and it["rect"],
        "it is placed",
    )
    screen.command(f"seat - cursor set {box['x'] + 200} {box['y'] + 30}")
    screen.command("seat - cursor press button1, seat - cursor release button1")
    screen.await_keyboard_in(FILE)
    desk.edit("more")
    assert screen.find(CARD)
    screen.command("workspace 2")
    desk.await_snapshot("focus")
    assert [each["name"] for each in screen.command("-t", "get_workspaces") if each["focused"]] == ["2"]


def test_a_terminal_in_the_repository_is_work_and_an_empty_workspace_is_not(desk, screen, repo):
    desk.configure()
    desk.command("watch")
    desk.start_tray()
    screen.open_terminal("foot", "a shell", "sh", cwd=repo.path)
    screen.type(f"echo sums > {FILE}\n")
    screen.command("workspace 2")
    assert "+sums" in desk.await_snapshot("focus")["diff"]


def test_the_tray_outlives_the_compositor(desk, screen):
    desk.sit_down()
    desk.leave_note("before the crash")
    screen.crash()
    screen.start_compositor()
    eventually(lambda: "connection" in desk.errors.read_text(), "the tray has lost its display")
    eventually(lambda: is_tray_running(desk.home), "the tray is back")
    screen.open_editor(desk.repo.path / FILE)
    desk.linger(1.5)
    desk.leave_note("after the crash")
    assert desk.tray.poll() is None


def test_with_no_rules_the_card_is_a_notification_and_costs_no_keystroke(desk, screen, tmp_path):
    require("dunst", "dunstctl")
    desk.sit_down(UNKNOWN_COMPOSITOR, away_after=1)
    assert "start a notification service" in desk.await_check("card", ok=False)
    assert "bind a key to" in desk.await_check("capture hotkey", ok=False)
    printed = screen.folder / "notifications"
    with printed.open("w") as output:
        screen.start("dunst", "-print", stdout=output)
    desk.await_check("card")

    desk.repo.git("branch", "release")
    desk.command("capture", "<b>stale</b> & slow")
    for branch in ("release", "main"):
        desk.repo.git("switch", branch)
        desk.linger(2)
    typing = screen.start_typing("0123456789 abcdefghij")
    eventually(
        lambda: "&lt;b&gt;stale&lt;/b&gt; &amp; slow" in printed.read_text(), "the note is shown as text"
    )
    typing.join()
    screen.photograph(tmp_path / "notification.png")
    desk.save("0123456789 abcdefghij")
    assert not screen.find(CARD)
    assert not screen.find(PROMPT)
    eventually(
        lambda: screen.run("dunstctl", "action") or screen.has_keyboard(CARD), "a click opens the card"
    )


@pytest.mark.parametrize("compositor", [partial(Sway, "bar {\n position top\n}")])
def test_a_dialog_full_screen_a_second_tray_and_the_menu(desk, screen, tmp_path):
    desk.sit_down(nudge_after=1)
    desk.edit("a")
    screen.press("ctrl+f")
    screen.await_keyboard_in("Find")
    desk.linger(2)
    assert desk.command("log")["snapshots"] == []
    screen.command("kill")
    screen.await_keyboard_in(FILE)

    other = CompositorDesk(screen, Home.at(tmp_path / "other"), desk.repo)
    other.start_tray()
    assert "another wherewasi tray" in other.await_check("capture hotkey", ok=False)
    other.tray.terminate()
    other.tray.wait(60)

    screen.command("fullscreen enable")
    desk.leave_note("in full screen")
    eventually(lambda: screen.find(FILE)["fullscreen_mode"], "the editor is full screen again")
    screen.command("fullscreen disable")

    desk.await_check("tray icon")
    watcher = ("--dest=org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher")
    asked = ("string:org.kde.StatusNotifierWatcher", "string:RegisteredStatusNotifierItems")
    listed = screen.run("dbus-send", "--print-reply", *watcher, "org.freedesktop.DBus.Properties.Get", *asked)
    for owner in re.findall(r'string "([^"/]+)', listed):
        click = ("/StatusNotifierItem", "org.kde.StatusNotifierItem.ContextMenu", "int32:0", "int32:0")
        screen.run("dbus-send", "--print-reply", f"--dest={owner}", *click)
    screen.await_keyboard_in("wherewasi menu")
    screen.photograph(tmp_path / "menu.png")
    screen.press("Down")
    screen.press("Return")
    desk.answer("from the menu")
    desk.await_note("from the menu")
    assert not screen.find("wherewasi menu")
