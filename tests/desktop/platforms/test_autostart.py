import subprocess

import pytest

from tests.support.desktop import eventually, require
from tests.support.user_folders import move_home
from wherewasi.model.errors import UnavailableError
from wherewasi.system.home import Home
from wherewasi_desktop.platforms.autostart import connect_autostart
from wherewasi_desktop.platforms.xdg_autostart import XdgAutostart


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    return move_home(monkeypatch, tmp_path / "user")


@pytest.mark.parametrize("name", ["plain", "a b 'c' \"d\" $e `f` \\g 100%u; é", "a=b", "two\nlines"])
def test_a_real_launcher_starts_the_tray_in_the_same_home(tmp_path, monkeypatch, name):
    require("gio")
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
    (home := Home.at(tmp_path / name)).data_dir.mkdir()
    python, said = home.data_dir / "python", tmp_path / "said"
    python.write_text(f'#!/bin/sh\nprintf "%s|" "$WHEREWASI_HOME" "$@" > {said}.new\nmv {said}.new {said}\n')
    python.chmod(0o700)
    monkeypatch.setattr("sys.executable", str(python))
    (autostart := XdgAutostart(home)).switch(True)
    subprocess.run(["gio", "launch", autostart.file], check=True)
    eventually(said.exists, "the entry has run")
    assert said.read_text() == f"{home.data_dir}|-P|-m|wherewasi|tray|"


def test_each_home_has_its_own_entry(home, user, monkeypatch):
    monkeypatch.delenv("WHEREWASI_HOME")
    usual, named = XdgAutostart(Home.from_environment()), XdgAutostart(home)
    usual.switch(True)
    assert usual.file == user / ".config/autostart/wherewasi.desktop"
    assert "WHEREWASI_HOME" not in usual.file.read_text()
    named.switch(False)
    assert (usual.is_on(), named.is_on()) == (True, False)


def test_an_entry_that_the_desktop_switched_off_is_off(home):
    (autostart := XdgAutostart(home)).switch(True)
    autostart.file.write_text(autostart.file.read_text() + "Hidden=true\n")
    assert not autostart.is_on()
    autostart.switch(True)
    assert autostart.is_on()


def test_another_system_says_that_it_cannot(home):
    autostart = connect_autostart(home, "sunos5")
    with pytest.raises(UnavailableError, match="not available"):
        autostart.switch(True)
    assert not autostart.is_on()
