import os
import sys
import time

import pytest

from tests.support.commands import PATIENCE_SECONDS
from tests.support.disk import tree
from tests.support.repos import Repo
from wherewasi.capture.take_snapshot import capture_commit

RECORD = "echo theirs >> .git/ran\n"
THEIR_HOOKS = {
    "shell": f"#!/bin/sh -e\n{RECORD}exit 0\n",
    "bash without a last newline": f"#!/usr/bin/env bash\n{RECORD}exec true",
    "no first line": RECORD,
    "python": f"#!{sys.executable}\nwith open('.git/ran', 'a') as ran: ran.write('theirs\\n')\n",
}
# One script for many hooks, which goes by the name it was called by.
DISPATCHER = f'#!/bin/sh\n[ "$(basename "$0")" = post-commit ] && {RECORD}'


def write_hook(path, text, mode=0o755):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(mode)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def commit_and_see_who_ran(repo):
    """The launcher is swapped for one that only leaves a mark: a real one takes a second to start."""
    ran = repo.path / ".git/ran"
    (repo.path / ".git/wherewasi-hook").write_text("echo ours >> .git/ran\n")
    repo.commit("Try")
    wait_for(lambda: ran.exists() and "ours" in ran.read_text())
    return sorted(ran.read_text().split())


def test_a_commit_is_snapshotted_under_its_branch_with_no_tray(cli, repo):
    repo.git("switch", "-c", "fix")
    cli.json(repo, "hooks", "install")
    # On a busy machine the launcher starts late, when the user is on another branch already.
    launcher = repo.path / ".git/wherewasi-hook"
    launcher.write_text("sleep 0.3\n" + launcher.read_text())
    repo.commit("Expire tokens")
    repo.write({"wherewasi.py": "raise SystemExit('imported in place of the package')\n"})
    repo.git("switch", "main")
    [snapshot] = wait_for(lambda: cli.json(repo, "log", "--branch", "fix")["snapshots"])
    assert (snapshot["trigger"], snapshot["summary"]) == ("commit", "Commit: Expire tokens")


def test_unwatching_silences_the_hook(cli, engine, repo):
    cli.json(repo, "hooks", "install")
    cli.json(repo, "unwatch")
    assert capture_commit(engine, repo.path, "main") is None


@pytest.mark.parametrize("theirs", [None, *THEIR_HOOKS])
def test_it_runs_beside_another_hook_and_uninstalling_restores_every_byte(cli, repo, theirs):
    hooks = repo.path / ".git/hooks"
    if theirs:
        write_hook(hooks / "post-commit", THEIR_HOOKS[theirs], 0o750)
    before = tree(hooks)
    assert [cli.json(repo, "hooks", "install")["changed"] for _ in range(2)] == [True, False]
    assert commit_and_see_who_ran(repo) == (["ours", "theirs"] if theirs else ["ours"])
    assert [cli.json(repo, "hooks", "uninstall")["changed"] for _ in range(2)] == [True, False]
    assert tree(hooks) == before
    assert not (repo.path / ".git/wherewasi-hook").exists()


def test_a_linked_hook_keeps_its_name_and_its_target_is_not_edited(cli, repo):
    write_hook(repo.path / "tools/dispatch", DISPATCHER)
    (repo.path / ".git/hooks/post-commit").symlink_to("../../tools/dispatch")
    before = tree(repo.path / ".git/hooks")
    cli.json(repo, "hooks", "install")
    assert commit_and_see_who_ran(repo) == ["ours", "theirs"]
    assert (repo.path / "tools/dispatch").read_text() == DISPATCHER
    cli.json(repo, "hooks", "uninstall")
    assert tree(repo.path / ".git/hooks") == before


def test_a_disabled_hook_stays_disabled(cli, repo):
    write_hook(repo.path / ".git/hooks/post-commit", THEIR_HOOKS["shell"], 0o644)
    before = tree(repo.path / ".git/hooks")
    cli.json(repo, "hooks", "install")
    assert commit_and_see_who_ran(repo) == ["ours"]
    cli.json(repo, "hooks", "uninstall")
    assert tree(repo.path / ".git/hooks") == before


def test_lines_added_to_our_file_survive_uninstalling(cli, repo):
    hook = repo.path / cli.json(repo, "hooks", "install")["file"]
    hook.write_text(hook.read_text() + RECORD)
    cli.json(repo, "hooks", "uninstall")
    repo.commit("Try")
    assert (repo.path / ".git/ran").read_text() == "theirs\n"


@pytest.mark.parametrize("theirs", [False, True])
def test_under_husky_it_goes_in_the_users_folder_and_not_the_generated_one(cli, repo, theirs):
    husky = repo.path / ".husky"
    runner = 's="$(dirname "$(dirname "$0")")/$(basename "$0")"\n[ ! -f "$s" ] || sh -e "$s" "$@"\n'
    write_hook(husky / "_/h", runner, 0o644)
    write_hook(husky / "_/post-commit", '#!/usr/bin/env sh\n. "$(dirname "$0")/h"')
    if theirs:
        write_hook(husky / "post-commit", RECORD, 0o644)
    repo.git("config", "core.hooksPath", ".husky/_")
    before = tree(husky)
    installed = cli.json(repo, "hooks", "install")
    assert (installed["file"], installed["in_worktree"]) == (str(husky / "post-commit"), True)
    assert str(repo.path) not in (husky / "post-commit").read_text()
    assert commit_and_see_who_ran(repo) == ["ours", "theirs"][: 1 + theirs]
    cli.json(repo, "hooks", "uninstall")
    assert tree(husky) == before


def test_it_follows_core_hookspath_from_a_subfolder(cli, repo):
    repo.git("config", "core.hooksPath", "githooks")
    repo.write({"src/a.py": ""})
    assert cli.json(repo.path / "src", "hooks", "install")["file"] == str(repo.path / "githooks/post-commit")
    assert commit_and_see_who_ran(repo) == ["ours"]


@pytest.mark.parametrize("unwatched", [False, True])
def test_a_shared_hook_stays_until_its_last_repository_uninstalls(cli, repo, tmp_path, unwatched):
    other, shared = Repo.new(tmp_path / "other"), tmp_path / "shared-hooks"
    for each in (repo, other):
        each.git("config", "core.hooksPath", str(shared))
        cli.json(each, "hooks", "install")
    if unwatched:
        cli.json(other, "unwatch")
    cli.json(repo, "hooks", "uninstall")
    assert commit_and_see_who_ran(other) == ["ours"]
    cli.json(other, "hooks", "uninstall")
    assert tree(shared) == {}


def test_where_hooks_are_turned_off_it_says_so(cli, repo):
    repo.git("config", "core.hooksPath", os.devnull)
    assert "core.hooksPath" in cli.error(repo, "hooks", "install")["message"]


@pytest.mark.parametrize(
    "launcher", [None, "echo noise; echo noise >&2; exit 1", "exec /no/such/python", "(("]
)
def test_a_broken_launcher_neither_fails_a_commit_nor_prints(cli, repo, launcher):
    write_hook(repo.path / ".git/hooks/post-commit", THEIR_HOOKS["shell"])
    cli.json(repo, "hooks", "install")
    (repo.path / ".git/wherewasi-hook").unlink()
    if launcher:
        repo.write({".git/wherewasi-hook": launcher})
    assert repo.git("-c", "alias.save=!git commit -q --allow-empty -m Try 2>&1", "save") == ""
    assert (repo.path / ".git/ran").read_text() == "theirs\n"


def test_a_commit_does_not_wait_for_the_launcher(cli, repo):
    cli.json(repo, "hooks", "install")
    os.mkfifo(gate := repo.path / ".git/gate")
    repo.write({".git/wherewasi-hook": "timeout 20 cat .git/gate && touch .git/released\n"})
    repo.commit("Try")

    def release():
        os.close(os.open(gate, os.O_RDWR))
        return (repo.path / ".git/released").exists()

    wait_for(release)


def test_doctor_notices_a_hook_that_another_tool_replaced(cli, repo):
    cli.json(repo, "hooks", "install")
    write_hook(repo.path / ".git/hooks/post-commit", THEIR_HOOKS["shell"])
    [check] = [check for check in cli.json(repo, "doctor")["checks"] if check["name"] == "hook"]
    assert (check["ok"], "hooks install" in check["detail"]) == (False, True)
