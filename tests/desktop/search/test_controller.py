"""Asking, over a real journal."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QLineEdit

from tests.support.desktop_models import usual_model
from tests.support.model_servers import ModelServer, Reply
from tests.support.repos import Repo
from tests.support.users import User
from wherewasi.entries import forget, memories
from wherewasi.model.memories import Memory
from wherewasi.projects import watch
from wherewasi.search import search_journal
from wherewasi_desktop.search.open_request import OpenRequest

Key = Qt.Key
NOTES = ["the token cache is stale", "the cart rounds twice", "the token is too long"]


@pytest.fixture
def notes(engine, repo, clock):
    for text in NOTES:
        User(engine).capture(repo, text)
        clock.advance(60)
    User(engine).done(repo)  # so that no thread stands above the results


@pytest.fixture
def gate(monkeypatch):
    """Holds back the searches that `holds` picks, until it is set."""
    gate, search = threading.Event(), search_journal.search
    gate.asked, gate.holds = [], lambda request: False

    def held(engine, request, progress):
        gate.asked.append(request.text)
        if gate.holds(request):
            progress("Downloading acme/mini", 2, 5)
            gate.wait(60)
        return search(engine, request, progress)

    monkeypatch.setattr(search_journal, "search", held)
    yield gate
    gate.set()


@pytest.fixture
def server():
    with ModelServer() as server:
        server.settings = f'provider = "ollama"\nurl = "{server.url}"'
        yield server


def test_it_opens_on_the_newest_entries_with_no_band(searcher, notes):
    window = searcher.open()
    searcher.settle()
    assert searcher.found == NOTES[::-1]
    assert not window.footer.band.isVisible()


def test_keys_typed_before_the_engine_is_up_count_and_a_half_word_matches(searcher, notes):
    window = searcher.open()
    searcher.type("quokka roun")
    searcher.settle()
    assert searcher.found == ["the cart rounds twice"]
    assert "no entry has “quokka”" in window.footer.reason.text()
    assert window.footer.method.text() == "by keyword only"
    assert "shop · main" in window.list.item(0).data(Qt.ItemDataRole.AccessibleTextRole)


@pytest.mark.parametrize("query", ["mmap", "slow mmap cache"])
def test_a_match_in_another_project_is_named_and_one_key_away(searcher, notes, engine, repo, tmp_path, query):
    other = Repo.new(tmp_path / "ripgrep")
    User(engine).capture(other, "mmap is slow")
    User(engine).done(other)
    window = searcher.open(folder=str(repo.path))
    searcher.ask(query)
    said = window.list.item(0).data(Qt.ItemDataRole.AccessibleTextRole) if searcher.found else None
    assert (said or window.blank.message.text()).startswith("1 match in ripgrep")
    assert "no entry has" not in window.footer.reason.text()
    searcher.press(Key.Key_Tab)
    searcher.settle()
    assert searcher.found[0] == "mmap is slow"
    assert "ripgrep" not in window.footer.reason.text()


def test_typing_during_a_search_queues_one_more_and_its_stale_reply_is_dropped(searcher, notes, gate):
    window = searcher.open()
    searcher.settle()
    gate.holds = lambda request: request.text == "cart"
    window.field.setText("cart")
    window.field.selectAll()
    searcher.type("stale")
    shown = []
    window.list.model().rowsInserted.connect(lambda: shown.append(searcher.found))
    gate.set()
    searcher.settle()
    assert gate.asked == ["", "cart", "stale"]
    assert shown == [["the token cache is stale"]]


def test_right_straight_after_typing_opens_the_best_result_for_what_was_typed(searcher, notes):
    searcher.open()
    searcher.settle()
    searcher.type("cart")
    searcher.press(Key.Key_Right)
    assert "the cart rounds twice" in searcher.read()


def test_arrows_move_right_opens_and_escape_goes_back_then_closes(searcher, notes, qtbot):
    window = searcher.open()
    searcher.settle()
    moves = (Key.Key_Up, 0), (Key.Key_PageDown, 2), (Key.Key_Down, 2), (Key.Key_PageUp, 0), (Key.Key_Down, 1)
    for key, row in moves:
        searcher.press(key)
        assert (window.list.currentRow(), window.focusWidget()) == (row, window.field)
    with qtbot.assertNotEmitted(window.asked):
        searcher.press(Key.Key_Right)
        assert NOTES[1] in searcher.read()
        searcher.press(Key.Key_Escape)
    assert (window.is_reading, window.list.currentRow(), window.focusWidget()) == (False, 1, window.field)
    with qtbot.waitSignal(window.dismissed):
        searcher.press(Key.Key_Escape)


def test_a_click_opens_a_result_that_has_no_branch_to_go_back_to(searcher, engine, qtbot):
    memories.remember(engine, Memory("We never deploy on Fridays"), None)
    hits = searcher.open().list
    searcher.settle()
    qtbot.mouseClick(
        hits.viewport(), Qt.MouseButton.LeftButton, pos=hits.visualItemRect(hits.item(0)).center()
    )
    assert "Fridays" in searcher.read()


def test_the_scope_starts_at_the_project_last_worked_in_and_toggles(searcher, engine, repo, tmp_path, qtbot):
    billing = Repo.new(tmp_path / "billing")
    for each, text in (billing, "invoices are late"), (repo, "carts are empty"):
        watch.watch(engine, each.path)
        User(engine).capture(each, text)
    window = searcher.open(query="invoices", fallback=str(tmp_path))
    searcher.settle()
    assert (searcher.found, window.blank.message.text()) == ([], "1 match in billing")
    searcher.press(Key.Key_Tab)
    searcher.settle()
    assert searcher.found == ["invoices are late"]
    qtbot.mouseClick(window.scope.one, Qt.MouseButton.LeftButton)
    searcher.settle()
    assert searcher.found == []
    searcher.controller.open(OpenRequest(folder=str(billing.path)))
    searcher.until(lambda: searcher.found == ["invoices are late"])


def test_an_empty_journal_says_how_to_begin(searcher):
    window = searcher.open()
    searcher.settle()
    searcher.press(Key.Key_Down, Key.Key_Tab, Key.Key_Return)
    assert window.blank.message.text() == "Nothing saved yet"
    assert "wherewasi remember" in window.blank.hint.text()


def test_the_usual_model_finds_by_meaning(searcher, engine):
    usual_model()
    for text in "Customers are signed out after a few minutes", "The invoice total is off by a cent":
        memories.remember(engine, Memory(text), None)
    window = searcher.open('provider = "local"')
    searcher.ask("login session expires early")
    assert searcher.found[0] == "Customers are signed out after a few minutes"
    assert window.footer.method.text() == "by keyword and meaning"


def test_keywords_answer_under_a_bar_until_the_model_does_and_the_selection_stays(
    searcher, notes, gate, server
):
    gate.holds = lambda request: request.by_meaning
    window = searcher.open(server.settings, query="token")
    searcher.until(window.footer.bar.isVisible)
    assert (window.footer.doing.text(), window.footer.bar.share) == ("Downloading acme/mini", 0.4)
    assert (len(searcher.found), window.footer.method.text()) == (2, "by keyword only")
    searcher.press(Key.Key_Down)
    chosen = window.list.selected.id
    gate.set()
    searcher.settle()
    assert (window.list.selected.id, window.footer.method.text()) == (chosen, "by keyword and meaning")
    assert not window.footer.bar.isVisible()


def test_a_server_is_asked_only_once_the_typing_pauses(searcher, notes, server):
    searcher.open(server.settings)
    searcher.settle()
    assert not server.requests
    searcher.type("zebra")
    searcher.settle()
    assert [text.rpartition(" ")[2] for text in server.embedded if "ze" in text[-5:]] == ["zebra"]


def test_a_dead_provider_falls_back_to_keywords_and_keeps_saying_so(searcher, notes, server):
    server.always = Reply(500)
    window = searcher.open(server.settings)
    searcher.ask("cart")
    assert searcher.found == ["the cart rounds twice"]
    assert window.footer.notice.text().startswith("Searched by keyword only.")
    window.field.setText("stale")
    searcher.until(lambda: searcher.found == ["the token cache is stale"])
    assert window.footer.notice.isVisible()


def test_an_unforeseen_failure_of_the_model_leaves_the_keywords(searcher, notes, gate, server):
    gate.holds = lambda request: request.by_meaning and 1 / 0
    window = searcher.open(server.settings)
    searcher.ask("cart")
    assert searcher.found == ["the cart rounds twice"]
    assert "ZeroDivisionError" in window.footer.notice.text()


def test_an_entry_forgotten_meanwhile_says_so(searcher, notes, engine):
    window = searcher.open()
    searcher.settle()
    forget.forget(engine, window.list.selected.id)
    searcher.press(Key.Key_Return)
    searcher.until(lambda: "forgotten" in window.footer.notice.text())
    assert not window.is_reading


def test_an_unreadable_store_is_shown_with_its_remedy(searcher, home):
    home.data_dir.mkdir()
    home.store_file.write_text("not a journal" * 100)
    window = searcher.open()
    searcher.until(window.blank.message.isVisible)
    assert "journal.db" in window.blank.message.text()
    assert window.blank.hint.text()


def test_every_control_has_an_accessible_name(searcher, notes, repo):
    window = searcher.open(folder=str(repo.path))
    searcher.settle()
    kinds = (QAbstractButton, QAbstractScrollArea, QLineEdit)
    assert all(control.accessibleName() for kind in kinds for control in window.findChildren(kind))


def test_while_presenting_no_result_shows_or_opens_until_it_is_revealed(searcher, notes, qtbot):
    window = searcher.open('provider = "off"\n[appearance]\npresenting = true')
    searcher.ask("token")
    searcher.press(Key.Key_Right)
    assert (window.list.isVisible(), window.is_reading, window.reveal.isVisible()) == (False, False, True)
    searcher.until(window.isActiveWindow)
    qtbot.keyClick(window.field, Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    assert (window.list.isVisible(), window.is_reading, window.reveal.isVisible()) == (True, False, False)


def test_starting_to_present_covers_an_open_entry(searcher, notes):
    window = searcher.open()
    searcher.ask("stale")
    searcher.press(Key.Key_Right)
    assert "stale" in searcher.read()
    window.conceal(True)
    assert (window.reveal.isVisible(), window.list.isVisible(), window.is_reading) == (True, False, False)
    window.conceal(False)
    assert window.list.isVisible()
