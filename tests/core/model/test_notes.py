import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wherewasi.model import limits
from wherewasi.model.errors import InvalidError
from wherewasi.model.notes import read_note


@pytest.mark.parametrize(
    ("typed", "parts"),
    [
        ("stale cache -> log the key", ("stale cache", "log the key")),
        ("stale cache → log the key", ("stale cache", "log the key")),
        ("ptr->next is null", ("ptr->next is null", None)),
        ("a -> b -> c", ("a", "b -> c")),
        ("-> log the key", (None, "log the key")),
        ("stale cache ->", ("stale cache", None)),
        ("\ufeff  padded\r\n", ("padded", None)),
    ],
)
def test_an_arrow_between_spaces_starts_the_next_step(typed, parts):
    note = read_note(typed)
    assert (note.hypothesis, note.next) == parts


def test_an_arrow_is_text_when_the_next_step_is_given_apart():
    assert read_note("a -> b", "c").hypothesis == "a -> b"


@pytest.mark.parametrize("typed", [None, "", " \n\t", "->", "\ufeff\n", "\x1b[A\x1b[0m"])
def test_input_with_nothing_to_read_is_no_note(typed):
    assert read_note(typed) is None


def test_a_note_over_the_limit_is_refused_with_the_limit():
    with pytest.raises(InvalidError, match="10 MiB"):
        read_note("x" * (limits.NOTE_INPUT_BYTES + 1))


@settings(database=None, deadline=None)
@given(st.text(st.characters(exclude_categories=())))
def test_any_text_becomes_a_note_that_can_be_stored(typed):
    if note := read_note(typed):
        assert (note.hypothesis or note.next).encode()
