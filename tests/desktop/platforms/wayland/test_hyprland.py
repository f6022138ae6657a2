import os

import pytest
from PySide6.QtCore import QRect

from tests.support.hyprland import FakeHyprland, client
from wherewasi.editors.app_kinds import Window
from wherewasi.model.hotkeys import Hotkey
from wherewasi_desktop.platforms import NO_WINDOW, Action
from wherewasi_desktop.platforms.wayland.hyprland import Hyprland
from wherewasi_desktop.platforms.wayland.tiling import TilingWindowing
from wherewasi_desktop.platforms.window_titles import PROMPT_TITLE
from wherewasi_desktop.platforms.windowing import Windowing
from wherewasi_desktop.prompt.views import NudgeWindow, PromptWindow
from wherewasi_desktop.widgets.placement import Corner
from wherewasi_desktop.widgets.theme import Theme

KEY = Hotkey.parse("Ctrl+Alt+,")
EDITOR = client("0xa1", "Code", "a, b>>c.py - shop", 77)


@pytest.fixture
def kind():
    return {}


@pytest.fixture
def fake(session, monkeypatch, kind):
    monkeypatch.setenv("HYPRLAND_INSTANCE_SIGNATURE", "one")
    fake = FakeHyprland(session.folder / "hypr/one", **kind)
    fake.state["activewindow"] = EDITOR
    yield fake
    fake.close()


@pytest.fixture
def hyprland(qtbot, fake, changes):
    hyprland = Hyprland(changes)
    hyprland.follow()
    yield hyprland
    hyprland.close()


def test_it_reports_windows_titles_and_the_bare_desktop(qtbot, fake, hyprland):
    seen = []
    hyprland.start(seen.append)
    assert seen == [Window(0xA1, ("code",), "a, b>>c.py - shop", 77)]
    for active, expected in [
        (client("0xb2", "mpv", "film", 5, fullscreen=1), Window(0xB2, ("mpv",), "film", 5)),
        (client("0xb2", "mpv", "film", 5, fullscreen=2), Window(0xB2, ("mpv",), "film", 5, True)),
        (client("0xc3", "wherewasi", "Settings", 6), None),
        ({}, NO_WINDOW),
    ]:
        fake.state["activewindow"] = active
        fake.send("activewindow>>any,thing", "not an event")
        qtbot.waitUntil(lambda expected=expected: seen[-1] == expected)


@pytest.mark.parametrize(
    ("kind", "rule", "binding"),
    [
        (
            {"version": "0.45.2"},
            "keyword windowrulev2 noinitialfocus, class:",
            "keyword bindd CTRL ALT, comma, ",
        ),
        ({}, "keyword windowrule match:class wherewasi, ", "keyword bindd CTRL ALT, comma, "),
        (
            {"speaks_lua": True},
            "eval hl.window_rule({ match",
            'eval hl.bind("CTRL + ALT + comma", hl.dsp.event(',
        ),
    ],
)
def test_rules_and_keys_are_in_its_own_language_and_return_after_a_reload(
    qtbot, fake, hyprland, changes, rule, binding
):
    pressed = []
    changes.listeners.append(lambda: hyprland.bind({KEY: Action("Note", lambda: pressed.append(1))}))
    fake.changes.clear()
    fake.send("configreloaded>>")
    qtbot.waitUntil(lambda: any(each.startswith(binding) for each in fake.changes))
    assert any(each.startswith(rule) for each in fake.changes)
    event = f"wherewasi-{os.getpid()}-0"
    assert event in fake.changes[-1]
    fake.send("custom>>someone-else", f"custom>>{event}")
    qtbot.waitUntil(lambda: pressed == [1])
    hyprland.close()
    assert "unbind" in fake.changes[-1]


def test_the_users_own_key_is_left_alone_and_a_dead_trays_is_replaced(fake, hyprland):
    held = {"modmask": 12, "key": "COMMA", "submap": "", "description": ""}
    fake.state["binds"], fake.changes = [held], []
    assert hyprland.bind({KEY: Action("Note", print)}) == {KEY: "is bound in your Hyprland config"}
    assert fake.changes == []
    held["description"] = "wherewasi"
    assert hyprland.bind({KEY: Action("Note", print)}) == {}
    assert [each.split()[1] for each in fake.changes] == ["unbind", "bindd"]


@pytest.mark.parametrize(("make", "last"), [(NudgeWindow, "0xa1"), (PromptWindow, "0xd4")])
def test_a_window_is_placed_on_the_focused_screen_and_keeps_the_keyboard_only_if_asked_for(
    qtbot, fake, hyprland, make, last
):
    assert hyprland.work_area() == QRect(1920, 30, 2560, 1410)
    qtbot.addWidget(window := make(Theme("light", TilingWindowing(hyprland, Windowing()))))
    Corner().show(window)
    fake.state["activewindow"] = own = client("0xd4", "wherewasi", PROMPT_TITLE, os.getpid())
    fake.state["clients"], fake.changes = [EDITOR, own], []
    fake.send(f"openwindow>>d4,1,wherewasi,{PROMPT_TITLE}", "activewindowv2>>d4")
    qtbot.waitUntil(lambda: len(fake.changes) == 2)
    left, top = map(int, fake.changes[0].removesuffix(",address:0xd4").split()[-2:])
    assert hyprland.work_area().contains(QRect(left, top, window.width(), window.height()))
    assert fake.changes[1] == f"dispatch focuswindow address:{last}"


@pytest.mark.parametrize(
    ("kind", "value", "steps"),
    [
        (
            {},
            {"int": 0},
            "keyword cursor:no_warps true;dispatch focuswindow address:0xa1;keyword cursor:no_warps false",
        ),
        (
            {"speaks_lua": True},
            {"bool": False},
            "eval hl.config({ cursor = { no_warps = true } });"
            'dispatch hl.dsp.focus({ window = "address:0xa1" });'
            "eval hl.config({ cursor = { no_warps = false } })",
        ),
    ],
)
def test_the_pointer_stays_on_the_card_as_the_keyboard_goes_back(qtbot, fake, hyprland, value, steps):
    fake.state["getoption cursor:no_warps"] = {"option": "cursor:no_warps", "set": False} | value
    qtbot.addWidget(window := NudgeWindow(Theme("light", TilingWindowing(hyprland, Windowing()))))
    Corner().show(window)
    fake.state["activewindow"] = own = client("0xd4", "wherewasi", PROMPT_TITLE, os.getpid())
    fake.state["clients"], fake.changes = [EDITOR, own], []
    fake.send(f"openwindow>>d4,1,wherewasi,{PROMPT_TITLE}", "activewindowv2>>d4")
    qtbot.waitUntil(lambda: len(fake.changes) == 2)
    assert fake.changes[1] == f"[[BATCH]]{steps}"


def test_it_finds_the_next_instance_and_says_when_a_rule_is_refused(qtbot, session, fake, hyprland):
    fake.close()
    qtbot.waitUntil(lambda: not hyprland.status.ok)
    assert "Hyprland does not answer" in hyprland.status.detail
    successor = FakeHyprland(session.folder / "hypr/two")
    successor.refuses = "keyword windowrule"
    try:
        qtbot.waitUntil(lambda: hyprland.status.ok, timeout=30_000)
        assert not hyprland.has_rules
    finally:
        successor.close()
