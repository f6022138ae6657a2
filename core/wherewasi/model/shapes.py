"""Cards and snapshots as the JSON that scripts rely on. Fields are only ever added."""

from datetime import UTC, datetime
from typing import Any

from wherewasi.model.cards import Card, Moment
from wherewasi.model.snapshots import SNAPSHOT, Snapshot


def iso_time(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).astimezone().isoformat(timespec="milliseconds")


def card_shape(card: Card) -> dict[str, Any]:
    return {
        "project": vars(card.place.checkout.project),
        "branch": card.place.branch.name,
        "state": card.state,
        "hypothesis": card.hypothesis,
        "next": card.next,
        "drafted": card.drafted,
        "away_seconds": card.away_seconds,
        "files": [vars(file) for file in card.files],
        "totals": vars(card.totals),
        "cuts": card.cuts,
        "snippet": [vars(line) for line in card.snippet],
        "meanwhile": [moment_shape(moment) for moment in card.meanwhile],
        "snapshot_count": card.snapshot_count,
        "snapshots": [moment_shape(moment) for moment in card.snapshots],
        "changes": [],
        "findings": [],
        "coverage": vars(card.coverage),
    }


def moment_shape(moment: Moment) -> dict[str, Any]:
    return vars(moment) | {"at": iso_time(moment.at)}


def snapshot_shape(snapshot: Snapshot) -> dict[str, Any]:
    note = snapshot.note
    return {
        "id": snapshot.id,
        "kind": SNAPSHOT,
        "at": iso_time(snapshot.at),
        "trigger": snapshot.trigger,
        "attended": snapshot.attended,
        "machine": snapshot.machine,
        "worktree": snapshot.worktree,
        "branch": snapshot.branch,
        "commit": snapshot.commit,
        "subject": snapshot.subject,
        "state": snapshot.state,
        "hypothesis": snapshot.typed_hypothesis,
        "next": note.next if note else None,
        "retired_by": note.retired_by if note else None,
        "draft": snapshot.draft,
        "files": [vars(file) for file in snapshot.files],
        "totals": vars(snapshot.totals),
        "cuts": snapshot.cuts,
    }
