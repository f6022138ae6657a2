import os
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from wherewasi.model.errors import UnavailableError
from wherewasi_desktop.settings.views.hotkey_field import KeyRecorder
from wherewasi_desktop.widgets.floating_window import FloatingWindow
from wherewasi_desktop.widgets.theme import Theme

_STAY_OUT = "QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM"


@pytest.fixture
def surface(connect, qtbot, monkeypatch):
    monkeypatch.setattr(QGuiApplication, "platformName", lambda: "cocoa")
    theme = Theme("light", connect().windowing)

    def surface(takes_keyboard):
        qtbot.addWidget(window := FloatingWindow(theme, "Ours", takes_keyboard))
        return window

    return surface


def test_neither_the_tray_nor_a_large_window_is_in_the_dock(mac, system, qapp, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    system.prepare()
    assert os.environ[_STAY_OUT] == "1"
    system.connect_windowing()
    assert mac.own.policy == 1
    mac.own.policy = 0
    desktop = system.connect_desktop()
    assert (mac.own.policy, len(mac.activities)) == (1, 1)
    desktop.close()
    assert mac.activities == mac.system.observers == []


def test_with_no_session_or_no_pyobjc_it_says_so(mac, system, monkeypatch):
    mac.session = None
    with pytest.raises(UnavailableError, match="no desktop session"):
        system.prepare()
    monkeypatch.setitem(sys.modules, "Quartz", None)
    with pytest.raises(UnavailableError, match="pyobjc"):
        system.prepare()


def test_idleness_lock_sleep_and_another_user_are_heard(mac, connect):
    desktop, heard, mac.idle = connect(), [], 12.5
    desktop.lock.start(lambda it: heard.append(f"+{it}"), lambda it: heard.append(f"-{it}"))
    mac.system.post("com.apple.screenIsLocked")
    for name in ("WillSleep", "DidWake"):
        mac.workspace.post(f"NSWorkspace{name}Notification")
    mac.system.post("com.apple.screenIsUnlocked")
    for name in ("SessionDidResignActive", "SessionDidBecomeActive"):
        mac.workspace.post(f"NSWorkspace{name}Notification")
    assert heard == ["+lock", "+sleep", "-sleep", "-lock", "+lock", "-lock"]
    assert desktop.idle.seconds() == 12.5


def test_the_card_activates_nothing(mac, surface, qapp, monkeypatch):
    editor, card = mac.launch("dev.zed.Zed", "shop"), surface(takes_keyboard=False)
    monkeypatch.setattr(card, "raise_", lambda: mac.own.activateIgnoringOtherApps_(True))  # as Qt's does
    card.present()
    card.present()
    panel = mac.panel_of(card)
    assert (panel.style, panel.behaviour) == (128, 257)
    assert (panel.prevents_activation, panel.is_in_front, panel.hides, panel.is_key) == (
        True,
        True,
        False,
        False,
    )
    assert mac.front is editor


def test_the_keyboard_goes_back_only_when_the_last_of_ours_has_gone(mac, surface, qapp):
    editor, card, prompt = mac.launch("dev.zed.Zed", "shop"), surface(True), surface(True)
    card.present()
    card.put_away()
    prompt.present()
    qapp.processEvents()
    assert (mac.front, mac.panel_of(prompt).is_key) == (mac.own, True)
    prompt.put_away()
    qapp.processEvents()
    assert mac.front is editor


def test_a_user_who_has_gone_elsewhere_is_not_pulled_back(mac, surface, qapp):
    mac.launch("dev.zed.Zed", "shop")
    (prompt := surface(True)).present()
    browser = mac.launch("com.apple.Safari", "News")
    prompt.put_away()
    qapp.processEvents()
    assert mac.front is browser


def test_a_large_window_stays_an_ordinary_one_and_comes_to_the_front(mac, system, qtbot, monkeypatch):
    monkeypatch.setattr(QGuiApplication, "platformName", lambda: "cocoa")
    qtbot.addWidget(window := QWidget())
    system.connect_windowing().show_with_keyboard(window)
    assert mac.front is mac.own
    native = mac.panel_of(window)
    assert (native.is_in_front, native.style, native.hides, native.behaviour) == (True, 0, True, 2)


def test_the_screen_in_use_is_the_front_windows(mac, connect, monkeypatch):
    monkeypatch.setattr(QGuiApplication, "screenAt", lambda point: "left" if point.x() < 0 else "main")
    windowing, editor = connect().windowing, mac.launch("dev.zed.Zed")
    assert windowing.screen_in_use() == "main"
    editor.add_window("shop", (-1500, 100, 1600, 900))
    editor.add_window("A menu", (10, 10, 200, 300), layer=101)
    assert windowing.screen_in_use() == "left"


def test_the_recorder_undoes_qts_swap_of_command_and_control(theme, qtbot, monkeypatch):
    qtbot.addWidget(recorder := KeyRecorder(theme, "Capture"))
    recorder.recorded.connect((recorded := []).append)
    recorder.show()
    for held in (Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.MetaModifier):
        recorder.click()
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", "darwin")
            qtbot.keyClick(recorder, Qt.Key.Key_K, held)
    assert recorded == ["Cmd+K", "Ctrl+K"]
