"""Everything that was read, kept on disk: nothing is filed before all is read, and then in order of time."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, UnavailableError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import one_line, shorten, well_formed
from wherewasi.transfer.br8n.folders import Folders
from wherewasi.transfer.br8n.items import Row, StagedEntry, Unreadable, read_item

_ITEMS_IN_A_BATCH = 900
_BYTES_IN_A_BATCH = 16 * limits.MIB
_WHERE_CHARS = 300


@dataclass
class Stage:
    _database: sqlite3.Connection
    folders: Folders = field(default_factory=Folders)
    count: int = 0
    unreadable: int = 0
    problems: list[str] = field(default_factory=list)
    """The first of the unreadable, each with its cause."""
    _sources: int = 0

    def take(self, rows: Iterable[Row | Unreadable], now: float) -> None:
        """What an earlier call brought is passed over, so give the database before its vault."""
        self._sources += 1
        for row in rows:
            if isinstance(row, Unreadable):
                self._refuse(row.where, row.cause)
                continue
            try:
                self._add(read_item(row, now), well_formed(row.where))
            except InvalidError as error:
                self._refuse(row.where, error.message)

    def batches(self) -> Iterator[list[StagedEntry]]:
        """The oldest first."""
        self._database.execute("CREATE INDEX by_time ON items (at, written_at)")
        batch: list[StagedEntry] = []
        held = 0
        for (packed,) in self._database.execute("SELECT item FROM items ORDER BY at, written_at, rowid"):
            batch.append(pickle.loads(packed))  # only what `_add` wrote, to a file that has no name
            held += len(packed)
            if len(batch) == _ITEMS_IN_A_BATCH or held > _BYTES_IN_A_BATCH:
                yield batch
                batch, held = [], 0
        if batch:
            yield batch

    def _add(self, item: StagedEntry, where: str) -> None:
        values = (item.entry_id, item.at, item.written_at, self._sources, where, pickle.dumps(item))
        if self._database.execute("INSERT OR IGNORE INTO items VALUES (?, ?, ?, ?, ?, ?)", values).rowcount:
            self.count += 1
            self.folders.learn(item)
            return
        query = "SELECT place FROM items WHERE id = ? AND source = ?"
        if twin := self._database.execute(query, (item.entry_id, self._sources)).fetchone():
            self._refuse(where, f"It has the id of {twin[0]}.")

    def _refuse(self, where: str, cause: str) -> None:
        self.unreadable += 1
        if len(self.problems) < limits.IMPORT_PROBLEMS:
            self.problems.append(f"{shorten(mask_secrets(one_line(where)), _WHERE_CHARS)}: {one_line(cause)}")


@contextmanager
def new_stage() -> Iterator[Stage]:
    try:
        with closing(sqlite3.connect("")) as database:  # a temporary file, which SQLite deletes
            database.execute("CREATE TABLE items (id TEXT UNIQUE, at, written_at, source, place, item)")
            yield Stage(database)
    except sqlite3.OperationalError as error:
        raise UnavailableError(
            f"Cannot keep what was read in the temporary folder: {error}.",
            "Free some space there, or set TMPDIR elsewhere, and import again.",
        ) from error
