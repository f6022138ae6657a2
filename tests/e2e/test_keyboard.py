"""Who has the keyboard, under two window managers that disagree about it. Every keystroke is counted."""

import time

import pytest

from tests.support.desktop import eventually
from tests.support.desktop_desk import CARD, FILE, PROMPT, SEARCH

pytestmark = pytest.mark.parametrize("manager", ["openbox", "kwin_x11"])

SIXTY_KEYS = "0123456789 abcdefghijklmnopqrstuvwxyz 9876543210 zyxwvutsrqp"


def start_typing(screen, text):
    return screen.start("xdotool", "type", "--delay", "60", text)


def test_a_call_and_the_return_cost_no_keystroke(desk, screen, home):
    desk.sit_down(away_after=4)
    desk.edit("x")
    desk.join_call()
    typing = start_typing(screen, SIXTY_KEYS + "\n")
    screen.await_window(PROMPT)
    typing.wait()
    eventually(lambda: desk.chat.read_text() == SIXTY_KEYS + "\n", "all 60 keys are in the call's chat")
    assert [file["path"] for file in desk.await_snapshot("focus")["files"]] == [FILE]

    desk.linger(3)
    assert not screen.window(CARD)
    screen.focus(desk.editor)
    typing = start_typing(screen, SIXTY_KEYS)
    screen.await_window(CARD)
    typing.wait()
    desk.save(SIXTY_KEYS)
    assert (desk.repo.path / FILE).read_text() == f"x{SIXTY_KEYS}\n"
    screen.await_gone(PROMPT)
    assert not any(b"Layoffs" in file.read_bytes() for file in home.data_dir.iterdir() if file.is_file())


def test_the_hotkey_borrows_the_keyboard_and_gives_it_back(desk, screen):
    desk.sit_down()
    for number in range(3):
        screen.xdotool("key", "ctrl+alt+w")
        desk.answer(f"idea {number} -> step {number}")
        eventually(lambda: screen.active == desk.editor, "the editor has the keyboard again")
        desk.edit(str(number))
        desk.await_note(f"idea {number}")
    assert desk.command("resume")["next"] == "step 2"
    assert (desk.repo.path / FILE).read_text() == "012\n"


def test_stash_and_switch_files_the_edit_under_the_branch_left(desk, screen, repo):
    repo.git("branch", "release")
    desk.sit_down()
    desk.edit("half a thought")
    screen.run("sh", "-c", f"cd {repo.path} && git stash && git switch release")
    screen.await_window(PROMPT)
    assert "+half a thought" in desk.await_snapshot("branch", "main")["diff"]
    assert screen.active == desk.editor

    screen.xdotool("key", "ctrl+alt+w")
    desk.answer("the cart drops a line")
    desk.await_note("the cart drops a line", "--branch", "main")
    assert desk.command("resume")["snapshot_count"] == 0


def test_a_click_on_the_card_leaves_the_keyboard_in_the_editor(desk, screen):
    desk.command("capture", "stale cache")
    time.sleep(3)
    desk.sit_down(away_after=3)
    card = screen.await_window(CARD)
    screen.click(card, 100, 60)
    desk.edit(SIXTY_KEYS)
    screen.click(card, screen.geometry(card)[2] - 24, 26)
    screen.await_gone(CARD)
    assert screen.active == desk.editor


def test_the_called_card_works_by_keyboard_alone(desk, screen):
    desk.sit_down()
    desk.command("capture", "stale cache")
    screen.xdotool("key", "ctrl+alt+r")
    desk.await_keyboard_in(CARD)
    screen.xdotool("key", "Tab", "Return")
    desk.answer("it is the key")
    desk.await_note("it is the key")

    screen.xdotool("key", "ctrl+alt+r")
    desk.await_keyboard_in(CARD)
    screen.xdotool("key", "Tab", "Tab", "Tab", "space")
    eventually(lambda: desk.command("resume")["drafted"], "Done retires the note")
    screen.xdotool("key", "Escape")
    screen.await_gone(CARD)
    eventually(lambda: screen.active == desk.editor, "the editor has the keyboard again")
    desk.edit("x")
    assert (desk.repo.path / FILE).read_text() == "x\n"


def test_the_hotkey_as_the_first_key_after_idleness_keeps_the_keyboard(desk, screen):
    desk.sit_down(away_after=3)
    desk.edit("x")
    desk.await_snapshot("idle")
    screen.xdotool("key", "ctrl+alt+r")
    desk.await_keyboard_in(CARD)
    desk.linger(2)
    assert screen.window(CARD) == screen.active


def test_an_unasked_card_does_not_float_over_the_search_window(desk, screen):
    desk.sit_down(away_after=3)
    desk.edit("x")
    desk.await_snapshot("idle")
    screen.xdotool("key", "shift")
    screen.await_window(CARD)
    desk.command("find")
    desk.await_keyboard_in(SEARCH)
    assert not screen.window(CARD)
