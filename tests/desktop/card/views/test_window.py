import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel

from tests.desktop.cards import controls, said
from tests.support.users import User
from wherewasi.agents import sessions
from wherewasi.agents.session_update import Amendment
from wherewasi.model.sessions import Step
from wherewasi.projects.from_name import resolve_folder
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import DARK, LIGHT, Tone


@pytest.fixture
def user(engine):
    return User(engine)


def test_the_parts_come_in_order(show, user, repo, clock):
    user.capture(repo, "an earlier idea")
    repo.write({"README.md": "# Shop\nmore\n"})
    user.capture(repo, "stale cache -> log the key")
    repo.commit("Add tests")
    clock.advance(60)
    user.leave(repo, "commit", attended=False)
    clock.advance(3600)
    expected = ["away 1 h 1 min", "stale cache", "log the key", "Where you were", "README.md:2", "2+ more"]
    expected += ["While you were away", "Commit: Add tests", "Recent snapshots", "an earlier idea", "Rich"]
    assert [text for text in said(show(user.card(repo))) if text in expected] == expected


def test_empty_parts_are_left_out_and_the_card_shrinks(show, user, repo):
    empty = user.card(repo)
    repo.write({"a.py": "x = 1\n"})
    user.capture(repo, "idea -> step")
    full_height = show(user.card(repo)).height()
    window = show(empty)
    assert set(said(window)) == {
        "shop",
        "main",
        "Nothing saved on this branch yet",
        "Gap",
        *empty.coverage.reasons,
    }
    assert window.height() < full_height
    assert not window.actions_footer.done.isVisible()


def test_a_draft_says_so_in_words(show, user, repo):
    user.capture(repo)
    window = show(user.card(repo))
    assert {"Draft, from your edits", "Sparse"} <= set(said(window))
    assert window.actions_footer.note.text() == "Add a note"


def test_markup_stays_text(show, user, repo):
    note = '<h1>big</h1> <img src="x"> &amp; &co'
    user.capture(repo, note)
    window = show(user.card(repo))
    assert "".join(window.overview.headline.fitted_lines(window.overview.headline.width())) == note
    assert {each.textFormat() for each in window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


@pytest.mark.parametrize("word", ["long ", "W", "漢字", "🙂"])
def test_long_text_is_elided_inside_the_card(show, user, repo, word):
    short_width = show(user.card(repo)).width()
    repo.git("switch", "--create", "b" * 200)
    repo.write({f"{'folder/' * 30}file{number}.py": "y" * 500 + "\n" for number in range(9)})
    user.capture(repo, f"{word * 3000} -> {word * 3000}")
    window = show(user.card(repo))
    assert window.width() == short_width
    assert window.height() < 650
    assert window.overview.headline.fitted_lines(window.overview.headline.width())[-1].endswith("…")
    for text in filter(Text.isVisible, window.findChildren(Text)):
        assert text.height() >= text.heightForWidth(text.width())
        assert window.contentsRect().contains(text.mapTo(window, text.rect().bottomRight()))
        for line in text.fitted_lines(text.width()):
            assert text.fontMetrics().horizontalAdvance(line.rstrip()) <= text.width() + 1


def test_every_control_has_an_accessible_name(show, user, repo):
    user.capture(repo, "idea")
    assert set(controls(show(user.card(repo)))) == {
        "main, landing on main",
        "Close the card",
        "Open README.md:1",
        "Take me back",
        "Update note",
        "Done",
        "Explore now",
        "History",
    }


def test_a_change_of_theme_repaints_it(show, user, repo, theme):
    window = show(user.card(repo))
    for mode, colours in ("dark", DARK), ("light", LIGHT):
        theme.set_mode(mode)
        assert window.grab().toImage().pixelColor(20, window.height() // 2) == QColor(colours[Tone.SURFACE])


def luminance(colour):
    linear = [
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()[:3]
    ]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("colours", [LIGHT, DARK], ids=["light", "dark"])
def test_all_text_meets_wcag_aa_contrast(colours):
    inks = (Tone.TEXT, Tone.QUIET, Tone.ACCENT, Tone.GOOD, Tone.CAUTION, Tone.BAD)
    for pair in [
        (Tone.ON_ACCENT, Tone.ACCENT),
        *((ink, it) for ink in inks for it in (Tone.SURFACE, Tone.WELL)),
    ]:
        darker, lighter = sorted(luminance(colours[tone]) for tone in pair)
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


def test_an_agents_work_is_marked_as_its_own_and_hidden_while_presenting(
    show, user, repo, engine, clock, tmp_path
):
    repo.write({"cart.py": "def total(order):\n    return order.sum\n"})
    user.capture(repo, "the total is rounded twice -> log it before tax")
    session = sessions.start(engine, resolve_folder(engine, repo.path), ["cart"], "claude-code")
    steps = [
        Step("1", "Add a test for half cents", "pending", 0),
        Step("2", "Round once, in Order.total", "in_progress", 0),
        Step("3", "Update the invoice fixtures", "blocked", 0),
    ]
    summary = "Confirmed: tax.py rounds each line, and the cart rounds again."
    sessions.end(engine, session.id, None, Amendment({"open_items": ["Ask finance"]}, steps, summary))
    clock.advance(600)
    window = show(user.card(repo))
    window.grab().save(str(tmp_path / "card.png"))
    expected = ["the total is rounded twice", "From the agent claude-code, 10 min ago", summary]
    expected += [steps[1].description, "in progress", steps[2].description, "blocked", steps[0].description]
    assert [text for text in said(window) if text in expected] == expected
    assert any(text.startswith("and 1 more") for text in said(window))
    window.conceals = True
    assert not {*expected} & {*said(show(user.card(repo)))}
