"""Choosing the snapshots whose work the card must find somewhere."""

from collections.abc import Iterator

from sqlalchemy import Connection

from wherewasi.card.evidence import Evidence
from wherewasi.card.work.locate import SavedWork
from wherewasi.model.places import Place
from wherewasi.model.snapshots import DIFF_BLOB, DISCARD, RECOVER, Snapshot, SnapshotSummary
from wherewasi.store import blobs, journal, snapshots
from wherewasi.store.database import Store

_LATEST = 10


def work_since_cleared(store: Store, place: Place, evidence: Evidence) -> Iterator[SavedWork]:
    """Yield this checkout's newest snapshot, its last with changes, and those of discards.

    A note or Done clears the older ones. The newest comes first, and each is loaded only when it is wanted.
    """
    is_first, has_changes = True, False
    recovered: set[str] = set()
    for summary in _candidates(store, place, evidence):
        if summary.trigger not in (DISCARD, RECOVER) and (has_changes or not summary.attended):
            continue
        with store.reading() as connection:
            snapshot = snapshots.load(connection, summary.id)
        if snapshot is None or snapshot.checkout_id != place.checkout.id:
            continue
        recovered.update(file.path for file in snapshot.recovered)
        # Once work has been brought back, what the user does with it is ordinary editing.
        is_answered = has_changes and recovered.issuperset(snapshot.lost_paths)
        if snapshot.trigger == RECOVER or is_answered:
            continue
        if is_first or snapshot.totals.files:
            yield saved_work(store, place, snapshot, only_lost_files=has_changes or not summary.attended)
        is_first = False
        has_changes |= summary.attended and snapshot.totals.files > 0


def saved_work(store: Store, place: Place, snapshot: Snapshot, only_lost_files: bool = False) -> SavedWork:
    with store.reading() as connection:
        diff = diff_of(connection, snapshot)
    return SavedWork(snapshot, diff, snapshot.checkout_id == place.checkout.id, only_lost_files)


def _candidates(store: Store, place: Place, evidence: Evidence) -> Iterator[SnapshotSummary]:
    """Yield the latest snapshots since the last note or Done, and then every earlier discard and recovery."""
    noted = evidence.last_noted
    latest = evidence.summaries[:_LATEST]
    for summary in latest:
        if (noted and summary.id == noted.id) or summary.at <= evidence.done_at:
            return
        yield summary
    if evidence.count > len(latest):
        since = max(evidence.done_at, noted.order if noted else 0)
        with store.reading() as connection:
            earlier = snapshots.discards_and_recoveries(connection, place.branch.id, since)
        yield from (summary for summary in earlier if summary not in latest)


def diff_of(connection: Connection, snapshot: Snapshot) -> str:
    revision = journal.current(connection, snapshot.id) if snapshot.totals.files else None
    return (blobs.load(connection, revision.blobs.get(DIFF_BLOB)) if revision else None) or ""
