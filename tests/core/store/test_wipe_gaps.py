"""A large journal is not rewritten to erase an entry. The gaps in its pages are zeroed where they are."""

import random
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from tests.support.disk import sql
from wherewasi.entries.forget import forget
from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError
from wherewasi.search import keyword_index
from wherewasi.search.reindex import reindex
from wherewasi.store import erasure, search_documents, wipe_gaps
from wherewasi.store.database import Store

TRACE = b"brafinch"
COPY_OUT = (
    "import pathlib, sys; [sys.stdout.buffer.write(pathlib.Path(p).read_bytes()) for p in sys.argv[1:]]"
)


def on_disk(file):
    """Read by another process, since closing the file here would drop this one's locks on it."""
    paths = [each for each in (file, file.with_name(f"{file.name}-wal")) if each.exists()]
    return subprocess.check_output([sys.executable, "-c", COPY_OUT, *paths])


def wipe(file):
    return subprocess.run([sys.executable, "-m", wipe_gaps.__name__, file, "20"], check=False).returncode


def churned(file, page_size=4096, auto_vacuum=0):
    """Return an open database whose rows have moved between pages, and from which some were then deleted."""
    chance, connection = random.Random(0), sqlite3.connect(file, isolation_level=None)
    connection.executescript(
        f"PRAGMA page_size = {page_size}; PRAGMA auto_vacuum = {auto_vacuum}; PRAGMA journal_mode = WAL;"
        "PRAGMA secure_delete = ON; CREATE TABLE notes (text); CREATE INDEX by_text ON notes (text); BEGIN"
    )
    for number in chance.sample(range(6000), 6000):
        word = "zebrafinch" if number % 3 else "heron"
        # The long ones overflow, onto pages whose bytes look like any kind of header.
        text = f"{chance.random()} {word} " + "\2\5\n\r" * chance.choice([1, 5, 20] * 30 + [page_size // 2])
        connection.execute("INSERT INTO notes (rowid, text) VALUES (?, ?)", (number, text))
    connection.execute("DELETE FROM notes WHERE text LIKE '%zebrafinch%'")
    connection.execute("COMMIT")
    connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return connection


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(erasure, "_QUICKLY_REWRITTEN_BYTES", 0)
    monkeypatch.setattr(search_documents, "_MERGED_PAGES", 3)
    monkeypatch.setattr(Store, "rewrite", lambda _: pytest.fail("it was rewritten"))


@pytest.mark.parametrize("page_size", [512, 4096, 65536])
def test_what_secure_delete_misses_goes_and_every_row_stays(tmp_path, page_size):
    with closing(churned(file := tmp_path / "a.db", page_size)) as connection:
        rows = connection.execute("SELECT rowid, text FROM notes").fetchall()
        assert TRACE in on_disk(file)
        assert wipe(file) == wipe_gaps.DONE
        assert TRACE not in on_disk(file)
    assert sql(file, "SELECT rowid, text FROM notes") == rows
    assert sql(file, "PRAGMA integrity_check") == [("ok",)]


def test_an_open_connection_does_not_write_its_cached_gaps_back(tmp_path):
    with closing(churned(file := tmp_path / "a.db")) as connection:
        connection.execute("PRAGMA cache_size = -50000")
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert wipe(file) == wipe_gaps.DONE
        connection.execute("UPDATE notes SET text = replace(text, 'heron', 'egret')")
        assert TRACE not in on_disk(file)


def test_a_file_with_pointer_maps_is_left_alone(tmp_path):
    churned(file := tmp_path / "a.db", auto_vacuum=2).close()
    before = on_disk(file)
    assert (wipe(file), on_disk(file)) == (wipe_gaps.UNSUITABLE, before)


def test_a_writer_beside_it_loses_nothing(tmp_path):
    churned(file := tmp_path / "a.db").close()
    written, stop = [], threading.Event()

    def write():
        with closing(sqlite3.connect(file, timeout=30, isolation_level=None)) as connection:
            connection.execute("PRAGMA wal_autocheckpoint = 5")
            while not stop.wait(0.002):
                written.append(text := f"{random.random()} owl")
                connection.execute("INSERT INTO notes VALUES (?)", (text,))

    (writer := threading.Thread(target=write)).start()
    statuses = {wipe(file) for _ in range(10)}
    stop.set()
    writer.join()
    assert statuses == {wipe_gaps.DONE}
    assert sql(file, "SELECT text FROM notes WHERE text LIKE '%owl'  ORDER BY rowid") == [
        (it,) for it in written
    ]
    assert sql(file, "PRAGMA integrity_check") == [("ok",)]


def test_a_forgotten_entry_leaves_the_rows_the_index_and_the_vectors(large, notes, engine, model_server):
    notes.serve_from(model_server)
    chance, doomed = random.Random(2), []
    for number in range(300):
        notes.remember(" ".join(str(chance.random()) for _ in range(chance.randrange(1, 30))))
        if number % 60 == 0:
            doomed.append(notes.remember(f"the zebrafinch merger {number}", tags=("zebrafinch",)))
            reindex(engine)
    reindex(engine)
    file = engine.store.path
    vectors = sql(file, "SELECT vector FROM vectors")
    for each in doomed:
        forget(engine, each)
    gone = set(vectors) - set(sql(file, "SELECT vector FROM vectors"))
    stored = on_disk(file)
    assert gone
    assert not [trace for (trace,) in [(TRACE,), *gone] if trace in stored]
    assert sql(file, "PRAGMA integrity_check") == [("ok",)]
    assert sql(file, "INSERT INTO search_words (search_words) VALUES ('integrity-check')") == []


def test_the_words_go_even_if_more_are_indexed_between_the_steps(large, notes, engine, monkeypatch):
    notes.remember(" ".join(f"n{number}" for number in range(9000)))
    doomed, merge_some, steps = notes.remember("zebrafinch"), search_documents._merge_some, []
    keyword_index.catch_up(engine.store)

    def index_meanwhile(store, pages):
        if len(steps) < 6:
            steps.append(notes.remember(f"heron {len(steps)}"))
            keyword_index.catch_up(store)
        return merge_some(store, pages)

    monkeypatch.setattr(search_documents, "_merge_some", index_meanwhile)
    forget(engine, doomed)
    assert len(notes.texts("heron")) == len(steps) > 1
    assert TRACE not in on_disk(engine.store.path)


def test_a_reader_that_holds_the_old_text_is_reported(large, notes, engine, monkeypatch):
    doomed = notes.remember("zebrafinch")
    with monkeypatch.context() as patch, engine.store.reading():
        patch.setattr(limits, "STORE_WAIT_SECONDS", 0.6)
        with pytest.raises(UnavailableError, match="another program is reading"):
            forget(engine, doomed)
    erasure.finish(engine.store)
    assert TRACE not in on_disk(engine.store.path)
