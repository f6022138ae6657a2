import json
import sys

import pytest

from tests.support.desktop import eventually
from tests.support.disk import numbered_lines
from tests.support.repos import Repo

TEXT = numbered_lines(40)
MINE = TEXT.replace("line 20\n", "mine\n")


@pytest.fixture
def left(repo, cli):
    """On `main`, having left `fix` with a note while editing line 20."""
    repo.commit("Add", {"src/token.py": TEXT, "other.txt": "other\n"})
    repo.git("switch", "--quiet", "--create", "fix")
    repo.write({"src/token.py": MINE})
    cli.json(repo, "capture", "stale tokens")
    repo.commit("Mine")
    repo.git("switch", "--quiet", "main")
    return repo


def back(cli, repo, *arguments):
    return cli.json(repo, "back", *arguments, "--no-open")


def places(reply):
    return [(each["path"], each["line"]) for each in reply["files"]]


def test_it_switches_saves_the_branch_left_and_follows_a_moved_line(cli, left):
    left.git("switch", "--quiet", "fix")
    left.commit("Imports", {"src/token.py": "import os\n" * 3 + MINE})
    left.git("switch", "--quiet", "main")
    reply = back(cli, left, "fix")
    assert (reply["switched"], places(reply)) == (True, [("src/token.py", 23)])
    assert left.git("branch", "--show-current") == "fix"
    assert cli.json(left, "resume", "--branch", "main")["snapshot_count"] == 1


@pytest.mark.parametrize("committed", [True, False])
def test_a_renamed_file_is_followed(cli, left, committed):
    left.git("switch", "--quiet", "fix")
    (left.path / "src/token.py").rename(left.path / "token.py")
    if committed:
        left.commit("Move")
    reply = back(cli, left)
    assert (places(reply), reply["remarks"]) == ([("token.py", 20)], ["src/token.py is now token.py."])


def test_a_deleted_file_is_named(cli, left):
    left.git("switch", "--quiet", "fix")
    left.git("rm", "--quiet", "src/token.py")
    left.write({"unrelated/token.py": "\nimport os\n"})
    reply = cli.json(left, "back")
    assert (places(reply), reply["remarks"]) == ([], ["src/token.py is no longer there."])


def test_work_that_a_switch_would_overwrite_stops_it(cli, left):
    left.write({"src/token.py": "precious\n"})
    assert "src/token.py" in cli.error(left, "back", "fix")["message"]
    assert ((left.path / "src/token.py").read_text(), left.git("stash", "list")) == ("precious\n", "")


def test_an_ignored_file_is_not_overwritten(cli, left):
    left.git("switch", "--quiet", "fix")
    left.commit("Track it", {"local.cfg": "theirs\n"})
    left.git("switch", "--quiet", "main")
    left.write({".git/info/exclude": "local.cfg\n", "local.cfg": "precious\n"})
    assert "local.cfg" in cli.error(left, "back", "fix")["message"]
    assert (left.path / "local.cfg").read_text() == "precious\n"


def test_work_that_comes_along_is_mentioned(cli, left):
    left.write({"other.txt": "edited\n"})
    assert back(cli, left, "fix")["remarks"] == ["Uncommitted changes to 1 file came along from main."]


def test_a_bisect_and_stranded_commits_stop_it(cli, left):
    left.git("bisect", "start")
    assert "bisect is under way" in cli.error(left, "back", "fix")["message"]
    left.git("bisect", "reset")
    left.git("switch", "--quiet", "--detach")
    left.commit("Experiment")
    assert "no branch has" in cli.error(left, "back", "fix")["message"]


def test_another_worktree_is_offered_and_not_taken_unasked(cli, left, tmp_path):
    left.git("worktree", "add", "--quiet", str(other := tmp_path / "other"), "fix")
    assert "--worktree" in cli.error(left, "back", "fix")["hint"]
    reply = back(cli, left, "fix", "--worktree")
    assert (reply["worktree"], reply["switched"], places(reply)) == (
        str(other),
        False,
        [("src/token.py", 20)],
    )
    assert (left.git("branch", "--show-current"), Repo(other).git("status", "--short")) == ("main", "")


def test_stashed_work_is_pointed_out_and_left_in_the_stash(cli, repo):
    repo.commit("Elsewhere", {"other.py": "x = 1\n"})
    repo.write({"README.md": "edited\n"})
    cli.json(repo, "capture")
    repo.git("stash", "--quiet")
    cli.json(repo, "capture")
    reply = back(cli, repo)
    assert (places(reply), "git stash apply" in reply["remarks"][0]) == ([("README.md", 1)], True)
    assert repo.git("stash", "list")


def test_a_deleted_branch_and_one_with_no_snapshot_have_remedies(cli, left):
    assert cli.error(left, "back")["code"] == "not_found"
    left.git("branch", "--delete", "--force", "fix")
    assert "wherewasi recover" in cli.error(left, "back", "fix")["hint"]


@pytest.mark.parametrize("name", ["-rf.py", "$(touch oops) 'a'.py"])
def test_an_odd_name_reaches_the_editor_as_one_path(cli, repo, home, tmp_path, name):
    script, heard = tmp_path / "editor.py", tmp_path / "heard"
    script.write_text(f"import json, sys\nopen({str(heard)!r}, 'w').write(json.dumps(sys.argv[1:]))\n")
    repo.write({name: "x = 1\n"})
    cli.json(repo, "capture")
    home.config_file.write_text(f'[editor]\ncommand = "{sys.executable} {script} {{path}} {{line}}"\n')
    cli.json(repo, "back")
    eventually(lambda: heard.exists() and heard.read_text(), "the editor's start")
    assert json.loads(heard.read_text()) == [str(repo.path / name), "1"]
