import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wherewasi.model.text import DAY, HOUR, decode, duration, one_line, printable


@settings(database=None, deadline=None)
@given(st.text(st.sampled_from("\x1b\x9b\x07\r\n[]0;m\\a\u202e")) | st.binary().map(decode))
def test_no_control_character_survives_in_a_line(text):
    assert not {unicodedata.category(each) for each in one_line(text)} & {"Cc", "Cs"}
    assert "\u202e" not in one_line(text)


def test_pasted_colours_and_titles_leave_only_their_words():
    assert (
        printable("\x1b[1;31mFAILED\x1b[0m\x1b]0;title\x07 test_a\r\n\tcaf\udce9")
        == "FAILED test_a\n\tcaf\\xe9"
    )


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(-5, "0 s"), (60, "1 min"), (HOUR + 12 * 60, "1 h 12 min"), (47.5 * HOUR, "47 h"), (3 * DAY, "3 days")],
)
def test_a_duration_is_worded_at_a_useful_grain(seconds, words):
    assert duration(seconds) == words
