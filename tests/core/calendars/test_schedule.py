from datetime import UTC, datetime

from tests.support.calendars import living_in
from wherewasi.calendars.schedule import Schedule, coming

TEN = datetime(2025, 3, 25, 10, tzinfo=UTC).timestamp()


def taken(starts, moments, end_of_day=None):
    schedule = Schedule()
    return [schedule.take(coming(starts, end_of_day, now), now) for now in moments]


def test_it_is_due_once_two_minutes_before():
    assert taken([TEN], [TEN - 121, TEN - 120, TEN - 119, TEN]) == [None, "calendar", None, None]


def test_meetings_that_start_together_share_a_nudge():
    moments = range(int(TEN) - 300, int(TEN) + 2000, 10)
    assert list(filter(None, taken([TEN, TEN, TEN + 60, TEN + 1800], moments))) == ["calendar"] * 2


def test_after_a_suspend_it_is_due_only_if_the_meeting_has_barely_begun():
    assert taken([TEN], [TEN - 3600, TEN + 20]) == [None, "calendar"]
    assert taken([TEN], [TEN - 3600, TEN + 300]) == [None, None]


def test_a_clock_set_back_does_not_repeat_it():
    assert taken([TEN], [TEN - 100, TEN + 500, TEN - 100]) == ["calendar", None, None]


def test_the_day_ends_by_the_local_clock_across_a_change_to_summer_time():
    saturday = datetime(2025, 3, 29, 12, tzinfo=UTC).timestamp()
    with living_in("Europe/Berlin"):
        ends = [f"{datetime.fromtimestamp(it.at, UTC):%d %H:%M}" for it in coming([], 17 * 60 + 30, saturday)]
    assert ends == ["29 16:30", "30 15:30"]


def test_the_end_of_the_day_comes_daily_and_not_the_morning_after():
    with living_in("UTC"):
        moments = [TEN - 1, TEN + 60, TEN + 120, TEN + 86_400, TEN + 2 * 86_400 + 3600]
        assert taken([], moments, end_of_day=600) == [None, "end_of_day", None, "end_of_day", None]
