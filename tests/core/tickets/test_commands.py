"""The `ticket` commands."""

import subprocess

import psutil

from tests.support.commands import PATIENCE_SECONDS, PROGRAM
from tests.support.tickets import KEY, Worker
from wherewasi.model.ids import short_id
from wherewasi.setup import installed_parts


def test_a_tickets_life_from_its_branch(crew, cli, repo):
    bo = Worker(crew.add("bo"))
    assert cli.error(repo, "ticket", "recall")["code"] == "invalid"
    repo.git("switch", "-c", "fix/pay-1-retries")
    assert "PAY-1 · Retry charges · active · crew" in cli.text(
        repo, "ticket", "attach", "--title", "Retry charges"
    )
    said = ("ticket", "remember", "--force is ignored", "--ref", "r", "--kind", "decision")
    assert cli.text(repo, *said) == "Added r in PAY-1 of crew.\n"
    assert "r/learning" in cli.text(
        repo, "ticket", "correct", "r", "It must retry", "--was-wrong", "the flag"
    )
    waiting = short_id(bo.remember("Never\x1b[2J retry\nr · decision · ana", "r", review=True)["pending_id"])
    queue = cli.text(repo, "ticket", "reviews")
    assert all(each in queue for each in (waiting, "  | It must retry", "  | Never retry\n  | r · decision"))
    assert "Approved bo's" in cli.text(repo, "ticket", "approve", waiting, "--note", "fine")
    refused = cli.run(repo, "ticket", "delete", "r")
    assert (refused.status, "overrides a teammate" in refused.out, "--review" in refused.out) == (
        1,
        True,
        True,
    )
    assert cli.error(repo, "ticket", "restore", "r", "2")["code"] == "conflict"
    mine = cli.json(repo, "ticket", "delete", "r", "--review")["pending_id"]
    assert cli.json(repo, "ticket", "reject", mine)["rejected"]
    assert cli.json(repo, "ticket", "restore", "r", "2", "--force")["archived_revision"] == 3
    assert cli.text(repo, "ticket", "history", "r").startswith("Revision 4 · r · decision · ana")
    assert "  | Was wrong: the flag" in cli.text(repo, "ticket", "recall", "flag", "--since", "yesterday")
    assert "## 1. Story: It must retry" in cli.text(repo, "ticket", "breakdown")
    assert cli.text(repo, "ticket", "export").startswith("# PAY-1: Retry charges\n")
    assert "2 writes · 1 breakdown" in cli.text(repo, "ticket", "metrics")


def test_with_an_id_no_repository_is_needed(crew, cli, tmp_path):
    assert cli.error(tmp_path, "ticket", "export")["code"] == "invalid"
    assert cli.error(tmp_path, "ticket", "export", "PAY-1", "-t", "PAY-2", status=2)["code"] == "invalid"
    assert cli.error(tmp_path, "ticket", "export", "PAY-1", "--team", "other")["code"] == "not_found"
    assert cli.json(tmp_path, "ticket", "remember", "found", "-t", " pay-1")["jira_key"] == KEY
    assert cli.text(tmp_path, "ticket", "list") == "PAY-1 · active · 1 memory\n"
    assert "  | found" in cli.text(tmp_path, "ticket", "start", KEY)
    Worker(crew.add("bo")).remember("theirs")
    assert [it["body"] for it in cli.json(tmp_path, "ticket", "watch", KEY)["memories"]] == ["theirs"]
    assert "PAY-1 is live" in cli.text(tmp_path, "ticket", "touch", KEY)
    assert cli.text(tmp_path, "ticket", "stop") == "PAY-1 is stopped.\n"
    assert cli.json(tmp_path, "ticket", "wake", KEY)["session"]["mode"] == "active"
    crew.hub.stop()
    assert cli.error(tmp_path, "ticket", "remember", "more", "-t", KEY)["code"] == "unavailable"
    offline = cli.run(tmp_path, "ticket", "recall", "-t", KEY)
    assert ("  | theirs" in offline.out, "the last sync" in offline.err) == (True, True)


def test_watch_prints_a_write_as_it_comes_and_leaves_nothing_running(crew, cli, home, tmp_path):
    bo, pipe = Worker(crew.add("bo")), subprocess.PIPE
    command = [PROGRAM, "ticket", "watch", KEY, "--seconds", str(PATIENCE_SECONDS)]
    with subprocess.Popen(command, cwd=tmp_path, stdout=pipe, stderr=pipe, text=True) as watch:
        try:
            assert watch.stderr.readline().startswith("Watching PAY-1")
            bo.remember("the cap is per key", "cap")
            assert watch.stdout.readline().startswith("cap · research · bo")
            assert watch.stdout.readline() == "  | the cap is per key\n"
            assert "A client is listening" in cli.text(tmp_path, "ticket", "status")
            assert psutil.Process(watch.pid).children() == []
        finally:
            watch.kill()
    assert not cli.json(tmp_path, "ticket", "status")["sessions"][0]["listening"]
    for addition in installed_parts.data_folders(crew.ana.engine):
        addition.remove()
    assert list(home.data_dir.glob("team-*")) == []
