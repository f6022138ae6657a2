"""What the tray costs while it sits there."""

import os
import shutil
import time
from contextlib import suppress

import psutil

from tests.benchmarks.figures import Figure
from tests.benchmarks.windows import BARE_QT
from tests.support.desktop import Screen, eventually
from tests.support.desktop_desk import CARD, FILE, SEARCH, Desk
from tests.support.desktop_models import usual_model
from tests.support.repos import Repo
from wherewasi.system.home import Home

# Longer than the tray's slowest timer.
AWAY_SECONDS = 70


def measure(folder):
    spy, calls = folder / "bin/git", folder / "calls"
    spy.parent.mkdir()
    spy.write_text(f'#!/bin/sh\necho >>{calls}\nexec {shutil.which("git")} "$@"\n')
    spy.chmod(0o755)
    with Screen() as screen:
        screen.start_panel()
        bare = screen.start(*BARE_QT)
        desk = Desk(screen, Home.at(folder / "home"), Repo.new(folder / "code/shop"))
        for number in range(19):
            Repo.new(folder / f"code/other{number}")
        desk.configure(away_after=2)
        desk.command("watch", folder / "code")
        desk.start_tray(PATH=f"{spy.parent}:{os.environ['PATH']}", **usual_model())
        _use_each_window(desk)
        calls.write_text("")
        time.sleep(AWAY_SECONDS)
        ours, theirs = (psutil.Process(each.pid).memory_info().rss / 2**20 for each in (desk.tray, bare))
        started = len(calls.read_text())
        _open_the_switcher(desk)
        before = _family_memory(desk.tray)
        _search_by_meaning(desk)
        after = _family_memory(desk.tray)
    yield Figure("Memory, 20 repositories, windows used", ours, "MiB", theirs, "a bare Qt tray", 2.2)
    yield Figure("The same, once the switcher was open", before, "MiB", theirs, "a bare Qt tray")
    yield Figure(f"git processes in {AWAY_SECONDS} s away", started, "", 0, "none", None, 0)
    yield Figure("Memory after a search, with children", after, "MiB", before, "just before it", 1.02)


def _family_memory(tray):
    process = psutil.Process(tray.pid)
    return sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 2**20


def _has_loaded_the_model(tray):
    for child in psutil.Process(tray.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):  # git comes and goes
            if any("onnxruntime" in each.path for each in child.memory_maps()):
                return True
    return False


def _open_the_switcher(desk):
    """Its window stays in the tray for good, unlike what a search loads."""
    desk.command("find")
    desk.await_keyboard_in(SEARCH)
    desk.linger(2)
    desk.screen.xdotool("key", "Escape")
    desk.screen.await_gone(SEARCH)
    desk.linger(2)


def _search_by_meaning(desk):
    screen = desk.screen
    desk.command("find")
    desk.await_keyboard_in(SEARCH)
    screen.xdotool("type", "a thought")
    eventually(lambda: _has_loaded_the_model(desk.tray), "the model is loaded")
    desk.linger(3)
    screen.xdotool("key", "Escape")
    screen.await_gone(SEARCH)
    desk.linger(2)


def _use_each_window(desk):
    screen = desk.screen
    desk.editor = screen.open_geany(desk.repo.path / FILE)
    desk.linger(5)
    desk.edit("x")
    call = desk.join_call()
    desk.linger(1)
    screen.xdotool("key", "ctrl+alt+w")
    desk.answer("an idea")
    desk.linger(2)
    desk.return_to_editor()
    screen.await_window(CARD)
    screen.xdotool("key", "ctrl+alt+r")
    desk.await_keyboard_in(CARD)
    screen.xdotool("key", "Escape")
    screen.focus(call)
    desk.linger(2)
