import pytest

from wherewasi.model.hotkeys import Hotkey
from wherewasi_desktop.platforms import win32

_HOTKEY, _POWER, _SESSION = 0x312, 0x218, 0x2B1
_ALT, _CTRL, _SHIFT, _WIN = 1, 2, 4, 8


@pytest.mark.parametrize(
    ("keys", "registered"),
    [
        ("Ctrl+Win+W", (_CTRL | _WIN, 0x57)),
        ("Alt+Shift+?", (_ALT | _SHIFT, 0xBF)),
        ("F24", (0, 0x87)),
        ("Ctrl+Pause", (_CTRL, 0x03)),
    ],
)
def test_a_hotkey_calls_its_action_and_binding_replaces_it(pc, desktop, keys, registered):
    heard = []
    desktop.hotkeys.bind({Hotkey.parse("Ctrl+Space"): pytest.fail})
    assert desktop.hotkeys.bind({Hotkey.parse(keys): lambda: heard.append(keys)}) == {}
    pc.send(_HOTKEY, pc.hotkeys[registered])
    assert (heard, list(pc.hotkeys)) == ([keys], [registered])


def test_each_refusal_says_why(pc):
    pc.taken, pc.altgr = {(_WIN, ord("R"))}, {ord("Q"): "@"}
    wanted = "Win+R Ctrl+Alt+Q Ctrl+` Ctrl+Alt+W Ctrl+Alt+Shift+Q Ctrl+Alt+Win+Q".split()
    failures = win32.connect_hotkeys().bind({Hotkey.parse(keys): print for keys in wanted})
    assert [failures.get(Hotkey.parse(keys)) for keys in wanted] == [
        "is taken by Windows or another program",
        "types a character with AltGr on one of your keyboard layouts",
        "is not on this keyboard layout",
        *[None] * 3,
    ]


def test_an_action_that_raises_is_logged(pc, desktop, caplog):
    desktop.hotkeys.bind({Hotkey.parse("F9"): lambda: 1 / 0})
    assert pc.send(_HOTKEY, 1) == 0
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize(
    ("last_input", "now", "seconds"),
    [(1000, 3500, 2.5), (2**32 - 500, 1500, 2), (2**31 - 1, 2**31 + 999, 1), (9, 5, 0)],
)
def test_idleness_survives_the_tick_counts_wrap(pc, desktop, last_input, now, seconds):
    pc.input_tick, pc.tick = last_input, now
    assert desktop.idle.seconds() == seconds


def test_lock_and_sleep_are_each_told_once(pc, desktop):
    heard = []
    desktop.lock.start(lambda it: heard.append(f"+{it}"), lambda it: heard.append(f"-{it}"))
    # Locked; asleep, told twice; the battery; awake, by both events; taken over by Remote Desktop.
    for message, events in (_SESSION, [7]), (_POWER, [4, 4, 10, 0x12, 7]), (_SESSION, [2, 3]):
        for event in events:
            assert pc.send(message, event) == (message == _POWER)
    assert heard == ["+lock", "+sleep", "-sleep"]
    pc.send(_SESSION, 8)
    assert heard[3:] == ["-lock"]


def test_a_session_service_that_starts_late_is_waited_for(pc):
    pc.has_session_service = False
    desktop, changes = win32.connect_desktop(), []
    desktop.changes.listeners.append(lambda: changes.append(desktop.lock.status.ok))
    pc.ring_timers()
    assert (desktop.lock.status.ok, changes) == (False, [])
    pc.has_session_service = True
    pc.ring_timers()
    assert (changes, pc.timers) == ([True], {})
