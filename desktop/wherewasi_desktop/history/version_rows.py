"""Files and their versions as the window's rows."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from wherewasi.model.text import ago, brief_duration, one_line
from wherewasi.model.timeline import day_name, local_time
from wherewasi.model.versions import Version
from wherewasi_desktop.history.views.rows import Kind, Row


def file_rows(latest: Iterable[Version], now: float) -> list[Row]:
    """Make a row for each file, from its last version."""
    rows = []
    for version in latest:
        path, age = one_line(version.file.path), now - version.at
        key, place = (version.project_id, version.file.path), _place(version)
        rows.append(
            Row(
                Kind.DESTINATION, key, path, place, brief_duration(age), spoken=f"{path}. {place}, {ago(age)}"
            )
        )
    return rows


def version_rows(versions: Sequence[Version], marked_id: str, now: float) -> list[Row]:
    rows = []
    today, day = local_time(now).date(), None
    for version in versions:
        at, file, is_marked = local_time(version.at), version.file, version.id == marked_id
        if at.date() != day:
            day = at.date()
            rows.append(Row(Kind.DAY, day, day_name(day, today)))
        change = "Deleted" if file.status == "deleted" else f"+{file.added:,} -{file.removed:,}"
        title, place = f"{change} · marked" if is_marked else change, _place(version)
        spoken = f"{day_name(at.date(), today)} {at:%H:%M:%S}, {title}, {place}"
        rows.append(Row(Kind.STEP, version.id, title, place, f"{at:%H:%M}", is_marked, spoken=spoken))
    return rows


def _place(version: Version) -> str:
    return one_line(f"{PurePath(version.worktree).name} · {version.branch or 'detached HEAD'}")
