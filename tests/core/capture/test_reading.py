"""Which files were read and for how long, on the card, in a nudge's evidence and in stand-up notes."""

import pytest

from wherewasi.capture.save import CaptureRequest
from wherewasi.capture.tracker import Tracker
from wherewasi.history.standup import standup
from wherewasi.model.cards import file_remark
from wherewasi.model.cursors import Cursor, EditorView
from wherewasi.model.snapshots import FOCUS
from wherewasi.model.text import DAY, MINUTE
from wherewasi_desktop.attention.reading import ReadingLog


@pytest.fixture
def read(engine, repo, clock):
    repo.commit("wip", dict.fromkeys(("a.py", "b.py", "c.py", "d.py", "e.py"), "x = 1\n" * 50))
    repo.git(
        "reflog", "expire", "--expire=now", "--all"
    )  # so that no commit is the user's, with files to list
    log, tracker = ReadingLog(), Tracker(engine, repo.path)

    def read(*stays, idle=0):
        """Look at each file for some seconds, and then leave."""
        for path, seconds in stays:
            for _ in range(seconds):
                log.look(clock(), repo.path, Cursor(path, 20), idle)
                clock.advance(1)
        log.look(clock(), None, None, 0)
        return tracker.snapshot(CaptureRequest(FOCUS, leaving=True, view=EditorView(reads=log.of(repo.path))))

    return read


def test_the_file_last_looked_at_leads_though_others_are_changed(read, me, repo):
    repo.write({"a.py": "x = 2\n", "b.py": "x = 3\n"})
    read(("c.py", 6 * MINUTE), ("d.py", 2), ("a.py", 30), ("e.py", 10))
    files = me.card(repo).files
    assert (files[0].path, files[0].line) == ("e.py", 20)
    assert {file.path: file_remark(file) for file in files[1:]} == {
        "a.py": None,
        "b.py": None,
        "c.py": "read for 6 min",
    }
    me.capture(repo)
    assert me.card(repo).files == files


def test_time_with_nobody_at_the_keyboard_is_not_reading(read):
    assert read(("c.py", 100), idle=5 * MINUTE).reading_seconds == 0


def test_only_files_other_than_the_notes_are_something_new(read, me):
    left = read(("a.py", 90))
    assert (left.unexplained, left.reading_seconds, left.snapshot.draft) == (False, 90, "Reading a.py")
    me.answer(left, "the cache is stale")
    assert read(("a.py", 90)).reading_seconds == 0
    assert read(("b.py", 70), ("a.py", 5)).reading_seconds == 70


def test_each_days_reading_has_a_stand_up_line(read, engine, clock):
    for _ in range(2):
        clock.advance(DAY)
        since = clock()
        read(("b.py", 4 * MINUTE), ("a.py", MINUTE))
        assert standup(engine, since=since).text.endswith("shop · main\n- Read: b.py, a.py (5 min)")
