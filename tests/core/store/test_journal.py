import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from sqlalchemy import select

from tests.support.disk import sql, stored_bytes
from wherewasi.model.entries import FORGET, PERSONAL_SPACE, PUT, Revision
from wherewasi.store import blobs, journal, schema, snapshots
from wherewasi.store.database import Store

ENTRIES = ["a", "b", "c"]
BRANCHES = ["main", "fix"]
examples = settings(max_examples=40, deadline=None, database=None)


def revision(name, entry="a", stamp=1, action=PUT, kind="memory", body=None):
    return Revision(name, entry, PERSONAL_SPACE, stamp, action, kind, None, 1.0, "elsewhere", body or {})


def put(connection, now, entry="a", texts=None, **body):
    return journal.put(
        connection, entry, kind="memory", project_id=None, at=now, body=body, now=now, texts=texts
    )


@st.composite
def journals(draw):
    """Few entries and few stamps, so that ties and tombstones meet often."""
    json_values = st.recursive(st.none() | st.integers() | st.text(max_size=5), st.lists, max_leaves=3)
    parts = st.tuples(
        st.sampled_from(ENTRIES),
        st.integers(0, 4),
        st.sampled_from([PUT, PUT, PUT, FORGET]),
        st.sampled_from(["snapshot", "from-the-future"]),
        st.fixed_dictionaries(
            {"trigger": st.just("manual"), "branch_id": st.sampled_from(BRANCHES), "novel": json_values}
        ),
    )
    return [revision(f"r{number}", *each) for number, each in enumerate(draw(st.lists(parts, max_size=8)))]


@pytest.fixture(scope="module")
def store():
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder, "journal.db"))) as store:
        yield store


@pytest.fixture
def connection(engine):
    with engine.store.writing() as connection:
        yield connection


def contents(connection):
    return {
        "history": {entry: journal.history(connection, entry) for entry in ENTRIES},
        "current": {entry: journal.current(connection, entry) for entry in ENTRIES},
        "counts": [snapshots.count(connection, branch) for branch in BRANCHES],
        "cache": connection.execute(select(schema.entries).order_by("id")).all(),
    }


def merged(store, revisions, rebuild=False):
    """What an empty journal would hold after taking these in."""
    with store.writing() as connection, connection.begin_nested() as trial:
        journal.merge(connection, revisions)
        if rebuild:
            journal.rebuild_caches(connection)
        found = contents(connection)
        trial.rollback()
    return found


@examples
@given(journals(), st.data())
def test_merging_in_any_order_and_twice_over_gives_the_same_journal(store, revisions, data):
    assert merged(store, data.draw(st.permutations(revisions * 2))) == merged(store, revisions)


@examples
@given(journals())
def test_the_current_revision_is_the_greatest_after_the_last_tombstone_and_is_kept_whole(store, revisions):
    found = merged(store, revisions)
    for entry in ENTRIES:
        chain = [each for each in revisions if each.entry_id == entry]
        tombstones = [each for each in chain if each.action == FORGET]
        alive = [each for each in chain if all(each.stamp > tombstone.stamp for tombstone in tombstones)]
        assert found["current"][entry] == max(alive, key=lambda each: (each.stamp, each.id), default=None)
        assert {each.id for each in found["history"][entry]} == {each.id for each in alive + tombstones}


@examples
@given(journals())
def test_rebuilding_the_caches_changes_nothing(store, revisions):
    assert merged(store, revisions, rebuild=True) == merged(store, revisions)


def test_an_edit_beats_a_revision_from_a_machine_whose_clock_runs_fast(connection):
    journal.merge(connection, [revision("theirs", stamp=10**15, body={"text": "theirs"})])
    put(connection, now=5, text="mine")
    assert journal.current(connection, "a").body == {"text": "mine"}


def test_a_revision_after_a_tombstone_starts_afresh(connection):
    old = put(connection, now=5, text="old", extra="old", texts={"diff": "old"})
    journal.merge(connection, [revision("tombstone", stamp=old.stamp + 10, action=FORGET)])
    put(connection, now=1, text="new")
    current = journal.current(connection, "a")
    assert (current.body, current.blobs) == ({"text": "new"}, {})


def test_a_text_is_stored_once_and_goes_with_its_last_reference(connection):
    digest = put(connection, 1, "a", {"diff": "shared"}).blobs["diff"]
    put(connection, 1, "b", {"diff": "shared"})
    assert len(connection.execute(select(schema.pieces)).all()) == 1
    journal.merge(connection, [revision("one", "a", 10**6, FORGET)])
    assert blobs.load(connection, digest) == "shared"
    journal.merge(connection, [revision("two", "b", 10**6, FORGET)])
    assert blobs.load(connection, digest) is None


def test_a_tombstone_erases_the_content_from_the_file(me, engine, home, repo):
    repo.write({"a.py": "regretted code\n"})
    saved = me.capture(repo, "regretted note")
    with engine.store.writing() as connection:
        journal.merge(connection, [revision("tombstone", saved.id, 10**15, FORGET)])
    assert me.card(repo).snapshot_count == 0
    engine.close()
    assert b"regretted" not in stored_bytes(home)


def test_retiring_a_note_keeps_the_fields_that_a_newer_release_added(me, engine, repo):
    repo.write({"a.py": "x = 1\n"})
    saved = me.capture(repo, "idea")
    with engine.store.writing() as connection:
        mine = journal.current(connection, saved.id)
        newer = {
            "mood": "calm",
            "note": mine.body["note"] | {"voice": "memo.ogg"},
            "files": [mine.body["files"][0] | {"column": 7}],
        }
        journal.merge(connection, [replace(mine, id="newer", stamp=mine.stamp + 1, body=mine.body | newer)])
    me.done(repo)
    with engine.store.reading() as connection:
        body = journal.current(connection, saved.id).body
    assert body["note"]["retired_by"] == "done"
    assert (body["mood"], body["note"].get("voice"), body["files"]) == ("calm", "memo.ogg", newer["files"])


def test_the_card_is_the_same_after_lost_caches_are_rebuilt_across_joined_projects(
    me, engine, repo, tmp_path
):
    clone = repo.clone(tmp_path / "clone")
    me.capture(repo, "older")
    me.capture(clone, "newer")
    repo.git("remote", "add", "origin", str(repo.path))
    before = me.card(repo)
    sql(engine.store.path, "DELETE FROM entries")
    with engine.store.writing() as connection:
        journal.rebuild_caches(connection)
    after = me.card(repo)
    assert (after.snapshots, after.snapshot_count, after.hypothesis) == (before.snapshots, 2, "newer")
