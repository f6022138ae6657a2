"""Setting up and uninstalling leave a file of the user's that has the name of one of ours."""

import os
import plistlib

import pytest

from tests.support.user_folders import move_home
from wherewasi.model.errors import InvalidError
from wherewasi.setup import editor_plugins
from wherewasi.setup.commit_hook_file import write_script
from wherewasi.system.atomic_write import replace_file
from wherewasi.teams.folder_binding import FILE_NAME
from wherewasi_desktop.platforms.autostart import connect_autostart
from wherewasi_desktop.platforms.wayland import gnome_extension

MINE = "# written by hand\n"


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    """A home folder with no editor, and a GNOME Shell that only tells its version."""
    user = move_home(monkeypatch, tmp_path / "user")
    monkeypatch.delenv("NVIM_APPNAME", raising=False)
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
    monkeypatch.setattr(editor_plugins, "find_command", lambda _: None)
    monkeypatch.setattr(gnome_extension, "_shell_version", lambda: 46)
    monkeypatch.setattr(gnome_extension, "_set_listed", lambda *_: None)
    monkeypatch.setattr(gnome_extension, "are_extensions_off", lambda: False)
    return user


def put(file, text=MINE):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


@pytest.mark.parametrize("is_link", [False, True])
@pytest.mark.parametrize(
    ("part", "name"),
    [
        ("neovim", "nvim/site/plugin/wherewasi.lua"),
        ("neovim", "nvim/site/plugin/wherewasi.socket"),
        ("desktop", "applications/wherewasi.desktop"),
        ("gnome", f"gnome-shell/extensions/{gnome_extension.UUID}/extension.js"),
        ("gnome", f"gnome-shell/extensions/{gnome_extension.UUID}/metadata.json"),
    ],
)
def test_it_is_neither_replaced_nor_removed(cli, user, part, name, is_link):
    file = put(user / ".data" / name)
    if is_link:
        file.symlink_to(file.rename(user / "dotfile"))
    assert "did not write it" in cli.error(user, "setup", part)["message"]
    cli.json(user, "setup", part, "--remove")
    assert cli.json(user, "uninstall")["parts"] == []
    assert file.read_text() == MINE


@pytest.mark.parametrize(
    ("part", "name"),
    [
        ("desktop", "icons/hicolor/scalable/apps/wherewasi.svg"),
        ("gnome", f"gnome-shell/extensions/{gnome_extension.UUID}/stylesheet.css"),
    ],
)
def test_what_the_user_put_beside_ours_stays(cli, user, part, name):
    file = put(user / ".data" / name)
    cli.json(user, "setup", part)
    cli.json(user, "setup", part)
    assert len(cli.json(user, "uninstall")["parts"]) == 1
    assert [(each, each.read_text()) for each in user.rglob("*") if each.is_file()] == [(file, MINE)]


@pytest.mark.parametrize(
    ("system", "on", "off"),
    [
        ("linux", "[Desktop Entry]\nExec=mine\n", "[Desktop Entry]\nExec=mine\nHidden=true\n"),
        ("darwin", plistlib.dumps({"RunAtLoad": True}).decode(), plistlib.dumps({}).decode()),
    ],
    ids=["linux", "darwin"],
)
def test_a_login_entry_of_the_users_own_stays(cli, home, user, system, on, off):
    autostart = connect_autostart(home, system)
    put(autostart.file, on)
    assert "of your own" in autostart.limit
    autostart.switch(False)
    assert cli.json(user, "uninstall")["parts"] == []
    assert autostart.file.read_text() == on
    put(autostart.file, off)
    with pytest.raises(InvalidError, match="did not write it"):
        autostart.switch(True)
    assert autostart.file.read_text() == off


def test_a_hook_leaves_the_users_files_beside_it(cli, repo):
    hooks = repo.path / ".git/hooks"
    put(hooks / "post-commit", '#!/usr/bin/env python3\nprint("basename")\n').chmod(0o755)
    namesake = put(hooks / "before-wherewasi/post-commit")
    assert "in the way" in cli.error(repo, "hooks", "install")["message"]
    beside = [namesake.rename(namesake.with_name("pre-push")), put(hooks / ".post-commit.wherewasi")]
    cli.json(repo, "hooks", "install")
    cli.json(repo, "hooks", "uninstall")
    assert [each.read_text() for each in beside] == [MINE, MINE]
    assert "basename" in (hooks / "post-commit").read_text()
    assert not os.path.lexists(namesake)


def test_a_start_up_file_that_is_no_plain_file_is_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    for write in write_script, replace_file:
        with pytest.raises(OSError, match="not a plain file"):
            write(pipe, "text")
    assert pipe.is_fifo()


def test_binding_replaces_only_a_binding(cli, repo):
    cli.json(repo, "team", "create", 'crew "#1"')
    cli.json(repo, "team", "bind", 'crew "#1"')
    binding = (file := repo.path / FILE_NAME).read_text()
    for text in MINE, binding + MINE, binding + "owner = 1\n", f"{binding.rstrip()}  {MINE}":
        file.write_text(text)
        assert "did not write" in cli.error(repo, "team", "bind", 'crew "#1"')["message"]
        assert "did not write" in cli.error(repo, "team", "unbind")["message"]
        assert file.read_text() == text
    file.write_text(f"<<<<<<< HEAD\n{binding}=======\n{binding}>>>>>>> theirs\n")
    cli.json(repo, "team", "bind", 'crew "#1"')
    assert file.read_text() == binding
