"""Projects and branches as they are synced. They change in place, so each new state is sent whole."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import asdict, replace
from sqlalchemy import Connection

from wherewasi.store import branches, outbox, read_all
from wherewasi.store.outbox import PlaceState
from wherewasi.transfer.export_merge import add_places
from wherewasi.transfer.export_reader import Archive, read_project
from wherewasi.transfer.export_records import BranchRecord
from wherewasi.transfer.export_writer import project_records
from wherewasi.transfer.import_validation import check


class ProjectChange(Struct, frozen=True):
    key: str
    state: PlaceState
    """What to remember once the hub has it."""
    content: dict[str, Any]


def changes(connection: Connection) -> list[ProjectChange]:
    """Projects first, since branches name them."""
    known, found = outbox.places(connection), []
    for content in _bundles(connection):
        before, digest = known.get(content["key"], PlaceState()), _digest(content)
        if digest != (before.heard or before.sent):
            found.append(ProjectChange(content["key"], PlaceState(digest, None, before.changes + 1), content))
    return found


def take_in(connection: Connection, bundles: list[dict[str, Any]], now: float) -> None:
    """By the rules of an import: what this machine's git has shown counts for more than what arrives."""
    known = outbox.places(connection) if bundles else {}
    for content in bundles:
        archive = Archive(
            projects={each["id"]: read_project(each) for each in content.get("projects", ())},
            branches={
                it["id"]: BranchRecord(**check(BranchRecord, it)) for it in content.get("branches", ())
            },
        )
        add_places(connection, archive, archive.branches, now)
    keys = {content["key"] for content in bundles}
    heard = {_digest(content) for content in bundles}
    # Where both agree there is nothing to send back. Where they do not, it is said once, and not argued.
    agreed = [
        each
        for each in (_bundles(connection) if bundles else ())
        if each["key"] in keys and _digest(each) in heard
    ]
    states = {it["key"]: replace(known.get(it["key"], PlaceState()), heard=_digest(it)) for it in agreed}
    outbox.save_places(connection, states)


def _bundles(connection: Connection) -> Iterator[dict[str, Any]]:
    """Each has all that it was joined to. Branches of one name go together, which says that they are two."""
    projects = defaultdict(list)
    for record in project_records(connection, read_all.project_ids(connection, None)):
        projects[record.merged_into or record.id].append(to_builtins(record))
    for project_id, records in projects.items():
        yield {"key": project_id, "projects": records}
    for project_id in projects:
        by_id = {it.id: it for it in branches.branches_in(connection, project_id)}
        namesakes = defaultdict(list)
        for branch in by_id.values():
            joint = by_id.get(branch.merged_into or branch.id, branch)
            namesakes[joint.name or joint.id].append(asdict(branch))
        for name, records in namesakes.items():
            yield {"key": _digest([project_id, name]), "branches": records}


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]
