"""A note goes where its writer meant, after a move from one repository to another."""

import pytest

from tests.support.desktop import eventually
from tests.support.desktop_desk import PROMPT
from tests.support.repos import Repo


@pytest.fixture
def docs(desk, screen, tmp_path):
    """Ends in a terminal on this second repository, with a nudge up for the first."""
    docs = Repo.new(tmp_path / "docs")
    desk.command("watch", repo=docs)
    desk.command("capture", "the cart's own note")
    terminal = screen.open_app("XTerm", "a shell", "sh", cwd=docs.path)
    desk.sit_down(cooldown=600)
    desk.edit("x")
    screen.focus(terminal)
    screen.await_window(PROMPT)
    assert screen.active == terminal
    return docs


def leave_note(desk, screen, *keys):
    screen.xdotool("key", "ctrl+alt+w")
    desk.await_keyboard_in(PROMPT)
    screen.xdotool("type", "a new ")
    for key in keys:
        screen.xdotool("key", key)
    desk.answer("thought")


def await_in_docs(desk, docs):
    eventually(
        lambda: desk.command("resume", repo=docs)["hypothesis"] == "a new thought", "docs has the note"
    )
    assert desk.command("resume")["hypothesis"] == "the cart's own note"


def test_the_hotkey_answers_the_nudge_before_any_work(desk, screen, docs):
    leave_note(desk, screen)
    desk.await_note("a new thought")
    assert desk.command("resume", repo=docs)["hypothesis"] != "a new thought"


def test_five_seconds_of_input_withdraw_it(desk, screen, docs):
    desk.linger(6)
    assert not screen.window(PROMPT)
    leave_note(desk, screen)
    await_in_docs(desk, docs)


def test_a_change_saved_just_before_the_hotkey_withdraws_it(desk, screen, docs):
    screen.xdotool("type", "echo more >>README.md\n")
    eventually(lambda: docs.git("status", "--short"), "the change is saved")
    screen.xdotool("key", "ctrl+alt+w")
    desk.await_keyboard_in(PROMPT)
    desk.linger(1)
    desk.answer("a new thought")
    await_in_docs(desk, docs)


def test_one_key_turns_the_answer_to_where_the_user_is(desk, screen, docs):
    leave_note(desk, screen, "Down")
    await_in_docs(desk, docs)


def test_after_work_on_another_branch_the_one_that_was_left_is_a_key_away(desk, screen, repo):
    repo.git("branch", "fix")
    desk.sit_down()
    desk.linger(2)
    repo.commit("Add the tax", {"tax.py": "rate = 1\n"})
    desk.await_snapshot("commit")
    repo.git("switch", "fix")
    screen.await_window(PROMPT)
    desk.linger(6)
    assert not screen.window(PROMPT)
    leave_note(desk, screen, "Down")
    desk.await_note("a new thought", "--branch", "main")
    assert desk.command("resume")["drafted"]
