import pytest

from tests.support.compositors import KWin
from tests.support.desktop import eventually
from tests.support.desktop_desk import FILE


@pytest.fixture
def compositor():
    return KWin


def shortcuts(screen):
    component = ("--dest=org.kde.kglobalaccel", "/component/kwin")
    return screen.run(
        "dbus-send", "--print-reply", *component, "org.kde.kglobalaccel.Component.shortcutNames"
    )


def test_it_follows_a_restarted_kwin_and_leaves_nothing_behind(desk, screen):
    desk.sit_down(more='[hotkeys]\nsearch = "Alt+F4"')
    assert "taken" in desk.await_check("search hotkey", ok=False)
    screen.restart()
    screen.go_to(FILE)
    desk.await_check("capture hotkey")
    desk.linger(1.5)
    desk.leave_note("after a restart")
    screen.await_keyboard_in(FILE)
    desk.edit("sums")
    desk.join_call()
    eventually(lambda: "+sums" in desk.await_snapshot("focus")["diff"], "leaving is noticed")

    desk.configure('[hotkeys]\ncapture = "Ctrl+Alt+J"')
    eventually(lambda: "wherewasi Ctrl+Alt+J" in shortcuts(screen), "the new key is registered")
    assert "wherewasi Ctrl+Alt+W" not in shortcuts(screen)
    screen.press("ctrl+alt+j")
    desk.answer("another key")
    desk.await_note("another key")

    desk.tray.terminate()
    desk.tray.wait(60)
    assert "wherewasi" not in shortcuts(screen)
    assert "Window Close" in shortcuts(screen)
    assert not list(screen.folder.glob("*.js"))


def test_uninstall_takes_back_the_keys_of_a_tray_that_was_killed(desk, screen):
    desk.start_tray()
    eventually(lambda: "wherewasi Ctrl+Alt+J" in shortcuts(screen), "the keys are registered")
    desk.tray.kill()
    desk.tray.wait(60)
    assert [each["part"] for each in desk.command("uninstall")["parts"]] == ["KDE shortcut"] * 3
    assert "wherewasi" not in shortcuts(screen)
