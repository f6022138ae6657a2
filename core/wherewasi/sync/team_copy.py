"""This machine's copy of a team: a journal of its own, so that nothing personal can mix with it."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from msgspec.structs import asdict
from sqlalchemy import Connection

from wherewasi.engine import Engine
from wherewasi.model.checkpoint import CHECKPOINT
from wherewasi.model.entries import Revision
from wherewasi.model.errors import UnavailableError
from wherewasi.model.teams import MEMBER, TEAM
from wherewasi.store import (
    bulk_import,
    erasure,
    journal,
    meta,
    outbox,
    read_all,
    team_checkpoints,
    team_erasure,
)
from wherewasi.store.outbox import Bookmark
from wherewasi.system.home import Home

_ACKNOWLEDGED = 100


class Replica:
    def __init__(self, owner: Engine, team_id: str) -> None:
        self.id = team_id
        self.engine = Engine(owner.home, owner.now, _file(owner.home, team_id))
        """Searches this team as the user's own engine searches their journal."""

    @property
    def name(self) -> str:
        root = self.current(self.id)
        return str(root.body["name"]) if root else ""

    @property
    def synced_at(self) -> float | None:
        with self.engine.store.reading() as connection:
            return float(at) if (at := meta.read(connection, meta.SYNCED_AT)) else None

    @property
    def bookmark(self) -> Bookmark:
        with self.engine.store.reading() as connection:
            return outbox.bookmark(connection, meta.TEAM_BOOKMARK) or Bookmark()

    def current(self, entry_id: str) -> Revision | None:
        with self.engine.store.reading() as connection:
            return journal.current(connection, entry_id)

    def history(self, entry_id: str) -> list[Revision]:
        """The oldest first."""
        with self.engine.store.reading() as connection:
            return journal.history(connection, entry_id)

    def listed(self, kind: str) -> list[Revision]:
        """The one that was revised last comes last."""
        with self.engine.store.reading() as connection:
            return journal.currents(connection, kind)

    def take_page(self, asked: Bookmark, page: dict[str, Any]) -> int:
        """Returns how many entries are new or changed. Another process may be reading the same pages."""
        arrived = self._packed(page["records"])
        with self.engine.store.writing() as connection:
            merged = _merge(connection, arrived, self.engine.now())
            mark = outbox.bookmark(connection, meta.TEAM_BOOKMARK) or Bookmark()
            if meta.read(connection, meta.TEAM_ERASED_TO) != mark.cursor:
                team_erasure.erase_replaced(connection, None)
            if mark.cursor == asked.cursor:
                meta.save(connection, meta.TEAM_ERASED_TO, page["cursor"])
                ahead = tuple(it for it in mark.acknowledged if page["more"] or it not in asked.acknowledged)
                outbox.save_bookmark(connection, Bookmark(page["cursor"], ahead), meta.TEAM_BOOKMARK)
            if not page["more"]:
                meta.save(connection, meta.SYNCED_AT, repr(self.engine.now()))
        return merged.added + merged.revised

    def take_written(self, answer: dict[str, Any]) -> None:
        """Our own write. Its position is checked at the next sync, in case the hub has lost it."""
        if arrived := self._packed(answer["records"]):
            with self.engine.store.writing() as connection:
                _merge(connection, arrived, self.engine.now())
                mark = outbox.bookmark(connection, meta.TEAM_BOOKMARK) or Bookmark()
                ahead = (*mark.acknowledged, answer["acknowledged"])[-_ACKNOWLEDGED:]
                outbox.save_bookmark(connection, Bookmark(mark.cursor, ahead), meta.TEAM_BOOKMARK)

    def finish_erasing(self) -> None:
        """Get what the team has erased out of the file's free pages, its log and its search index."""
        # The hub has all that the copy from before an upgrade had, and no tombstone would reach into that.
        for backup in self.engine.store.backups():
            with suppress(OSError):
                backup.unlink()
        erasure.finish(self.engine.store, finished_by="wherewasi team timeline")

    def erase(self) -> None:
        """Empty the copy. Deleting its file is not enough, since another process may hold that open."""
        with self.engine.store.writing() as connection:
            team_erasure.erase_everything(connection)
        with suppress(UnavailableError):
            self.finish_erasing()

    def payloads(self) -> Iterator[str]:
        """As the hub sent them. Who is in the team comes first, since the hub asks that before the rest."""
        yield from (json.dumps(asdict(each)) for kind in (TEAM, MEMBER) for each in self.listed(kind))
        with self.engine.store.reading() as connection:
            yield from (json.dumps(asdict(each)) for each in read_all.every_revision(connection, None))

    def rewind(self, acknowledged: str) -> None:
        with self.engine.store.writing() as connection:
            outbox.save_bookmark(connection, Bookmark("", (acknowledged,)), meta.TEAM_BOOKMARK)

    def _packed(self, records: Sequence[dict[str, str]]) -> list[bulk_import.Packed]:
        return [bulk_import.pack(Revision(**json.loads(each["payload"]))) for each in records]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.close()


def _merge(connection: Connection, arrived: Sequence[bulk_import.Packed], now: float) -> bulk_import.Merged:
    checkpoints = {each.head.entry_id for each in arrived if each.head.kind == CHECKPOINT}
    team_checkpoints.record_arrivals(connection, checkpoints, now)
    merged = bulk_import.merge(connection, arrived, {})
    if arrived:
        team_erasure.erase_replaced(connection, {each.head.entry_id for each in arrived})
    return merged


def discard(home: Home, team_id: str) -> None:
    for file in home.data_dir.glob(f"{_file(home, team_id).stem}*"):
        with suppress(OSError):  # Windows deletes no file that another process has open
            file.unlink()


def _file(home: Home, team_id: str) -> Path:
    """The id is the hub's word, and becomes part of a path."""
    if not re.fullmatch("[0-9a-z]{26}", team_id):
        raise UnavailableError("The hub sent an invalid id for a team.", "Tell its operator.")
    return home.data_dir / f"team-{team_id}.db"
