"""What has been going on, across projects."""

from collections.abc import Iterable

from msgspec import Struct

from wherewasi.engine import Engine
from wherewasi.model.places import Project
from wherewasi.model.snapshots import Snapshot
from wherewasi.store import activity, place_names, snapshots
from wherewasi.store.activity import Happening, Mark


class Filed(Struct, frozen=True):
    snapshot: Snapshot
    project: Project


def recent(
    engine: Engine,
    most: int,
    before: Mark | None = None,
    project_id: str | None = None,
    notes_only: bool = False,
) -> list[Happening]:
    with engine.store.reading() as connection:
        return activity.newest(connection, most, before, project_id, notes_only)


def in_full(engine: Engine, entry_ids: Iterable[str]) -> list[Filed]:
    with engine.store.reading() as connection:
        found = [snapshot for each in entry_ids if (snapshot := snapshots.load(connection, each))]
        owners = place_names.projects_by_id(connection, {each.project_id for each in found})
    return [Filed(each, owners[each.project_id]) for each in found if each.project_id in owners]
