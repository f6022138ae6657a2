"""The journal as the history window lists it: projects, their branches, and snapshots in order."""

from datetime import UTC, date, datetime

from msgspec import Struct

from wherewasi.model import snapshots
from wherewasi.model.places import Branch, Project
from wherewasi.model.snapshots import SnapshotSummary

_TRIGGER_LABELS = {
    snapshots.MANUAL: "on request",
    snapshots.FOCUS: "on leaving",
    snapshots.IDLE: "on going idle",
    snapshots.LOCK: "on locking",
    snapshots.SLEEP: "before sleep",
    snapshots.COMMIT: "on a commit",
    snapshots.BRANCH: "on leaving the branch",
    snapshots.CHECKOUT: "on checking out",
    snapshots.REBASE: "on a rebase",
    snapshots.CALENDAR: "before a meeting",
    snapshots.END_OF_DAY: "at the end of the day",
    snapshots.QUIT: "on quitting",
    snapshots.RECOVER: "before a recover",
    snapshots.DISCARD: "as work vanished",
    snapshots.AGENT: "between an agent's turns",
    snapshots.IMPORT: "imported",
    snapshots.MOVED: "note moved here",
}


class Scope(Struct, frozen=True):
    """One branch, one project, or with neither, everything."""

    project_id: str | None = None
    branch_id: str | None = None


class BranchLine(Struct, frozen=True):
    project: Project
    branch: Branch
    count: int
    last_at: float
    checkout_id: str | None
    """Where its newest snapshot was taken."""
    headline: str
    next: str | None
    drafted: bool
    ended: bool
    """Its name has gone to a later branch."""
    noted_at: float | None
    """When its live note was typed, which may be long after its snapshot."""

    @property
    def scope(self) -> Scope:
        return Scope(self.project.id, self.branch.id)

    @property
    def name(self) -> str:
        return self.branch.label + (" (earlier)" if self.ended else "")


class Step(Struct, frozen=True):
    moment: SnapshotSummary
    position: float
    branch_id: str
    has_note: bool

    @property
    def key(self) -> tuple[float, str]:
        """A timeline runs down from the greatest."""
        return self.position, self.moment.id


def local_time(moment: float) -> datetime:
    return datetime.fromtimestamp(moment, UTC).astimezone()


def full_date(day: date, today: date) -> str:
    """`Friday 14 March`, with the year if it is another."""
    return f"{day:%A} {day.day} {day:%B}" + ("" if day.year == today.year else f" {day.year}")


def day_name(day: date, today: date) -> str:
    return {0: "Today", 1: "Yesterday"}.get((today - day).days) or full_date(day, today)


def trigger_label(trigger: str, attended: bool) -> str:
    was_away = not attended and trigger != snapshots.AGENT
    return _TRIGGER_LABELS.get(trigger, trigger) + (", while you were away" if was_away else "")
