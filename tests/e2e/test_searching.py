"""The search window, and the process that searches for it, with real keystrokes."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.support.desktop import eventually
from tests.support.desktop_desk import FILE, PROGRAM, PROMPT, SEARCH
from tests.support.desktop_models import StallingHub, usual_model
from wherewasi.search import worker_schedule

KEYWORDS = '[embeddings]\nprovider = "off"\n'
PASTE = "from PySide6.QtGui import QGuiApplication as App; app = App([]); print(app.clipboard().text())"
both_managers = pytest.mark.parametrize("manager", ["openbox", "kwin_x11"])


def search_process(desk):
    def find():
        children = psutil.Process(desk.tray.pid).children()
        with suppress(psutil.Error):
            return next((it for it in children if "wherewasi_desktop.search" in it.cmdline()), None)

    desk.await_keyboard_in(SEARCH)
    return eventually(find, "the journal is being searched")


def await_end(process):
    def has_ended():
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    eventually(has_ended, "the search's process has ended")


def await_text(screen, text):
    """In the field or the entry, whichever has the keyboard."""

    def is_copied():
        screen.xdotool("key", "ctrl+a", "ctrl+c")
        return text in screen.run(sys.executable, "-c", PASTE)

    eventually(is_copied, f"the window shows {text}")


def libraries(pid):
    return Path(f"/proc/{pid}/maps").read_text()


@both_managers
def test_it_works_by_keyboard_and_is_not_a_departure(desk, screen, repo):
    for text, line in ("the cart drops a line", "first try"), ("the cart is slow", "second try"):
        repo.write({"try.txt": f"{line}\n"})
        desk.command("capture", text)
    desk.command("done")
    desk.sit_down(more=KEYWORDS, nudge_after=0)
    desk.edit("x")
    screen.xdotool("key", "ctrl+alt+j")
    desk.await_keyboard_in(SEARCH)
    screen.xdotool("type", "cart slow")
    process = search_process(desk)
    screen.xdotool("key", "Right")
    await_text(screen, "+second try")
    screen.xdotool("key", "Escape", "Down", "Right")
    await_text(screen, "+first try")
    assert not screen.window(PROMPT)
    assert "focus" not in [each["trigger"] for each in desk.command("log")["snapshots"]]

    screen.xdotool("key", "Escape", "Escape")
    await_end(process)
    eventually(lambda: screen.active == desk.editor, "the editor has the keyboard again")
    assert (repo.path / FILE).read_text() == "x\n"
    eventually(
        lambda: "+first try" in screen.run(sys.executable, "-c", PASTE), "the copy outlives the window"
    )


@both_managers
def test_a_second_request_raises_the_open_window(desk, screen):
    desk.sit_down(more=KEYWORDS)
    assert desk.command("find", "first") == {"opened": "find"}
    process = search_process(desk)
    desk.return_to_editor()
    desk.edit("x")
    desk.command("find", "--force-with-lease")
    assert search_process(desk) == process
    await_text(screen, "--force-with-lease")


def test_the_model_is_loaded_for_the_window_and_never_in_the_tray(desk, screen):
    desk.command("capture", "customers are signed out too soon")
    desk.start_tray(**usual_model())
    desk.command("find", "login session expires")
    process = search_process(desk)
    eventually(lambda: desk.command("embeddings")["embedded"], "the note has a vector")
    assert "onnxruntime" in libraries(process.pid)
    assert not any(name in libraries(desk.tray.pid) for name in ("numpy", "onnxruntime", "Stemmer"))
    screen.xdotool("key", "Escape")
    await_end(process)


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_it_ends_with_the_tray_even_mid_download_which_upkeep_will_finish(desk, engine, tmp_path, ending):
    desk.command("capture", "stale cache")
    with StallingHub() as hub:
        desk.start_tray(**hub.variables(tmp_path / "models"))
        desk.command("find", "cache")
        process = search_process(desk)
        eventually(lambda: hub.has_stalled, "the download is under way")
        getattr(desk.tray, ending)()
        desk.tray.wait(60)
        await_end(process)
    assert worker_schedule.is_due(engine)


def test_after_a_crash_the_next_search_works(desk, screen):
    desk.sit_down(more=KEYWORDS)
    desk.command("remember", "We never deploy on Fridays")
    desk.command("find", "first")
    (crashed := search_process(desk)).kill()
    await_end(crashed)
    desk.command("find", "deploy")
    screen.xdotool("key", "End", "Right")
    await_text(screen, "Fridays")


def test_with_no_tray_the_command_is_the_window(desk, screen, repo):
    desk.configure(KEYWORDS)
    repo.write({FILE: "half a thought\n"})
    desk.command("capture", "stale cache")
    alone = screen.start(PROGRAM, "find", "--json", cwd=repo.path, stdout=subprocess.PIPE)
    desk.await_keyboard_in(SEARCH)
    desk.command("find", "thought")
    await_text(screen, "thought")
    screen.xdotool("key", "End", "Right")
    await_text(screen, "+half a thought")
    screen.xdotool("key", "Escape", "Escape")
    assert json.loads(alone.communicate(timeout=60)[0]) == {"opened": "find"}
    assert alone.returncode == 0


@pytest.mark.parametrize(("display", "said"), [("", "no display"), ("nonsense", "Cannot open the X display")])
def test_with_no_display_it_says_so(screen, display, said):
    done = subprocess.run(
        [PROGRAM, "find"], env=screen.variables(DISPLAY=display), capture_output=True, text=True
    )
    assert done.returncode == 1
    assert said in done.stderr
