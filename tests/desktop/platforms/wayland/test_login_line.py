"""Start at login, on real sway. Hyprland is a fake, and its Lua config is run by Neovim's Lua."""

import json
import os
import subprocess

import pytest

from tests.support.compositors import Sway
from tests.support.desktop import eventually, require
from tests.support.hyprland import FakeHyprland
from wherewasi.engine import Engine
from wherewasi.model.errors import UnavailableError
from wherewasi.setup.uninstall import PARTS
from wherewasi.system.home import Home
from wherewasi_desktop.platforms.xdg_autostart import XdgAutostart

AWKWARD = ["a  b; c, [d] 100% é", "#a $mod $$ 'b' \"c\" `d` \\e {{f}} 100%s;\nx\udcff", "it's"]
BY_HAND = "exec-once = wherewasi tray"


def script(file, body):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"#!/bin/sh\n{body}\n")
    file.chmod(0o755)
    return file


def config_at(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    return file


class User:
    """One whose Python only writes down how it was started."""

    def __init__(self, session, monkeypatch):
        self.folder, self._patch = session.folder, monkeypatch
        (self.folder / "starts").touch()
        (self.folder / "starts").chmod(0o666)
        for name in ("HOME", "XDG_RUNTIME_DIR"):
            monkeypatch.setenv(name, str(self.folder))
        for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "WHEREWASI_HOME"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("PATH", f"{self.folder}/bin:{os.environ['PATH']}")
        script(self.folder / "bin/wherewasi", "")
        self.has_uwsm(False)

    def has_uwsm(self, has):
        script(self.folder / "bin/systemctl", f"exit {0 if has else 3}")

    def autostart(self, name=None):
        home = Home.at(self.folder / name) if name else Home.from_environment()
        noting = f'printf "%s\\0" "$(printf "%s|" "$@")" >> {self.folder}/starts'
        self._patch.setattr("sys.executable", str(script(self.folder / (name or "bin") / "python", noting)))
        return XdgAutostart(home)

    def starts(self):
        return sorted(os.fsdecode((self.folder / "starts").read_bytes()).split("\0")[:-1])

    def expected(self, names):
        return sorted(f"-P|-m|wherewasi|--home|{self.folder / name}|tray|" for name in names)


class LoginSway(Sway):
    def log_in(self, monkeypatch):
        if "SWAYSOCK" in self.environment:
            self.crash()
        self.start_compositor(finds_config=True)
        monkeypatch.setenv("SWAYSOCK", self.environment["SWAYSOCK"])

    def _start_desktop(self):
        """Not until there is a config."""


@pytest.fixture
def sway():
    with LoginSway() as sway:
        yield sway


@pytest.fixture
def hyprland(session, monkeypatch):
    fake = FakeHyprland(session.folder / "hypr/one")
    monkeypatch.setenv("HYPRLAND_INSTANCE_SIGNATURE", "one")
    yield fake
    fake.close()


@pytest.fixture
def user(session, hyprland, monkeypatch):
    return User(session, monkeypatch)


@pytest.fixture
def conf(user):
    return config_at(user.folder / ".config/hypr/hyprland.conf", "$mod = SUPER\n")


def test_sway_starts_each_tray_at_login_and_none_at_a_reload(sway, monkeypatch):
    user, reloads = User(sway, monkeypatch), sway.folder / "reloads"
    theirs = f"xwayland disable\r\nset $mod Mod4\r\nexec_always echo >> {reloads}"
    dotfile = config_at(sway.folder / "dotfiles/sway", theirs)
    (link := sway.folder / ".config/sway/config").parent.mkdir(parents=True)
    link.symlink_to(dotfile)
    sway.log_in(monkeypatch)
    eventually(lambda: reloads.exists() and reloads.read_text(), "the first login is over")
    for name in AWKWARD:
        autostart = user.autostart(name)
        assert (autostart.limit, autostart.is_on()) == (None, False)
        autostart.switch(True)
        autostart.switch(True)
        assert autostart.is_on()
    assert dotfile.read_bytes().count(b"\r\n") == dotfile.read_bytes().count(b"\n") == 2 + len(AWKWARD)

    sway.log_in(monkeypatch)
    eventually(lambda: len(user.starts()) >= len(AWKWARD), "each has started")
    assert sway.command("reload") == [{"success": True}]
    eventually(lambda: len(reloads.read_text()) == 3, "the config has been read again")
    assert user.starts() == user.expected(AWKWARD)

    for name in AWKWARD:
        user.autostart(name).switch(False)
    assert (link.is_symlink(), dotfile.read_bytes()) == (True, theirs.encode())


def test_a_user_with_no_sway_config_keeps_the_systems(sway, monkeypatch):
    user, file = User(sway, monkeypatch), sway.folder / ".config/sway/config"
    sway.log_in(monkeypatch)
    modes = sway.command("-t", "get_binding_modes")
    (autostart := user.autostart()).switch(True)
    sway.log_in(monkeypatch)
    assert eventually(user.starts, "it has started") == ["-P|-m|wherewasi|tray|"]
    assert sway.command("-t", "get_binding_modes") == modes != ["default"]
    autostart.switch(False)
    assert not file.exists()

    autostart.switch(True)
    file.write_text(file.read_text() + "gaps inner 5\n")
    autostart.switch(False)
    assert file.read_text().splitlines()[1:] == ["include /etc/sway/config", "gaps inner 5"]


def test_a_config_that_sway_was_pointed_to_is_left_alone(monkeypatch):
    with Sway() as sway:
        monkeypatch.setenv("SWAYSOCK", sway.environment["SWAYSOCK"])
        autostart = User(sway, monkeypatch).autostart()
        assert "`exec wherewasi tray`" in autostart.limit
        with pytest.raises(UnavailableError):
            autostart.switch(True)
        assert not (sway.folder / ".config").exists()


def test_hyprlands_lua_config_comes_first_and_still_runs(user, conf):
    require("nvim")
    theirs = "#!/usr/bin/env lua\n--[[ mine\n]]\nreturn 1"
    lua = config_at(conf.with_suffix(".lua"), theirs)
    for name in AWKWARD:
        user.autostart(name).switch(True)
    hl = "hl = {exec_cmd = os.execute, on = function(at, run) assert(at == 'hyprland.start'); run() end}"
    running = f"lua {hl}; assert(dofile({json.dumps(str(lua))}) == 1); os.exit(0)"
    subprocess.run(["nvim", "--clean", "--headless", "-c", running, "-c", "cquit"], check=True, timeout=60)
    assert user.starts() == user.expected(AWKWARD)
    for name in AWKWARD:
        user.autostart(name).switch(False)
    assert (lua.read_text(), conf.read_text()) == (theirs, "$mod = SUPER\n")


def test_hyprlands_older_config_gets_nothing_that_it_would_expand(user, conf):
    for name in AWKWARD:
        user.autostart(name).switch(True)
    for line in conf.read_text().splitlines()[:-1]:
        keyword, command = line.partition("#")[0].split(" = ", 1)
        assert keyword == "exec-once"
        assert not any(each in command.replace("$(", "") for each in ("$", "{", "\\\\"))
        subprocess.run(["sh", "-c", command], check=True)
    assert user.starts() == user.expected(AWKWARD)


def test_a_config_that_cannot_be_changed_gets_the_line_said(user, conf):
    conf.chmod(0o444)
    assert f"is read-only. Add `{BY_HAND}`" in user.autostart().limit
    conf.chmod(0o644)
    conf.write_bytes(b"# caf\xe9\n")
    with pytest.raises(UnavailableError, match="not UTF-8") as failure:
        user.autostart().switch(True)
    assert BY_HAND in failure.value.hint
    conf.unlink()
    assert 'hl.exec_cmd("wherewasi tray")' in user.autostart().limit


def test_a_config_that_hyprland_was_pointed_to_is_left_alone(user, hyprland, conf):
    waiting = [script(user.folder / "Hyprland", "echo; read _"), "--config", "/elsewhere.conf"]
    with subprocess.Popen(waiting, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()  # only now is its command line sure to be readable
        (hyprland.folder / "hyprland.lock").write_text(f"{process.pid}\nwayland-1\n")
        assert BY_HAND in user.autostart().limit


def test_a_line_of_the_users_own_is_not_doubled_or_removed(user, conf):
    conf.write_text(f"# {BY_HAND}\nbind = SUPER, W, exec, wherewasi tray\n")
    assert not user.autostart().is_on()
    conf.write_text(f"{BY_HAND}\n")
    autostart = user.autostart()
    assert autostart.is_on()
    assert "of your own" in autostart.limit
    autostart.switch(False)
    assert conf.read_text() == f"{BY_HAND}\n"
    assert not user.autostart("other").is_on()


def test_a_line_that_was_made_a_comment_is_off_and_is_replaced(user, conf):
    (autostart := user.autostart()).switch(True)
    conf.write_text("# " + (wanted := conf.read_text()))
    assert not autostart.is_on()
    autostart.switch(True)
    assert conf.read_text() == wanted


def test_a_session_that_reads_login_entries_starts_one_tray(user, conf):
    user.has_uwsm(True)
    (autostart := user.autostart()).switch(True)
    assert (autostart.is_on(), conf.read_text()) == (True, "$mod = SUPER\n")
    assert "NotShowIn" not in autostart.file.read_text()

    user.has_uwsm(False)
    autostart = user.autostart()
    assert not autostart.is_on()
    autostart.switch(True)
    assert "exec-once" in conf.read_text()
    assert "\nNotShowIn=Hyprland;\n" in autostart.file.read_text()
    autostart.switch(False)
    assert (autostart.file.exists(), conf.read_text()) == (False, "$mod = SUPER\n")


def test_uninstall_finds_the_line_with_no_compositor_running(user, conf, monkeypatch):
    user.autostart().switch(True)
    monkeypatch.delenv("HYPRLAND_INSTANCE_SIGNATURE")
    part = next(each for each in PARTS if each.name == "login entry")
    (found,) = [each for each in part.find(Engine(Home.from_environment())) if each.is_there()]
    found.remove()
    assert (found.where, conf.read_text()) == (conf, "$mod = SUPER\n")


@pytest.mark.parametrize(
    ("main", "bringing", "other", "own"),
    [
        ("hyprland.conf", "source = ~/.config/hypr/parts/*.conf # mine", "parts/a.conf", f"\ufeff{BY_HAND}"),
        ("hyprland.lua", 'require("parts.a")', "parts/a.lua", '\thl.exec_cmd("wherewasi tray")'),
    ],
)
def test_a_line_of_the_users_own_is_found_in_an_included_file(user, conf, main, bringing, other, own):
    config_at(conf.with_name(main), f"{bringing}\r\n")
    file = config_at(conf.parent / other, f"{own}\r\n{bringing}\r\n")
    assert user.autostart().is_on()
    assert user.autostart().limit == f"A line of your own in {file} starts it."


def test_sway_starts_it_from_a_config_with_a_byte_order_mark(sway, monkeypatch):
    user, theirs = User(sway, monkeypatch), "\ufeff# mine\nxwayland disable\nswaynag_command -\n"
    file = config_at(sway.folder / ".config/sway/config", theirs)
    sway.log_in(monkeypatch)
    (autostart := user.autostart()).switch(True)
    sway.log_in(monkeypatch)
    assert eventually(user.starts, "it has started") == ["-P|-m|wherewasi|tray|"]
    autostart.switch(False)
    assert file.read_bytes() == theirs.encode()


def test_a_statement_that_was_reformatted_goes_whole_or_not_at_all(user, conf):
    lua = config_at(conf.with_suffix(".lua"), "return 1\n")
    (autostart := user.autostart()).switch(True)
    formatted = lua.read_text().replace("() hl", "()\n\thl").replace(" end)  ", "\nend) ")
    lua.write_text(formatted)
    assert (autostart.is_on(), autostart.limit) == (True, None)
    autostart.switch(False)
    assert lua.read_text() == "return 1\n"

    lua.write_text(extended := formatted.replace("\nend)", '\n\thl.exec_cmd("waybar")\nend)'))
    with pytest.raises(UnavailableError, match="was rewritten"):
        autostart.switch(False)
    assert lua.read_text() == extended

    lua.write_text(extended := formatted.replace('")\nend)', '") hl.exec_cmd("waybar") end)'))
    with pytest.raises(UnavailableError, match="was rewritten"):
        autostart.switch(False)
    assert lua.read_text() == extended


@pytest.mark.parametrize("suffix", [".conf", ".lua"])
@pytest.mark.parametrize("name", ["plain", "my work"])
def test_doctor_says_whether_it_will_start(user, conf, suffix, name):
    file, autostart = config_at(conf.with_suffix(suffix), ""), user.autostart(name)

    def said():
        (check,) = autostart.checks()
        return check.ok, check.detail

    assert said() == (True, "Off. The switch in Settings turns it on.")
    autostart.switch(True)
    assert said() == (True, f"By a line in {file}.")
    (python := user.folder / name / "python").unlink()
    assert said()[0] is False
    assert f"starts {python}, which is gone" in said()[1]
