"""The next page of personal records, sealed. Nothing in it means anything to the hub."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import asdict, replace
from sqlalchemy import Connection

from wherewasi.model import drafts, limits
from wherewasi.model.drafts import Draft
from wherewasi.model.entries import FORGET, PERSONAL_SPACE, Revision
from wherewasi.model.snapshots import DIFF_BLOB
from wherewasi.store import blobs, outbox
from wherewasi.store.outbox import PlaceState
from wherewasi.sync import projects_and_branches
from wherewasi.sync.encryption import Ring

FORMAT = 1
WITHHELD = "The diff was not synced."
TOO_LARGE = "The whole note was too large to sync."


@dataclass
class OutgoingPage:
    records: list[dict[str, Any]] = field(default_factory=list)
    places: dict[str, PlaceState] = field(default_factory=dict)
    until: int = 0
    """The last place in the outbox that it covers."""
    revisions: int = 0
    size: int = 0

    @property
    def is_full(self) -> bool:
        return self.size >= limits.SYNC_PAGE_BYTES or len(self.records) >= limits.SYNC_PAGE_RECORDS

    def add(self, record: dict[str, Any]) -> None:
        self.records.append(record)
        self.size += len(record["payload"])


def next_page(connection: Connection, ring: Ring, with_diffs: bool) -> OutgoingPage:
    page = OutgoingPage()
    for change in _while_room(page, projects_and_branches.changes(connection)):
        name = ring.tag(f"place {change.key} {change.state.sent} {change.state.changes}").hex()
        page.add(
            {"id": name, "entry": name, "stamp": 0, "payload": _sealed(ring, name, {"place": change.content})}
        )
        page.places[change.key] = change.state
    for place, revision in _while_room(page, outbox.oldest(connection, limits.SYNC_PAGE_RECORDS)):
        page.until = place
        if revision and revision.space_id == PERSONAL_SPACE:
            record = _record(connection, ring, revision if with_diffs else _without_diff(revision))
            if not _fits(record):
                record = _record(connection, ring, _without_blobs(revision))
            # The hub would refuse the whole page, and so hold up everything after it.
            if _fits(record):
                page.add(record)
                page.revisions += 1
    return page


def _while_room(page: OutgoingPage, offered: list[Any]) -> Iterator[Any]:
    for each in offered:
        if page.is_full:
            return
        yield each


def _without_diff(revision: Revision) -> Revision:
    """The snippet is a piece of the diff, and a draft may quote it."""
    if DIFF_BLOB not in revision.blobs and not revision.body.get("snippet"):
        return revision
    body = {**revision.body, "snippet": [], "cuts": [*revision.body.get("cuts", ()), WITHHELD]}
    files = body.get("files") or [{"path": "the code"}]
    plain = Draft(f"Editing {files[0]['path']}", drafts.EDITS)
    # Where a runner names only a file, the failing test's name is read from the diff.
    if body.get("draft_source") in (*drafts.FROM_THE_DIFF, drafts.FAILING_TEST):
        body |= {"draft": plain.text, "draft_source": plain.source}
    if (body.get("draft_once_passing") or {}).get("source") in drafts.FROM_THE_DIFF:
        body["draft_once_passing"] = asdict(plain)
    return replace(
        revision, body=body, blobs={role: it for role, it in revision.blobs.items() if role != DIFF_BLOB}
    )


def _without_blobs(revision: Revision) -> Revision:
    lighter = _without_diff(revision)
    return replace(
        lighter, body={**lighter.body, "cuts": [*lighter.body.get("cuts", ()), TOO_LARGE]}, blobs={}
    )


def _fits(record: dict[str, Any]) -> bool:
    return len(record["payload"]) <= limits.SYNC_RECORD_BYTES


def _record(connection: Connection, ring: Ring, revision: Revision) -> dict[str, Any]:
    name, entry = ring.tag(f"revision {revision.id}").hex(), ring.tag(f"entry {revision.entry_id}").hex()
    texts = {role: blobs.load(connection, digest) for role, digest in revision.blobs.items()}
    # The hub must order one entry's stamps to erase them, and need not learn the time from them.
    shift = int.from_bytes(ring.tag(f"stamp {revision.entry_id}")[:7])
    payload = _sealed(ring, name, {"revision": asdict(revision), "texts": texts})
    facts = {"id": name, "entry": entry, "stamp": revision.stamp + shift, "erases": revision.action == FORGET}
    return facts | {"payload": payload}


def _sealed(ring: Ring, name: str, content: dict[str, Any]) -> str:
    return ring.seal(zlib.compress(json.dumps({"format": FORMAT, **content}).encode(), 1), name)
