"""When to ask: shortly before a meeting, and at the end of the day. It goes by the wall clock alone."""

from collections.abc import Iterable
from datetime import datetime, time, timedelta

from msgspec import Struct

from wherewasi.model.snapshots import CALENDAR, END_OF_DAY
from wherewasi.model.text import MINUTE

LEAD_SECONDS = 2 * MINUTE
# How long after the moment itself a nudge is still of use, to one whose machine slept through it.
_GRACE_SECONDS = {CALENDAR: MINUTE, END_OF_DAY: 10 * MINUTE}
_REMEMBERED = 50


class Reminder(Struct, frozen=True, order=True):
    at: float
    trigger: str
    ahead_of: float
    """When the meeting starts or the day ends."""

    @property
    def expires_at(self) -> float:
        return self.ahead_of + _GRACE_SECONDS[self.trigger]


def coming(starts: Iterable[float], end_of_day: int | None, now: float, days: int = 1) -> list[Reminder]:
    """Those that have not expired, the next first. Meetings that start together share one."""
    meetings: list[Reminder] = []
    for start in sorted(starts):
        if not meetings or start - meetings[-1].ahead_of > LEAD_SECONDS:
            meetings.append(Reminder(start - LEAD_SECONDS, CALENDAR, start))
    ends = [] if end_of_day is None else _ends_of_days(end_of_day, now, days)
    return sorted(each for each in (*meetings, *ends) if now < each.expires_at)


def _ends_of_days(minute: int, now: float, days: int) -> list[Reminder]:
    today = datetime.fromtimestamp(now).date()  # noqa: DTZ006 - days are the user's own
    dates = (today + timedelta(offset) for offset in range(-1, days + 1))
    moments = (datetime.combine(date, time(*divmod(minute, 60))).timestamp() for date in dates)
    return [Reminder(at, END_OF_DAY, at) for at in moments]


class Schedule:
    """Gives each reminder once, even if the clock is set back or the calendar is read again."""

    def __init__(self) -> None:
        self._given: list[Reminder] = []

    def take(self, reminders: Iterable[Reminder], now: float) -> str | None:
        """The trigger, if any is due. Several at once are one."""
        due = [each for each in reminders if each.at <= now < each.expires_at and not self._was_given(each)]
        self._given = [*self._given, *due][-_REMEMBERED:]
        return due[0].trigger if due else None

    def _was_given(self, reminder: Reminder) -> bool:
        return any(
            given.trigger == reminder.trigger and abs(given.at - reminder.at) <= LEAD_SECONDS
            for given in self._given
        )
