import resource

import pytest

from tests.support.desktop import eventually, require
from tests.support.desktop_desk import CARD, PROMPT


def test_a_click_takes_up_the_nudge_and_tab_takes_the_draft(desk, screen):
    desk.sit_down()
    desk.edit("x")
    desk.join_call()
    screen.click(screen.await_window(PROMPT), 200, 70)
    desk.await_keyboard_in(PROMPT)
    draft = desk.command("resume")["hypothesis"]
    screen.xdotool("key", "Tab")
    desk.answer(" for good")
    desk.await_note(f"{draft} for good")
    assert desk.command("resume")["snapshot_count"] == 1


def test_skipping_keeps_the_snapshot_and_a_half_typed_note_survives(desk, screen):
    desk.sit_down()
    desk.edit("x")
    screen.xdotool("key", "ctrl+alt+w")
    desk.await_keyboard_in(PROMPT)
    screen.xdotool("key", "Escape")
    screen.await_gone(PROMPT)
    assert "+x" in desk.await_snapshot("manual")["diff"]

    screen.xdotool("key", "ctrl+alt+w")
    desk.await_keyboard_in(PROMPT)
    screen.xdotool("type", "half a ")
    screen.focus(desk.editor)
    desk.linger(22)
    screen.xdotool("key", "ctrl+alt+w")
    desk.answer("thought")
    desk.await_note("half a thought")


@pytest.mark.parametrize("manager", ["openbox", "kwin_x11"])
def test_a_nudge_and_a_card_sit_side_by_side_and_both_fade(desk, screen, repo):
    desk.command("capture", "on main")
    repo.git("switch", "--create", "fix")
    desk.sit_down(away_after=3)
    desk.linger(3)
    repo.commit("Fix", {"a.py": "x = 1\n"})
    desk.linger(1)
    repo.git("switch", "main")
    nudge, card = (screen.geometry(screen.await_window(title)) for title in (PROMPT, CARD))
    assert nudge[0] + nudge[2] <= card[0] or card[0] + card[2] <= nudge[0]

    screen.xdotool("mousemove", "--window", screen.window(CARD), 100, 60)
    desk.linger(12)
    assert screen.window(CARD)
    screen.xdotool("mousemove", 400, 300)
    eventually(lambda: desk.linger(0.5) or not (screen.window(CARD) or screen.window(PROMPT)), "both fade")


def test_a_note_that_cannot_be_written_comes_back_and_is_saved_later(desk, screen):
    desk.sit_down()
    resource.prlimit(desk.tray.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    screen.xdotool("key", "ctrl+alt+w")
    desk.answer("do not lose me")
    desk.linger(2)
    assert screen.await_window(PROMPT) != screen.active == desk.editor
    assert desk.command("resume")["hypothesis"] is None
    screen.xdotool("key", "ctrl+alt+w")
    desk.await_keyboard_in(PROMPT)
    resource.prlimit(desk.tray.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    screen.xdotool("key", "Return")
    desk.await_note("do not lose me")


def test_the_commands_open_the_windows_for_users_own_keys(desk, screen):
    desk.start_tray()
    desk.command("prompt")
    desk.answer("from my own key")
    desk.await_note("from my own key")
    assert desk.command("projects")["projects"][0]["watched"]
    desk.command("card")
    desk.await_keyboard_in(CARD)


def test_the_hotkey_works_with_num_lock_on(desk, screen):
    desk.sit_down()
    screen.xdotool("key", "Num_Lock", "key", "ctrl+alt+w")
    desk.answer("locked")
    desk.await_note("locked")


def test_no_nudge_covers_a_full_screen_call(desk, screen):
    require("wmctrl")
    desk.sit_down()
    call = desk.join_call()
    screen.run("wmctrl", "-i", "-r", call, "-b", "add,fullscreen")
    desk.return_to_editor()
    desk.edit("x")
    screen.focus(call)
    eventually(lambda: desk.command("resume")["totals"]["files"], "leaving saves the edit")
    desk.linger(1)
    assert not screen.window(PROMPT)


def test_the_hotkey_in_an_unwatched_repository_saves_nothing_without_an_answer(desk, screen, repo):
    desk.start_tray()
    screen.focus(screen.open_app("XTerm", "a shell", "cat", cwd=repo.path))
    desk.linger(1)
    screen.xdotool("key", "ctrl+alt+w")
    desk.await_keyboard_in(PROMPT)
    screen.xdotool("key", "Escape")
    desk.linger(1)
    assert desk.command("projects")["projects"] == []
    screen.xdotool("key", "ctrl+alt+w")
    desk.answer("stale cache")
    desk.await_note("stale cache")


def test_an_abandoned_update_does_not_bring_back_an_older_note(desk, screen):
    def update_note():
        screen.xdotool("key", "ctrl+alt+r")
        desk.await_keyboard_in(CARD)
        screen.xdotool("key", "Tab", "Return")
        desk.await_keyboard_in(PROMPT)
        screen.xdotool("key", "End")

    desk.sit_down()
    desk.command("capture", "old idea")
    update_note()
    screen.xdotool("key", "s", "Escape")
    desk.command("capture", "new idea")
    update_note()
    desk.answer(", refined")
    desk.await_note("new idea, refined")


def test_a_called_card_does_not_follow_into_a_call(desk, screen):
    desk.sit_down(min_work=600)
    screen.xdotool("key", "ctrl+alt+r")
    desk.await_keyboard_in(CARD)
    desk.join_call()
    screen.await_gone(CARD)
