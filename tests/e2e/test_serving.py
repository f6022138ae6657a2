"""The real tray with its server, on loopback, and its pairing window."""

import socket
import time

import httpx

from tests.support.desktop import eventually
from tests.support.desktop_desk import NOTICE
from wherewasi.setup import tokens
from wherewasi.setup.pair_phone import running_servers
from wherewasi_desktop.runtime.tray_status import ask_about_server

PAIRING, SETTINGS = "^Pair a phone$", "^Settings$"


def await_url(home):
    return eventually(lambda: ask_about_server(home).url, "the tray's server is up")


def test_the_switch_starts_a_server_that_a_killed_tray_takes_with_it(desk, screen, home, engine):
    desk.configure("[serve]\nport = 0\n")
    desk.command("watch")
    desk.start_tray()
    assert not ask_about_server(home).url
    desk.command("settings")
    desk.await_keyboard_in(SETTINGS)
    screen.xdotool("key", "d", *["Tab"] * 7, "space")  # past the controls for sync
    assert httpx.get(f"{await_url(home)}/health", trust_env=False, timeout=60).is_success
    desk.tray.kill()
    desk.tray.wait()
    eventually(lambda: not running_servers(engine), "the server ends")


def test_a_port_in_use_is_announced_and_quitting_ends_the_server(desk, screen, home, engine):
    with socket.create_server(("127.0.0.1", 0)) as rival:
        desk.configure(f"[serve]\nenabled = true\nport = {rival.getsockname()[1]}\n")
        desk.command("watch")
        desk.start_tray()
        assert "is in use" in eventually(lambda: ask_about_server(home).problem, "the tray knows why")
        screen.await_window(NOTICE)
        assert not desk.checks()["tray's server"]["ok"]
        desk.configure("[serve]\nenabled = true\nport = 0\n")
        assert [await_url(home)] == running_servers(engine)
    desk.tray.terminate()
    assert desk.tray.wait(60) == 0
    assert running_servers(engine) == []


def test_the_menu_shows_a_code_that_ends_with_its_window_or_the_tray(desk, screen, engine):
    def codes():
        return [each for each in tokens.listed(engine) if each.expires_at]

    def pair():
        screen.xdotool("mousemove", 1258, 18, "click", 3, "sleep", 1, "key", *["Up"] * 4, "Return")
        desk.await_keyboard_in(PAIRING)
        eventually(codes, "a code is made")

    screen.start_panel()
    desk.configure("[serve]\nenabled = true\nport = 0\n")
    desk.command("watch")
    desk.start_tray()
    eventually(lambda: desk.checks()["tray icon"]["ok"], "the icon is shown")
    time.sleep(2)
    with tokens.while_serving(engine, "https://desk.test:8002"):
        pair()
        screen.xdotool("key", "Escape")
        eventually(lambda: not codes(), "the code is revoked")
        screen.await_gone(PAIRING)
        pair()
        desk.tray.kill()
        desk.tray.wait()
        eventually(lambda: not codes(), "the code is revoked")
