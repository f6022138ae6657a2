"""One active space: switching it, its backlog, and what happens when its model is missing."""

import signal
import subprocess
import sys

import pytest

from tests.support.commands import PROGRAM, spawn
from tests.support.desktop import eventually
from tests.support.disk import sql
from tests.support.journals import NO_MODEL, Journal
from tests.support.model_servers import ModelServer, Reply
from wherewasi import worker
from wherewasi.config import ModelSettings
from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, WherewasiError
from wherewasi.search import switch_model, worker_schedule
from wherewasi.search.reindex import reindex


def remember_many(notes, count):
    for number in range(count):
        notes.remember(f"note number {number}")


def vector_sizes(home):
    return sql(home.store_file, "SELECT length(vector), count(*) FROM vectors GROUP BY 1")


def wait_for_worker(engine):
    eventually(
        lambda: not (now := switch_model.status(engine)).backlog and not now.working, "the backlog to empty"
    )


@pytest.fixture
def embedded(notes, engine, model_server):
    notes.serve_from(model_server).remember("stale cache")
    reindex(engine)
    return notes


def test_saving_never_calls_the_model(me, notes, repo, model_server):
    notes.serve_from(model_server).remember("stale cache")
    me.capture(repo, "idea")
    assert model_server.requests == []


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ({"always": Reply(500, b"oops")}, "500"),
        ({"key": "another"}, "key"),
        ({"delay": 30}, "timed out"),
        ({"dimensions": 32}, "gave 32 numbers"),
        ({"always": Reply(200, b"<html>")}, "JSON"),
    ],
)
def test_a_provider_in_trouble_costs_only_the_meaning(
    embedded, engine, home, model_server, monkeypatch, trouble, cause
):
    monkeypatch.setattr(limits, "QUERY_EMBEDDING_SECONDS", 0.3)
    well = {name: getattr(model_server, name) for name in trouble}
    vars(model_server).update(trouble)
    embedded.remember("stale token")
    results = embedded.search("stale")
    assert (len(results.hits), results.by_meaning) == (2, False)
    assert results.notices[0].startswith("Searched by keyword only.")
    assert cause in results.notices[0]
    assert cause in switch_model.status(engine).problem

    asked = len(model_server.requests)
    embedded.search("stale again")
    assert len(model_server.requests) == asked, "a dead provider is left alone for a while"

    vars(model_server).update(well)
    assert worker_schedule.is_due(engine)
    worker.work(engine)
    assert vector_sizes(home) == [(64, 2)]
    assert (switch_model.status(engine).problem, worker_schedule.is_due(engine)) == (None, False)


def test_a_model_that_is_not_here_is_not_fetched_unasked(
    notes, engine, home, repo, tmp_path, model_server, monkeypatch
):
    notes.configure("").remember("stale cache")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_ENDPOINT", model_server.url)
    subprocess.run([sys.executable, "-m", worker.__name__, home.config_dir, home.data_dir], check=True)
    assert (switch_model.status(engine).problem, worker_schedule.is_due(engine)) == (None, False)

    searched = spawn(repo.path, "search", "stale")
    assert (searched.status, "stale cache" in searched.out, "keyword only" in searched.err) == (0, True, True)
    assert worker_schedule.is_due(engine), "once asked for, it is tried again"


def test_a_long_backlog_fills_in_behind_a_search(notes, engine, home, model_server):
    remember_many(notes.serve_from(model_server), 150)
    results = notes.search("note 7")
    assert results.hits[0].text == "note number 7"
    assert "150 passages can be found only by keyword" in results.notices[0]
    wait_for_worker(engine)
    assert (vector_sizes(home), notes.search("note 7").notices) == ([(64, 150)], ())


def test_the_backlog_goes_on_from_where_it_was_killed(notes, engine, home, repo, model_server):
    remember_many(notes.serve_from(model_server), 200)
    model_server.delay = 0.3
    with subprocess.Popen([PROGRAM, "reindex"], cwd=repo.path, stderr=subprocess.DEVNULL) as process:
        eventually(lambda: vector_sizes(home), "the first vectors")
        process.send_signal(signal.SIGKILL)
    [(_, done)] = vector_sizes(home)
    model_server.delay = 0
    assert 0 < reindex(engine).embedded == 200 - done
    assert vector_sizes(home) == [(64, 200)]


def test_a_switch_replaces_every_vector_and_keeps_the_users_comments(embedded, cli, engine, home, repo):
    embedded.configure(
        f"# mine\n{NO_MODEL}model = 'old'  # was this\n\n[attention]\naway_after = 60  # short\n"
    )
    with ModelServer(dimensions=48) as other:
        shown = cli.json(repo, "embeddings", "use", "openai", "--url", other.url, "--model", "big")
        assert (shown["provider"], shown["model"], shown["dimensions"]) == ("openai", "big", 48)
        wait_for_worker(engine)
        assert (vector_sizes(home), embedded.search("stale").by_meaning) == ([(48, 1)], True)
    assert all(comment in home.config_file.read_text() for comment in ("# mine", "60  # short"))


@pytest.mark.parametrize(
    "wanted", [{"provider": "ollama"}, {"provider": "local", "url": "", "model": "/no/such"}]
)
def test_a_switch_to_what_does_not_work_changes_nothing(embedded, engine, home, wanted):
    before = home.config_file.read_text()
    with ModelServer(always=Reply(404, {"error": "no such model"})) as other, pytest.raises(WherewasiError):
        switch_model.use(engine, ModelSettings(**{"url": other.url} | wanted))
    assert (home.config_file.read_text(), vector_sizes(home)) == (before, [(64, 1)])


def test_turning_it_off_and_on_keeps_the_vectors(embedded, engine, model_server):
    switch_model.use(engine, ModelSettings("off"))
    assert (embedded.search("stale").by_meaning, embedded.search("stale").notices) == (False, ())
    switch_model.use(engine, ModelSettings("ollama", "tiny", model_server.url))
    assert (switch_model.status(engine).embedded, switch_model.status(engine).backlog) == (1, 0)


@pytest.mark.parametrize("config", ["", '[embeddings]\nprovider = "olama"\nmodel = "tiny"\n'])
def test_settings_that_vanish_or_break_replace_no_vectors(embedded, engine, home, model_server, config):
    embedded.configure(config)
    model_server.requests.clear()
    results = embedded.search("stale")
    worker.work(engine)
    assert (len(results.hits), results.by_meaning, vector_sizes(home)) == (1, False, [(64, 1)])
    assert (
        f"`wherewasi embeddings use ollama --model tiny --url {model_server.url}` keeps them"
        in results.notices[0]
    )
    assert switch_model.status(engine).offer.command.startswith("wherewasi embeddings use local")
    assert model_server.requests == []


def test_a_key_that_appears_is_offered_and_not_used(notes, engine, monkeypatch):
    notes.configure("").remember("stale cache")
    assert switch_model.status(engine).offer is None
    monkeypatch.setenv("OPENAI_API_KEY", "a-key")
    shown = switch_model.status(engine)
    assert (shown.provider, shown.offer.command) == ("local", "wherewasi embeddings use openai")


def test_a_key_that_vanishes_is_answered_with_an_offer(notes, engine):
    notes.configure('[embeddings]\nprovider = "openai"\n')
    shown = switch_model.status(engine)
    assert (shown.provider, shown.offer.command) == ("openai", "wherewasi embeddings use local")


def test_another_model_under_the_same_name_is_noticed(embedded, home, repo, model_server):
    usual = model_server.vector
    model_server.vector = lambda text: usual(text)[::-1]
    with Engine(home) as later:
        Journal(later, repo).remember("more")
        with pytest.raises(InvalidError, match="no longer the model"):
            reindex(later)
        assert reindex(later, rebuild=True).embedded == 2


def test_old_snapshots_are_thinned_once_a_day_unasked(me, notes, engine, repo, clock):
    for number in range(3):
        repo.write({"a.py": f"x = {number}\n"})
        me.leave(repo)
    notes.configure(f"{NO_MODEL}[retention]\nthin_after_days = 30\n")
    worker.work(engine)
    assert (worker_schedule.is_due(engine), me.card(repo).snapshot_count) == (False, 3)
    clock.advance(40 * 86_400)
    assert worker_schedule.is_due(engine)
    worker.work(engine)
    assert (worker_schedule.is_due(engine), me.card(repo).snapshot_count < 3) == (False, True)


def test_a_secret_in_a_question_does_not_reach_the_provider(embedded, model_server):
    embedded.search("why is ghp_" + "a1B2" * 9 + " refused")
    assert model_server.embedded[-1] == "why is [masked] refused"


def test_a_search_mixes_in_no_vector_from_another_model(embedded, home, repo, model_server):
    usual = model_server.vector
    model_server.vector = lambda text: usual(text)[::-1]
    with Engine(home) as later:
        (journal := Journal(later, repo)).remember("more")
        assert "no longer the model" in journal.search("stale").notices[0]
        assert vector_sizes(home) == [(64, 1)]
        switch_model.use(later, ModelSettings("ollama", "tiny", model_server.url))
        assert reindex(later).embedded == 2


def test_a_text_that_the_server_refuses_holds_up_no_other(notes, engine, home, model_server):
    def answer(request, usual=model_server.answer):
        refused = any("poison" in text or len(text) > 300 for text in request.body["input"])
        return Reply(400, {"error": "input is too large"}) if refused else usual(request)

    model_server.answer = answer
    notes.serve_from(model_server).remember_apart("stale cache", "poison", "long " * 100, "other")
    assert reindex(engine).embedded == 4
    assert [notes.texts(word)[0][:6] for word in ("cache", "poison", "long")] == [
        "stale ",
        "poison",
        "long l",
    ]


def test_an_address_with_a_password_is_refused(notes, engine):
    with pytest.raises(InvalidError, match="no password"):
        switch_model.use(engine, ModelSettings("openai", "m", "http://bob:hunter2@127.0.0.1:9/v1"))


def test_a_model_that_loads_too_slowly_for_a_search_is_left_to_the_worker(
    embedded, engine, model_server, monkeypatch
):
    monkeypatch.setattr(limits, "QUERY_EMBEDDING_SECONDS", 0.05)
    monkeypatch.setattr(worker_schedule, "start", worker.work)
    model_server.delay = 0.3
    model_server.requests.clear()
    assert "timed out" in embedded.search("cache").notices[0]
    # The worker waited for its answer, although nothing was left to embed.
    assert len(model_server.requests) == 2
