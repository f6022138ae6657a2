"""Filters, and the signals beside words and meaning."""

from datetime import datetime, timedelta

import pytest

from tests.support.journals import Journal
from tests.support.repos import Repo
from wherewasi.model.text import DAY, MINUTE


def ago(days):
    return (datetime.now().astimezone().replace(hour=12) - timedelta(days)).timestamp()


def test_a_search_is_of_one_project_and_what_is_global(notes, engine, tmp_path):
    other = Journal(engine, Repo.new(tmp_path / "billing"))
    notes.remember("deploy the shop")
    other.remember("deploy the billing")
    notes.remember("never deploy on Fridays", everywhere=True)
    assert {hit.where for hit in notes.search("deploy").hits} == {"shop · main", "global"}
    assert len(notes.search("deploy", project_id=None).hits) == 3
    assert notes.search("billing").unmatched == ("billing",)


def test_projects_that_turn_out_to_be_one_are_searched_as_one(me, notes, engine, repo, tmp_path):
    other = Journal(engine, Repo.new(tmp_path / "copy"))
    notes.remember("deploy from here")
    other.remember("deploy from there")
    assert len(notes.texts("deploy")) == 1
    for each in (repo, other.repo):
        each.git("remote", "add", "origin", "git@git.example:acme/shop.git")
        me.card(each)
    assert len(Journal(engine, repo).texts("deploy")) == 2


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"kinds": ("snapshot",)}, {"cache snapshot"}),
        ({"kinds": ("memory",)}, {"cache old", "cache new"}),
        ({"tags": ("#Perf Work",)}, {"cache old"}),
        ({"tags": ("perf work", "db")}, {"cache old", "cache new"}),
        ({"tags": ("perf",)}, set()),
        ({"since": ago(5)}, {"cache new", "cache snapshot"}),
        ({"as_of": ago(5)}, {"cache old"}),
        ({"branch": "nowhere"}, set()),
    ],
)
def test_filters(me, notes, repo, filters, expected):
    notes.remember("cache old", at=ago(10), tags=("perf work",))
    notes.remember("cache new", at=ago(2), tags=("db",))
    me.capture(repo, "cache snapshot")
    assert set(notes.texts("cache", **filters)) == expected


def test_an_entry_is_helped_by_what_was_written_just_before_it(notes):
    notes.remember("the webhook keeps failing", at=ago(30))
    notes.remember("a retry fixed it, after all that trouble", at=ago(30) + 5 * MINUTE)
    notes.remember("a retry fixed it", at=ago(3))
    found = notes.texts("webhook retry")
    assert found.index("a retry fixed it, after all that trouble") < found.index("a retry fixed it")


def test_a_named_author_leads(notes):
    notes.remember("retries need a limit and some jitter", author="Priya Nair", at=ago(20))
    notes.remember("retries: ask Priya", author="Sam", at=ago(2))
    assert notes.search("what did priya say about retries?").hits[0].author == "Priya Nair"


def test_a_common_word_in_an_authors_name_names_nobody(notes):
    notes.remember("checklist updated, with many other changes", author="release bot", at=ago(1))
    notes.remember_apart("release checklist", "release on Monday", "release notes", "release 2")
    assert notes.texts("release checklist")[0] == "release checklist"


def test_a_named_day_leads_and_its_words_are_not_missed(notes):
    notes.remember("flaky test", at=ago(1))
    notes.remember("flaky test in the cart, with more words", at=ago(5))
    weekday = datetime.fromtimestamp(ago(5)).astimezone().strftime("%A")
    results = notes.search(f"flaky test last {weekday}")
    assert ("cart" in results.hits[0].text, len(results.hits), results.unmatched) == (True, 2, ())


def test_a_named_month_leads(notes):
    for month in (2, 3, 4):
        notes.remember(f"flaky test {'x' * month}", at=datetime(2024, month, 15).astimezone().timestamp())
    assert notes.texts("flaky test in March")[0] == "flaky test xxx"


def test_a_question_that_is_only_a_time_lists_that_time(notes):
    notes.remember("then", at=ago(1))
    notes.remember("before", at=ago(2))
    notes.remember("now")
    results = notes.search("what was I working on yesterday?")
    assert ([hit.text for hit in results.hits], results.coverage.band) == (["then"], "rich")
    assert notes.search("what did I do in March 2001?").coverage.band == "gap"


def test_importance_and_then_age_settle_a_tie(notes, engine):
    now = engine.now()
    plain = [notes.remember("same words", at=now - days * DAY) for days in (400, 2)]
    vital = notes.remember("same words", at=now - 500 * DAY, importance=1)
    assert [hit.id for hit in notes.search("words").hits] == [vital, *reversed(plain)]


@pytest.mark.parametrize(
    ("query", "note"),
    [
        ("Friday", "Deploys freeze on Fridays"),
        ("what happens on Friday?", "Deploys freeze on Fridays"),
        ("today()", "The today() helper returns UTC"),
        ('"last 7 days"', "We keep the last 7 days of logs"),
        ("2024-03-15", "Migration 2024-03-15 added the index"),
    ],
)
def test_words_for_a_time_are_also_found_as_words(notes, query, note):
    notes.remember(note, at=ago(100))
    notes.remember_apart(*(f"other work {number}" for number in range(8)))
    results = notes.search(query)
    assert (results.hits[0].text, results.coverage.band) == (note, "rich")


def test_of_like_snapshots_the_one_from_the_named_time_is_shown(me, notes, repo, clock):
    repo.write({"notes.txt": "retry = backoff(3)\n"})
    then = me.leave(repo).snapshot
    clock.advance(20 * DAY)
    repo.write({"notes.txt": "retry = never\n"})
    me.leave(repo)
    assert [(hit.id, hit.similar) for hit in notes.search("retry 20 days ago").hits] == [(then.id, 1)]
