"""`doctor --live` against the real tray and a real editor."""

import json
import subprocess

import pytest

from tests.support.desktop_desk import CARD, FILE, PROGRAM
from wherewasi.model import limits
from wherewasi.setup.live_check import LiveCheck


@pytest.fixture
def terminal(desk, screen, repo):
    desk.sit_down()
    desk.command("capture", "the secret plan")
    screen.focus(window := screen.open_app("xterm", "A private title", "cat", cwd=repo.path))
    desk.linger(1)
    return window


def test_a_user_who_follows_the_steps_gets_a_report_with_nothing_private(desk, screen, repo, terminal):
    home = {"WHEREWASI_HOME": str(desk.home.data_dir)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with screen.start(PROGRAM, "doctor", "--live", "--json", variables=home, **pipes) as doctor:
        instructions = [doctor.stderr.readline() for _ in range(3)]
        assert instructions[1] == "2. Press Ctrl+Alt+R.\n"
        desk.return_to_editor()
        screen.focus(terminal)
        desk.linger(1)
        screen.xdotool("key", "ctrl+alt+r")
        desk.await_keyboard_in(CARD)
        screen.xdotool("key", "Return")
        report = doctor.stdout.read()
    steps = [(check["name"], check["ok"]) for check in json.loads(report)["checks"]]
    names = ("system", "tray", "focus", "hotkey", "card", "Take me back")
    assert steps == [(name, True) for name in names], report
    assert FILE in screen.xdotool("getactivewindow", "getwindowname")
    assert not any(each in report for each in ("/", FILE, repo.path.name, "secret", "private"))


def test_each_step_that_fails_is_named_and_the_later_ones_are_tried(desk, screen, terminal, monkeypatch):
    monkeypatch.setattr(limits, "LIVE_STEP_SECONDS", 3)
    steps = LiveCheck(desk.home, lambda _: None).run()
    assert [next(steps).ok for _ in ("system", "tray")] == [True, True]
    screen.focus(screen.open_app("unheard-of", "An editor that is not known", "cat"))
    desk.linger(1)
    focus, hotkey, card, back = steps
    assert (focus.ok, hotkey.ok, card.ok, back.ok) == (False, False, True, False)
    assert "was known as an editor" in focus.detail
    assert "Ctrl+Alt+R did not arrive" in hotkey.detail
    assert "not pressed" in back.detail
