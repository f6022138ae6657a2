"""The history window as a process of its own, with real keystrokes."""

import sys

import pytest

from tests.support.desktop import eventually

HISTORY = "^History$"
PASTE = "from PySide6.QtGui import QGuiApplication as App; app = App([]); print(app.clipboard().text())"


@pytest.mark.parametrize("manager", ["openbox", "kwin_x11"])
def test_a_note_is_edited_and_copied_and_the_copy_outlives_the_window(desk, screen):
    desk.command("capture", "the cart drops a line")
    desk.configure()
    desk.start_tray()
    desk.command("history")
    desk.await_keyboard_in(HISTORY)

    def is_copied(text):
        screen.xdotool("key", "ctrl+shift+c")
        return text in screen.run(sys.executable, "-c", PASTE)

    eventually(lambda: is_copied("In hand: the cart drops a line"), "the notes are copied")
    screen.xdotool("key", "F2", "End")
    screen.xdotool("type", " on reload")
    screen.xdotool("key", "Return")
    desk.await_note("the cart drops a line on reload")
    eventually(lambda: is_copied("on reload"), "the new note is copied")

    screen.xdotool("key", "Escape")
    screen.await_gone(HISTORY)
    eventually(lambda: "on reload" in screen.run(sys.executable, "-c", PASTE), "the tray keeps the copy")
