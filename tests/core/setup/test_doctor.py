import os

from tests.support.repos import Repo
from tests.support.user_folders import guard_as_macos, move_home


def checks(cli, folder):
    return {check["name"]: check for check in cli.json(folder, "doctor")["checks"]}


def test_it_needs_no_repository_and_finds_only_the_tray_missing(cli, tmp_path):
    found = checks(cli, tmp_path)
    assert all(check.keys() == {"name", "ok", "detail"} and check["detail"] for check in found.values())
    assert {name: check["ok"] for name, check in found.items() if name != "tray"} == dict.fromkeys(
        ["git", "settings", "journal", "local history", "search", "explore", "watching"], True
    )
    assert not found["tray"]["ok"]


def test_a_new_journals_size_is_the_same_the_second_time(cli, tmp_path):
    assert checks(cli, tmp_path)["journal"] == checks(cli, tmp_path)["journal"]


def test_a_bad_setting_is_a_failed_check_and_a_warning_elsewhere(cli, home, repo):
    home.config_dir.mkdir()
    home.config_file.write_text("[attention]\naway_aftr = 5\n")
    check = checks(cli, repo)["settings"]
    assert (check["ok"], "line 2: `attention.away_aftr`" in check["detail"]) == (False, True)
    outcome = cli.run(repo, "capture", "idea")
    assert (outcome.status, "away_aftr" in outcome.err) == (0, True)


def test_a_missing_git_fails_its_own_check_only(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    found = checks(cli, tmp_path)
    assert (found["git"]["ok"], found["journal"]["ok"]) == (False, True)
    assert "Install git" in found["git"]["detail"]


def test_a_home_that_is_a_file_is_named(cli, home, repo):
    home.data_dir.write_text("")
    assert str(home.data_dir) in checks(cli, repo)["journal"]["detail"]
    assert "WHEREWASI_HOME" in cli.error(repo, "capture", "idea")["hint"]


def test_it_says_what_is_not_followed_in_wsl_and_dev_containers(cli, repo, monkeypatch):
    cli.json(repo, "watch")
    assert not {"WSL", "dev containers"} & checks(cli, repo).keys()
    repo.write({".devcontainer/devcontainer.json": "{}"})
    monkeypatch.setenv("WSL_DISTRO_NAME", "Ubuntu")
    found = checks(cli, repo)
    assert "sees no Windows program" in found["WSL"]["detail"]
    assert "cloned into a volume" in found["dev containers"]["detail"]
    monkeypatch.setenv("REMOTE_CONTAINERS", "true")
    assert "This is a dev container" in checks(cli, repo)["dev containers"]["detail"]


def put_git(monkeypatch, folder, errors):
    """Puts a git that only fails on the PATH."""
    (git := folder / "git").write_text(f"#!/bin/sh\necho '{errors}' >&2\nexit 1\n")
    git.chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))


def test_apples_git_without_the_developer_tools_has_its_remedy(cli, tmp_path, monkeypatch):
    put_git(monkeypatch, tmp_path, "xcrun: error: invalid active developer path (/Library/Developer)")
    assert "xcode-select --install" in checks(cli, tmp_path)["git"]["detail"]


def test_a_folder_that_macos_refuses_is_not_called_gone(cli, tmp_path, monkeypatch):
    repo = Repo.new(move_home(monkeypatch, tmp_path / "user") / "Documents/shop")
    cli.json(repo, "watch")
    guard_as_macos(monkeypatch)
    put_git(monkeypatch, tmp_path, "fatal: Unable to read current working directory: Operation not permitted")
    assert "Files & Folders" in cli.error(repo, "resume")["hint"]

    def refusing(look):
        def refuse(path, **options):
            if str(path) == str(repo.path / ".git"):
                raise PermissionError
            return look(path, **options)

        return refuse

    for name in ("stat", "lstat"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    assert "Files & Folders" in checks(cli, tmp_path)["watching"]["detail"]


def test_the_live_check_says_at_once_that_it_needs_the_tray(cli, tmp_path):
    system, tray = cli.json(tmp_path, "doctor", "--live")["checks"]
    assert (system["ok"], tray["ok"]) == (True, False)
    assert "Start `wherewasi tray`" in tray["detail"]
