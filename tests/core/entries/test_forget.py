import random
import sqlite3
from contextlib import closing

import pytest

from tests.support.disk import sql, stored_bytes
from wherewasi.entries import read
from wherewasi.entries.forget import forget
from wherewasi.model import limits
from wherewasi.model.errors import NotFoundError, UnavailableError
from wherewasi.search.reindex import reindex
from wherewasi.setup.doctor import run_checks
from wherewasi.store import erasure, journal

# The index holds stems, and shares the start of a term with the one before it.
TRACE = b"brafinch"


def back_up(home, version="0001"):
    backup = home.store_file.with_name(f"journal.format-{version}.db")
    with closing(sqlite3.connect(home.store_file)) as source, closing(sqlite3.connect(backup)) as target:
        source.backup(target)
    return backup


def test_nothing_is_left_in_the_file_the_index_or_the_vectors(notes, engine, home, model_server):
    notes.serve_from(model_server)
    chance, doomed = random.Random(2), []
    # Enough writing around them that SQLite moves their rows between pages.
    for number in range(400):
        notes.remember(" ".join(str(chance.random()) for _ in range(chance.randrange(1, 30))))
        if number % 80 == 0:
            doomed.append(notes.remember(f"the zebrafinch merger {number}", tags=("zebrafinch",)))
            reindex(engine)
    reindex(engine)
    assert TRACE in stored_bytes(home)
    for each in doomed:
        forget(engine, each)
    assert TRACE not in stored_bytes(home)
    assert sql(home.store_file, "SELECT count(*) FROM vectors") == [(400,)]
    assert not {hit.id for hit in notes.search("zebrafinch merger").hits} & set(doomed)


def test_earlier_values_go_too_and_the_fact_can_start_afresh(notes, engine, home):
    fact = notes.remember("zebrafinch", about="shop", attribute="mascot")
    notes.remember("heron", about="shop", attribute="mascot")
    notes.search("mascot")
    forget(engine, fact)
    assert TRACE not in stored_bytes(home)
    with pytest.raises(NotFoundError):
        read.show(engine, fact)
    notes.remember("owl", about="shop", attribute="mascot")
    assert [(hit.text, hit.earlier) for hit in notes.search("mascot").hits] == [("owl", ())]


def test_a_snapshot_goes_with_its_diff_and_the_card_falls_back(me, notes, engine, home, repo):
    me.capture(repo, "first idea")
    repo.write({"a.py": "zebrafinch = 1\n"})
    doomed = me.capture(repo, "about the zebrafinch")
    notes.search("zebrafinch")
    forget(engine, doomed.id)
    assert TRACE not in stored_bytes(home)
    assert (me.note(repo), me.card(repo).snapshot_count) == ("first idea", 1)


def test_copies_of_a_note_go_with_it(me, engine, home, repo):
    repo.write({"a.py": "x = 1\n"})
    doomed = me.capture(repo, "the zebrafinch")
    stepped = me.capture(repo, "-> log it")
    repo.git("switch", "--quiet", "-c", "fix")
    carried = me.leave(repo).snapshot
    assert me.note(repo) == "the zebrafinch"
    gone = forget(engine, doomed.id)
    assert TRACE not in stored_bytes(home)
    assert (gone.copies, set(gone.same_diff)) == (2, {stepped.id, carried.id})
    assert me.card(repo, "main").next == "log it"
    assert "+x = 1" in me.diff(carried)


def test_our_backups_lose_it_and_keep_the_rest(me, notes, engine, home, repo):
    me.capture(repo, "kept")
    repo.write({"a.py": "zebrafinch = 1\n"})
    doomed = me.capture(repo, "the zebrafinch")
    notes.search("zebrafinch")
    backup = back_up(home)
    forget(engine, doomed.id)
    assert TRACE not in stored_bytes(home)
    assert sql(backup, "SELECT hypothesis, snapshots FROM entries, branch_tallies") == [("kept", 1)]
    assert sql(backup, "SELECT count(*) FROM blobs") == [(0,)]


def test_a_backup_is_rewritten_again_only_if_it_holds_the_entry(notes, engine, home):
    first, second = notes.remember("heron"), notes.remember("zebrafinch")
    backup = back_up(home)
    forget(engine, first)
    before = backup.read_bytes()
    forget(engine, notes.remember("written after the backup"))
    assert backup.read_bytes() == before
    forget(engine, second)
    assert TRACE not in stored_bytes(home)


def test_a_backup_that_cannot_be_changed_is_named_and_the_job_stays_due(notes, engine, home):
    doomed = notes.remember("zebrafinch")
    (backup := back_up(home)).write_bytes(b"damaged zebrafinch" * 100)
    with pytest.raises(UnavailableError, match=backup.name):
        forget(engine, doomed)
    assert notes.texts("zebrafinch") == []
    backup.unlink()
    reindex(engine)
    assert (erasure.is_due(engine.store), TRACE in stored_bytes(home)) == (False, False)


def test_a_reader_that_holds_the_old_text_is_reported(monkeypatch, engine, home, request):
    monkeypatch.setattr(limits, "STORE_WAIT_SECONDS", 0.2)
    doomed = request.getfixturevalue("notes").remember("zebrafinch")
    with closing(sqlite3.connect(home.store_file, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM revisions").fetchall()
        with pytest.raises(UnavailableError, match="another program is reading"):
            forget(engine, doomed)
    reindex(engine)
    assert TRACE not in stored_bytes(home)


def test_one_that_was_killed_half_way_is_reported_and_finished(notes, engine, home, repo):
    doomed = notes.remember("zebrafinch")
    notes.search("zebrafinch")
    with engine.store.writing() as connection:
        journal.forget(connection, doomed, engine.now())
    assert [check.ok for check in run_checks(engine, repo.path) if check.name == "forget"] == [False]
    reindex(engine)
    assert TRACE not in stored_bytes(home)


def test_a_next_step_that_came_along_to_a_new_branch_goes_too(me, engine, home, repo):
    first = me.capture(repo, "idea")
    doomed = me.capture(repo, "-> call the zebrafinch")
    repo.git("switch", "--quiet", "-c", "fix")
    me.leave(repo)
    assert first.id in forget(engine, doomed.id).same_note
    assert TRACE not in stored_bytes(home)
    assert (me.note(repo), me.card(repo).next) == ("idea", None)


def test_a_snapshot_that_loses_an_inherited_hypothesis_keeps_its_own_long_step(me, engine, repo):
    doomed, step = me.capture(repo, "the zebrafinch"), "x" * 2500 + " the end"
    stepped = me.capture(repo, f"-> {step}")
    forget(engine, doomed.id)
    assert read.show(engine, stepped.id).long_note == f"-> {step}"
