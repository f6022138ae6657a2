import pytest

from tests.support.shortcuts_portal import ShortcutsPortal
from wherewasi.model.hotkeys import Hotkey
from wherewasi_desktop.platforms import Action
from wherewasi_desktop.platforms.menu_entry.xdg import XdgEntry
from wherewasi_desktop.platforms.wayland.bus import Bus
from wherewasi_desktop.platforms.wayland.portal import Portal

KEY = Hotkey.parse("Super+Alt+W")


class Binder:
    """As the tray does, it binds again at all news."""

    def __init__(self, qtbot, changes, bus, entry):
        self.portal, self.presses, self._qtbot = Portal(changes, bus, entry), [], qtbot
        changes.listeners.append(self.bind)
        self.bind()

    def bind(self):
        self.failure = self.portal.bind({KEY: Action("Leave a note", lambda: self.presses.append(1))}).get(
            KEY, ""
        )

    def await_failure(self, start):
        self._qtbot.waitUntil(lambda: self.failure[:7] == start[:7], timeout=30_000)


@pytest.fixture
def desktop(session):
    desktop = ShortcutsPortal(session)
    yield desktop
    desktop.close()


@pytest.fixture
def entry(home, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    return XdgEntry(home)


@pytest.fixture
def binder(qtbot, session, changes, entry):
    yield Binder(qtbot, changes, bus := Bus(), entry)
    bus.close()


def test_keys_work_once_granted_and_again_after_the_portal_restarts(qtbot, desktop, binder):
    for count in (1, 2):
        binder.await_failure("cannot be registered")
        desktop.start()
        binder.await_failure("")
        desktop.press(str(KEY))
        qtbot.waitUntil(lambda count=count: len(binder.presses) == count, timeout=30_000)
        assert [check.detail for check in binder.portal.checks] == ["Leave a note: Press F9"]
        desktop.stop()
    wanted = {"description": ("s", "Leave a note"), "preferred_trigger": ("s", "ALT+LOGO+w")}
    assert desktop.asked == [[("Alt+Super+W", wanted)]] * 2


def test_a_refusal_is_reported_and_not_asked_again(qtbot, desktop, binder):
    desktop.agrees = False
    desktop.start()
    binder.await_failure("was not granted")
    binder.bind()
    qtbot.wait(200)
    assert binder.failure.startswith("was not granted")
    assert len(desktop.asked) == 1


def test_the_menu_entry_that_the_portal_needs_is_added_only_for_it(desktop, binder, entry):
    binder.await_failure("cannot be registered")
    assert not entry.is_there()
    desktop.start()
    binder.await_failure("")
    assert entry.file.name == "wherewasi.desktop"
    assert entry.is_there()


def test_a_menu_entry_of_the_users_own_serves_as_it_is(desktop, binder, entry):
    entry.file.parent.mkdir(parents=True)
    entry.file.write_text(own := "[Desktop Entry]\nType=Application\nName=Mine\nExec=true\n")
    desktop.start()
    binder.await_failure("")
    assert entry.file.read_text() == own
