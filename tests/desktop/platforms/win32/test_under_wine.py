"""The real Win32 calls, as wine answers them. It does not have Windows' rules on who may take the focus."""

import json
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.desktop import Screen, eventually
from tests.support.wine import windows_path


@pytest.fixture(scope="module")
def screen():
    with Screen() as screen:
        yield screen


@pytest.fixture(scope="module")
def processes(wine, screen):
    wine = wine.on(screen)

    def start():
        process = running.enter_context(wine.start(windows_path(Path(__file__).with_name("under_wine.py"))))
        running.callback(process.kill)

        def ask(expression):
            process.stdin.write(expression.encode("ascii", "backslashreplace") + b"\n")
            process.stdin.flush()
            line = process.stdout.readline()
            assert line, process.stderr.read().decode(errors="replace")
            return json.loads(line)

        return ask

    with ExitStack() as running:
        running.callback(wine.stop)
        tray, other = start(), start()
        tray("focus.start(seen.append)")
        yield tray, other


@pytest.fixture
def tray(processes):
    processes[0]("heard.clear()")
    return processes[0]


@pytest.fixture
def other(processes):
    return processes[1]


@pytest.fixture
def editor(screen, tray, other):
    handle = other("window('Editor')")
    screen.focus(screen.await_window("^Editor$"))
    eventually(lambda: tray("api.user32.GetForegroundWindow()") == handle, "wine sees the focus")
    yield handle
    other(f"api.user32.DestroyWindow({handle})")
    screen.await_gone("^Editor$")


def test_the_default_hotkey_fires_in_another_app_and_only_one_can_have_it(screen, tray, other, editor):
    keys = tray("str(defaults.capture)")
    assert keys == "Ctrl+Win+W"
    assert tray(f"bind('{keys}')") == []
    assert other(f"bind('{keys}')") == ["is taken by Windows or another program"]
    screen.xdotool("key", "ctrl+super+w")
    assert eventually(lambda: tray("heard"), "the hotkey fires") == [keys]
    assert tray("bind('Ctrl+Alt+/')") == tray("bind('Ctrl+Alt+W')") == other(f"bind('{keys}')") == []


def test_another_process_window_and_its_new_title_are_read(tray, other, editor):
    # wine raises no events of its own for these.
    other(f"user32.NotifyWinEvent(3, {editor}, 0, 0)")
    eventually(lambda: tray("seen and seen[-1] and seen[-1].id") == editor, "the window is reported")
    classes = ["python.exe", "python"]
    assert tray("seen[-1]") == {
        "id": editor,
        "classes": classes,
        "title": "Editor",
        "pid": other("pid"),
        "fullscreen": False,
    }
    other(f"user32.SetWindowTextW({editor}, 'żółw.py - 商店'), user32.NotifyWinEvent(0x800C, {editor}, 0, 0)")
    eventually(lambda: tray("seen[-1] and seen[-1].title") == "żółw.py - 商店", "the title is reported")


def test_a_window_over_the_whole_monitor_is_full_screen(screen, tray, other):
    slides = other("window('Slides', BARE | _VISIBLE, (0, 0, 1280, 800))")
    screen.focus(screen.await_window("^Slides$"))
    eventually(lambda: tray("api.user32.GetForegroundWindow()") == slides, "wine sees the focus")
    other(f"user32.NotifyWinEvent(3, {slides}, 0, 0)")
    eventually(lambda: tray("seen and seen[-1] and seen[-1].fullscreen"), "it is reported")
    assert tray("foreground.centre_of_monitor_in_use()") == [640, 400]
    other(f"api.user32.DestroyWindow({slides})")
    screen.await_gone("^Slides$")


def test_the_prompt_takes_the_keyboard_and_gives_it_back(screen, tray, other, editor):
    prompt = tray("window('Prompt', ORDINARY)")
    tray(f"foreground.prepare_to_take({prompt}), user32.ShowWindow({prompt}, 4), foreground.take({prompt})")
    shown = screen.await_window("^Prompt$")
    eventually(lambda: screen.active == shown, "the prompt has the keyboard")
    # On X's focus-out the editor's process may make the root window active, however late: let that pass.
    other("pump()")
    assert tray(f"foreground.take({prompt}) or api.user32.GetForegroundWindow()") == prompt
    # wine does not pass this on to X for another process's window.
    tray(f"foreground.give_back({prompt})")
    eventually(lambda: tray("api.user32.GetForegroundWindow()") == editor, "the editor has it again")
    tray(f"api.user32.DestroyWindow({prompt})")
    screen.await_gone("^Prompt$")


def test_a_key_ends_idleness(screen, tray, editor):
    eventually(lambda: tray("idle.seconds()") > 0.3, "it is idle")
    since = time.monotonic()
    # However slow the answer is, only a key can make the idle time shorter than this wait.
    eventually(
        lambda: screen.xdotool("key", "shift") or time.monotonic() - since > tray("idle.seconds()"),
        "it is not",
    )


def test_messages_of_lock_and_sleep_reach_the_inbox(tray, other):
    inbox = tray("inbox.handle")
    for message, event in (0x2B1, 7), (0x218, 4), (0x10, 0), (0x218, 0x12), (0x2B1, 8):
        other(f"user32.SendMessageW({inbox}, {message}, {event}, 0)")
    assert tray("heard") == ["+lock", "+sleep", "-sleep", "-lock"]


def test_the_run_key_starts_the_same_home_and_respects_task_manager(wine, tmp_path):
    code = r"""
        import json, subprocess, sys, winreg
        from pathlib import Path
        from wherewasi.model.errors import UnavailableError
        from wherewasi.system.home import Home
        from wherewasi_desktop.platforms.autostart import connect_autostart, entry_name

        def key(name):
            path = rf"Software\Microsoft\Windows\CurrentVersion\{name}"
            return winreg.CreateKey(winreg.HKEY_CURRENT_USER, path)

        def approve(first_byte):
            value = bytes([first_byte]) + bytes(11)
            winreg.SetValueEx(key(r"Explorer\StartupApproved\Run"), name, 0, winreg.REG_BINARY, value)

        def refusal(folder):
            try:
                connect_autostart(Home(Path(folder), Path(folder))).switch(True)
            except UnavailableError as error:
                return error.message

        entry, name = connect_autostart(home := Home.at(Path(sys.argv[1]))), entry_name(home)
        on, off = lambda: entry.switch(True), lambda: entry.switch(False)
        steps = [off, on, lambda: approve(3), lambda: approve(2), lambda: approve(7), on]
        states = [step() or entry.is_on() for step in steps]
        command = winreg.QueryValueEx(key("Run"), name)[0]
        subprocess.run(command.removesuffix("tray") + "projects", capture_output=True, check=True, input=b"")
        assert entry.checks() == []
        winreg.SetValueEx(key("Run"), name, 0, winreg.REG_SZ, r'"C:\old place\pythonw.exe" -m wherewasi tray')
        assert r"starts C:\old place\pythonw.exe, which is gone" in entry.checks()[0].detail
        states.append(off() or entry.is_on())
        refusals = [refusal("C:\\" + "long" * 70), refusal(r"C:\%TEMP%")]
        print(json.dumps([states, command, refusals, "PySide6" in sys.modules]))
    """
    folder = tmp_path / "a & é"
    states, command, refusals, has_qt = wine.json(code, windows_path(folder))
    assert (states, has_qt) == ([False, True, False, True, False, True, False], False)
    assert command.endswith(f'pythonw.exe -P -m wherewasi --home "{windows_path(folder)}" tray')
    assert (folder / "journal.db").exists()
    assert "260 characters" in refusals[0]
    assert "%TEMP%" in refusals[1]


def test_a_title_with_a_drive_letter_gives_its_path(wine, tmp_path):
    (tmp_path / "cart.py").touch()
    code = """
        import json, sys
        from wherewasi.editors.titles import read_title
        print(json.dumps([[*map(str, read_title(title).paths)] for title in sys.argv[1:]]))
    """
    file, folder = windows_path(tmp_path / "cart.py"), windows_path(tmp_path)
    titles = (f"*{file} - Notepad++ [Administrator]", f"cart.py + ({folder}) - GVIM")
    assert wine.json(code, *titles) == [[file], [folder]]
