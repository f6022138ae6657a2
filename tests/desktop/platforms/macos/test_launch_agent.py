import plistlib
import subprocess
import sys

import pytest

from tests.support.user_folders import move_home
from wherewasi.model.errors import UnavailableError
from wherewasi.system.home import Home
from wherewasi_desktop.platforms.autostart import connect_autostart


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    return move_home(monkeypatch, tmp_path / "user")


def test_the_agent_starts_the_tray_in_the_same_home(tmp_path):
    home = Home.at(tmp_path / "a <b> & 'c' $d é")
    (autostart := connect_autostart(home, "darwin")).switch(True)
    agent = plistlib.loads(autostart.file.read_bytes())
    assert agent["ProgramArguments"] == [sys.executable, "-P", "-m", "wherewasi", "tray"]
    assert agent["EnvironmentVariables"]["WHEREWASI_HOME"] == str(home.data_dir)
    assert "/opt/homebrew/bin" in agent["EnvironmentVariables"]["PATH"].split(":")
    assert (f"{agent['Label']}.plist", autostart.is_on()) == (autostart.file.name, True)


def test_each_home_has_its_own_agent(home, user, monkeypatch):
    monkeypatch.delenv("WHEREWASI_HOME")
    usual, named = (connect_autostart(each, "darwin") for each in (Home.from_environment(), home))
    usual.switch(True)
    named.switch(False)
    assert (usual.is_on(), named.is_on()) == (True, False)
    assert usual.file == user / "Library/LaunchAgents/wherewasi.plist"
    assert "WHEREWASI_HOME" not in usual.file.read_text()


@pytest.mark.parametrize(
    "text", [b"<?xml broken", b"", plistlib.dumps({"RunAtLoad": True, "Disabled": True})]
)
def test_an_agent_that_launchd_would_pass_over_is_off(home, text):
    (autostart := connect_autostart(home, "darwin")).switch(True)
    autostart.file.write_bytes(text)
    assert not autostart.is_on()


@pytest.mark.parametrize("name", ["bell\a", "return\r"])
def test_a_name_that_xml_would_change_is_refused(tmp_path, name):
    with pytest.raises(UnavailableError, match="control character"):
        connect_autostart(Home(tmp_path / name, tmp_path / name), "darwin").switch(True)


def test_a_folder_that_cannot_be_written_is_explained(home, user):
    (user / "Library").touch()
    with pytest.raises(UnavailableError, match="Cannot change"):
        connect_autostart(home, "darwin").switch(True)


def test_removing_it_needs_neither_qt_nor_pyobjc():
    code = """if True:
        import sys
        from wherewasi.system.home import Home
        from wherewasi_desktop.platforms.autostart import connect_autostart
        connect_autostart(Home.from_environment(), "darwin").switch(False)
        sys.exit(bool({"PySide6", "objc"} & {*sys.modules}))"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_an_agent_whose_program_has_gone_is_reported(home, tmp_path, monkeypatch):
    (python := tmp_path / "python").touch()
    monkeypatch.setattr(sys, "executable", str(python))
    (agent := connect_autostart(home, "darwin")).switch(True)
    assert agent.checks() == []
    python.unlink()
    (check,) = agent.checks()
    assert not check.ok
    assert f"{python}, which is gone" in check.detail


def test_an_app_that_runs_from_a_temporary_copy_is_not_started_at_login(home, monkeypatch):
    copy = "/private/var/folders/x1/T/AppTranslocation/0A1B/d/wherewasi.app/Contents/MacOS/wherewasi-tray"
    monkeypatch.setattr(sys, "executable", copy)
    agent = connect_autostart(home, "darwin")
    with pytest.raises(UnavailableError, match="temporary folder"):
        agent.switch(True)
    assert not agent.file.exists()
