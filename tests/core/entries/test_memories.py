from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from tests.support.journals import Journal
from tests.support.repos import Repo
from wherewasi.entries import read
from wherewasi.entries.memories import restore, versions
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.text import DAY
from wherewasi.store import journal


def year(number):
    return datetime(number, 1, 1, tzinfo=UTC).timestamp()


def values(notes, query="queue", **filters):
    [hit] = notes.search(query, **filters).hits
    return [hit.text, *(each.text for each in hit.earlier)]


@pytest.fixture
def queue(notes):
    ids = {
        notes.remember(text, at=year(number), about=about, attribute=attribute)
        for text, number, about, attribute in (
            ("Redis", 2024, "shop", "job_queue"),
            ("Kafka", 2025, "Shop", "Job queue"),
            ("cron", 2023, "ＳＨＯＰ", "job-queue"),
        )
    }
    [only] = ids
    return only


def test_the_words_are_kept_as_they_are_but_for_secrets(notes, engine):
    text = "  <b>Tabs</b>\tand -> arrows\r\n\x1b[31mstay 🕘\n"
    assert read.show(engine, notes.remember(text)).memory.text == text
    secret = "ghp_" + "a1B2" * 9
    assert read.show(engine, notes.remember(f"use {secret}", tags=(secret,))).memory.tags == ("[masked]",)
    assert notes.texts("use") == ["use [masked]"]


def test_a_facts_present_value_is_the_latest_in_effect_and_not_the_last_written(notes, queue):
    assert values(notes) == ["Kafka", "Redis", "cron"]


def test_an_earlier_value_leads_to_the_present_one(notes, queue):
    [hit] = notes.search("redis").hits
    assert (hit.text, hit.passage.label, hit.passage.text) == ("Kafka", "earlier", "Redis")


def test_as_of_gives_the_value_that_held_then(notes, queue):
    assert values(notes, as_of=year(2024) + DAY) == ["Redis", "cron"]
    assert notes.texts("queue", as_of=year(2022)) == []


def test_a_fact_is_per_scope_and_c_is_not_c_sharp(notes, queue):
    others = [notes.remember("SQS", about="shop", attribute="job queue", everywhere=True)]
    others += [notes.remember("ok", about=name, attribute="style") for name in ("C", "C#", "C++")]
    assert len({queue, *others}) == 5


def test_saying_a_fact_again_adds_nothing(notes, engine):
    [only] = {notes.remember("Kafka", about="shop", attribute="queue") for _ in range(2)}
    assert len(versions(engine, only)[1]) == 1


def test_a_new_value_keeps_the_labels_that_it_does_not_give(notes, engine):
    first = notes.remember("Use Redis", type="Decision", tags=("infra",), source="a call")
    assert notes.remember("Use Kafka", supersedes=first[-8:], entities=("Kafka",)) == first
    memory = read.show(engine, first).memory
    assert (memory.type, memory.tags, memory.entities, memory.source) == (
        "decision",
        ("infra",),
        ("Kafka",),
        None,
    )
    assert values(notes, "redis") == ["Use Kafka", "Use Redis"]


def test_a_plain_memory_can_become_a_fact(notes):
    first = notes.remember("The queue is Redis")
    notes.remember("The queue is Kafka", supersedes=first, about="shop", attribute="queue")
    assert notes.remember("The queue is SQS", about="shop", attribute="queue") == first


def test_a_value_said_now_wins_after_the_clock_went_back(notes, clock):
    notes.remember("Redis", about="shop", attribute="queue")
    clock.advance(-DAY)
    notes.remember("Kafka", about="shop", attribute="queue")
    assert values(notes) == ["Kafka", "Redis"]


def test_a_fact_is_one_result_after_two_projects_that_had_it_are_joined(me, notes, engine, repo, tmp_path):
    other = Journal(engine, Repo.new(tmp_path / "copy"))
    other.remember("Kafka", at=year(2025), about="shop", attribute="queue")
    notes.remember("Redis", at=year(2024), about="shop", attribute="queue")
    for each in (repo, other.repo):
        each.git("remote", "add", "origin", "git@git.example:acme/shop.git")
        me.card(each)
    joined = Journal(engine, repo)
    assert values(joined) == ["Kafka", "Redis"]
    joined.remember("SQS", about="shop", attribute="queue")
    assert values(joined) == ["SQS", "Kafka", "Redis"]


def test_fields_from_a_later_release_survive_a_new_value(notes, engine):
    first = notes.remember("Redis")
    with engine.store.writing() as connection:
        known = journal.current(connection, first)
        journal.merge(connection, [replace(known, id="z" * 26, body={**known.body, "mood": "calm"})])
    notes.remember("Kafka", supersedes=first)
    assert read.show(engine, first).revision.body["mood"] == "calm"


def test_restore_says_the_value_before_again_and_keeps_the_history(notes, engine, queue):
    assert restore(engine, queue)[1].text == "Redis"
    assert values(notes) == ["Redis", "Kafka", "Redis", "cron"]
    restore(engine, queue, 3)
    listed = versions(engine, queue)[1]
    assert [each.text for each in listed] == ["Redis", "Kafka", "cron", "Redis", "cron"]
    assert [each.number for each in listed if each.current] == [5]


def test_restore_brings_back_a_note_that_was_marked_done(me, engine, repo):
    repo.write({"a.py": "x = 1\n"})
    saved = me.capture(repo, "idea")
    me.done(repo)
    assert [each.text for each in versions(engine, saved.id)[1]] == ["idea", "Done: idea"]
    restore(engine, saved.id)
    assert (me.note(repo), "+x = 1" in me.diff(saved)) == ("idea", True)


@pytest.mark.parametrize("number", [None, 0, 2])
def test_there_must_be_something_to_restore(notes, engine, number):
    with pytest.raises(NotFoundError):
        restore(engine, notes.remember("once"), number)


@pytest.mark.parametrize(
    ("text", "labels", "cause"),
    [
        (" \n", {}, "nothing to remember"),
        ("x" * 100_001, {}, "100,000 characters"),
        ("x", {"importance": 1.5}, "importance"),
        ("x", {"importance": float("nan")}, "importance"),
        ("x", {"attribute": "queue"}, "about"),
        ("x", {"tags": ("t" * 501,)}, "tag is over"),
        ("x", {"at": year(2999)}, "future"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_refused_with_its_cause(notes, text, labels, cause):
    with pytest.raises(InvalidError, match=cause):
        notes.remember(text, **labels)
    assert notes.texts("") == []


def test_only_a_memory_in_the_same_scope_can_be_superseded(me, notes, repo, queue):
    attempts = {
        "not a memory": {"supersedes": me.capture(repo, "idea").id},
        "belongs to a project": {"supersedes": queue, "everywhere": True},
        "is global": {"supersedes": notes.remember("everywhere", everywhere=True)},
        "another fact": {"supersedes": queue, "about": "shop", "attribute": "database"},
        "took effect on": {"supersedes": queue, "at": year(2020)},
    }
    for cause, options in attempts.items():
        with pytest.raises(InvalidError, match=cause):
            notes.remember("new", **options)
    with pytest.raises(NotFoundError):
        notes.remember("new", supersedes="nosuchid")


def test_as_of_judges_words_tags_and_age_by_the_value_that_held_then(notes):
    notes.remember("Redis", at=year(2024), about="shop", attribute="queue", tags=("old",))
    notes.remember("Kafka", about="shop", attribute="queue", tags=("new",))
    then = {"as_of": year(2025)}
    assert (notes.texts("kafka", **then), notes.search("kafka", **then).unmatched) == ([], ("kafka",))
    assert [notes.texts("queue", tags=(tag,), **then) for tag in ("old", "new")] == [["Redis"], []]
    assert notes.texts("queue", since=year(2024) + DAY, **then) == []


def test_a_bare_value_of_a_secret_attribute_is_masked(notes):
    notes.remember("hunter2Secret99", about="db", attribute="password")
    notes.remember("Twelve characters or more", about="site", attribute="password")
    assert set(notes.texts("password")) == {"[masked]", "Twelve characters or more"}
