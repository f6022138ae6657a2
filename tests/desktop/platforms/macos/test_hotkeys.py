import pytest

from tests.support.fake_carbon import AZERTY, CMD, CONTROL, DVORAK_WITH_QWERTY_COMMAND, FN, OPTION, QWERTY
from wherewasi.model.hotkeys import Hotkey


@pytest.mark.parametrize(
    ("layout", "keys", "pressed"),
    [
        (QWERTY, "Ctrl+Option+Cmd+W", (13, CONTROL | OPTION | CMD)),
        (QWERTY, "F5", (96, 0)),
        (AZERTY, "Ctrl+W", (6, CONTROL)),
        (AZERTY, "Ctrl+1", (18, CONTROL)),
        (DVORAK_WITH_QWERTY_COMMAND, "Ctrl+W", (43, CONTROL)),
        (DVORAK_WITH_QWERTY_COMMAND, "Ctrl+Cmd+W", (13, CONTROL | CMD)),
    ],
)
def test_a_hotkey_is_the_key_that_types_its_letter(mac, system, layout, keys, pressed):
    mac.carbon.layout, heard, hotkeys = layout, [], system.connect_hotkeys()
    actions = {Hotkey.parse("Ctrl+Space"): pytest.fail, Hotkey.parse(keys): lambda: heard.append(keys)}
    assert hotkeys.bind(actions) == {}
    assert mac.carbon.press(*pressed)
    assert heard == [keys]
    hotkeys.bind({})
    assert (mac.carbon.held, mac.carbon.unreleased) == ({}, 0)


def test_each_refusal_says_why(mac, system):
    mac.carbon.taken.add((13, CONTROL))
    mac.carbon.system_shortcuts += [
        {"kHISymbolicHotKeyCode": code, "kHISymbolicHotKeyModifiers": mask, "kHISymbolicHotKeyEnabled": is_on}
        for code, mask, is_on in [(49, CMD, True), (126, CONTROL | FN, True), (15, CONTROL, False)]
    ]
    wanted = "Ctrl+W Cmd+Space Ctrl+Up Ctrl+R Ctrl+Q F24".split()
    failures = system.connect_hotkeys().bind({Hotkey.parse(keys): print for keys in wanted})
    assert [failures.get(Hotkey.parse(keys)) for keys in wanted] == [
        "is taken by another program",
        *["is one of macOS's own shortcuts"] * 2,
        None,
        *["is not on this keyboard layout"] * 2,
    ]


def test_a_change_of_layout_is_news_and_binding_again_follows_it(mac, connect):
    desktop = connect()
    desktop.changes.listeners.append(lambda: desktop.hotkeys.bind({Hotkey.parse("Ctrl+W"): print}))
    desktop.changes.announce()
    mac.carbon.layout = AZERTY
    mac.system.post("com.apple.Carbon.TISNotifySelectedKeyboardInputSourceChanged")
    assert list(mac.carbon.held) == [(6, CONTROL)]


def test_an_action_that_raises_is_logged(mac, system, caplog):
    (hotkeys := system.connect_hotkeys()).bind({Hotkey.parse("Ctrl+W"): lambda: 1 / 0})
    assert mac.carbon.press(13, CONTROL)
    assert "ZeroDivisionError" in caplog.text
    hotkeys.close()
