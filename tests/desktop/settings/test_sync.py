"""The Sync page, with a real hub."""

import socket
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.desktop.cards import controls
from wherewasi.entries import memories
from wherewasi.model.errors import WherewasiError
from wherewasi.model.hub_protocol import Code
from wherewasi.model.memories import Memory
from wherewasi.sync import all_hubs, join_hub, known_hubs, machines
from wherewasi.sync.http_transport import HttpTransport


@pytest.fixture
def page(sqlite_hub, setter):
    setter.open()
    return setter.visit("Sync")


@pytest.fixture
def laptop(sqlite_hub, engine, monkeypatch):
    """Linked to the window's own machine."""
    with monkeypatch.context() as patch:
        patch.setattr(socket, "gethostname", lambda: "<b>laptop")
        laptop = sqlite_hub.person("ana")
        codes = machines.link_code(laptop)
    join_hub.join(engine, codes.code)
    return laptop


def press(setter, name):
    setter.until(lambda: name in controls(setter.window))
    setter.click(name)


def shown_code(setter, row):
    setter.until(row.isVisible)
    return row.code.text()


def test_joining_and_linking_without_the_network_on_the_gui_thread(setter, page, sqlite_hub, monkeypatch):
    def send(*arguments):
        threads.add(threading.current_thread())
        return real(*arguments)

    threads, real = set(), HttpTransport.send
    monkeypatch.setattr(HttpTransport, "send", send)
    assert "Sync now" not in controls(setter.window)
    setter.type(page.name, "ana", enter=False)
    setter.type(page.code, sqlite_hub.invite())
    setter.sees("You are ana. Your journal does not sync there.")
    assert page.code.text() == ""
    press(setter, f"Link another machine through {sqlite_hub.url}")
    code, recovery = shown_code(setter, page.link_code), shown_code(setter, page.recovery_code)
    setter.sees("as secret as a password")
    setter.click("Copy the link code")
    assert QApplication.clipboard().text() == code != recovery
    setter.sees("Your journal last synced")
    assert threads
    assert threading.main_thread() not in threads
    assert join_hub.join(sqlite_hub.machine("laptop"), code).journal
    setter.until(lambda: len(page.items.items) == 2)
    assert not setter.window.close()
    setter.sees("has not been copied")
    assert setter.window.close()


def test_a_link_code_brings_the_journal_at_once(setter, page, sqlite_hub, home):
    laptop = sqlite_hub.person("ana")
    code = machines.link_code(laptop).code
    memories.remember(laptop, Memory("Releases go out on Tuesdays"), None)
    all_hubs.sync(laptop)
    setter.type(page.code, code)
    setter.sees("whoever made it will be able to read your whole journal")
    assert known_hubs.every(home) == []
    setter.click("Yes, I made it")
    setter.sees("Synced: 1 new.")
    setter.click("Sync now")
    setter.sees("Up to date.")


def test_a_bad_code_is_refused_and_kept(setter, page, sqlite_hub, home):
    setter.click("Join")
    setter.sees("Paste a code first")
    setter.type(page.code, cut := sqlite_hub.invite()[:-5])
    setter.sees("That is not a whole code")
    assert (page.code.text(), known_hubs.every(home)) == (cut, [])


def test_plain_http_to_another_machine_needs_the_switch(setter, page, sqlite_hub, monkeypatch):
    monkeypatch.setattr("wherewasi.sync.http_transport.is_loopback", lambda _: False)
    setter.type(page.code, sqlite_hub.invite())
    setter.sees("turn on “Allow plain HTTP”")
    setter.click("Allow plain HTTP")
    setter.click("Join")
    setter.sees(f"Joined {sqlite_hub.url}")
    assert not page.plain.isChecked()


def test_unlinking_asks_first_and_shows_a_recovery_code_that_works(setter, laptop, page, sqlite_hub):
    press(setter, "Unlink <b>laptop")
    setter.sees("Unlink <b>laptop?")
    setter.press(Qt.Key.Key_Return)
    assert not page.question.isVisible()
    all_hubs.sync(laptop)
    setter.click("Unlink <b>laptop")
    setter.click("Yes, unlink it")
    recovery = shown_code(setter, page.recovery_code)
    setter.until(lambda: len(page.items.items) == 1)
    with pytest.raises(WherewasiError, match="has ended"):
        all_hubs.sync(laptop)
    setter.click("New recovery code")
    setter.click("Yes, replace it")
    setter.until(lambda: page.recovery_code.code.text() != recovery)
    assert join_hub.join(sqlite_hub.machine("new"), page.recovery_code.code.text()).journal


def test_the_recovery_code_outlasts_this_machines_own_unlinking(setter, laptop, page, home):
    press(setter, f"Unlink {socket.gethostname()} (this one)")
    setter.click("Yes, unlink it")
    setter.until(lambda: "Sync now" not in controls(setter.window))
    assert Code.read(shown_code(setter, page.recovery_code)).key
    assert known_hubs.every(home) == []


def test_a_hub_that_is_down_says_so_until_it_is_back(setter, laptop, page, sqlite_hub):
    setter.until(lambda: page.items.items)
    sqlite_hub.stop()
    setter.click("Sync now")
    setter.sees("⚠ Cannot reach the hub")
    assert f"Forget {sqlite_hub.url}" not in controls(setter.window)
    sqlite_hub.start()
    setter.click("Sync now")
    setter.until(lambda: "Cannot reach" not in setter.shown)


def test_a_machine_that_was_put_out_can_forget_the_hub(setter, laptop, sqlite_hub, home):
    machines.unlink(laptop, socket.gethostname())
    setter.open()
    setter.visit("Sync")
    press(setter, f"Forget {sqlite_hub.url}")
    setter.sees("Your journal here is as it was.")
    assert known_hubs.every(home) == []


def test_the_switches_are_saved(setter, page):
    setter.click("Sync diffs")
    setter.click("Sync in the background")
    assert (setter.saved.sync.diffs, setter.saved.sync.background) == (True, False)
