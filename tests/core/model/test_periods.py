from datetime import datetime

import pytest

from wherewasi.model.periods import find_period, read_when


def moment(text):
    return datetime.fromisoformat(text).timestamp()


NOW = moment("2025-06-12 15:00")  # a Thursday


@pytest.mark.parametrize(
    ("text", "first", "after"),
    [
        ("today", "2025-06-12", "2025-06-13"),
        ("what broke yesterday?", "2025-06-11", "2025-06-12"),
        ("the day before yesterday", "2025-06-10", "2025-06-11"),
        ("last Tuesday", "2025-06-10", "2025-06-11"),
        ("last Thursday", "2025-06-05", "2025-06-06"),
        ("on friday", "2025-06-06", "2025-06-07"),
        ("last weekend", "2025-06-07", "2025-06-09"),
        ("this week", "2025-06-09", "2025-06-16"),
        ("last week", "2025-06-02", "2025-06-09"),
        ("last month", "2025-05-01", "2025-06-01"),
        ("last year", "2024-01-01", "2025-01-01"),
        ("3 days ago", "2025-06-09", "2025-06-10"),
        ("two weeks ago", "2025-05-26", "2025-06-02"),
        ("in the past 3 days", "2025-06-09", "2025-06-13"),
        ("in March", "2025-03-01", "2025-04-01"),
        ("in December", "2024-12-01", "2025-01-01"),
        ("last June", "2024-06-01", "2024-07-01"),
        ("since Monday", "2025-06-09", "2025-06-13"),
        ("since march", "2025-03-01", "2025-06-13"),
        ("Sept 2023", "2023-09-01", "2023-10-01"),
        ("on 5 March, 2024", "2024-03-05", "2024-03-06"),
        ("May 3rd", "2025-05-03", "2025-05-04"),
        ("March 5, 2024", "2024-03-05", "2024-03-06"),
        ("2024-02-29", "2024-02-29", "2024-03-01"),
        ("during 2023", "2023-01-01", "2024-01-01"),
    ],
)
def test_a_named_time_is_found(text, first, after):
    assert find_period(text, NOW).spans[0] == (moment(first), moment(after))


@pytest.mark.parametrize(
    "text",
    [
        "it may fail",
        "march the cursor on",
        "port 2022",
        "CVE-2024-1234",
        "in marching order",
        "2023-13-45",
        "a day",
    ],
)
def test_other_words_name_no_time(text):
    assert find_period(text, NOW) is None


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("2025-03-14", "2025-03-14", "2025-03-14 23:59:59.999"),
        ("2025-03-14T09:30", "2025-03-14 09:30", "2025-03-14 09:30"),
        ("2025-03-14 09:30+00:00", "2025-03-14 09:30+00:00", "2025-03-14 09:30+00:00"),
        ("March", "2025-03-01", "2025-03-31 23:59:59.999"),
        ("2024", "2024-01-01", "2024-12-31 23:59:59.999"),
        ("yesterday", "2025-06-11", "2025-06-11 23:59:59.999"),
        ("2h", "2025-06-12 13:00", "2025-06-12 13:00"),
        ("1 week ago", "2025-06-05 15:00", "2025-06-05 15:00"),
    ],
)
def test_a_time_by_itself_has_a_start_and_an_end(text, start, end):
    assert read_when(text, NOW) == moment(start)
    assert read_when(text, NOW, end=True) == pytest.approx(moment(end), abs=0.01)


@pytest.mark.parametrize("text", ["", "soonish", "2025-02-30", "03/04/2025", "2500y"])
def test_what_is_no_time_is_refused(text):
    with pytest.raises(ValueError, match=r"is not|could be|lacks|out of range"):
        read_when(text, NOW)
