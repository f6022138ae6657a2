"""A file's versions in the history window: their differences, Restore and Undo."""

import pytest

from wherewasi.capture.versions import keep_versions
from wherewasi.git.worktree_state import read_worktree_state
from wherewasi.projects.from_folder import locate


def save(engine, repo, files):
    repo.write(files)
    found = locate(engine, repo.path)
    keep_versions(engine, found.place, found.head.commit, read_worktree_state(found.repository).edits)


@pytest.fixture
def pane(visitor, engine, me, repo):
    me.capture(repo, "an idea")
    save(engine, repo, {"lib/tax.py": "rate = 7\n"})
    for word in ("first", "second", "third"):
        save(engine, repo, {"cart.py": f"{word} = 1\n"})
    window = visitor.open()
    visitor.press("F3")
    return window.files


def changes(pane):
    return [line for line in pane.reader.toPlainText().split("\n") if line.startswith(("+", "-"))]


def test_each_version_shows_what_its_save_changed(visitor, pane):
    assert [row.title for row in pane.files.rows] == ["cart.py", "lib/tax.py"]
    assert [row.title for row in pane.versions.rows] == ["Today", "+1 -0", "+1 -0", "+1 -0"]
    assert changes(pane) == ["-second = 1", "+third = 1"]
    visitor.press("Right", "End")
    assert (changes(pane), pane.span.text()[:15]) == (["+first = 1"], "From the commit")


def test_any_two_are_compared_and_one_with_now(visitor, pane, repo):
    visitor.press("Right", "M", "End")
    assert changes(pane) == ["-first = 1", "+third = 1"]
    repo.write({"cart.py": "unsaved = 1\n"})
    pane.against.options["now"].click()
    visitor.settle()
    assert changes(pane) == ["-first = 1", "+unsaved = 1"]


def test_typing_narrows_the_files(visitor, pane):
    pane.field.setFocus()
    visitor.type("tax")
    visitor.settle()
    assert changes(pane) == ["+rate = 7"]


def test_restore_and_undo(visitor, pane, repo):
    visitor.press("Right", "End", "F8")
    assert ((repo.path / "cart.py").read_text(), visitor.window.status.text()) == (
        "first = 1\n",
        "Restored 1 file.",
    )
    visitor.window.undo.click()
    visitor.settle()
    assert ((repo.path / "cart.py").read_text(), visitor.window.undo.isVisible()) == ("third = 1\n", False)


def test_a_whole_snapshot_is_restored_and_undone(visitor, me, repo):
    repo.write({"cart.py": "mine\n", "tax.py": "mine\n"})
    me.capture(repo, "an idea")
    repo.write({"cart.py": "later\n"})
    (repo.path / "tax.py").unlink()
    visitor.open()
    visitor.press("F8")
    assert [(repo.path / name).read_text() for name in ("cart.py", "tax.py")] == ["mine\n"] * 2
    visitor.window.undo.click()
    visitor.settle()
    assert ((repo.path / "cart.py").read_text(), (repo.path / "tax.py").exists()) == ("later\n", False)


def test_a_new_save_appears_and_the_chosen_version_stays(visitor, engine, pane, repo):
    visitor.press("Right", "End")
    save(engine, repo, {"cart.py": "fourth = 1\n"})
    visitor.reload()
    assert (len(pane.versions.rows), changes(pane)) == (5, ["+first = 1"])


def test_versions_can_be_reached_before_the_first_snapshot(visitor, engine, repo):
    save(engine, repo, {"cart.py": "first = 1\n"})
    assert changes(visitor.open().files) == ["+first = 1"]


def test_presenting_hides_the_files_and_their_code(visitor, home, pane):
    home.config_file.write_text("[appearance]\npresenting = true\n")
    visitor.reload()
    assert (pane.files.rows, pane.versions.rows, pane.reader.toPlainText()) == ([], [], "")
