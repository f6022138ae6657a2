from types import SimpleNamespace

import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QGuiApplication

from tests.support.fake_win32 import NO_ACTIVATE
from wherewasi_desktop.widgets.floating_window import FloatingWindow
from wherewasi_desktop.widgets.theme import Theme


@pytest.fixture
def surface(pc, desktop, qtbot):
    def surface(takes_keyboard):
        qtbot.addWidget(window := FloatingWindow(Theme("light", desktop.windowing), "Ours", takes_keyboard))
        return window, pc.own(window)

    return surface


@pytest.fixture
def editor(pc, desktop):
    return pc.switch_to(pc.add("Code.exe", "shop"))


def test_the_card_cannot_be_activated(pc, editor, surface):
    card, native = surface(takes_keyboard=False)
    card.present()
    assert (card.isVisible(), native.extended_style, pc.active) == (True, NO_ACTIVATE, editor)


@pytest.mark.parametrize("how", ["hotkey", "command", "menu"])
def test_the_prompt_takes_the_keyboard_and_gives_it_back(pc, editor, surface, seen, how):
    pc.had_last_input = how != "command"
    if how == "menu":
        pc.switch_to(pc.add("explorer.exe", kind="Shell_TrayWnd"))
    prompt, native = surface(takes_keyboard=True)
    prompt.present()
    assert (pc.active, seen[-1]) == (native, None)
    prompt.put_away()
    assert pc.active is editor


def test_a_user_who_has_gone_elsewhere_is_not_pulled_back(pc, editor, surface):
    prompt, _ = surface(takes_keyboard=True)
    prompt.present()
    browser = pc.switch_to(pc.add("msedge.exe"))
    prompt.put_away()
    assert pc.active is browser


def test_the_keyboard_is_lent_to_a_large_window(pc, editor, desktop):
    desktop.windowing.lend_keyboard()
    assert pc.is_lent


def test_an_editor_is_restored_and_raised_unless_it_has_closed(pc, editor, desktop):
    editor.is_minimised, browser = True, pc.switch_to(pc.add("msedge.exe"))
    desktop.windowing.raise_foreign(404)
    assert pc.active is browser
    desktop.windowing.raise_foreign(editor.handle)
    assert (pc.active, editor.is_minimised) == (editor, False)


def test_the_editors_monitor_is_found_among_mixed_scales(pc, editor, desktop, monkeypatch):
    def screen(scale, *box):
        return SimpleNamespace(
            geometry=lambda: QRect(*box), size=QRect(*box).size, devicePixelRatio=lambda: scale
        )

    screens = [screen(1, 0, 0, 1920, 1080), screen(2.5, 1920, 0, 1536, 864)]
    monkeypatch.setattr(QGuiApplication, "screens", lambda: screens)
    editor.monitor = (1920, 0, 5760, 2160)
    pc.switch_to(pc.add("explorer.exe", kind="Shell_TrayWnd"))
    assert desktop.windowing.screen_in_use() is screens[1]
