import json
import os
import pty
import select
import signal
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.commands import PATIENCE_SECONDS, PROGRAM, spawn
from tests.support.desktop import eventually
from wherewasi.model import limits


def note(cli, repo, *arguments):
    card = cli.json(repo, "resume", *arguments)
    return None if card["drafted"] else card["hypothesis"], card["next"]


@pytest.mark.parametrize(
    ("arguments", "saved"),
    [
        (["stale cache -> log the key"], ("stale cache", "log the key")),
        (["stale", "cache", "--next", "log the key"], ("stale cache", "log the key")),
        (["idea", "--next=log the key"], ("idea", "log the key")),
        (["-> log the key"], (None, "log the key")),
        (["--force is ignored"], ("--force is ignored", None)),
        (["--depth=1 breaks the build"], ("--depth=1 breaks the build", None)),
        (["caf\udce9"], ("caf\\xe9", None)),
        (["  "], (None, None)),
    ],
)
def test_capture_saves_the_note_as_it_was_meant(cli, repo, arguments, saved):
    cli.json(repo, "capture", *arguments)
    assert note(cli, repo) == saved


def test_capture_says_what_it_saved_and_that_it_masked_a_secret(cli, repo):
    repo.write({"a.py": "x = 1\n"})
    outcome = cli.run(repo, "capture", "gh" + "p_" + "a1B2c3D4e5F6" * 3)
    assert "on shop · main: 1 file, +1 -0." in outcome.out
    assert "masked" in outcome.err


def test_a_5_mb_note_is_kept_whole_and_the_card_shows_its_start(cli, repo):
    text = "a line from a long log\n" * 230_000 + "the end"
    outcome = spawn(repo.path, "capture", "-", "--json", input=text.encode())
    assert "first 2,000 characters" in outcome.err
    assert note(cli, repo)[0] == text[: limits.NOTE_CHARS - 1].rstrip() + "…"
    assert len(cli.text(repo, "resume").splitlines()) < 20
    assert cli.json(repo, "show", json.loads(outcome.out)["id"])["long_note"] == text


def test_done_retires_this_branchs_note_or_a_named_ones(cli, repo):
    cli.json(repo, "capture", "idea")
    repo.git("switch", "--detach")
    assert cli.json(repo, "done") == {"retired": False, "id": None}
    assert cli.text(repo, "done", "--branch", "main") == "Done: idea\n"
    assert note(cli, repo, "--branch", "main") == (None, None)


class TestSwitch:
    @pytest.fixture(autouse=True)
    def _another_branch(self, repo):
        repo.git("branch", "fix")

    def test_it_files_the_work_and_note_under_the_branch_left_and_shows_the_next_card(self, cli, repo):
        repo.write({"a.py": "x = 1\n"})
        assert cli.json(repo, "switch", "fix", "-m", "idea -> step")["branch"] == "fix"
        back = cli.json(repo, "switch", "-")
        assert (back["branch"], back["hypothesis"], back["next"]) == ("main", "idea", "step")
        assert (back["files"][0]["path"], back["snapshots"][0]["trigger"]) == ("a.py", "branch")

    def test_without_a_terminal_it_asks_nothing(self, cli, repo):
        assert "thinking" not in cli.text(repo, "switch", "fix")
        assert repo.git("branch", "--show-current") == "fix"

    def test_creating_a_branch_brings_the_note_along(self, cli, repo):
        cli.json(repo, "capture", "idea")
        card = cli.json(repo, "switch", "-c", "new")
        assert (card["branch"], card["hypothesis"]) == ("new", "idea")

    def test_a_branch_that_is_only_on_the_remote_is_checked_out(self, cli, repo, tmp_path):
        assert cli.json(repo.clone(tmp_path / "clone"), "switch", "fix")["branch"] == "fix"

    def test_a_misspelled_branch_is_refused_with_a_suggestion(self, cli, repo):
        error = cli.error(repo, "switch", "fixx")
        assert (error["code"], error["hint"]) == ("not_found", "Did you mean “fix”?")

    @pytest.mark.parametrize("name", ["two words", "fix"])
    def test_a_name_that_cannot_be_created_is_refused(self, cli, repo, name):
        assert cli.error(repo, "switch", "-c", name)["code"] == "invalid"

    def test_when_git_refuses_the_note_is_saved_all_the_same(self, cli, repo):
        repo.commit("Change", {"README.md": "committed\n"})
        repo.write({"README.md": "in the way\n"})
        assert "README.md" in cli.error(repo, "switch", "fix", "-m", "idea")["message"]
        assert (repo.git("branch", "--show-current"), note(cli, repo)[0]) == ("main", "idea")

    def test_the_users_hook_runs_and_its_failure_is_not_taken_for_a_refusal(self, cli, repo):
        repo.write({".git/hooks/post-checkout": "#!/bin/sh\necho npm is missing\nexit 1\n"})
        (repo.path / ".git/hooks/post-checkout").chmod(0o755)
        outcome = cli.run(repo, "switch", "fix")
        assert (outcome.status, "npm is missing" in outcome.err) == (0, True)

    def test_a_job_that_the_hook_leaves_running_may_go_on_writing(self, repo, tmp_path):
        os.mkfifo(go := tmp_path / "go")
        job = f"read _ < '{go}'; echo installing; echo installed >&2; touch '{tmp_path}/done'"
        repo.write({".git/hooks/post-checkout": f"#!/bin/sh\n({job}) &\n"})
        (repo.path / ".git/hooks/post-checkout").chmod(0o755)
        assert spawn(repo.path, "switch", "fix").status == 0
        go.write_text("now\n")
        eventually((tmp_path / "done").exists, "the hook's job finishes")


@contextmanager
def asked_in_a_terminal(repo, *arguments):
    """Gives the process and its terminal once the question is on the screen."""
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    environment = os.environ | {"TERM": "xterm", "INPUTRC": os.devnull}
    with subprocess.Popen([PROGRAM, *arguments], cwd=repo.path, env=environment, **streams) as process:
        try:
            os.close(theirs)
            screen = b""
            while b"\n> " not in screen.replace(b"\x1b[?2004h", b"").replace(b"\x1b[?1034h", b""):
                assert select.select([ours], [], [], PATIENCE_SECONDS)[0], screen
                screen += os.read(ours, 4096)
            assert b"What were you thinking?" in screen
            yield process, ours
        finally:
            process.kill()
            os.close(ours)


@pytest.mark.parametrize(
    ("keys", "saved"),
    [(b"ideo\x7fa -> step\r", ("idea", "step")), (b"\r", (None, None)), (b"\x04", (None, None))],
)
def test_in_a_terminal_switch_saves_then_asks_then_switches(cli, repo, keys, saved):
    repo.git("branch", "fix")
    with asked_in_a_terminal(repo, "switch", "fix") as (process, terminal):
        card = cli.json(repo, "resume")
        assert (card["branch"], card["snapshot_count"]) == ("main", 1)
        os.write(terminal, keys)
        assert process.wait(PATIENCE_SECONDS) == 0
    assert (repo.git("branch", "--show-current"), note(cli, repo, "--branch", "main")) == ("fix", saved)


def test_interrupting_the_question_keeps_the_snapshot_and_does_not_switch(cli, repo):
    repo.git("branch", "fix")
    with asked_in_a_terminal(repo, "switch", "fix") as (process, _):
        assert cli.json(repo, "resume")["snapshot_count"] == 1
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_SECONDS) == 130
    assert repo.git("branch", "--show-current") == "main"


def test_an_overlong_id_is_not_found_and_is_not_repeated_whole(cli, repo):
    error = cli.error(repo, "show", "x" * 100_000)
    assert (error["code"], len(error["message"]) < 200) == ("not_found", True)
