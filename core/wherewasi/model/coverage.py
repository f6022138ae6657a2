"""The coverage band, which answers "can I just carry on from this card?" and always says why.

It fails closed: a check that has not run counts against the card, so only a full set of passes is rich.
"""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from wherewasi.model.text import HOUR, ago, counted, duration
from wherewasi.model.work import DISCARDED, STASHED, Work, WorkSince

RICH = "rich"
SPARSE = "sparse"
GAP = "gap"

METER_SEGMENTS = 5
STALE_SECONDS = 48 * HOUR
MANY_COMMITS = 3
MANY_LINES = 200
MANY_FILES = 20


class Coverage(Struct, frozen=True):
    band: str
    reasons: tuple[str, ...]

    @property
    def segments(self) -> int:
        """Return how much of the meter is filled, so that colour is not the only signal."""
        return {RICH: METER_SEGMENTS, SPARSE: 3, GAP: 1}[self.band]


class Result(NamedTuple):
    """The best band that one check allows, and why."""

    band: str
    reason: str = ""


PASSED = Result(RICH)
NOT_RUN = Result(SPARSE, "not checked against git")
INCOMPLETE = Result(SPARSE, "not everything could be checked")
NO_SNAPSHOT = Coverage(GAP, ("no snapshot on this branch yet",))


class Checks(Struct, frozen=True, kw_only=True):
    """Every check behind the band, in the order that their reasons are given."""

    news: Result = NOT_RUN
    recency: Result = NOT_RUN
    conflicts: Result = NOT_RUN
    blockers: Result = NOT_RUN
    work_in_place: Result = NOT_RUN
    note: Result = NOT_RUN
    work_since_note: Result = NOT_RUN
    sources: Result = NOT_RUN


def judge(checks: Checks, fetch_age: float | None) -> Coverage:
    """Choose the band that the worst result allows."""
    results: list[Result] = list(asdict(checks).values())
    fetched = [] if fetch_age is None else [f"fetched {ago(fetch_age)}"]
    if all(each.band == RICH for each in results):
        return Coverage(RICH, (", ".join(each.reason for each in results if each.reason), *fetched))
    gaps = [each.reason for each in results if each.band == GAP]
    doubts = [each.reason for each in results if each.band == SPARSE]
    # What is known to be wrong says more than what is not known.
    doubts.sort(key=lambda reason: reason in (NOT_RUN.reason, INCOMPLETE.reason))
    return Coverage(GAP if gaps else SPARSE, tuple(dict.fromkeys((*gaps, *doubts, *fetched))))


def check_news(unseen: int, is_complete: bool) -> Result:
    if unseen:
        return Result(GAP, f"{counted(unseen, 'change')} you have not looked at")
    return PASSED if is_complete else INCOMPLETE


def check_recency(silence: float) -> Result:
    """Judge the time from the last snapshot or explore to this return."""
    return Result(GAP, f"{duration(silence)} since the last snapshot") if silence > STALE_SECONDS else PASSED


def check_conflicts(count: int, is_complete: bool) -> Result:
    if count:
        return Result(SPARSE, f"{counted(count, 'conflict')} to resolve")
    return PASSED if is_complete else INCOMPLETE


def check_blockers(count: int, is_complete: bool) -> Result:
    if count:
        return Result(SPARSE, f"{counted(count, 'blocker')} from your team")
    return PASSED if is_complete else INCOMPLETE


def check_work_in_place(work: Work | None) -> Result:
    if work is None:
        return INCOMPLETE
    if work.state == STASHED:
        return Result(SPARSE, "your work is in a stash")
    if work.state == DISCARDED:
        return Result(SPARSE, "your work was discarded")
    return Result(SPARSE, f"the work is {work.elsewhere}") if work.elsewhere else PASSED


def check_note(age: float | None) -> Result:
    """Judge the headline. `age` is None for a draft."""
    if age is None:
        return Result(SPARSE, "drafted from your work · add a note")
    return Result(RICH, f"noted {ago(age)}")


def check_work_since_note(work: WorkSince | None) -> Result:
    if work is None:
        return Result(SPARSE, "the work since this note cannot be measured")
    if work.undone_commits:
        return Result(SPARSE, f"{counted(work.undone_commits, 'commit')} undone since this note")
    if work.commits >= MANY_COMMITS:
        return Result(SPARSE, f"{counted(work.commits, 'commit')} came after this note")
    if work.lines >= MANY_LINES:
        return Result(SPARSE, f"{work.lines:,} changed lines came after this note")
    if work.unread_files >= MANY_FILES:
        return Result(SPARSE, f"{work.unread_files:,} files changed after this note")
    return Result(RICH, "no work since" if work == WorkSince() else "little work since")


def check_sources(unreached: Sequence[str]) -> Result:
    """Judge the sources of the last explore."""
    return Result(SPARSE, f"explore could not reach {', '.join(unreached)}") if unreached else PASSED
