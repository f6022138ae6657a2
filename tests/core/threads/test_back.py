"""`back` by a part of a name, to the branch before, to another project, and to an agent."""

import subprocess
import sys

import pytest

from tests.support.commands import spawn
from tests.support.hooked_agents import HookedAgent
from tests.support.repos import Repo


@pytest.fixture
def blog(cli, repo, tmp_path):
    blog = Repo.new(tmp_path / "blog")
    for place, names in ((repo, ["fix/key-rotation", "fix/vat", "intro"]), (blog, ["draft/intro", "theme"])):
        for name in names:
            place.git("switch", "--quiet", "-c", name, "main")
            cli.json(place, "capture", f"about {name}")
        place.git("switch", "--quiet", "main")
    return blog


def back(cli, where, name):
    reply = cli.json(where, "back", name, "--no-open")
    return reply["worktree"].rpartition("/")[2], reply["branch"]


def test_a_name_is_looked_for_here_first_and_then_in_every_project(cli, repo, blog, tmp_path):
    assert back(cli, repo, "ROT") == ("shop", "fix/key-rotation")
    assert back(cli, repo, "intr") == ("shop", "intro")
    assert back(cli, repo, "-") == ("shop", "fix/key-rotation")
    assert back(cli, repo, "blog:intr") == ("blog", "draft/intro")
    assert back(cli, tmp_path, "them") == ("blog", "theme")
    assert blog.git("branch", "--show-current") == "theme"
    assert "fix/key-rotation, fix/vat" in cli.error(repo, "back", "fix")["message"].replace(
        "fix/vat, fix/key-rotation", "fix/key-rotation, fix/vat"
    )
    for place in (repo, tmp_path):
        assert cli.error(place, "back", "nothing-like-it")["code"] == "not_found"


def test_a_branch_without_a_snapshot_opens_the_files_of_its_commits(cli, repo):
    repo.git("switch", "--quiet", "-c", "rates")
    repo.commit("Add the rates", {"rates.py": "x = 1\n"})
    repo.git("switch", "--quiet", "main")
    assert [each["path"] for each in cli.json(repo, "back", "rat", "--no-open")["files"]] == ["rates.py"]


def test_the_shell_completes_other_projects_threads(repo, blog, monkeypatch):
    asked = {"_WHEREWASI_COMPLETE": "bash_complete", "COMP_WORDS": "wherewasi back th", "COMP_CWORD": "2"}
    for name, value in asked.items():
        monkeypatch.setenv(name, value)
    assert spawn(repo.path).out == "plain,theme\n"


def test_an_agent_that_is_gone_is_resumed_by_a_command(cli, me, engine, repo, home):
    cli.json(repo, "watch")
    home.config_file.write_text('[editor]\ncommand = "true {file}"\n')
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        HookedAgent(engine, repo, pid=process.pid, session="it's 7").prompt("Add VAT to the invoices").stop()
        assert "could not be raised" in cli.text(repo, "back")
        assert me.card(repo).agent.status == "ended"
        process.kill()
    assert cli.json(repo, "back")["agent"]["resume"] == "claude --resume 'it'\"'\"'s 7'"
    assert f"To resume Claude: cd {repo.path} && claude --resume" in cli.text(repo, "back")


def test_the_branch_before_is_never_reached_by_switching_another_worktree(cli, repo, tmp_path):
    side = tmp_path / "side"
    repo.git("worktree", "add", "--quiet", "-b", "side", str(side))
    repo.git("switch", "--quiet", "-c", "old")
    cli.json(repo, "capture", "about old")
    assert back(cli, side, "-") == ("shop", "old")
    repo.git("switch", "--quiet", "-c", "current")
    assert cli.error(side, "back", "-", "--no-open")["code"] == "not_found"
    assert repo.git("branch", "--show-current") == "current"
