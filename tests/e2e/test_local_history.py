"""Losing work in each way with a real editor in front, and getting the same bytes back."""

import os
import shutil
import time

import pytest

from tests.support.desktop import eventually
from tests.support.desktop_desk import FILE
from tests.support.editors import Neovim

DISCARDED = "^Changes were discarded"
NEW = "lib/new.txt"


def await_version(desk, text, path=FILE):
    def is_kept():
        newest = desk.command("log", "--file", path)["snapshots"][:1]
        return newest and text in desk.command("show", newest[0]["id"])["diff"]

    eventually(is_kept, f"“{text}” is in a version")


def press_bring_back(desk):
    screen = desk.screen
    notice = screen.await_window(DISCARDED)
    assert screen.active == desk.editor
    _, _, width, height = screen.geometry(notice)
    screen.click(notice, width - 90, height // 2)
    screen.await_gone(DISCARDED)


def assert_quiet(desk):
    desk.linger(3)
    assert not desk.screen.window(DISCARDED)


LOSSES = {
    "reset": lambda repo: repo.git("reset", "--hard"),
    "checkout": lambda repo: repo.git("checkout", "--", FILE),
    "forced switch": lambda repo: repo.git("switch", "--force", "other"),
    "overwrite": lambda repo: repo.write({FILE: "what an agent\nthought it should be\n"}),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_a_saved_edit_comes_back(desk, repo, loss):
    repo.git("branch", "other")
    desk.sit_down()
    desk.edit("an hour of careful work")
    saved = (repo.path / FILE).read_bytes()
    await_version(desk, "careful work")
    time.sleep(1)  # a write that comes with a key is taken for the user's own
    LOSSES[loss](repo)
    desk.screen.await_window(DISCARDED)
    assert desk.command("resume", "--branch", "main")["work"]["state"] == "discarded"
    press_bring_back(desk)
    eventually(lambda: (repo.path / FILE).read_bytes() == saved, "the same bytes are back")
    assert repo.git("branch", "--show-current") == "main"
    assert_quiet(desk)


def test_a_new_file_comes_back_after_a_clean_and_an_undo_raises_nothing(desk, screen, repo):
    repo.commit("Add a folder", {"lib/old.txt": "old\n"})
    desk.configure()
    desk.command("watch")
    desk.start_tray()
    neovim = Neovim(screen, repo.path, "--", FILE)
    screen.focus(neovim.window)
    desk.editor = neovim.window
    desk.linger(2)
    screen.xdotool("type", "ia passing thought\x1b:w\n")
    await_version(desk, "a passing thought")
    screen.xdotool("type", "u:w | !git status\n\n")
    eventually(lambda: not repo.git("status", "--short"), "the undo is saved")
    assert_quiet(desk)
    screen.xdotool("type", f":edit {NEW}\nian hour of careful work\x1b:w\n")
    await_version(desk, "careful work", NEW)
    saved = (repo.path / NEW).read_bytes()
    repo.git("clean", "--force")
    press_bring_back(desk)
    eventually(lambda: (repo.path / NEW).exists() and (repo.path / NEW).read_bytes() == saved, "it is back")


def test_no_notice_while_paused_presenting_or_turned_off(desk, repo):
    desk.sit_down()
    for number, more in enumerate(["discard_notice = false", "[appearance]\npresenting = true", None]):
        desk.configure(more or "")
        if not more:
            desk.command("pause")
        repo.write({FILE: f"round {number} of the work\n"})
        await_version(desk, f"round {number}")
        desk.linger(1)
        repo.git("reset", "--hard")
        eventually(lambda: len(desk.command("recover")["snapshots"]) > number, "it is kept all the same")  # noqa: B023
        desk.linger(1)
        assert not desk.screen.window(DISCARDED)


def test_an_agents_work_is_kept_with_the_user_away_and_a_log_runs_no_git(desk, screen, repo, tmp_path):
    repo.commit("Add a folder", {"deep/in/here.txt": "old\n", ".gitignore": "server.txt\n"})
    spy, calls = tmp_path / "bin/git", tmp_path / "calls"
    spy.parent.mkdir()
    spy.write_text(f'#!/bin/sh\necho "$*" >>{calls}\nexec {shutil.which("git")} "$@"\n')
    spy.chmod(0o755)
    desk.configure()
    desk.command("watch")
    desk.start_tray(PATH=f"{spy.parent}:{os.environ['PATH']}")
    eventually(
        lambda: calls.exists() and "ls-files -z -t" in calls.read_text("latin-1"), "the tray has had a look"
    )
    calls.write_text("")
    for text in ("a first try", "a first try and more"):
        repo.write({"deep/in/here.txt": f"{text}\n"})
        await_version(desk, text, "deep/in/here.txt")
    statuses = [line for line in calls.read_text("latin-1").splitlines() if " status " in line]
    assert all(line.endswith("-- deep/in/here.txt") for line in statuses)

    odd = os.fsdecode(b"deep/in/caf\xe9.txt")
    repo.write({odd: "not UTF-8\n"})
    await_version(desk, "not UTF-8", odd)

    def run_the_server(seconds):
        for _ in range(seconds * 4):
            for name in ("server.txt", "debug.log"):
                with (repo.path / name).open("a") as log:
                    log.write("a request\n")
            time.sleep(0.25)
        return calls.read_text("latin-1")

    assert run_the_server(4) == run_the_server(3)
