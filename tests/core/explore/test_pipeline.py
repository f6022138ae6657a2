"""The pipeline, with the git source."""

import signal
import subprocess
import threading
from types import SimpleNamespace

import pytest

from tests.support.commands import PROGRAM, spawn
from tests.support.desktop import eventually
from tests.support.disk import sql, stored_bytes, tree
from tests.support.model_servers import Reply
from tests.support.teams import FILE, TEXT, Team, edited, outcome
from wherewasi import worker
from wherewasi.entries.forget import forget
from wherewasi.explore import pipeline
from wherewasi.model.errors import UnavailableError
from wherewasi.model.findings import Finding
from wherewasi.model.text import DAY
from wherewasi.search import worker_schedule
from wherewasi.search.search_journal import SearchRequest, search


@pytest.fixture
def away(team):
    team.leave().they_commit(
        "Key the cache by user\n\nIt leaked.\n\nSigned-off-by: M", {FILE: edited(30, "theirs")}, fetch=False
    )
    return team


@pytest.fixture
def docs_says(team, monkeypatch):
    """Stands in for one source, so that the pipeline can be given anything."""

    def say(*items):
        def gather(_):
            for item in items:
                if isinstance(item, Exception):
                    raise item
                yield from item() or () if callable(item) else [item]

        monkeypatch.setattr(
            pipeline,
            "load_source",
            lambda name: SimpleNamespace(gather=gather) if name == "docs" else usual(name),
        )

    usual = pipeline.load_source
    team.configure("git", "docs")
    return say


def page(key, title, text="", **more):
    return Finding("docs", key, title, text, "why", **more)


def outside_objects(repo):
    return {path: content for path, content in tree(repo.path).items() if "objects" not in path.parts}


def test_it_finds_what_was_not_fetched_and_touches_nothing_but_objects(away):
    away.origin.git("tag", "v2")
    before, log = outside_objects(away.mine), away.mine.git("log", "--all", "--oneline")
    [finding] = (explored := away.explore()).findings
    assert (finding.title, finding.why[:27]) == ("Key the cache by user", f"Mate changed {FILE} ")
    assert (
        finding.text
        == f"It leaked.\n\n{FILE}:30\n  line 28\n  line 29\n- line 30\n+ theirs\n  line 31\n  line 32"
    )
    assert (outside_objects(away.mine), away.mine.git("log", "--all", "--oneline")) == (before, log)
    assert (explored.card.coverage.band, explored.card.findings[0].id) == ("rich", finding.id)


def test_force_with_lease_still_protects_a_teammates_commit(team):
    team.mine.commit("My work")
    team.mine.git("push", "--quiet", "--set-upstream", "origin", "fix")
    team.leave().origin.git("switch", "--quiet", "fix")
    theirs = team.they_commit("Theirs", {FILE: edited(3, "theirs")}, fetch=False)
    team.origin.git("switch", "--quiet", "main")
    assert [each.title for each in team.explore().findings] == ["Theirs"]
    team.mine.git("push", "--force-with-lease", check=False)
    assert team.origin.git("rev-parse", "fix") == theirs


def test_what_it_covered_stays_seen_after_the_users_own_fetch_and_later_commits_do_not(away):
    away.explore()
    away.mine.git("fetch", "--quiet")
    assert away.changes() == []
    away.they_commit("Rework line three", {FILE: edited(3, "theirs")})
    assert away.changes("commit") == ["Rework line three"]
    titles = [each.title for each in away.explore().findings]
    assert titles == ["Rework line three", "Key the cache by user"]


def test_a_conflict_is_quoted_in_the_finding_of_the_commit_that_brings_it(team):
    team.leave().they_commit("Rework line three", {FILE: edited(3, "theirs")})
    team.they_commit("Later", {FILE: edited(3, "theirs").replace("line 30", "thirty")})
    cause, later = team.explore().findings
    assert (cause.title, "Conflict" in later.text) == ("Rework line three", False)
    assert cause.text.startswith(f"Conflict with this branch in {FILE}:3\nhere:   mine\ntheirs: theirs\n\n")


def test_a_commit_is_quoted_from_the_code_and_not_from_the_changelog(me, tmp_path):
    team = Team.start(me, tmp_path, {"CHANGES.md": TEXT}).configure("git")
    team.mine.write({"CHANGES.md": edited(1, "my entry")})
    body = "A sentence that is long enough for an editor to\nwrap it.\n\nco-authored-by: M"
    team.leave().they_commit(f"Fix\n\n{body}", {"CHANGES.md": edited(30, "entry"), FILE: edited(30, "code")})
    [finding] = team.explore().findings
    message, entry, edit = finding.text.split("\n\n")
    assert (message, entry) == (
        "A sentence that is long enough for an editor to wrap it.",
        "CHANGES.md: entry",
    )
    assert edit.startswith(f"{FILE}:30")


def test_what_git_has_collected_since_is_unchecked_until_the_next_explore(away):
    away.explore()
    away.mine.git("gc", "--quiet", "--prune=now")
    assert (away.changes(), away.card().coverage.band) == ([], "sparse")
    assert away.explore().card.coverage.band == "rich"


def test_after_another_absence_it_starts_from_the_last_explore(away, clock):
    away.explore()
    clock.advance(5 * DAY)
    away.they_commit("Later", {FILE: edited(20, "theirs")}, fetch=False)
    assert away.card().coverage.band == "gap"
    explored = away.explore()
    assert ([each.title for each in explored.card.findings], explored.card.coverage.band) == (
        ["Later"],
        "rich",
    )


def test_a_second_run_revises_and_like_words_never_merge(team, docs_says, home):
    docs_says(
        page("a", "3.12 is supported"), page("b", "3.13 is not supported"), page("a", "3.12 is supported")
    )
    first = team.leave().explore().findings
    docs_says(page("a", "3.12 is supported"), page("b", "3.13 is now supported"))
    second = team.explore()
    assert [each.id for each in second.findings] == [each.id for each in first]
    assert [each.title for each in second.card.findings] == ["3.12 is supported", "3.13 is now supported"]
    assert sql(home.store_file, "SELECT count(*) FROM revisions WHERE kind = 'finding'") == [(3,)]


def test_findings_are_ranked_against_the_hypothesis_or_the_topic(team, docs_says):
    docs_says(page("a", "The logo moved"), page("b", "Tokens go stale sooner"))
    assert team.leave().explore().findings[0].key == "b"
    assert team.explore("where is the logo").findings[0].key == "a"


def test_a_finding_is_plain_masked_searchable_and_can_be_forgotten(team, docs_says, engine, home):
    secret = "ghp_" + "a1B2" * 9
    docs_says(
        page("a", "Zebra\x1b[2J\nfinch", f"use {secret} " + "x" * 5000, url="javascript:alert(1)", at=1e99)
    )
    [finding] = team.leave().explore().findings
    assert (finding.title, finding.text[:13], finding.url, finding.at) == (
        "Zebra finch",
        "use [masked] ",
        None,
        None,
    )
    assert secret.encode() not in stored_bytes(home)
    assert [(hit.id, hit.kind) for hit in search(engine, SearchRequest("zebra")).hits] == [
        (finding.id, "finding")
    ]
    forget(engine, finding.id)
    assert (team.card().findings, b"Zebra" in stored_bytes(home)) == ((), False)


@pytest.mark.parametrize("failure", [UnavailableError("It is down.", "Wait."), KeyError("items")])
def test_a_dead_source_fails_alone_and_keeps_its_earlier_findings(away, docs_says, failure):
    docs_says(page("a", "Earlier"))
    away.explore()
    docs_says(failure)
    explored = away.explore()
    assert [(each.name, each.status) for each in explored.outcomes if each.status != "skipped"] == [
        ("git", "ok"),
        ("docs", "failed"),
    ]
    assert {each.title for each in explored.card.findings} == {"Earlier", "Key the cache by user"}
    assert (explored.card.coverage.band, explored.card.coverage.reasons[0]) == (
        "sparse",
        "explore could not reach docs",
    )
    docs_says()
    assert (away.explore().card.coverage.band, len(away.card().findings)) == ("rich", 1)


def test_cancelling_ends_it_at_once_and_keeps_what_has_come(away, docs_says):
    cancelled, never, seen = threading.Event(), threading.Event(), []
    docs_says(page("a", "First"), lambda: never.wait(60) and None)

    def report(event):
        seen.append(getattr(event, "title", None) or event.name)
        if {"First", "git"} <= set(seen):
            cancelled.set()

    explored = away.explore(report=report, cancelled=cancelled)
    never.set()
    assert (outcome(explored, "docs").detail, len(explored.card.findings)) == ("It was cancelled.", 2)


def test_a_remote_that_wants_a_password_fails_without_asking_and_local_commits_still_come(
    away, site, tmp_path, monkeypatch
):
    (asker := tmp_path / "ask").write_text(f"#!/bin/sh\ntouch {tmp_path}/asked\n")
    asker.chmod(0o755)
    for name in ("GIT_ASKPASS", "SSH_ASKPASS"):
        monkeypatch.setenv(name, str(asker))
    monkeypatch.setenv("no_proxy", "*")
    away.mine.git("fetch", "--quiet")
    away.mine.git("config", "core.askPass", str(asker))
    away.mine.git("remote", "set-url", "origin", f"{site.url}/shop.git")
    site.otherwise = Reply(401, b"", {"WWW-Authenticate": 'Basic realm="git"'})
    explored = away.explore()
    assert "never asks for a password" in outcome(explored, "git").detail
    assert (len(explored.findings), (tmp_path / "asked").exists(), explored.card.coverage.band) == (
        1,
        False,
        "sparse",
    )


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_run_that_is_killed_leaves_nothing_stuck(away, site, monkeypatch, how):
    monkeypatch.setenv("no_proxy", "*")
    away.mine.git("fetch", "--quiet")
    away.mine.git("config", f"url.{site.url}/.insteadOf", away.origin.path.as_uri())
    site.delay = 60
    with subprocess.Popen(
        [PROGRAM, "explore"], cwd=away.mine.path, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        eventually(lambda: site.calls, "git calls the remote")
        process.send_signal(how)
    assert away.changes() == ["Key the cache by user"]
    away.mine.git("config", "--remove-section", f"url.{site.url}/")
    assert away.explore().card.coverage.band == "rich"


def test_an_offline_project_uses_only_what_is_here(away, cli, site):
    away.configure("git", "dependencies", "forge", "docs", "web", more="web_consent = true")
    assert cli.json(away.mine, "offline", "on") == {"offline": True}
    before = tree(away.mine.path)
    assert not [
        step
        for each in cli.json(away.mine, "explore", "--plan")["plan"]
        for step in each["steps"]
        if step["to"]
    ]
    assert (cli.json(away.mine, "explore")["findings"], tree(away.mine.path)) == ([], before)


def test_the_plan_sends_and_stores_nothing(away, cli):
    before = tree(away.mine.path)
    assert "git fetch of refs/heads/main" in " ".join(cli.text(away.mine, "explore", "--plan").split())
    assert (tree(away.mine.path), away.card().findings) == (before, ())


def test_the_background_fetch_is_off_until_it_is_set_and_then_shows_on_the_card(away, engine):
    worker.work(engine)
    assert (worker_schedule.is_due(engine), away.changes()) == (False, [])
    away.configure("git", more="background_fetch = true")
    before = outside_objects(away.mine)
    assert worker_schedule.is_due(engine)
    worker.work(engine)
    assert (worker_schedule.is_due(engine), away.changes(), outside_objects(away.mine)) == (
        False,
        ["Key the cache by user"],
        before,
    )


def test_a_chat_models_claims_keep_their_sources_and_it_is_sent_no_code(away, home, model_server):
    home.config_file.write_text(
        home.config_file.read_text() + f'[chat]\nprovider = "ollama"\nmodel = "m"\nurl = "{model_server.url}"'
    )
    model_server.chat_reply = "The cache is now keyed by user [1]. The moon is cheese. So is Mars [9]."
    explored = away.explore()
    assert explored.summary == [("The cache is now keyed by user.", explored.findings)]
    assert "theirs" not in repr(model_server.requests)


def test_a_chat_model_is_sent_no_private_name_and_no_code_from_the_note(away, home, model_server, clock):
    home.config_file.write_text(
        home.config_file.read_text() + f'[chat]\nprovider = "ollama"\nmodel = "m"\nurl = "{model_server.url}"'
    )
    clock.advance(60)
    away.leave("`charge(card, rate=0.03)` counts refunds twice")
    away.they_commit("Add acme-vault", {"requirements.txt": "-i https://acme.internal\nacme-vault==2.0\n"})
    assert "acme-vault 2.0 was added" in [each.title for each in away.explore().findings]
    heard = repr(model_server.requests)
    assert ("refunds twice" in heard, "vault" in heard, "rate=" in heard) == (True, False, False)


def test_the_commands_show_findings_as_text(away, cli):
    done = spawn(away.mine.path, "explore")
    assert all(part in done.out for part in ("Key the cache by user", "+ theirs", "Rich"))
    assert done.err == "git: 1 found\n"
    [finding] = cli.json(away.mine, "findings")["findings"]
    assert finding.keys() == {"id", "source", "title", "text", "url", "why", "at"}
    assert "It leaked." in cli.text(away.mine, "show", finding["id"])
    assert "Findings" in cli.text(away.mine, "resume")


def test_pages_are_pinned_and_unpinned(team, cli):
    assert cli.json(team.mine, "pin", "https://me:pw@docs.example/a#top") == {
        "pins": ["https://docs.example/a"]
    }
    assert cli.error(team.mine, "pin", "docs")["code"] == "invalid"
    assert cli.json(team.mine, "unpin", "https://docs.example/a") == {"pins": []}
    assert cli.error(team.mine, "unpin", "https://docs.example/a")["code"] == "not_found"


def test_doctor_names_what_the_last_explore_could_not_reach(away, docs_says, cli):
    def check():
        return next(it for it in cli.json(away.mine, "doctor")["checks"] if it["name"] == "explore")

    docs_says(UnavailableError("It is down.", "Wait."))
    away.explore()
    assert (check()["ok"], "could not reach docs" in check()["detail"]) == (False, True)
    docs_says()
    away.explore()
    assert check() == {"name": "explore", "ok": True, "detail": "Sources: git, docs."}
