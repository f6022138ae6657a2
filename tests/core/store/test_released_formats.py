"""Journals as releases wrote them. A dump is added for each new format, and none is ever edited."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.disk import sql, stored_bytes
from wherewasi.agents import memories, sessions
from wherewasi.card import load
from wherewasi.entries import read
from wherewasi.entries.forget import forget
from wherewasi.entries.memories import remember
from wherewasi.explore import prepare
from wherewasi.local_history.file_versions import versions_of
from wherewasi.model.memories import Memory
from wherewasi.model.search_results import Filters
from wherewasi.projects.from_name import ResolvedProject
from wherewasi.search.search_journal import SearchRequest, search
from wherewasi.store import schema

DUMPS = sorted(Path(__file__).with_name("released").glob("format-*.sql"))


def install(dump, home):
    home.data_dir.mkdir()
    with closing(sqlite3.connect(home.store_file)) as connection:
        connection.executescript(dump.read_text())


def test_todays_format_has_a_dump():
    assert DUMPS[-1].stem == f"format-{schema.VERSION}"


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_a_released_journal_opens_whole(dump, home, engine):
    install(dump, home)
    [shop] = read.list_projects(engine)
    assert (shop.project.name, shop.watched, shop.folders) == ("shop", True, [Path("/code/shop")])
    fix, main = (load.stored_card(engine, each.place) for each in load.recent_branches(engine, 5))
    assert (fix.hypothesis, fix.next, fix.snapshot_count) == ("stale cache", "log the key", 3)
    assert [(file.path, file.line) for file in fix.files] == [("cart.py", 2)]
    assert [each.summary for each in fix.meanwhile] == ["Commit: Sum the order"]
    assert "+    return order.sum" in read.show(engine, fix.snapshots[1].id).diff
    assert main.drafted
    assert [each.label for each in main.snapshots] == ["Done: a retired idea"]


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_a_released_journal_is_searched_and_can_forget(dump, home, engine):
    install(dump, home)
    [hit] = search(engine, SearchRequest("stale")).hits[:1]
    assert (hit.text, hit.project.name) == ("stale cache", "shop")
    forget(engine, hit.id)
    assert b"stale cache" not in stored_bytes(home)
    for backup in engine.store.backups():
        assert sql(backup, "SELECT count(*) FROM entries WHERE kind = 'snapshot'") == [(3,)]


@pytest.mark.parametrize("dump", DUMPS[1:], ids=lambda dump: dump.stem)
def test_released_memories_keep_their_values_and_their_key(dump, home, engine):
    install(dump, home)
    [hit] = search(engine, SearchRequest("message broker", Filters(tags=("infra",)))).hits
    assert (hit.text, [each.text for each in hit.earlier]) == ("The queue is Kafka", ["The queue is Redis"])
    place = load.recent_branches(engine, 1)[0].place
    assert remember(engine, Memory("SQS", about="shop", attribute="queue"), place).id == hit.id


@pytest.mark.parametrize("dump", DUMPS[2:], ids=lambda dump: dump.stem)
def test_a_released_explore_keeps_its_findings_and_the_projects_marks(dump, home, engine):
    install(dump, home)
    place = load.recent_branches(engine, 1)[0].place
    [finding] = (card := load.stored_card(engine, place)).findings
    assert (finding.text, finding.url) == ("Round once, at the end.", "https://example.com/totals")
    assert "explore could not reach forge" in card.coverage.reasons
    assert prepare.pins(engine, place.checkout.project) == ["https://example.com/guide"]
    assert prepare.offline(engine, place.checkout.project, None)


@pytest.mark.parametrize("dump", DUMPS[3:], ids=lambda dump: dump.stem)
def test_a_released_session_keeps_its_steps_items_and_insights(dump, home, engine):
    install(dump, home)
    place = load.recent_branches(engine, 1)[0].place
    assert load.stored_card(engine, place).agent.left_open() == [
        ("Round the total", "blocked"),
        ("Ask about tax", "open"),
    ]
    target = ResolvedProject(place.checkout.project, None)
    [session] = sessions.newest(engine, target, 5)
    assert (session.summary, session.decisions_made[0].text) == ("Summed the order", "Sum in cents")
    assert (session.links[0].kind, session.links[0].extras) == ("github_pr", {"number": 7})
    [insight] = memories.recent(engine, target, 5, ["session"])
    assert (insight["content"], insight["sessionId"]) == ("Floats drift in long orders", session.id)


@pytest.mark.parametrize("dump", DUMPS[5:], ids=lambda dump: dump.stem)
def test_released_versions_keep_their_patches(dump, home, engine):
    install(dump, home)
    [shop] = read.list_projects(engine)
    kept = versions_of(engine, shop.project.id, "tax.py")
    last_lines = [read.show(engine, each.id).diff.splitlines()[-1] for each in kept]
    assert last_lines == ["+rate_40 = 1600", "+rate_39 = 1521"]
