import shutil
import threading

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QLabel, QWidget
from sqlalchemy import Engine as Database
from sqlalchemy import event

from tests.support.repos import Repo
from wherewasi.model.ids import new_id
from wherewasi.model.snapshots import Command, TrailStep
from wherewasi.model.text import DAY
from wherewasi.store import snapshots
from wherewasi_desktop.history.launch import HistoryApp
from wherewasi_desktop.history.timeline_pages import PAGE
from wherewasi_desktop.widgets.theme import Tone


def everything_in(window):
    rows = [*window.branches.rows, *window.timeline.rows]
    labels = [label.text() for label in window.findChildren(QLabel) if label.isVisible()]
    return repr(rows) + repr(labels) + window.details.reader.toPlainText()


def add_older(engine, snapshot, count):
    with engine.store.writing() as connection:
        for number in range(1, count + 1):
            at = snapshot.at - number * 3600
            older = replace(snapshot, id=new_id(at), at=at, note=None, draft=f"older {number}")
            snapshots.save(connection, older, at)


def test_it_opens_on_the_folders_branch_with_its_band_and_diff(visitor, me, engine, repo, clock, tmp_path):
    me.capture(repo, "on main")
    clock.advance(DAY)
    repo.write({"cart.py": "total = 1\n"})
    taken = me.capture(repo, "<b>totals</b> are off -> log them")
    trail = tuple(TrailStep("cart.py", symbol, 1, clock()) for symbol in ("add()", "total()"))
    command = Command("make test", 2, clock())
    with engine.store.writing() as connection:
        snapshots.save(connection, replace(taken, trail=trail, command=command, editor="emacs"), clock())
    me.capture(Repo.new(tmp_path / "docs"), "elsewhere")

    window = visitor.open(folder=str(tmp_path), fallback=str(repo.path))
    assert visitor.timeline == ["Today", "<b>totals</b> are off", "Yesterday", "on main"]
    assert [title for title, _ in visitor.branches] == ["All projects", "docs", "main", "shop", "main"]
    assert (window.heading.next.text(), window.heading.band.text()) == ("log them", "Rich")
    shown = window.details.reader.toPlainText()
    assert all(part in shown.lower() for part in ("+total = 1", "total()", "make test", "emacs"))

    visitor.press("Down")
    assert window.details.title.text() == "on main"
    visitor.press("Left", "Home")
    assert visitor.timeline[:2] == ["Today", "elsewhere"]
    visitor.open(project_id=taken.project_id, branch_id=taken.branch_id)
    visitor.until(lambda: "elsewhere" not in visitor.timeline)


def test_it_starts_empty_and_picks_up_snapshots_without_moving_the_user(visitor, me, repo):
    window = visitor.open()
    assert window.blank.message.text() == "No snapshots yet"
    me.capture(repo, "first")
    visitor.until(lambda: window.details.snapshot)
    me.capture(repo, "second")
    visitor.until(lambda: visitor.timeline == ["Today", "second", "first"])
    visitor.settle()
    assert (window.heading.headline.text(), window.details.title.text()) == ("second", "first")


def test_a_branch_without_snapshots_says_so_and_shows_its_project(visitor, me, repo):
    me.capture(repo, "on main")
    repo.git("switch", "--create", "fresh")
    window = visitor.open(folder=str(repo.path))
    assert (window.status.text(), visitor.timeline[1]) == ("That branch has no snapshots yet.", "on main")


def test_with_its_folder_gone_a_branch_has_no_band_and_says_why(visitor, me, repo):
    me.capture(repo, "kept")
    shutil.rmtree(repo.path)
    heading = visitor.open().heading
    assert (heading.headline.text(), heading.band.isVisible()) == ("kept", False)
    assert "folder is gone" in heading.remark.text()


def test_pages_come_as_it_scrolls_and_the_place_outlasts_a_new_snapshot(visitor, me, engine, repo):
    add_older(engine, me.capture(repo, "newest"), 3 * PAGE)
    window = visitor.open()
    assert len(visitor.timeline) < 2 * PAGE
    visitor.press(*["End"] * 5)
    older = [title for title in visitor.timeline if title.startswith("older")]
    assert older == [f"older {number}" for number in range(1, 3 * PAGE + 1)]
    days = [title for title in visitor.timeline if title not in older]
    assert len(days) == len(set(days))

    visitor.press("PageUp", "PageUp", "PageUp")
    place = window.timeline.key, window.timeline.visualRect(window.timeline.currentIndex())
    me.capture(repo, "newer still")
    visitor.reload()
    assert (window.timeline.key, window.timeline.visualRect(window.timeline.currentIndex())) == place

    window.notes_only.click()
    visitor.settle()
    assert visitor.timeline == ["Today", "newer still", "newest"]


def test_while_presenting_nothing_shows_until_it_is_revealed(visitor, me, home, repo):
    repo.write({"plan.txt": "layoffs\n"})
    me.capture(repo, "layoffs -> more layoffs")
    home.config_file.write_text("[appearance]\npresenting = true\n")
    window = visitor.open()
    visitor.press("F2")
    assert "layoffs" not in everything_in(window)
    assert not window.details.is_editing
    window.reveal.click()
    visitor.settle()
    assert visitor.timeline[1] == window.details.title.text() == "layoffs"


def test_it_follows_the_settings_while_open(visitor, me, home, repo, theme):
    me.capture(repo, "layoffs")
    window = visitor.open()
    home.config_file.write_text('[appearance]\npresenting = true\ntheme = "dark"\n')
    visitor.reload()
    assert "layoffs" not in everything_in(window)
    assert theme.colour(Tone.SURFACE).lightness() < 64
    assert window.timeline.grab().toImage().pixelColor(2, 200) == theme.colour(Tone.SURFACE)


def test_tab_reaches_every_control_and_each_has_a_name(visitor, me, repo):
    me.capture(repo, "noted")
    window, reached = visitor.open(), []
    for _ in range(10):
        reached.append(window.focusWidget())
        visitor.press("Tab")
    details = window.details
    assert reached == [
        *(window.timeline, details.edit, details.move_note, details.forget, details.go_back, details.reader),
        *(window.notes_only, window.copy, window.pages.options["snapshots"], window.branches),
    ]
    for control in window.findChildren(QWidget):
        if control.focusPolicy() & Qt.FocusPolicy.TabFocus:
            assert control.accessibleName() or (isinstance(control, QAbstractButton) and control.text())
    assert (
        window.timeline.currentIndex()
        .data(Qt.ItemDataRole.AccessibleTextRole)
        .startswith("noted. Note, Today")
    )


def test_the_gui_thread_never_asks_the_store(visitor, me, repo):
    me.capture(repo, "noted")
    threads = set()

    def note_thread(*_):
        threads.add(threading.current_thread())

    event.listen(Database, "before_cursor_execute", note_thread)
    try:
        visitor.open(folder=str(repo.path)).copy.click()
        visitor.press("Left", "Up", "Right", "Delete", "Tab", "Return")
    finally:
        event.remove(Database, "before_cursor_execute", note_thread)
    assert threads
    assert threading.main_thread() not in threads


def test_a_damaged_journal_is_explained(qtbot, home, engine, theme):
    home.data_dir.mkdir()
    home.store_file.write_text("not a database, and long enough to be looked at")
    app = HistoryApp(home, engine.settings, theme)
    app.open({})
    qtbot.waitUntil(lambda: app.window.blank.message.tone is Tone.BAD, timeout=60_000)
    app.close()
    app.window.hide()
    assert "journal" in app.window.blank.message.text()
    assert app.window.blank.hint.text()
