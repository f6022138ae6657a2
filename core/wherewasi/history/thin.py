"""Thinning old silent snapshots to the last of each day. Typed notes are never dropped."""

import time
from collections.abc import Callable

from msgspec import Struct
from sqlalchemy import Connection

from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.text import DAY
from wherewasi.store import journal, meta, retention

_BATCH = 100


class Thinned(Struct, frozen=True):
    count: int = 0
    bytes: int = 0
    """What the snapshots and their diffs took in the journal, which new entries now reuse."""
    before: float | None = None
    """None if everything is to be kept."""


def thin(
    engine: Engine,
    days: float | None = None,
    dry_run: bool = False,
    progress: Callable[[str, int, int], None] = lambda *_: None,
) -> Thinned:
    """`days` is the setting's unless given, and 0 keeps all. With nothing to drop, it writes nothing."""
    if not (days := engine.settings.thin_after_days if days is None else days):
        return Thinned()
    before = max(engine.now() - days * DAY, 0)
    with engine.store.reading() as connection:
        found = retention.surplus(connection, before)
        parts = (found[start : start + _BATCH] for start in range(0, len(found), _BATCH))
        batches = [silent for part in parts if (silent := retention.never_noted(connection, part))]
        total = sum(map(len, batches))
        if dry_run:
            return Thinned(total, retention.weight(connection, batches), before)
    count = freed = 0
    for batch in batches:
        if count:
            time.sleep(limits.STORE_PAUSE_SECONDS)
        with engine.store.writing() as connection:
            dropped = _drop(connection, batch, before)
        count, freed = count + dropped.count, freed + dropped.bytes
        progress("Thinning", count, total)
    return Thinned(count, freed, before)


def _drop(connection: Connection, batch: list[str], before: float) -> Thinned:
    # A note may have been typed onto one since they were chosen.
    silent = retention.never_noted(connection, batch)
    freed = retention.weight(connection, [silent])
    for entry_id in silent:
        journal.drop(connection, entry_id)
    if before > float(meta.read(connection, meta.THINNED_BEFORE) or 0):
        meta.save(connection, meta.THINNED_BEFORE, repr(before))
    return Thinned(len(silent), freed, before)
