"""Opening an entry."""

from PySide6.QtCore import Qt

from tests.support.users import User
from wherewasi.entries import memories
from wherewasi.model.memories import Memory
from wherewasi_desktop.search.entry_lines import EntryPage
from wherewasi_desktop.search.reader_lines import Style


def open_best(searcher, query):
    window = searcher.open(query=query)
    searcher.press(Qt.Key.Key_Right)
    return window.reader, searcher.read()


def marked(reader):
    [mark] = reader.extraSelections()
    assert reader.viewport().rect().contains(reader.cursorRect(mark.cursor)), "it is scrolled to"
    return mark.cursor.block().text()


def test_a_snapshot_shows_its_facts_files_and_diff(searcher, engine, repo, theme):
    repo.commit("Add the cart", {"a cart.sql": "select 1;\n-- old\n"})
    repo.write({"a cart.sql": "select 1;\n++ new\n"})
    User(engine).capture(repo, "totals drift -> round once")
    reader, text = open_best(searcher, "once")  # a word of the headline would choose the thread
    for part in "totals drift", "round once", "Add the cart", "a cart.sql:2  +1 -1", "--- old\n+++ new":
        assert part in text
    assert "index " not in text
    added, removed = (reader.document().find(each).charFormat().foreground() for each in ("new", "old"))
    assert added != removed


def test_a_megabyte_opens_in_slices_at_the_line_that_matched(searcher, engine, repo):
    filler = "same = old(line)\n" * 14_000
    repo.write(
        {f"gen{number}.py": filler + "zebra = 1\n" * (number == 2) + filler[:999] for number in range(4)}
    )
    User(engine).capture(repo, "regenerated")
    window = searcher.open(query="zebra")
    searcher.press(Qt.Key.Key_Right)
    searcher.until(lambda: window.is_reading)
    assert len(searcher.read()) > 1_000_000
    assert marked(window.reader) == "+zebra = 1"


def test_of_removed_lines_with_one_number_the_right_one_is_marked(searcher, engine, repo):
    repo.commit("Add", {"zoo.txt": "keep\nlion\nzebra\u2029crossing\ntiger\n"})
    repo.write({"zoo.txt": "keep\nmouse\n"})
    User(engine).capture(repo, "fewer animals")
    assert marked(open_best(searcher, "tiger")[0]) == "-tiger"


def test_a_long_memory_opens_at_its_matching_line(searcher, engine):
    memories.remember(engine, Memory("Runbook\n" + "A step.\n" * 300 + "Then feed the zebra."), None)
    assert marked(open_best(searcher, "zebra")[0]) == "Then feed the zebra."


def test_markup_stays_text_and_a_very_long_line_is_copied_whole(searcher, engine):
    text = "<b>zebra</b> &amp; 🎉 " + "缓存 word " * 3000 + "end\nsecond line"
    memories.remember(engine, Memory(text), None)
    reader, _ = open_best(searcher, "zebra")
    reader.selectAll()
    copied = reader.createMimeDataFromSelection()
    assert text in copied.text()
    assert not copied.hasHtml()


def test_endless_lines_are_cut_off():
    page = EntryPage()
    page.add(Style.PROSE, "\n" * 5_000_000)
    assert len(page.lines) < 250_000
