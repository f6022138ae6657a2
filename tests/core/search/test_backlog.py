"""A search answers at once from the newest entries, however many wait for the index."""

import time

import pytest

from tests.support.journals import Journal
from tests.support.repos import Repo
from wherewasi.agents import memories
from wherewasi.projects.from_name import resolve_id
from wherewasi.search import keyword_index, worker_schedule


@pytest.fixture
def started(monkeypatch):
    """The workers that were asked for. None runs, so the backlog stays."""
    asked = []
    monkeypatch.setattr(worker_schedule, "start", asked.append)
    return asked


@pytest.fixture
def backlog(notes, monkeypatch):
    monkeypatch.setattr(keyword_index, "_SHORT_BACKLOG", 5)
    monkeypatch.setattr(keyword_index, "_NEWEST", 3)
    notes.remember_apart(*(f"queue {age}" for age in range(10)))
    return notes


def test_the_newest_are_searched_and_the_rest_are_counted(backlog, started):
    for _ in range(2):
        results = backlog.search("queue")
        assert sorted(hit.text for hit in results.hits) == ["queue 0", "queue 1", "queue 2"]
        assert "but not 7 others" in results.notices[0]
        assert results.coverage.reasons[-1] == "7 entries not yet searched"
    assert started


def test_a_note_that_is_written_meanwhile_is_found_at_once(backlog, started):
    backlog.search("queue")
    backlog.remember("zebrafinch", everywhere=True)
    assert backlog.texts("zebrafinch") == ["zebrafinch"]


def test_the_newest_are_those_of_the_project_that_is_searched(backlog, started, engine, tmp_path):
    other = Journal(engine, Repo.new(tmp_path / "other"))
    other.remember("an old queue", at=engine.now() - 86_400 * 100)
    assert other.texts("queue") == ["an old queue"]


def test_an_agent_gets_the_newest_memories_and_is_told_of_the_rest(backlog, started, engine, me, repo):
    for number in range(3):
        me.capture(repo, f"idea {number}")
    with engine.store.reading() as connection:
        resolved = resolve_id(connection, backlog.place.checkout.project.id)
    found = memories.search(engine, resolved, "queue", 10)
    assert (len(found.memories), "but not 10 others" in found.warning) == (3, True)


def test_a_few_large_entries_are_a_backlog_too(notes, started, monkeypatch):
    monkeypatch.setattr(keyword_index, "_BRIEF_CHARS", 1000)
    newest, *_ = notes.remember_apart(*(f"queue {age} " * 200 for age in range(3)))
    assert [hit.id for hit in notes.search("queue").hits] == [newest]


def test_the_worker_indexes_the_rest(backlog):
    deadline = time.monotonic() + 60
    while (results := backlog.search("queue")).notices and time.monotonic() < deadline:
        time.sleep(0.1)
    assert (len(results.hits), results.notices) == (10, ())
