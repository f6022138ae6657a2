import pytest

from wherewasi.model.search_results import Passage
from wherewasi_desktop.search.views.highlighted_passage import Marked
from wherewasi_desktop.widgets.theme import Tone


def fitted(theme, text, word, width=300, lines=1):
    span = (text.index(word), text.index(word) + len(word))
    return Marked(theme, Passage("note", text, (span,)), theme.body, Tone.TEXT, width, lines).passage


def test_what_fits_is_left_alone(theme):
    assert fitted(theme, "<b>stale</b> cache", "cache").text == "<b>stale</b> cache"


@pytest.mark.parametrize("filler", ["some words ", "x", "缓存", "🎉 "])
@pytest.mark.parametrize("lines", [1, 2])
def test_a_late_match_is_kept_in_view(theme, filler, lines):
    passage = fitted(theme, f"{filler * 100}needle{filler * 100}", "needle", 400, lines)
    [(start, end)] = passage.matches
    assert (passage.text[0], passage.text[start:end], passage.text[-1]) == ("…", "needle", "…")


def test_no_room_at_all_is_survived(theme):
    assert fitted(theme, "stale cache", "cache", width=0).text == "…"
