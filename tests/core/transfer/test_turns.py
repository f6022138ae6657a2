"""A large import is written in short transactions, and one that is cut short is finished by the next."""

from types import SimpleNamespace

import pytest

from tests.support.disk import stored_bytes
from wherewasi.entries.forget_text import forget_text
from wherewasi.store import journal
from wherewasi.transfer import turns

LINES = [{"text": f"idea {number}", "kind": "snapshot", "at": "2025-03-14"} for number in range(7)]


@pytest.fixture
def between(monkeypatch):
    """Make each turn two revisions long, and do something in the pauses."""
    monkeypatch.setattr(turns, "_REVISIONS", 2)
    return lambda action: monkeypatch.setattr(turns, "time", SimpleNamespace(sleep=lambda _: action()))


def interrupt():
    raise KeyboardInterrupt


def test_another_writer_gets_in_between(me, other, repo, between):
    saved = []
    between(lambda: saved.append(me.remember(None, "meanwhile")))
    assert (me.take(LINES, repo).count, len(saved)) == (7, 3)
    between(lambda: saved.append(other.remember(None, "meanwhile")))
    assert (other.take(me.export()).count, len(saved)) == (10, 7)
    assert me.caches_are_true()
    assert other.caches_are_true()


def test_plain_lines_that_were_cut_short_are_finished_in_their_order(me, repo, between):
    between(interrupt)
    with pytest.raises(KeyboardInterrupt):
        me.take(LINES, repo)
    between(lambda: None)
    assert me.take(LINES, repo).count == 5
    positions = {
        each.body["note"]["hypothesis"]: each.body.get("position") or each.at for each in me.entries()
    }
    assert [positions[line["text"]] for line in LINES] == sorted(set(positions.values()))


def test_an_export_that_was_cut_short_has_whole_entries_and_is_finished(me, other, repo, between):
    entry_id = me.remember(repo, "first")
    for text in ("second", "third"):
        me.remember(repo, text, entry_id)
    me.take(LINES, repo)
    between(interrupt)
    with pytest.raises(KeyboardInterrupt):
        other.take(me.export())
    assert other.rows(f"SELECT count(*) FROM revisions WHERE entry_id = '{entry_id}'") in ([(0,)], [(3,)])
    between(lambda: None)
    other.take(me.export())
    assert (other.entries(), other.counts()) == (me.entries(), me.counts())


def test_an_erased_text_is_never_written_even_for_one_turn(me, engine, home, repo, between):
    me.remember(repo, "the zebrafinch")
    thinned = [me.remember(repo, f"zebrafinch {number}") for number in range(5)]
    old = me.export()
    with engine.store.writing() as connection:
        for entry_id in thinned:
            journal.drop(connection, entry_id)
    forget_text(engine, "zebrafinch")
    between(lambda: pytest.fail("it paused"))
    assert me.take(old).count == 5
    assert b"brafinch" not in stored_bytes(home)
