"""A journal of format 0005, which stored each diff whole, with a diff that grows by a line a snapshot."""

import sqlite3
from contextlib import closing
from pathlib import Path

from wherewasi.engine import Engine
from wherewasi.model.ids import derived_id
from wherewasi.model.patches import new_file_patch
from wherewasi.store import blobs, journal

_DUMP = Path(__file__).parents[1] / "core/store/released/format-0005.sql"
_FILES = 10


def growing_diff(number, lines):
    def text(file):
        count = lines + (number if file == _FILES - 1 else 0)
        return "".join(
            f"total_{file}_{line} = add({derived_id(str(file), str(line))!r})\n" for line in range(count)
        )

    return "".join(new_file_patch(f"part{file}.py", text(file), "100644") for file in range(_FILES))


def install_old_diffs(home, count, lines):
    """Return each added snapshot's diff's hash, by the snapshot's id."""
    home.data_dir.mkdir(exist_ok=True)
    hashes = {}
    with closing(sqlite3.connect(home.store_file)) as old, old:
        old.executescript(_DUMP.read_text())
        model, branch = old.execute("SELECT id, branch_id FROM entries WHERE trigger = 'commit'").fetchone()
        for number in range(count):
            name = derived_id("old", str(number))
            hashes[name], packed = blobs.pack(growing_diff(number % 300, lines) + f"+round {number}\n")
            old.execute("INSERT INTO blobs VALUES (?, ?)", (hashes[name], packed))
            old.execute("INSERT INTO revision_blobs VALUES (?, 'diff', ?)", (name, hashes[name]))
            at = 1_700_000_000 + number
            _copy(old, "revisions", "entry_id", model, id=name, entry_id=name, at=at)
            _copy(old, "entries", "id", model, id=name, revision_id=name, at=at, position=at)
        old.execute(
            "UPDATE branch_tallies SET snapshots = snapshots + ? WHERE branch_id = ?", (count, branch)
        )
    return hashes


def stored_diffs(home):
    """Return the same from the journal as it is now, hashing each diff anew."""
    with Engine(home) as engine, engine.store.reading() as connection:
        added = [each for each in journal.currents(connection, "snapshot") if each.id == each.entry_id]
        return {each.id: blobs.hash_of(blobs.load(connection, each.blobs["diff"])) for each in added}


def _copy(database, table, key, model, **changes):
    found = database.execute(f"SELECT * FROM {table} WHERE {key} = ?", (model,))
    row = dict(zip((column[0] for column in found.description), found.fetchone(), strict=True)) | changes
    database.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", list(row.values()))
