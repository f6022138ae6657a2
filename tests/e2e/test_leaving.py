"""The ways of being present and of leaving."""

import os
import shutil
import time

import pytest

from tests.support.desktop import eventually, require
from tests.support.desktop_desk import CARD, FILE, PROMPT
from tests.support.desktop_services import MOCK, start_mock
from tests.support.repos import Repo

LOGIND = ("org.freedesktop.login1", "/org/freedesktop/login1")


@pytest.mark.parametrize(
    ("command", "title"), [(["kate", "--new"], "^cart.txt"), (["emacs", "--quick"], "^cart.txt - GNU Emacs")]
)
def test_editors_that_title_only_the_file_are_followed(desk, screen, repo, command, title):
    require(command[0])
    repo.commit("Move the cart", {"web/src/basket.txt": ""})
    desk.command("watch")
    desk.start_tray()
    screen.start(*command, repo.path / FILE)
    screen.focus(screen.await_window(title))
    desk.linger(2)
    desk.join_call()
    assert [file["path"] for file in desk.await_snapshot("focus")["files"]] == [FILE, "web/src/basket.txt"]


def test_a_terminal_counts_while_its_job_is_in_the_repository(desk, screen, repo):
    desk.command("watch")
    desk.start_tray()
    screen.focus(screen.open_app("XTerm", "a shell", "sh"))
    screen.xdotool("type", f"cd {repo.path}; echo more >>{FILE}\n")
    desk.linger(3)
    assert desk.command("resume")["snapshot_count"] == 0
    screen.xdotool("type", "cd /\n")
    assert "+more" in desk.await_snapshot("focus")["diff"]


def test_a_change_of_tmux_window_is_a_change_of_repository(desk, screen, repo, tmp_path):
    require("tmux")
    other = Repo.new(tmp_path / "docs")
    desk.configure()
    desk.command("watch", tmp_path)
    desk.start_tray()
    tmux = ("tmux", "-S", screen.folder / "tmux", "-f", os.devnull)
    try:
        screen.run(
            *tmux, "new-session", "-d", "-c", other.path, "sh", ";", "new-window", "-c", repo.path, "sh"
        )
        screen.focus(screen.open_app("XTerm", "a shell", *tmux, "attach"))
        screen.xdotool("type", f"echo more >>{FILE}\n")
        desk.linger(3)
        screen.xdotool("key", "ctrl+b", "n")
        screen.await_window(PROMPT)
        assert "+more" in desk.await_snapshot("focus")["diff"]
    finally:
        screen.run(*tmux, "kill-server")


def test_an_editors_dialog_is_not_leaving(desk, screen):
    desk.sit_down(nudge_after=0)
    desk.edit("x")
    screen.xdotool("key", "ctrl+f")
    desk.await_keyboard_in("^Find$")
    desk.linger(2)
    assert desk.command("resume")["snapshot_count"] == 0


def test_idleness_saves_silently_and_the_next_key_brings_the_card(desk, screen):
    desk.sit_down(away_after=4)
    desk.edit("x")
    assert "+x" in desk.await_snapshot("idle")["diff"]
    assert not screen.window(CARD)
    assert not screen.window(PROMPT)
    screen.xdotool("key", "shift")
    screen.await_window(CARD)


def test_an_agents_commit_raises_nothing_and_is_on_the_card(desk, screen, repo):
    desk.sit_down(away_after=3, min_work=600)
    desk.join_call()
    desk.await_snapshot("focus")
    repo.commit("Add tests", {"test_cart.py": "pass\n"})
    assert not desk.await_snapshot("commit")["attended"]
    desk.linger(3)
    assert not screen.window(CARD)
    desk.return_to_editor()
    screen.await_window(CARD)
    assert [each["summary"] for each in desk.command("resume")["meanwhile"]] == ["Commit: Add tests"]


def test_no_git_runs_while_nobody_is_working(desk, screen, repo, tmp_path):
    spy, calls = tmp_path / "bin/git", tmp_path / "calls"
    spy.parent.mkdir()
    spy.write_text(f'#!/bin/sh\necho "$*" >>{calls}\nexec {shutil.which("git")} "$@"\n')
    spy.chmod(0o755)
    screen.environment["PATH"] = f"{spy.parent}:{os.environ['PATH']}"
    desk.sit_down()
    desk.edit("left unfinished")
    desk.join_call()
    desk.await_snapshot("focus")
    time.sleep(3)
    calls.write_text("")
    desk.linger(12)
    assert calls.read_text() == ""


@pytest.fixture
def logind(screen):
    """python-dbusmock's logind, on the desktop's private bus."""
    call = start_mock(screen, LOGIND[0], "--system", "--template", "logind")
    session = ("c1", "seat0", 1000, "me", True)
    eventually(lambda: call(LOGIND[1], MOCK, "AddSession", *session), "logind is up")
    screen.environment["XDG_SESSION_ID"] = "c1"
    return call


@pytest.mark.parametrize("trigger", ["lock", "sleep"])
def test_lock_and_sleep_are_leaving(desk, screen, logind, trigger):
    def announce(starting):
        if trigger == "lock":
            assert logind(f"{LOGIND[1]}/session/c1", f"{LOGIND[0]}.Session", "SetLockedHint", starting)
        else:
            signal = (f"{LOGIND[0]}.Manager", "PrepareForSleep", "b", [starting])
            assert logind(LOGIND[1], MOCK, "EmitSignal", *signal)

    desk.sit_down(away_after=5)
    assert desk.checks()["lock and sleep"]["ok"]
    desk.edit("x")
    announce(True)
    assert "+x" in desk.await_snapshot(trigger)["diff"]
    desk.linger(5)
    assert not screen.window(CARD)
    announce(False)
    screen.await_window(CARD)


def test_a_screen_savers_lock_is_leaving(desk, screen):
    require("dbus-send")
    desk.sit_down()
    screen.run(
        "dbus-send",
        "--type=signal",
        "/ScreenSaver",
        "org.freedesktop.ScreenSaver.ActiveChanged",
        "boolean:true",
    )
    assert desk.await_snapshot("lock")["attended"]


def test_quitting_saves_the_work_in_hand(desk):
    desk.sit_down()
    desk.edit("x")
    desk.tray.terminate()
    assert desk.tray.wait(60) == 0
    assert "+x" in desk.await_snapshot("quit")["diff"]


def test_an_empty_workspace_is_leaving(desk, screen):
    desk.sit_down()
    desk.edit("x")
    screen.xdotool("set_desktop", 1)
    assert "+x" in desk.await_snapshot("focus")["diff"]
