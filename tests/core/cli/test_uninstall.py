import json
import shutil

import pytest

from tests.support.keyrings import gnome_keyring
from tests.support.repos import Repo
from tests.support.user_folders import move_home
from wherewasi.cli.invocation import Invocation
from wherewasi.config.credentials.lookup import Credentials
from wherewasi.setup import editor_plugins
from wherewasi.system.home import Home
from wherewasi_desktop.platforms.autostart import connect_autostart
from wherewasi_desktop.platforms.wayland import gnome_extension

EDITOR = """#!/bin/sh
case $1 in
--install-extension) echo wherewasi.wherewasi > "$0.list" ;;
--list-extensions) cat "$0.list" 2>/dev/null || : ;;
--uninstall-extension) rm "$0.list" ;;
esac
"""


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    """The only editors are those that a test puts in this folder."""
    user = move_home(monkeypatch, tmp_path / "user")
    for name in ("ZDOTDIR", "NVIM_APPNAME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("GSETTINGS_BACKEND", "memory")
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
    monkeypatch.setattr(
        editor_plugins,
        "find_command",
        lambda editor: next((str(user / it) for it in editor.programs if (user / it).exists()), None),
    )
    return user


def add_editor(user, name, script=EDITOR):
    (user / name).write_text(script)
    (user / name).chmod(0o700)


def files(*folders):
    return {each: each.read_bytes() for folder in folders for each in folder.rglob("*") if each.is_file()}


def statuses(answer):
    return {(each["part"], each["status"]) for each in answer["parts"]}


def test_everything_that_was_added_goes_and_the_data_stays(cli, repo, user, home, tmp_path):
    (other := Repo.new(tmp_path / "blog")).git("config", "core.hooksPath", str(user / "hooks"))
    (theirs := repo.path / ".git/hooks/post-commit").write_text("#!/bin/sh\necho theirs\n")
    theirs.chmod(0o755)
    (user / ".bashrc").write_text("alias g=git\n")
    add_editor(user, "code")
    cli.json(repo, "capture", "stale cache")
    before = files(user, repo.path, other.path)

    for each in (repo, other):
        cli.json(each, "hooks", "install")
    cli.json(other, "unwatch")
    for part in ("vscode", "neovim", "desktop", "shell bash", "shell fish"):
        cli.json(repo, "setup", *part.split())
    (login := connect_autostart(home)).switch(True)
    login.file.write_text(login.file.read_text() + "Hidden=true\n")
    gnome_extension.folder().mkdir(parents=True)
    (gnome_extension.folder() / "extension.js").touch()
    installed = files(user, repo.path, other.path)

    planned = cli.json(tmp_path, "uninstall", "--dry-run")
    assert files(user, repo.path, other.path) == installed
    done = cli.json(tmp_path, "uninstall")
    assert [each | {"status": "removed"} for each in planned["parts"]] == done["parts"]
    assert len(done["parts"]) == 9
    assert files(user, repo.path, other.path) == before
    assert done["kept"] == [str(home.data_dir)]
    assert cli.json(repo, "resume")["hypothesis"] == "stale cache"
    assert "nothing to remove" in cli.text(tmp_path, "uninstall")


def test_with_nothing_installed_it_makes_no_home(cli, tmp_path, home):
    assert cli.json(tmp_path, "uninstall", "--delete-data", "--yes")["parts"] == []
    assert not home.data_dir.exists()


def test_a_deleted_worktree_and_a_deleted_clone_are_no_failure(cli, repo, tmp_path):
    second, gone = repo.worktree(tmp_path / "second", "fix"), Repo.new(tmp_path / "gone")
    for each in (second, gone):
        cli.json(each, "hooks", "install")
        shutil.rmtree(each.path)
    assert statuses(cli.json(tmp_path, "uninstall")) == {("commit hook", "removed")}
    assert not (repo.path / ".git/hooks/post-commit").exists()


def test_it_goes_on_past_a_part_that_fails_and_says_which(cli, repo, user):
    add_editor(user, "codium")
    for part in ("vscode", "neovim"):
        cli.json(repo, "setup", part)
    add_editor(user, "code", "#!/bin/sh\necho Broken >&2; exit 1")
    outcome = cli.run(repo, "uninstall", "--json")
    answer = json.loads(outcome.out)
    assert (outcome.status, answer["error"]["message"]) == (1, "Not removed: VS Code extension.")
    assert statuses(answer) == {
        ("VS Code extension", "failed"),
        ("VS Code extension", "removed"),
        ("Neovim plugin", "removed"),
    }
    outcome = cli.run(repo, "uninstall")
    assert (outcome.status, "refused: Broken" in outcome.out) == (1, True)


def test_deleting_the_data_needs_a_yes_before_anything_goes(cli, repo, home, monkeypatch):
    cli.json(repo, "hooks", "install")
    assert "--yes" in cli.error(repo, "uninstall", "--delete-data")["hint"]
    assert ("data", "found") in statuses(cli.json(repo, "uninstall", "--delete-data", "--dry-run"))
    monkeypatch.setattr(Invocation, "may_ask", True)
    monkeypatch.setattr("click.termui.visible_prompt_func", lambda _: "n")
    assert cli.run(repo, "uninstall", "--delete-data").status != 0
    assert home.store_file.exists()
    assert (repo.path / ".git/wherewasi-hook").exists()


def test_only_our_own_files_are_deleted(cli, repo, home):
    cli.json(repo, "capture", "stale cache")
    Credentials(home, "file").set("openai", "sk-1234")
    home.config_file.write_text("")
    theirs = {home.data_dir / name for name in ("journal.db.bak", "Cargo.lock", "tray.png", "keys.txt")}
    for each in theirs:
        each.touch()
    assert cli.json(repo, "uninstall", "--delete-data", "--yes")["kept"] == []
    assert set(home.data_dir.iterdir()) == theirs


def test_the_usual_folders_both_go(cli, repo, monkeypatch):
    monkeypatch.delenv("WHEREWASI_HOME")
    cli.json(repo, "offline", "on")
    (home := Home.from_environment()).config_dir.mkdir(parents=True, exist_ok=True)
    home.config_file.write_text("")
    cli.json(repo, "uninstall", "--delete-data", "--yes")
    assert (home.data_dir.exists(), home.config_dir.exists()) == (False, False)


def test_keys_leave_the_keyring_and_the_data_waits_for_that(cli, repo, home, monkeypatch):
    import keyring

    with gnome_keyring(monkeypatch):
        Credentials(home, "keyring").set("openai", "sk-1234")
        with monkeypatch.context() as without_keyring:
            without_keyring.setattr(keyring.core, "_keyring_backend", keyring.backends.fail.Keyring())
            answer = json.loads(cli.run(repo, "uninstall", "--delete-data", "--yes", "--json").out)
        assert statuses(answer) == {("stored key", "failed"), ("data", "failed")}
        assert Credentials(home, "keyring").get("openai") == "sk-1234"
        cli.json(repo, "uninstall", "--delete-data", "--yes")
        assert keyring.get_password(f"wherewasi {home.data_dir}", "openai") is None
    assert not home.data_dir.exists()


def test_a_damaged_journal_stops_only_the_hooks(cli, repo, home):
    cli.json(repo, "setup", "shell", "zsh")
    home.store_file.write_bytes(b"not a database" * 100)
    answer = json.loads(cli.run(repo, "uninstall", "--json").out)
    assert statuses(answer) == {("commit hook", "failed"), ("shell integration", "removed")}
