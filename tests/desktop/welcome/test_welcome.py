import shutil
import time

import pytest
from PySide6.QtCore import Qt

from tests.desktop.cards import name_of, said
from tests.support.repos import Repo
from tests.support.user_folders import guard_as_macos, last_used, move_home
from wherewasi.model.text import DAY
from wherewasi.projects import watch, watch_offers
from wherewasi.setup.editor_plugins import has_neovim_plugin
from wherewasi_desktop.platforms.autostart import connect_autostart
from wherewasi_desktop.welcome.controller import WelcomeController

Key = Qt.Key


@pytest.fixture
def user(tmp_path, monkeypatch):
    return move_home(monkeypatch, tmp_path / "user")


@pytest.fixture
def repos(user):
    ages = {"shop": 0, "docs": 2, "old": 90}
    return [last_used(Repo.new(user / "code" / it), time.time() - ages[it] * DAY).path for it in ages]


@pytest.fixture
def until(qtbot):
    return lambda holds: qtbot.waitUntil(lambda: bool(holds()), timeout=60_000)


@pytest.fixture
def welcome(qtbot, home, theme, user, until):
    sessions = []

    def welcome(system="linux"):
        sessions.append(WelcomeController(home, theme, connect_autostart(home, system)))
        qtbot.addWidget(window := sessions[-1].window)
        with qtbot.waitActive(window):
            window.present()
        until(lambda: "Looking" not in window.empty.text())
        return window

    yield welcome
    for each in sessions:
        each.close()


def watched(engine):
    return {each.path for each in watch.watched_checkouts(engine)}


def test_choosing_by_keyboard_watches_the_ticked_and_never_offers_the_rest(
    welcome, repos, engine, home, qtbot, until, monkeypatch
):
    monkeypatch.setenv("SHELL", "/bin/bash")
    window, (shop, docs, old) = welcome(), repos
    assert (window.list.roots(True), window.list.roots(False)) == ([shop, docs], [old])
    until(lambda: window.offers.rows)
    to_login = [Key.Key_Tab] * (1 + sum(row.button.isVisible() for row in window.offers.rows))
    for key in (Key.Key_Down, Key.Key_Space, *to_login, Key.Key_Space):
        qtbot.keyClick(window.focusWidget(), key)
        assert name_of(window.focusWidget())
    assert window.start.text() == "Watch 1 repository"
    qtbot.keyClick(window.focusWidget(), Key.Key_Return)
    until(window.isHidden)
    assert watched(engine) == {shop}
    assert not watch_offers.may_offer(engine, docs)
    assert not watch_offers.may_offer(engine, old)
    assert connect_autostart(home).is_on()


def test_not_now_decides_nothing(welcome, repos, engine):
    welcome().later.click()
    assert watched(engine) == set()
    assert all(watch_offers.may_offer(engine, each) for each in repos)


def test_opened_again_it_shows_what_is_watched_wherever_that_is(welcome, repos, repo, engine, qtbot, until):
    watch.watch(engine, repo.path)
    window = welcome()
    assert window.list.roots(True) == [repo.path]
    row = window.list.visualItemRect(next(it for it in window.list.entries if it.root == repo.path))
    qtbot.mouseClick(window.list.viewport(), Qt.MouseButton.LeftButton, pos=row.center())
    window.start.click()
    until(window.isHidden)
    assert watched(engine) == set()


def test_with_none_found_a_folder_can_be_added(welcome, repo, user, until):
    window = welcome()
    assert "No repository was found" in window.empty.text()
    for folder, outcome in (user, window.status_line.isVisible), (repo.path, window.list.isVisible):
        window.add_folder.click()
        window.chooser.fileSelected.emit(str(folder))
        window.chooser.reject()
        until(outcome)
    assert window.list.roots(True) == [repo.path]


def test_one_that_git_cannot_read_is_named_and_stops_no_other(welcome, repos, engine, until):
    (repos[0] / ".git/config").write_text("[broken")
    window = welcome()
    window.start.click()
    until(lambda: "Could not watch shop" in window.status_line.text())
    assert window.isVisible()
    assert watched(engine) == {repos[1]}


def test_it_shows_the_users_own_hotkeys_a_sample_and_what_cannot_be_had(welcome, home, until):
    home.config_dir.mkdir()
    home.config_file.write_text('[hotkeys]\ncapture = "super+n"\nresume = ""\n')
    window = welcome("sunos5")
    until(lambda: "start wherewasi tray" in window.tray_status.text())
    assert {"Super+N", "wherewasi card"} <= set(said(window))
    assert "sample" in name_of(window.sample)
    assert "not available" in window.login.about.text()
    assert not window.login.switch.isEnabled()


def test_it_offers_what_it_finds_and_sets_up_only_what_is_pressed(
    welcome, user, until, monkeypatch, tmp_path
):
    (programs := tmp_path / "bin").mkdir()
    (programs / "nvim").symlink_to(shutil.which("nvim") or pytest.skip("needs nvim"))
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setenv("SHELL", "/bin/zsh")
    (user / ".claude.json").write_text("{")
    window = welcome()
    until(lambda: window.offers.rows)
    shell, neovim, claude = window.offers.rows
    assert [it.title.text() for it in window.offers.rows] == [
        "The zsh hook",
        "The Neovim plugin",
        "Claude Code",
    ]
    assert all("Records" in it.about.text() for it in (shell, neovim, claude))
    shell.button.click()
    claude.button.click()
    until(lambda: "Set up. New shells" in shell.message.text() and "left as it is" in claude.message.text())
    assert ("wherewasi" in (user / ".zshrc").read_text(), has_neovim_plugin()) == (True, False)
    assert claude.button.isEnabled()


def test_on_macos_documents_are_looked_in_only_on_request(welcome, repos, user, until, monkeypatch):
    thesis = Repo.new(user / "Documents/thesis").path
    listed = guard_as_macos(monkeypatch)
    window = welcome()
    assert user / "Documents" not in listed
    window.list.entries[0].setCheckState(Qt.CheckState.Unchecked)
    window.look_further.click()
    until(lambda: thesis in window.list.roots(ticked=True))
    assert window.list.roots(ticked=False) == [repos[0], repos[2]]
    assert window.look_further.isHidden()


def test_it_says_what_it_cannot_follow(welcome, repos, monkeypatch):
    monkeypatch.setenv("WSL_DISTRO_NAME", "Ubuntu")
    (repos[0] / ".devcontainer").mkdir()
    window = welcome()
    assert "sees no Windows program" in window.out_of_sight.text()
    assert "cloned into a volume" in window.out_of_sight.text()
    assert window.look_further.isHidden()
