"""Starting, the panel, settings, and what is watched."""

import shutil
import subprocess
import time

from tests.support.desktop import Screen, eventually
from tests.support.desktop_desk import CARD, FILE, NOTICE, PROGRAM, PROMPT, SEARCH, Desk
from tests.support.repos import Repo
from wherewasi.system.home import Home
from wherewasi.system.pause_file import paused_until


def choose(screen, *keys):
    def shown():
        return set(screen.xdotool("search", "--onlyvisible", "--class", "wherewasi").split())

    time.sleep(0.5)  # Qt reports a lost keyboard 100 ms late, which closes a menu that opens just then
    before = shown()
    screen.xdotool("mousemove", 1258, 18, "click", 3)
    eventually(lambda: shown() - before, "the menu opens")
    time.sleep(0.5)
    screen.xdotool("key", *keys, "Return")


def test_the_menu_works_when_the_panel_starts_late(desk, screen):
    desk.sit_down(more="[appearance]\npresenting = false")
    assert not desk.checks()["tray icon"]["ok"]
    screen.start_panel()
    eventually(lambda: desk.checks()["tray icon"]["ok"], "the icon is shown")
    time.sleep(2)
    choose(screen, "Down")
    desk.answer("from the menu")
    desk.await_note("from the menu")
    eventually(lambda: screen.active == desk.editor, "the editor has the keyboard again")

    choose(screen, *["Down"] * 3)
    desk.await_keyboard_in(SEARCH)
    screen.xdotool("key", "Escape")
    screen.await_gone(SEARCH)

    choose(screen, *["Up"] * 4)
    eventually(lambda: "presenting = true" in desk.home.config_file.read_text(), "notes are hidden")

    choose(screen, *["Down"] * 4)
    desk.await_keyboard_in(CARD)
    screen.xdotool("key", "Escape")
    screen.await_gone(CARD)

    choose(screen, *["Up"] * 3)
    desk.return_to_editor()
    desk.edit("x")
    desk.join_call()
    desk.await_snapshot("focus")
    desk.linger(1)
    assert not screen.window(PROMPT), "it is paused"

    choose(screen, "Up")
    assert desk.tray.wait(60) == 0


def test_a_second_tray_wakes_the_first_and_a_killed_one_blocks_nothing(desk, screen):
    desk.command("watch")
    desk.start_tray()
    assert screen.start(PROGRAM, "tray").wait(60) == 0
    screen.await_window(NOTICE)
    desk.tray.kill()
    desk.tray.wait()
    desk.start_tray()
    assert {"name": "tray", "ok": True} in [
        {"name": it["name"], "ok": it["ok"]} for it in desk.command("doctor")["checks"]
    ]


def test_a_hotkey_that_is_taken_is_reported_and_another_can_be_set_without_a_restart(desk, screen, tmp_path):
    rival = Desk(screen, Home.at(tmp_path / "rival"), Repo.new(tmp_path / "theirs"))
    rival.start_tray()
    desk.sit_down()
    screen.await_window(NOTICE)
    [check] = [each for each in desk.command("doctor")["checks"] if each["name"] == "capture hotkey"]
    assert not check["ok"]
    assert "Ctrl+Alt+W is taken" in check["detail"]

    desk.configure('[hotkeys]\ncapture = "Ctrl+Shift+F9"')
    eventually(lambda: desk.checks()["capture hotkey"]["ok"], "the new key is bound")
    screen.xdotool("key", "ctrl+shift+F9")
    desk.answer("my own key")
    desk.await_note("my own key")


def await_commit_seen(desk, repo):
    """Commits until one is seen, since nothing says when the tray has begun to watch."""

    def seen():
        repo.commit("Another")
        time.sleep(0.5)
        return desk.command("resume", repo=repo)["snapshot_count"] > before

    before = desk.command("resume", repo=repo)["snapshot_count"]
    eventually(seen, f"a commit in {repo.path.name} is snapshotted")


def test_a_running_tray_follows_watch_new_worktrees_moves_and_unwatch(desk, repo, tmp_path):
    desk.start_tray()
    desk.command("watch")
    await_commit_seen(desk, repo)
    side = repo.worktree(tmp_path / "side", "side")
    await_commit_seen(desk, side)
    shutil.rmtree(side.path)

    moved = Repo(repo.path.rename(tmp_path / "moved"))
    desk.command("watch", repo=moved)
    await_commit_seen(desk, moved)
    assert len(desk.command("projects", repo=moved)["projects"]) == 1

    desk.command("unwatch", repo=moved)
    time.sleep(1)
    before = desk.command("resume", repo=moved)["snapshot_count"]
    moved.commit("Unseen")
    time.sleep(2)
    assert desk.command("resume", repo=moved)["snapshot_count"] == before


def test_deleting_the_repository_being_edited_harms_nothing(desk, screen, repo, tmp_path):
    other = Repo.new(tmp_path / "docs")
    desk.command("watch", repo=other)
    desk.sit_down()
    shutil.rmtree(repo.path)
    desk.join_call()
    await_commit_seen(desk, other)
    failed = [each["detail"] for each in desk.command("doctor", repo=other)["checks"] if not each["ok"]]
    assert any(f"{repo.path} is gone" in detail for detail in failed)


def test_without_x11s_focus_signal_it_says_so_and_still_follows_branches(desk, screen, repo):
    repo.git("branch", "release")
    desk.configure()
    desk.command("watch")
    desk.start_tray(WAYLAND_DISPLAY="wayland-9")
    assert not desk.checks()["focus"]["ok"]
    await_commit_seen(desk, repo)
    repo.git("switch", "release")
    screen.await_window(PROMPT)
    screen.await_window(NOTICE)


def test_a_display_that_is_not_there_is_explained(screen):
    done = subprocess.run(
        [PROGRAM, "tray"], env=screen.variables(DISPLAY="nonsense"), capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "Cannot open the X display" in done.stderr


def test_a_pause_outlasts_the_tray_and_a_command_ends_it(desk, screen):
    desk.sit_down()
    screen.start_panel()
    eventually(lambda: desk.checks()["tray icon"]["ok"], "the icon is shown")
    time.sleep(2)
    choose(screen, *["Up"] * 3)
    eventually(lambda: paused_until(desk.home, time.time()), "the pause is on disk")
    desk.tray.kill()
    desk.tray.wait()
    desk.start_tray()
    desk.return_to_editor()
    desk.edit("x")
    call = desk.join_call()
    desk.await_snapshot("focus")
    desk.linger(1)
    assert not screen.window(PROMPT)

    desk.command("pause", "off")
    desk.return_to_editor()
    desk.edit("y")
    screen.focus(call)
    screen.await_window(PROMPT)
    desk.command("pause")
    screen.await_gone(PROMPT)


def test_the_focus_is_missing_until_a_window_manager_starts(home, repo):
    class Unmanaged(Screen):
        def _start_desktop(self):
            self._start_display()

    with Unmanaged() as screen:
        desk = Desk(screen, home, repo)
        desk.configure()
        desk.command("watch")
        desk.start_tray()
        assert not desk.checks()["focus"]["ok"]
        screen._start_manager()
        eventually(lambda: desk.checks()["focus"]["ok"], "the window manager is noticed")
        desk.editor = screen.open_geany(repo.path / FILE)
        desk.return_to_editor()
        desk.edit("x")
        desk.join_call()
        screen.await_window(PROMPT)
