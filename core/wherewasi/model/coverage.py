"""The coverage band, which answers "can I trust this card?" and always says why."""

from dataclasses import dataclass

from wherewasi.model.text import HOUR, ago, counted, duration

RICH = "rich"
SPARSE = "sparse"
GAP = "gap"

METER_SEGMENTS = 5
STALE_SECONDS = 48 * HOUR
MANY_COMMITS = 3
MANY_LINES = 200


@dataclass(frozen=True)
class Coverage:
    band: str
    reasons: tuple[str, ...]

    @property
    def segments(self) -> int:
        """How much of the meter is filled, so that colour is not the only signal."""
        return {RICH: METER_SEGMENTS, SPARSE: 3, GAP: 1}[self.band]


@dataclass(frozen=True)
class WorkSince:
    commits: int = 0
    lines: int = 0


@dataclass(frozen=True)
class OutsideChanges:
    """What is known of the world beyond this checkout."""

    unseen: int = 0
    """Changes that concern the user."""
    unreached: tuple[str, ...] = ()
    """The sources that the last explore could not reach."""
    unchecked: bool = False
    fetch_age: float | None = None


def judge(
    *,
    snapshot_age: float | None,
    note_age: float | None,
    work: WorkSince,
    outside: OutsideChanges = OutsideChanges(),
) -> Coverage:
    """Choose a card's band, with its reasons.

    `snapshot_age` is from the last snapshot or explore to this return. `note_age` is None for a draft.
    """
    if snapshot_age is None:
        return Coverage(GAP, ("no snapshot on this branch yet",))
    gaps = []
    if outside.unseen:
        gaps.append(f"{counted(outside.unseen, 'change')} you have not looked at")
    if snapshot_age > STALE_SECONDS:
        gaps.append(f"{duration(snapshot_age)} since the last snapshot")
    doubts = list(_doubts(note_age, work))
    if outside.unreached:
        doubts.append(f"explore could not reach {', '.join(outside.unreached)}")
    if outside.unchecked:
        doubts.append("not everything could be checked")
    fetched = () if outside.fetch_age is None else (f"fetched {ago(outside.fetch_age)}",)
    if gaps or note_age is None or doubts:
        return Coverage(GAP if gaps else SPARSE, (*gaps, *doubts, *fetched))
    since = "little work since" if work.commits or work.lines else "no work since"
    return Coverage(RICH, (f"noted {ago(note_age)}, {since}", *fetched))


def _doubts(note_age: float | None, work: WorkSince) -> tuple[str, ...]:
    if note_age is None:
        return ("drafted from your work · add a note",)
    if work.commits >= MANY_COMMITS:
        return (f"{counted(work.commits, 'commit')} came after this note",)
    if work.lines >= MANY_LINES:
        return (f"{work.lines:,} changed lines came after this note",)
    return ()
