from PySide6.QtGui import QGuiApplication

from tests.support.repos import Repo
from wherewasi.entries import read

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def test_an_old_note_is_edited_by_keyboard_and_masked(visitor, me, engine, repo):
    old = me.capture(repo, "old")
    me.capture(repo, "new")
    window = visitor.open()
    visitor.press("Down", "F2")
    visitor.type(f"leaked {TOKEN}")
    visitor.press("Tab")
    visitor.type("rotate it")
    visitor.press("Return")
    assert window.status.text() == "Saved, with a secret in it masked."
    assert read.show(engine, old.id).snapshot.note.next == window.details.next.text() == "rotate it"
    assert visitor.timeline[2].startswith("leaked")
    assert TOKEN not in visitor.timeline[2]
    assert window.heading.headline.text() == me.note(repo) == "new"
    assert window.timeline.hasFocus()


def test_what_is_being_typed_outlasts_new_snapshots_and_a_look_elsewhere(visitor, me, repo):
    me.capture(repo, "old")
    window = visitor.open()
    visitor.press("F2")
    visitor.type("half a")
    me.capture(repo, "new")
    visitor.reload()
    assert window.details.note_form.hypothesis.hasFocus()
    window.timeline.setFocus()
    visitor.press("Up")
    assert not window.details.is_editing
    visitor.press("Down")
    assert (window.details.is_editing, window.details.note_form.typed) == (True, ("half a", ""))
    visitor.press("Escape")
    assert (window.isVisible(), window.details.is_editing, visitor.timeline[2]) == (True, False, "old")


def test_closing_warns_once_of_a_note_that_is_not_saved(visitor, me, repo):
    me.capture(repo, "old")
    window = visitor.open()
    visitor.press("F2")
    visitor.type("half a")
    assert not window.close()
    assert "not saved" in window.details.note_form.problem.text()
    assert window.close()


def test_a_note_that_is_refused_stays_in_its_field(visitor, me, repo):
    me.capture(repo, "kept")
    form = visitor.open().details.note_form
    visitor.press("F2", "End", *["Backspace"] * 4, "Return")
    assert form.isVisible()
    assert "cannot be empty" in form.problem.text()
    assert me.note(repo) == "kept"


def test_forgetting_asks_first_and_says_that_it_takes_time(visitor, me, home, repo):
    me.capture(repo, "stays")
    me.capture(repo, "regrettable")
    window = visitor.open()
    visitor.press("Delete", "Return")
    assert me.note(repo) == "regrettable"
    visitor.press("Delete")
    window.details.forget_form.accept.click()
    assert "some seconds" in window.status.text()
    visitor.settle()
    assert (window.status.text(), visitor.timeline) == ("Forgotten.", ["Today", "stays"])
    assert window.details.title.text() == "stays"
    assert b"regrettable" not in home.store_file.read_bytes()

    visitor.press("Delete", "Tab", "Return")
    assert window.blank.isVisible()
    assert "stays" not in window.details.reader.toPlainText()


def test_stand_up_notes_go_to_the_clipboard_only_if_there_are_any(visitor, me, repo):
    repo.git("switch", "--create", "fix")
    me.capture(repo)
    QGuiApplication.clipboard().setText("mine")
    window = visitor.open()
    window.copy.click()
    visitor.settle()
    assert (QGuiApplication.clipboard().text(), window.status.text()[:18]) == ("mine", "Nothing was copied")
    me.capture(repo, "stale cache -> log the key")
    window.copy.click()
    visitor.settle()
    assert QGuiApplication.clipboard().text().endswith("- In hand: stale cache\n- Next: log the key")


def test_a_note_is_moved_by_keyboard(visitor, me, repo, tmp_path):
    docs, blog = (Repo.new(tmp_path / name) for name in ("docs", "blog"))
    me.capture(docs)
    me.capture(blog)
    me.capture(repo, "before")
    me.capture(repo, "astray -> its step")
    window = visitor.open()
    form = window.details.move_form
    visitor.press("F6")
    assert [row.title for row in form.branches.rows] == ["blog · main", "docs · main"]
    visitor.type("nowhere")
    visitor.press("Return")
    assert (form.isVisible(), me.note(repo)) == (True, "astray")
    visitor.type("MAIN")
    visitor.press("Down", "Return")
    assert (window.status.text(), window.timeline.hasFocus()) == ("Moved to docs · main.", True)
    assert (me.note(repo), me.note(docs), me.card(docs).next) == ("before", "astray", "its step")
    assert ("main", "astray") in visitor.branches
    assert not window.details.move_note.isVisible()


def test_escape_leaves_a_move_and_with_nowhere_to_go_it_says_so(visitor, me, repo, tmp_path):
    me.capture(repo, "mine")
    window = visitor.open()
    visitor.press("F6")
    assert window.status.text().startswith("No other branch")
    me.capture(Repo.new(tmp_path / "docs"))
    visitor.press("F6")
    assert window.details.move_form.isVisible()
    visitor.press("Escape")
    assert (window.isVisible(), window.details.move_form.isVisible(), me.note(repo)) == (True, False, "mine")


def test_only_a_note_that_is_not_the_headline_can_be_brought_back(visitor, me, repo):
    me.capture(repo, "before")
    me.capture(repo, "after")
    window = visitor.open()
    assert not window.details.bring_back.isVisible()
    visitor.press("Down", "F7")
    assert window.heading.headline.text() == me.note(repo) == "before"
    assert not window.details.bring_back.isVisible()


def test_enter_takes_me_back_to_the_snapshots_branch(visitor, me, repo):
    repo.git("switch", "--quiet", "-c", "vat")
    me.capture(repo, "VAT lacks tests")
    repo.git("switch", "--quiet", "main")
    window = visitor.open()
    visitor.press("Return")
    assert (window.status.text(), repo.git("branch", "--show-current")) == ("Back on shop · vat.", "vat")
