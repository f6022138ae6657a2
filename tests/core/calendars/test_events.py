from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.support.calendars import event, ics, living_in
from wherewasi.calendars.events import find_starts
from wherewasi.model.errors import InvalidError

# Europe's clocks go forward on 30 March.
SPAN = (datetime(2025, 3, 24, tzinfo=UTC).timestamp(), datetime(2025, 4, 5, tzinfo=UTC).timestamp())
GOOD = event("UID:good", "DTSTART:20250325T100000Z")
OUTLOOK = [
    "03-24 08:30",
    "03-25 12:30",
    "03-27 15:00",
    "03-28 10:00",
    "03-31 07:30",
    "04-04 07:30",
]


def export(name):
    return (Path(__file__).with_name("exports") / f"{name}.ics").read_bytes().replace(b"\n", b"\r\n")


def starts(content, *emails, **options):
    found = find_starts(content, "work.ics", SPAN, emails, **options)
    return [f"{datetime.fromtimestamp(start, UTC):%m-%d %H:%M}" for start in found.earliest]


def remarks(content):
    return " ".join(find_starts(content, "work.ics", SPAN, ()).remarks)


def test_outlook():
    assert starts(export("outlook")) == OUTLOOK
    assert remarks(export("outlook")) == ""


def test_google_names_its_owner():
    expected = ["03-25 14:00", "03-26 10:00", "03-31 11:00", "04-01 13:00"]
    assert starts(export("google")) == expected
    assert remarks(export("google")) == ""
    assert "03-27 14:00" in starts(export("google"), "other@example.com", trusts_owner=False)


def test_apple_with_floating_times_in_the_users_zone():
    with living_in("Europe/Berlin"):
        assert starts(export("apple"), "me@example.com") == ["03-29 07:00", "03-30 06:00", "03-31 14:00"]
        assert "03-26 16:00" in starts(export("apple"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r", "\r\r\n"])
def test_any_encoding_and_line_ending(encoding, ending):
    text = export("outlook").decode().replace("Planning", "Réunion").replace("\r\n", ending)
    assert starts(text.encode(encoding)) == OUTLOOK


def test_two_calendars_may_give_one_name_to_different_zones():
    other = export("outlook").replace(b"+0530", b"+0900")
    assert set(starts(export("outlook") + other)) == {*OUTLOOK, "03-25 09:00"}


@pytest.mark.parametrize(
    "bad",
    [
        event("UID:bad", "DTSTART:soon"),
        event("UID:bad", "DTSTART:20250332T100000Z"),
        event("UID:bad", "SUMMARY:No start"),
        event("UID:bad", "DTSTART:20250326T100000Z", "RRULE:FREQ=SOMETIMES"),
        event("UID:bad", "DTSTART:20200326T100000Z", "RRULE:FREQ=SECONDLY"),
        event("UID:bad", "DTSTART:20200326T100000Z", "RRULE:FREQ=DAILY;INTERVAL=0"),
        event("UID:good", "RECURRENCE-ID:never", "DTSTART:20250326T100000Z"),
    ],
)
def test_a_bad_event_is_counted_and_costs_only_itself(bad):
    assert starts(ics(bad, GOOD)) == ["03-25 10:00"]
    assert remarks(ics(bad, GOOD)) == "Left out 1 event that could not be read."


def test_faults_that_do_not_touch_the_start_cost_nothing():
    backwards = event("DTSTART:20250326T100000Z", "DTEND:20250326T090000Z", "a line with no colon")
    unended = "BEGIN:VEVENT\r\nDTSTART:20250327T100000Z"
    content = ics("X-WR-TIMEZONE:Nowhere", backwards, unended, GOOD)
    assert starts(content) == ["03-25 10:00", "03-26 10:00", "03-27 10:00"]


def test_an_unknown_zone_is_taken_as_local_and_said():
    content = ics(event("DTSTART;TZID=Head Office:20250325T100000"))
    with living_in("Asia/Tokyo"):
        assert starts(content) == ["03-25 01:00"]
    assert "unknown time zone" in remarks(content)


def test_occurrences_moved_into_and_out_of_the_span():
    series = event("UID:a", "DTSTART:20250225T100000Z", "RRULE:FREQ=MONTHLY;COUNT=3")
    out = event("UID:a", "RECURRENCE-ID:20250325T100000Z", "DTSTART:20250601T100000Z")
    back = event("UID:a", "RECURRENCE-ID:20250425T100000Z", "DTSTART:20250402T120000Z")
    assert starts(ics(series, out, back)) == ["04-02 12:00"]


def test_a_rule_that_ends_on_a_date_includes_it():
    series = event("DTSTART;TZID=Europe/Berlin:20250324T100000", "RRULE:FREQ=DAILY;UNTIL=20250325")
    assert starts(ics(series)) == ["03-24 09:00", "03-25 09:00"]


@pytest.mark.parametrize("start", ["America/Los_Angeles:20250325T180000", "Pacific/Auckland:20250325T090000"])
def test_that_date_is_the_events_own_far_from_utc_too(start):
    assert len(starts(ics(event(f"DTSTART;TZID={start}", "RRULE:FREQ=DAILY;UNTIL=20250326")))) == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"<!doctype html><title>Sign in</title>", "is a web page"),
        (b"PK\3\4\0\0", "is a zip archive"),
        (b"Subject,Start Date\n", "is not an ICS file"),
        (ics(GOOD)[:-20], "is cut short"),
    ],
)
def test_what_is_no_calendar_says_what_it_is(content, cause):
    with pytest.raises(InvalidError, match=f"work.ics {cause}"):
        starts(content)
