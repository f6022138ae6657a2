"""A page of personal records from the hub: opened, and then merged into the journal."""

import json
import zlib
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.model.entries import PUT, Revision
from wherewasi.model.errors import UnavailableError
from wherewasi.model.snapshots import DIFF_BLOB
from wherewasi.store import blobs, bulk_import, journal, outbox
from wherewasi.sync import edits_after_forget, projects_and_branches
from wherewasi.sync.encryption import Ring
from wherewasi.sync.outgoing import FORMAT, WITHHELD


@dataclass
class Arrived:
    places: list[dict[str, Any]] = field(default_factory=list)
    revisions: dict[str, bulk_import.Packed] = field(default_factory=dict)
    texts: dict[str, bytes] = field(default_factory=dict)
    withheld: list[Revision] = field(default_factory=list)
    silent: list[Revision] = field(default_factory=list)
    unreadable: int = 0


def open_page(ring: Ring, records: list[dict[str, str]]) -> Arrived:
    """The slow part, before the journal's lock is taken."""
    arrived = Arrived()
    for record in records:
        if (packed := ring.open(record["payload"], record["id"])) is None:
            arrived.unreadable += 1
        elif (content := json.loads(zlib.decompress(packed)))["format"] > FORMAT:
            raise UnavailableError(
                "Another of your machines has a newer release of wherewasi.",
                "Upgrade this one. Nothing is lost.",
            )
        elif "place" in content:
            arrived.places.append(content["place"])
        else:
            _take(arrived, Revision(**content["revision"]), content["texts"])
    return arrived


def merge(connection: Connection, arrived: Arrived, now: float) -> bulk_import.Merged:
    projects_and_branches.take_in(connection, arrived.places, now)
    _lend_diffs(connection, arrived)
    thinned = outbox.thinned_among(connection, [each.entry_id for each in arrived.silent])
    unwanted = {each.id for each in arrived.silent if each.entry_id in thinned}
    wanted = [each for name, each in arrived.revisions.items() if name not in unwanted]
    if not (heads := [each.head for each in wanted]):
        return bulk_import.Merged()
    revived = edits_after_forget.entries_to_forget_again(connection, heads)
    merged = bulk_import.merge(connection, wanted, arrived.texts, from_hub=True)
    for entry_id in sorted(revived := revived | edits_after_forget.forget_again(connection, heads)):
        journal.forget(connection, entry_id, now)
    return replace(merged, erased=merged.erased + len(revived))


def _take(arrived: Arrived, revision: Revision, texts: dict[str, str]) -> None:
    arrived.revisions[revision.id] = bulk_import.pack(revision)
    arrived.texts.update(map(blobs.pack, texts.values()))
    if WITHHELD in revision.body.get("cuts", ()):
        arrived.withheld.append(revision)
    if revision.action == PUT and not revision.body.get("note"):
        arrived.silent.append(revision)


def _lend_diffs(connection: Connection, arrived: Arrived) -> None:
    """A snapshot that was revised on a machine which never had its diff must not lose that diff here."""
    chains = journal.histories(connection, {each.entry_id for each in arrived.withheld})
    for revision in arrived.withheld:
        own = next((it for it in reversed(chains.get(revision.entry_id, ())) if DIFF_BLOB in it.blobs), None)
        if own and (diff := blobs.load(connection, own.blobs[DIFF_BLOB])):
            body = {**revision.body, "snippet": own.body.get("snippet", []), "cuts": own.body.get("cuts", [])}
            body |= {name: own.body.get(name) for name in ("draft", "draft_source", "draft_once_passing")}
            whole = replace(revision, body=body, blobs={**revision.blobs, DIFF_BLOB: own.blobs[DIFF_BLOB]})
            arrived.revisions[revision.id] = bulk_import.pack(whole)
            arrived.texts.update([blobs.pack(diff)])
