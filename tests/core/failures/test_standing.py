"""Failures on the card, from real shells and real test runners."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from tests.support.claude_code import node_folder
from tests.support.shells import Shell, prepare_home
from wherewasi.model import drafts
from wherewasi.model.text import DAY

PYTEST = f"{sys.executable} -m pytest -q"
TESTS = """from pathlib import Path
def test_rounds_half_even(): assert Path("../half").exists()
def test_applies_coupons(): assert Path("../coupons").exists()
"""
HALF, COUPONS = (f"tests/test_tax.py::{it}" for it in ("test_rounds_half_even", "test_applies_coupons"))


@pytest.fixture(autouse=True)
def _project(repo, me, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    script = "#!/bin/sh\ntest -e ../linted\n"
    ignored = "__pycache__\n*.xml\nnode_modules\n"
    repo.commit("Add the tests", {"tests/test_tax.py": TESTS, "pytest.ini": "", ".gitignore": ignored})
    repo.write({"lint": script})
    (repo.path / "lint").chmod(0o755)
    repo.commit("Add the linter")
    me.capture(repo)


@pytest.fixture
def shell(request, cli, repo, tmp_path, monkeypatch):
    name = getattr(request, "param", "bash")
    if not shutil.which(name):
        pytest.skip(f"needs {name}")
    for variable, value in (variables := prepare_home(name, tmp_path / "user")).items():
        monkeypatch.setenv(variable, value)
    own = [tmp_path / "user" / f"wherewasi-commands-{os.getuid()}"]
    monkeypatch.setattr("wherewasi.editors.last_command._folders", lambda: own)
    cli.json(repo, "setup", "shell", name)
    with Shell(name, repo.path, variables) as shell:
        yield shell


def fix(repo, what):
    (repo.path.parent / what).touch()


def run_pytest(repo, *options):
    subprocess.run([*PYTEST.split(), *options], cwd=repo.path, capture_output=True, check=False)


def failing(me, repo, branch=None):
    found = me.card(repo, branch).failing
    return found and (found.command, set(found.tests))


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"], indirect=True)
@pytest.mark.parametrize("is_captured", [True, False])
def test_a_failure_stays_until_each_test_passes(shell, me, repo, is_captured):
    def after(*commands):
        for command in commands:
            shell.run(command)
        if is_captured:
            me.capture(repo)
        return failing(me, repo)

    typos = ("pytets", f"{PYTEST} --no-such-option", f"{PYTEST} no_such_test.py")
    assert after(*typos) is None
    assert after(PYTEST, "git worktree list", *typos) == (PYTEST, {HALF, COUPONS})
    fix(repo, "half")
    assert after(f"{PYTEST} -k half") == (PYTEST, {COUPONS})
    card = me.card(repo)
    assert (card.hypothesis, card.draft_source) == ("Get “applies coupons” to pass", drafts.FAILING_TEST)
    fix(repo, "coupons")
    assert after(PYTEST) is None
    assert me.card(repo).hypothesis == "Add the linter"


def test_each_kind_has_its_alert_and_outlasts_a_restart(shell, me, repo, tmp_path, cli):
    for command in ("./lint", "cd tests", f"{PYTEST} -k half"):
        shell.run(command)
    me.capture(repo)
    shutil.rmtree(tmp_path / "user" / f"wherewasi-commands-{os.getuid()}")
    assert [(it.text, it.detail) for it in me.card(repo).alerts] == [
        (f"cd tests && {PYTEST} -k half · 1 failing test", "test_rounds_half_even"),
        ("./lint failed", ""),
    ]
    reply = cli.json(repo, "resume")["failing"]
    assert (reply["command"], reply["status"], reply["tests"]) == (f"{PYTEST} -k half", 1, [HALF])
    assert "pytest" not in repr(me.card(repo).concealed().alerts)


@pytest.mark.parametrize("clearing", ["note", "done"])
def test_a_note_or_done_clears_it_until_it_fails_again(shell, me, cli, repo, clearing):
    shell.run(PYTEST)
    assert me.leave(repo).unexplained
    cli.json(repo, "capture", "--aside", "email the bank")
    assert failing(me, repo)
    me.done(repo) if clearing == "done" else me.capture(repo, "it rounds twice")
    assert (failing(me, repo), me.card(repo).draft_source == drafts.FAILING_TEST) == (None, False)
    me.capture(repo)
    assert failing(me, repo) is None
    shell.run(PYTEST)
    assert failing(me, repo) == (PYTEST, {HALF, COUPONS})


def test_a_failure_belongs_to_the_branch_that_it_ran_on(shell, me, repo):
    repo.git("branch", "other")
    shell.run(PYTEST)
    shell.run("git switch --quiet other")
    me.capture(repo)
    assert (failing(me, repo), failing(me, repo, "main")) == (None, (PYTEST, {HALF, COUPONS}))
    shell.run("git switch --quiet main")
    me.capture(repo)
    shell.run("git switch --quiet other")
    time.sleep(1.1)  # the reflog has whole seconds
    fix(repo, "half")
    fix(repo, "coupons")
    shell.run(PYTEST)
    shell.run("git switch --quiet main")
    assert failing(me, repo) == (PYTEST, {HALF, COUPONS})


def test_a_failure_comes_along_to_a_new_branch(shell, me, repo):
    shell.run("./lint")
    shell.run("git switch --quiet -c tidy")
    me.capture(repo)
    assert failing(me, repo) == ("./lint", set())


def test_with_no_shell_hook_pytests_cache_tells_until_the_test_passes_or_goes(me, repo):
    run_pytest(repo)
    me.capture(repo)
    assert failing(me, repo) == (None, {HALF, COUPONS})
    repo.write({"tests/test_tax.py": TESTS.replace("test_applies_coupons", "test_applies_coupons_first")})
    assert failing(me, repo) == (None, {HALF})
    fix(repo, "half")
    run_pytest(repo, "-k", "half")
    assert failing(me, repo) is None


def test_old_results_are_passed_over(shell, me, repo):
    run_pytest(repo, "--junitxml=junit.xml")
    for file in (repo.path / "junit.xml", *repo.path.glob(".pytest_cache/v/cache/*")):
        os.utime(file, (time.time() - 2 * DAY,) * 2)
    assert failing(me, repo) is None
    repo.write({"Makefile": "test:\n\tfalse\n"})
    shell.run("make test")
    assert failing(me, repo) == ("make test", set())


def test_junit_gives_names_and_no_messages(me, repo):
    fix(repo, "half")
    run_pytest(repo, "-p", "no:cacheprovider", "--junitxml=target/surefire-reports/TEST-tax.xml")
    snapshot = me.capture(repo)
    assert failing(me, repo) == (None, {"tests.test_tax::test_applies_coupons"})
    assert "AssertionError" not in json.dumps(snapshot.body())


def test_vitest_names_the_file_and_the_draft_its_new_test(me, repo):
    (repo.path / "web/node_modules").mkdir(parents=True)
    repo.commit("Add ids", {"web/package.json": "{}", "web/ids.test.js": "test('keeps ids', () => {})\n"})
    with (repo.path / "web/ids.test.js").open("a") as file:
        file.write("test('escapes several null bytes', () => expect(1).toBe(2))\n")
    vitest = node_folder() / "node_modules/.bin/vitest"
    subprocess.run([vitest, "run", "--globals"], cwd=repo.path / "web", capture_output=True, check=False)
    me.capture(repo)
    assert failing(me, repo) == (None, {"web/ids.test.js"})
    assert me.card(repo).hypothesis == "Get “escapes several null bytes” to pass"


@pytest.mark.parametrize(
    "content",
    [
        *(b"", b"[1]", b'{"a": ', b"\xff\xfe", b'{"../../x.py::test_a": true, "\\u0000": true}'),
        b'<!DOCTYPE a [<!ENTITY b "c">]><testsuite><testcase name="&b;"><failure/></testcase></testsuite>',
        b'<?xml version="1.0" encoding="none"?><a/>',
    ],
)
def test_damaged_results_name_nothing(me, repo, content):
    places = (".pytest_cache/v/cache/lastfailed", "junit.xml", "node_modules/.vite/vitest/results.json")
    repo.write(dict.fromkeys(places, content))
    assert me.capture(repo).failures == ()


def test_a_run_that_never_got_to_the_tests_is_not_their_failure(shell, me, repo):
    shell.run(f"cd nowhere && {PYTEST}")
    repo.write({"tests/test_stop.py": "def test_stops(): raise KeyboardInterrupt\n"})
    shell.run(f"{PYTEST} tests/test_stop.py")
    assert failing(me, repo) is None
    repo.write({"tests/test_stop.py": "import nothing_like_it\n"})
    shell.run(f"{PYTEST} tests/test_stop.py")
    assert failing(me, repo)[1] == {"tests/test_stop.py"}


def test_a_chain_that_stopped_at_the_linter_is_the_linters_failure(shell, me, repo):
    shell.run(f"./lint && {PYTEST}")
    assert (me.card(repo).failing.command, me.card(repo).failing.kind) == ("./lint", "lint")
    fix(repo, "linted")
    shell.run("./lint")
    assert failing(me, repo) is None


def test_a_narrower_failure_does_not_hide_the_wider(shell, me, repo):
    for command in (PYTEST, f"{PYTEST} -k half"):
        shell.run(command)
    assert [alert.subject for alert in me.card(repo).alerts] == [f"{PYTEST} -k half", PYTEST]


def test_forgetting_a_tests_name_reaches_the_draft_that_rewords_it(me, cli, repo):
    run_pytest(repo, "-k", "coupons")
    me.capture(repo)
    cli.json(repo, "forget", "--text", "applies_coupons", "--yes")
    assert "applies coupons" not in cli.text(repo, "export", "-")
