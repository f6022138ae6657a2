"""One afternoon, the same on each compositor. Every keystroke is counted."""

import pytest

from tests.support.compositor_desk import CALL, CARD, PROMPT
from tests.support.compositors import Gnome, KWin, Sway
from tests.support.desktop import eventually
from tests.support.desktop_desk import FILE
from wherewasi.system.tray_client import RAISE, ask_about_editors

FORTY_KEYS = "0123456789 abcdefghijklmnopqrstuvwxyz 98"


@pytest.mark.parametrize(
    ("compositor", "source"),
    [(Sway, "sway"), (Gnome, "GNOME Shell"), (KWin, "KWin")],
    ids=["sway", "gnome", "kwin"],
)
def test_hotkey_leave_and_return_while_typing(desk, screen, home, source, tmp_path):
    desk.sit_down(away_after=4)
    assert desk.checks()["focus"]["detail"] == f"From {source}."
    desk.leave_note("a stale sum")
    screen.await_keyboard_in(FILE)
    desk.edit("x")

    desk.join_call()
    typing = screen.start_typing(FORTY_KEYS + "\n")
    screen.await_shown(PROMPT)
    typing.join()
    eventually(lambda: desk.chat.read_text() == FORTY_KEYS + "\n", "all 40 keys are in the call's chat")
    assert [file["path"] for file in desk.await_snapshot("focus")["files"]] == [FILE]

    desk.linger(2)
    assert not screen.find(CARD)
    screen.go_to(FILE)
    typing = screen.start_typing(FORTY_KEYS)
    screen.await_shown(CARD)
    typing.join()
    screen.photograph(tmp_path / "card.png")
    box = screen.find(CARD)["rect"]
    # In the corner, or beside the notice that there is no tray, if that came first.
    gap = 1280 - box["x"] - box["width"]
    assert 0 <= gap < 50 or abs(gap - box["width"]) < 50
    assert 750 < box["y"] + box["height"] <= 800
    desk.save(FORTY_KEYS)
    assert (desk.repo.path / FILE).read_text() == f"x{FORTY_KEYS}\n"
    assert not screen.find(PROMPT)

    screen.press("ctrl+alt+r")
    screen.await_keyboard_in(CARD)
    screen.press("Escape")
    screen.await_keyboard_in(FILE)
    assert not any(b"Layoffs" in file.read_bytes() for file in home.data_dir.iterdir() if file.is_file())


@pytest.mark.parametrize("compositor", [Sway, Gnome, KWin], ids=["sway", "gnome", "kwin"])
def test_windows_that_are_asked_for_get_the_keyboard_back(desk, screen, repo):
    desk.sit_down()
    screen.press("ctrl+alt+w")
    screen.await_keyboard_in(PROMPT)
    screen.type("half")
    desk.join_call()
    screen.press("ctrl+alt+w")
    desk.answer(" a thought")
    desk.await_note("half a thought")

    for _ in range(2):  # the second time it is open already, behind the call
        screen.go_to(CALL)
        desk.command("settings")
        screen.await_keyboard_in("ettings")
    assert ask_about_editors(desk.home, RAISE, root=str(repo.path), editor="geany") == {"raised": True}
    screen.await_keyboard_in(FILE)
