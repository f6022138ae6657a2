"""Leaving a real editor, and being taken back to its cursor from the real card."""

import os
import signal

import pytest

from tests.support import editor_stores
from tests.support.code_server import CodeServer, patiently
from tests.support.desktop import eventually, require
from tests.support.desktop_desk import CARD, FILE, PROMPT
from tests.support.editors import AWKWARD, SOURCE, Emacs, Neovim, Zed, named_program, neovim_program

BUILDS = ["system", "current"]
# The tray then does without X11's focus, idleness and hotkeys.
WAYLAND = {"WAYLAND_DISPLAY": "none"}


@pytest.fixture(autouse=True)
def _files(desk, repo):
    repo.commit("Add the sums", {FILE: SOURCE, "tax.txt": SOURCE, AWKWARD: SOURCE})
    desk.configure()
    desk.command("watch")


def await_saved(desk, *cursors):
    def saved():
        files = desk.command("resume")["files"]
        return [(file["path"], file["line"]) for file in files][: len(cursors)] == list(cursors)

    eventually(saved, f"the card has {cursors}")


def leave(desk):
    desk.linger(2)
    desk.screen.focus(desk.screen.open_app("browser", "The news", "cat"))


def press_take_me_back(desk):
    desk.command("card")
    desk.await_keyboard_in(CARD)
    desk.screen.xdotool("key", "Return")
    desk.screen.await_gone(CARD)


@pytest.mark.parametrize("build", BUILDS)
def test_neovim_without_the_plugin(desk, screen, repo, build):
    desk.start_tray()
    neovim = Neovim(screen, repo.path, "--", "tax.txt", AWKWARD, build=build)
    screen.focus(neovim.window)
    screen.xdotool("type", "7G:next\n23G09l")
    leave(desk)
    await_saved(desk, (AWKWARD, 23), ("tax.txt", 7))
    neovim.send(":%bwipeout<CR>")
    eventually(lambda: neovim.cursor == ("", 1, 1), "the files are closed")
    repo.write({AWKWARD: "two lines\nmore\n" + SOURCE})
    press_take_me_back(desk)
    eventually(lambda: neovim.cursor == (AWKWARD, 25, 10), "the cursor is back on its line, which has moved")
    eventually(lambda: screen.active == neovim.window, "its terminal is in front")
    neovim.send(":buffer tax.txt<CR>")
    eventually(lambda: neovim.cursor[:2] == ("tax.txt", 7), "the other file is at its line too")


def test_a_neovim_that_was_quit_comes_back_in_a_new_terminal(desk, screen, repo):
    desk.start_tray(TERMINAL="xterm")
    neovim = Neovim(screen, repo.path, "--", AWKWARD)
    screen.focus(neovim.window)
    screen.xdotool("type", "23G09l")
    leave(desk)
    await_saved(desk, (AWKWARD, 23))
    neovim.send(":quit<CR>")
    screen.await_gone("^nvim-0")
    press_take_me_back(desk)
    screen.focus(screen.await_window("^nvim$"))
    answer = screen.folder / "answer"
    screen.xdotool("type", f":call writefile([expand('%:t'), line('.'), charcol('.')], '{answer}') | quit\n")
    screen.await_gone("^nvim$")
    assert answer.read_text().splitlines() == [AWKWARD, "23", "10"]


def test_a_shell_on_the_way_out_does_not_hide_neovim_in_another_tmux_window(desk, screen, repo):
    require("tmux", "nvim")
    desk.start_tray()
    tmux = ("tmux", "-S", screen.folder / "tmux", "-f", os.devnull)
    try:
        screen.run(*tmux, "new-session", "-d", "-c", repo.path, "nvim", "-n", "+23", FILE)
        screen.focus(screen.open_app("XTerm", "a shell", *tmux, "attach"))
        desk.linger(3)
        screen.run(*tmux, "new-window", "-c", repo.path, "sh")
        leave(desk)
        await_saved(desk, (FILE, 23))
        assert desk.await_snapshot("focus")["editor"] == "neovim"
        press_take_me_back(desk)
        eventually(lambda: screen.run(*tmux, "display", "-p", "#{window_index}") == "0", "its pane shows")
    finally:
        screen.run(*tmux, "kill-server")


@pytest.mark.parametrize("build", BUILDS)
def test_a_suspended_neovim_has_been_left(desk, screen, repo, build):
    program = neovim_program(build)
    desk.command("setup", "neovim")
    desk.start_tray(**WAYLAND)
    screen.focus(screen.open_app("XTerm", "a shell", "sh", cwd=repo.path))
    screen.xdotool("type", f"{program} -n {FILE}\n")
    eventually(lambda: "editor plugins" in desk.checks(), "the plugin reports")
    for line in (23, 5):
        screen.xdotool("type", "--delay", "300", f"{line}Glllll")
        screen.xdotool("key", "ctrl+z")
        await_saved(desk, (FILE, line))
        screen.xdotool("type", "fg\n")
        desk.linger(1)
    screen.xdotool("type", ":quit\n")
    eventually(lambda: "editor plugins" not in desk.checks(), "it has ended")


def test_emacs(desk, screen, repo):
    desk.start_tray()
    emacs = Emacs(screen, "--no-splash", "+7", repo.path / "tax.txt", repo.path / FILE)
    window = screen.await_window("^cart.txt - GNU Emacs")
    screen.focus(window)
    screen.xdotool("key", *["ctrl+n"] * 11, *["ctrl+f"] * 9)
    leave(desk)
    await_saved(desk, (FILE, 12), ("tax.txt", 7))
    emacs.ask("(mapc 'kill-buffer (seq-filter 'buffer-file-name (buffer-list)))")
    assert emacs.cursor[0] != FILE
    press_take_me_back(desk)
    eventually(lambda: emacs.cursor == (FILE, 12, 10), "the cursor is back")
    eventually(lambda: screen.active == window, "Emacs is in front")


@pytest.mark.parametrize(("program", "title"), [("geany", "^cart.txt .* Geany"), ("kate", "^cart.txt")])
def test_an_editor_with_no_reader_is_started_again_at_the_changed_line(desk, screen, repo, program, title):
    require(program)
    desk.start_tray()
    editor = screen.start(program, repo.path / FILE)
    screen.focus(screen.await_window(title))
    repo.write({FILE: SOURCE.replace("naïve_9 ", "changed ")})
    leave(desk)
    await_saved(desk, (FILE, 9))
    editor.kill()
    screen.await_gone(title)
    press_take_me_back(desk)
    window = screen.await_window(title)
    pid = int(screen.xdotool("getwindowpid", window))
    try:
        screen.focus(window)
        desk.linger(2)
        desk.edit("here")
        assert (repo.path / FILE).read_text().splitlines()[8].startswith("herechanged")
    finally:
        os.kill(pid, signal.SIGKILL)


def test_a_state_file_from_minutes_ago_gives_way_to_the_title_and_the_edit(desk, screen, repo):
    tabs = [(repo.path / "README.md", 1, 1), (repo.path / "tax.txt", 7, 1)]
    saved = editor_stores.write_jetbrains(screen.folder / ".config", repo.path, tabs)
    os.utime(saved, (saved.stat().st_mtime - 200,) * 2)
    desk.start_tray()
    screen.focus(screen.open_app("jetbrains-pycharm", f"shop - {FILE}", "cat"))
    repo.write({FILE: SOURCE.replace("naïve_30 ", "changed ")})
    leave(desk)
    await_saved(desk, (FILE, 30), ("README.md", 1), ("tax.txt", 7))


@pytest.fixture
def zed(desk, screen):
    yield (zed := Zed(screen))
    if desk.tray:  # first, or it might start Zed again
        desk.tray.terminate()
        desk.tray.wait(90)
    zed.kill()


def test_zed_is_found_where_it_runs_and_ends_with_the_right_file_in_front(desk, screen, repo, zed):
    def is_at_the_line():
        return zed.cursors.get(FILE) == (repo.path / FILE).read_bytes().index("naïve_23".encode())

    def move_to_the_line():
        """Keys that come while the file is still opening may be lost, so these can be pressed again."""
        screen.focus(zed.window)
        screen.xdotool("key", "ctrl+End", *["Up"] * 18)
        desk.linger(1)
        return is_at_the_line()

    zed.start(repo.path)
    desk.start_tray(*zed.beside)
    zed.open(f"{repo.path}/tax.txt:7:1")
    zed.open(f"{repo.path / FILE}:21:1")
    eventually(move_to_the_line, "Zed has saved its cursor")
    leave(desk)
    await_saved(desk, (FILE, 23), ("tax.txt", 7))

    # With the tray down, coming back to close the files is no new visit.
    desk.tray.terminate()
    desk.tray.wait(60)
    screen.focus(zed.window)
    for title in ("shop — tax.txt", "shop"):
        screen.xdotool("key", "ctrl+w")
        eventually(lambda title=title: zed.title == title, "the file is closed")
    screen.focus(screen.window("The news"))
    repo.write({FILE: "two lines\nmore\n" + SOURCE})
    desk.start_tray(*zed.beside)
    press_take_me_back(desk)
    eventually(is_at_the_line, "the cursor is back on its line, which has moved")
    eventually(lambda: zed.title == f"shop — {FILE}", "that file is in front")


def test_helix_comes_back_at_the_last_edit_and_not_in_the_file_it_was_started_with(desk, screen, repo):
    program = named_program("WHEREWASI_TEST_HELIX")
    desk.start_tray(TERMINAL="xterm")
    screen.focus(screen.open_app("XTerm", "a terminal", program, "tax.txt", cwd=repo.path))
    desk.linger(2)
    screen.xdotool("type", f":open {FILE}\r23Gdd:write\r")
    eventually(lambda: "\nïve_23" in (repo.path / FILE).read_text(), "the edit is saved")
    leave(desk)
    await_saved(desk, (FILE, 23))
    screen.focus(screen.window("^a terminal"))
    screen.xdotool("type", ":quit-all\r")
    screen.await_gone("^a terminal")
    press_take_me_back(desk)
    screen.focus(screen.await_window("^hx$"))
    desk.linger(2)
    screen.xdotool("type", "dd:write-quit-all\r")
    screen.await_gone("^hx$")
    assert (repo.path / FILE).read_text().splitlines()[22] == "e_23 = total + 23"


def test_vs_code(desk, screen, repo, monkeypatch):
    code = CodeServer(screen, monkeypatch)
    assert desk.command("setup", "vscode", "--program", code.program)["installed"]
    code.open(repo.path)
    desk.start_tray()
    patiently(lambda: "editor plugins" in desk.checks(), "the extension reports")
    screen.focus(code.window)

    def choose(text):
        screen.xdotool("key", "ctrl+p")
        desk.linger(1)
        screen.xdotool("type", text)
        desk.linger(2)
        screen.xdotool("key", "Return")

    for name, keys, position in ("tax.txt", ["End"], ":7"), (FILE, ["End", "Up", "Up"], ":23:10"):
        choose(">Focus on Files Explorer")
        desk.linger(1)
        screen.xdotool("key", *keys, "Return")
        screen.await_window(f"^{name}")
        choose(position)
    choose(">wherewasi: Capture")
    desk.answer("the sums drift")
    desk.await_note("the sums drift")
    await_saved(desk, (FILE, 23), ("tax.txt", 7))
    screen.focus(code.window)
    desk.linger(1)
    choose(":25:10")
    leave(desk)
    await_saved(desk, (FILE, 25), ("tax.txt", 7))

    # With the tray down, coming back to close the files is no new visit.
    desk.tray.terminate()
    desk.tray.wait(60)
    screen.focus(code.window)
    choose(">View: Close All Editors")
    eventually(lambda: code.title.startswith("shop"), "the files are closed")
    screen.focus(screen.window("The news"))
    desk.linger(1)
    desk.start_tray()
    eventually(lambda: "editor plugins" in desk.checks(), "the extension finds the new tray")
    press_take_me_back(desk)
    eventually(lambda: code.title.startswith(FILE), "the file is open again")
    screen.focus(code.window)
    desk.linger(1)
    desk.edit("here")
    assert (repo.path / FILE).read_text().splitlines()[24] == "naïve_25 here= total + 25"
    assert desk.command("setup", "vscode", "--program", code.program, "--remove")["removed"]
    assert desk.command("setup", "vscode", "--program", code.program, "--remove")["removed"] == []


@pytest.mark.parametrize("build", BUILDS)
def test_the_neovim_plugin_stands_in_for_a_focus_signal(desk, screen, repo, build):
    desk.configure(nudge_after=1, away_after=8)
    desk.command("setup", "neovim")
    neovim = Neovim(screen, repo.path, FILE, build=build)
    screen.focus(neovim.window)
    screen.xdotool("type", ":WherewasiResume\n")
    eventually(lambda: "tray is not running" in neovim.ask("execute('messages')"), "it says what is missing")
    desk.start_tray(**WAYLAND)
    eventually(lambda: "editor plugins" in desk.checks(), "the plugin finds the tray")
    screen.xdotool("type", "--delay", "300", "jjjjjjjjjjjj")
    screen.xdotool("type", "x:write\n30G")
    screen.focus(screen.open_app("browser", "The news", "cat"))
    screen.await_window(PROMPT)
    await_saved(desk, (FILE, 30))
    eventually(lambda: desk.command("resume")["away_seconds"] > 9, "the absence is long enough")
    screen.focus(neovim.window)
    screen.await_window(CARD)
    screen.xdotool("type", ":WherewasiCapture\n")
    desk.answer("a stale sum")
    desk.await_note("a stale sum")

    screen.focus(neovim.window)
    screen.xdotool("type", "--delay", "300", "5Gx:write\n")
    assert neovim.ask("v:errmsg") == ""
    os.kill(neovim.ask("getpid()"), signal.SIGKILL)
    await_saved(desk, (FILE, 5))
    assert desk.command("log")["snapshots"][0]["trigger"] == "focus"
    assert "editor plugins" not in desk.checks()
