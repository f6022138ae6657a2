import time
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wherewasi.model.json_output import iso_time
from wherewasi.model.times import read_moment

MOMENT = datetime.fromisoformat("2025-03-14T09:30:00+00:00").timestamp()


@pytest.fixture
def in_berlin(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.usefixtures("in_berlin")
@pytest.mark.parametrize(
    "given",
    [
        "2025-03-14T09:30:00Z",
        "2025-03-14t09:30:00.000000000z",
        " 2025-03-14 10:30 ",
        "2025-03-14 09:30:00 UTC",
        "2025-03-14 04:30:00 -0500",
        "20250314T093000Z",
        "20250314103000",
        "202503141030",
        "2025/03/14 10:30",
        "14.03.2025 10:30",
        "14/03/2025 10:30",
        "3/14/2025 10:30 AM",
        "Fri, 14 Mar 2025 09:30:00 GMT",
        "Fri Mar 14 10:30:00 2025 +0100",
        "Fri Mar 14 2025 11:30:00 GMT+0200 (Eastern European Standard Time)",
        "2025-03-14 11:30 UTC+2",
        "March 14th, 2025 at 2:30\u202fam PDT",
        "2025年3月14日 10:30",
        "1741944600",
        1741944600.0,
        1741944600000,
        1741944600000000,
        1741944600000000000,
    ],
)
def test_a_moment_is_read_however_it_is_spelled(given):
    assert read_moment(given) == MOMENT


@pytest.mark.parametrize(
    "given", ["2025-03-04", "20250304", "4.3.2025", "4 Mar 2025", "2025.03.04", "4-Mar-25"]
)
def test_a_day_starts_at_local_midnight(given):
    assert iso_time(read_moment(given)).startswith("2025-03-04T00:00:00")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("01/02/2024", "day first or month first"),
        ("Thu 01/02/2024 10:00", "day first or month first"),
        ("10:00 01-02-24", "day first or month first"),
        ("March 14", "lacks"),
        ("10:30", "lacks"),
        ("2025-03-14 10:30 IST", "time zone"),
        ("2025-02-30", "not a date"),
        ("2025-13-01", "not a date"),
        ("soon", "not a date"),
        ("", "not a date"),
        (float("nan"), "not a date"),
        ("2025-03-14" + " " * 200 + "x", "not a date"),
        ("9999-12-31", "out of range"),
    ],
)
def test_what_is_unclear_is_refused(given, cause):
    with pytest.raises(ValueError, match=cause):
        read_moment(given)


@given(st.lists(st.sampled_from([*"0129-/.:+ TZ", "2025", "Mar", "pm", "UTC", "e9", "²", "\0"])).map("".join))
def test_any_text_is_a_moment_that_can_be_shown_or_a_value_error(text):
    try:
        moment = read_moment(text)
    except ValueError as error:
        cause = str(error)
        assert cause.startswith(("is ", "lacks ", "could ", "names "))
    else:
        iso_time(moment)
