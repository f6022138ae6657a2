"""Exploring from the real tray's card, against a real origin and loopback services."""

import os
import threading
import time

import psutil
import pytest

from tests.support.desktop import eventually
from tests.support.desktop_desk import CARD, FILE, Desk
from tests.support.repos import Repo
from tests.support.sites import Site

SUBJECT = "Keep the cart's last line"
RELEASES = "https://github.com/o/jwt"


@pytest.fixture
def repo(tmp_path):
    origin = Repo.new(tmp_path / "origin")
    origin.commit("Begin", {FILE: "\n", "requirements.txt": "jwtlib==2.8.0\n"})
    mine = origin.clone(tmp_path / "shop")
    mine.git("switch", "--create", "fix")
    return mine


@pytest.fixture
def site(monkeypatch):
    for name in [it for it in os.environ if it.startswith(("PIP_", "UV_"))]:
        monkeypatch.delenv(name)
    with Site() as site:
        site.released = threading.Event()
        site.routes["/v1/querybatch"] = lambda _: site.released.wait() and {"results": [{}, {}]}
        site.routes["/v3/systems/pypi/packages/jwtlib/versions/2.10.0"] = {
            "links": [{"label": "SOURCE_REPO", "url": RELEASES}]
        }
        yield site
        site.released.set()


def come_back_to_a_gap(desk: Desk, site, tmp_path):
    """The browser is a script, which writes down what it is asked to open."""
    endpoints = "".join(f'{name} = "{site.url}"\n' for name in ("osv", "deps_dev", "github", "gitlab"))
    explore = f'[explore]\nsources = ["git", "dependencies"]\n[explore.endpoints]\n{endpoints}'
    desk.configure(f'[embeddings]\nprovider = "off"\n{explore}', away_after=3)
    config = desk.home.config_file
    config.write_text(f'credentials = "file"\n{config.read_text()}')
    desk.repo.write({FILE: "mine\n"})
    desk.command("capture", "the cart drops a line")
    Repo(tmp_path / "origin").commit(SUBJECT, {FILE: "theirs\n", "requirements.txt": "jwtlib==2.10.0\n"})
    desk.repo.git("fetch")
    (browser := tmp_path / "bin/xdg-open").parent.mkdir()
    browser.write_text(f'#!/bin/sh\necho "$1" >{tmp_path}/opened\n')
    browser.chmod(0o755)
    time.sleep(3)
    desk.start_tray(PATH=f"{browser.parent}:{os.environ['PATH']}")
    desk.editor = desk.screen.open_geany(desk.repo.path / FILE)
    desk.return_to_editor()
    return desk.screen.await_window(CARD)


def await_child(desk, site):
    eventually(lambda: "/v1/querybatch" in site.heard, "explore asks for advisories")
    [child] = filter(explores, psutil.Process(desk.tray.pid).children())
    return child


def explores(process):
    try:
        return "explore" in "".join(process.cmdline())
    except psutil.NoSuchProcess:  # the tray's git commands come and go
        return False


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("manager", ["openbox", "kwin_x11"])
def test_a_click_fills_the_gap_and_leaves_the_keyboard_in_the_editor(desk, screen, site, tmp_path):
    card = come_back_to_a_gap(desk, site, tmp_path)
    eventually(lambda: screen.geometry(card)[3] > 330, "the card grows by what moved")
    screen.click(card, 60, screen.geometry(card)[3] - 30)
    child = await_child(desk, site)
    screen.xdotool("mousemove", 300, 300)
    desk.edit("still typing")
    site.released.set()
    eventually(lambda: has_ended(child), "the explore ends")
    after = desk.command("resume")
    assert (after["coverage"]["band"], after["coverage"]["reasons"][0]) == ("sparse", "1 conflict to resolve")
    assert SUBJECT in [each["title"] for each in after["findings"]]
    assert screen.active == desk.editor
    _, top, _, height = screen.geometry(screen.window(CARD))
    assert 0 <= top < top + height <= 800

    screen.xdotool("key", "ctrl+alt+r")
    desk.await_keyboard_in(CARD)
    screen.xdotool("key", "shift+Tab", "shift+Tab", "shift+Tab", "Return")
    eventually((tmp_path / "opened").exists, "the last finding's link is opened")
    eventually(lambda: (tmp_path / "opened").read_text().startswith(RELEASES), "it is the package's page")


def test_killing_the_tray_ends_the_exploring_child(desk, screen, site, tmp_path):
    come_back_to_a_gap(desk, site, tmp_path)
    desk.command("card")
    desk.await_keyboard_in(CARD)
    desk.linger(2)  # Explore now is the first action once git has found the gap
    screen.xdotool("key", "Return")
    child = await_child(desk, site)
    desk.tray.kill()
    eventually(lambda: has_ended(child), "the child follows the tray")
    assert desk.command("findings")["findings"]
