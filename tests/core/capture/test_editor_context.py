"""The order of edits, and the editor's cursors, as they reach the card."""

import gc
import time

import pytest
from msgspec.structs import replace

from wherewasi.capture.save import CaptureRequest
from wherewasi.capture.tracker import Tracker
from wherewasi.model.cursors import Cursor, EditorState, EditorView
from wherewasi.model.reading import FileRead
from wherewasi.model.snapshots import FOCUS


def module(**bodies):
    names = ("load", "refresh", "validate")
    return "".join(f"def {it}():\n    {bodies.get(it, 'pass')}\n" + f"    {it}_on()\n" * 8 for it in names)


def showing(*cursors):
    return EditorView("neovim", reported=EditorState("neovim", tuple(Cursor(*each) for each in cursors)))


@pytest.fixture
def tracker(engine, repo):
    repo.commit("Add", {"auth.py": module(), "cache.py": module(), ".gitignore": "local.py\n"})
    repo.git(
        "reflog", "expire", "--expire=now", "--all"
    )  # so that no commit is the user's, with files to list
    (tracker := Tracker(engine, repo.path)).roll(None)
    return tracker


def edit(tracker, repo, files):
    repo.write(files)
    tracker.roll(None)


def test_the_trail_ranks_the_files_picks_the_snippet_and_sharpens_the_draft(me, repo, tracker):
    long = "one()\n    two()\n    three()"
    edit(tracker, repo, {"auth.py": module(load=long)})
    edit(tracker, repo, {"cache.py": module(refresh="evict()")})
    edit(tracker, repo, {"auth.py": module(load=long, validate="check()")})
    (repo.path / "cache.py").touch()
    tracker.snapshot(CaptureRequest(FOCUS))
    card = me.card(repo)
    assert [step.symbol for step in card.trail] == ["load()", "refresh()", "validate()"]
    assert [(file.path, file.line) for file in card.files] == [("auth.py", 24), ("cache.py", 12)]
    assert [line.text.strip() for line in card.snippet if line.mark == "+"] == ["check()"]
    assert card.hypothesis == "Editing validate() in auth.py, after refresh()"


def test_without_the_tray_it_runs_from_snapshot_to_snapshot(me, repo, tracker):
    repo.write({"auth.py": module(load="first()")})
    assert me.capture(repo).trail == ()
    repo.write({"auth.py": module(load="first()", refresh="second()")})
    me.capture(repo)
    repo.write({"auth.py": module(load="third()", refresh="second()")})
    assert [step.symbol for step in me.capture(repo).trail] == ["refresh()", "load()"]


def test_a_branch_keeps_its_own_trail_and_cursors(me, repo, tracker):
    repo.write({"auth.py": module(validate="check()")})
    tracker.roll(None, showing(("auth.py", 5, 3)))
    repo.git("stash", "--quiet")
    repo.git("branch", "other")
    repo.git("switch", "--quiet", "--detach")
    tracker.catch_up(attended=True)
    left = me.card(repo, "main")
    assert ([it.symbol for it in left.trail], left.files[0].line, left.editor) == (
        ["validate()"],
        5,
        "neovim",
    )
    assert tracker.snapshot(CaptureRequest(FOCUS)).snapshot.trail == ()


def test_the_file_in_front_comes_first_and_a_moved_cursor_adds_no_snapshot(me, repo, tracker):
    edit(tracker, repo, {"auth.py": module(load="first()")})
    for line in (4, 17):
        tracker.snapshot(CaptureRequest(FOCUS, view=showing(("cache.py", line, 2), ("auth.py", 9, 1))))
    card = me.card(repo)
    assert [(it.path, it.line, it.column) for it in card.files] == [("cache.py", 17, 2), ("auth.py", 9, 1)]
    assert card.snapshot_count == 1


def test_open_files_come_before_the_other_files_of_the_last_commit(me, repo, tracker):
    repo.commit("Three", {"big.py": module(), "small.py": "x = 1\n", "tiny.py": ""})
    tracker.snapshot(CaptureRequest(FOCUS, view=showing(("cache.py", 17, 2), ("small.py", 1, 1))))
    assert [(it.path, it.status) for it in me.card(repo).files][:3] == [
        ("cache.py", "open"),
        ("small.py", "committed"),
        ("big.py", "committed"),
    ]


def test_closing_the_editor_keeps_the_place_until_there_is_a_new_edit(me, repo, tracker):
    tracker.snapshot(CaptureRequest(FOCUS, view=showing(("cache.py", 17, 2))))
    assert [(it.path, it.line) for it in me.capture(repo, "closed").files] == [("cache.py", 17)]
    repo.write({"auth.py": module(load="first()")})
    assert [(it.path, it.line) for it in me.capture(repo).files] == [("auth.py", 2)]


def test_after_an_agents_commit_the_users_cursor_still_reaches_the_card(me, repo, tracker):
    tracker.snapshot(CaptureRequest(FOCUS, view=showing(("auth.py", 2, 1))))
    repo.commit("By an agent", {"other.py": "x = 1\n"})
    tracker.catch_up(attended=False)
    tracker.snapshot(CaptureRequest(FOCUS, view=showing(("auth.py", 20, 1))))
    assert me.card(repo).files[0].line == 20


def test_after_a_switch_the_other_branchs_tabs_count_only_once_they_are_used(me, repo, tracker):
    repo.git("branch", "other")
    tracker.snapshot(CaptureRequest(FOCUS, view=showing(("auth.py", 20, 1))))
    for branch in ("other", "main"):
        repo.git("switch", "--quiet", branch)
        tracker.catch_up(attended=True)
        tracker.snapshot(CaptureRequest(FOCUS, view=showing(("cache.py", 5, 1))))
    assert [(it.path, it.line) for it in me.card(repo).files] == [("auth.py", 20)]
    tracker.snapshot(CaptureRequest(FOCUS, view=showing(("cache.py", 6, 1))))
    assert [(it.path, it.line) for it in me.card(repo).files] == [("cache.py", 6)]


def test_a_line_in_an_unsaved_buffer_is_not_tied_to_the_text_on_disk(tracker):
    [file] = tracker.snapshot(CaptureRequest(FOCUS, view=showing(("auth.py", 20, 1, True)))).snapshot.files
    assert (file.line, file.anchor) == (20, None)


def test_a_late_reading_of_the_editor_revises_the_snapshot(me, repo, tracker):
    captured = tracker.snapshot(CaptureRequest(FOCUS, view=showing(("auth.py", 2, 1))))
    me.answer(captured, "stale cache")
    tracker.look_again(captured, showing(("auth.py", 20, 4)))
    card = me.card(repo)
    assert (card.files[0].line, card.hypothesis, card.snapshot_count) == (20, "stale cache", 1)


def test_an_ignored_or_secret_file_is_listed_but_never_read(repo, tracker):
    repo.write({"local.py": "x = 1\n", ".env": "A=1\n"})
    view = showing(("local.py", 1, 1), (".env", 1, 1), ("auth.py", 1, 1))
    files = tracker.snapshot(CaptureRequest(FOCUS, view=view)).snapshot.files
    assert {it.path: bool(it.anchor) for it in files} == {"local.py": False, ".env": False, "auth.py": True}


def places_on_card(me, repo):
    return [(file.path, file.line) for file in me.card(repo).files]


def test_a_cursor_follows_its_code_through_a_rebase(me, repo, tracker):
    repo.git("switch", "--quiet", "-c", "fix")
    repo.commit("Check", {"auth.py": module(validate="check()")})
    tracker.catch_up(attended=True)
    tracker.snapshot(CaptureRequest(FOCUS, view=showing(("auth.py", 22, 5))))
    repo.git("switch", "--quiet", "main")
    repo.commit("Import", {"auth.py": "import a\nimport b\nimport c\n" + module()})
    repo.git("rebase", "--quiet", "main", "fix")
    me.capture(repo)
    assert places_on_card(me, repo)[0] == ("auth.py", 25)
    assert [line.number for line in me.card(repo).snippet if line.mark == "+"] == [25]


def test_it_follows_a_pull_under_an_open_editor_until_the_cursor_moves(me, repo, tracker):
    def line_after_showing(line):
        tracker.snapshot(CaptureRequest(FOCUS, view=showing(("auth.py", line, 5)), always=True))
        return me.card(repo).files[0].line

    assert line_after_showing(21) == 21
    repo.commit("Import", {"auth.py": "import a\nimport b\nimport c\n" + module()})
    assert [line_after_showing(line) for line in (21, 21, 7, 21)] == [24, 24, 7, 21]


class TestAFileLeftOpenOnAnotherBranch:
    @pytest.fixture
    def look(self, engine, repo, tracker):
        """Takes a snapshot as a command does, knowing nothing of the switch."""

        def look(*cursor, behind=(), seconds=0):
            reads = (FileRead(cursor[0], seconds, engine.now(), cursor[1]),) if seconds else ()
            view = replace(showing(cursor, *behind), reads=reads)
            (fresh := Tracker(engine, repo.path)).roll(None, view)
            fresh.snapshot(CaptureRequest(FOCUS, view=view, always=True))

        look("cache.py", 7, 2)
        repo.git("switch", "--quiet", "-c", "fix")
        return look

    def test_it_does_not_lead_where_there_is_other_work(self, me, repo, look):
        for branch in ("one", "two"):
            repo.git("switch", "--quiet", "-c", branch)
            repo.write({"auth.py": module(load="mine()")})
            look("cache.py", 7, 2)
            assert places_on_card(me, repo) == [("auth.py", 2)]

    def test_it_gives_way_to_the_first_edit_of_a_new_branch(self, me, repo, look):
        look("cache.py", 7, 2)
        assert places_on_card(me, repo) == [("cache.py", 7)]
        repo.write({"auth.py": module(load="mine()")})
        look("cache.py", 7, 2)
        assert places_on_card(me, repo) == [("auth.py", 2)]

    def test_a_tab_that_was_opened_here_stays(self, me, repo, look):
        repo.write({"auth.py": module(load="mine()")})
        look("cache.py", 7, 2, behind=[(".gitignore", 1, 1)])
        assert places_on_card(me, repo) == [(".gitignore", 1), ("auth.py", 2)]

    @pytest.mark.parametrize(("line", "first"), [(3, "auth.py"), (2, "cache.py")])
    def test_a_reload_that_cuts_the_file_short_has_not_moved_the_cursor(self, me, repo, look, line, first):
        repo.commit("Shorten", {"cache.py": "a\nb\nc\n"})
        repo.git("switch", "--quiet", "-c", "other")
        repo.write({"auth.py": module(load="mine()")})
        look("cache.py", line, 1)
        assert places_on_card(me, repo)[0][0] == first

    @pytest.mark.parametrize(("seconds", "first"), [(30, "auth.py"), (150, "cache.py")])
    def test_it_leads_only_after_a_long_read(self, me, repo, look, clock, seconds, first):
        repo.write({"auth.py": module(load="mine()")})
        clock.advance(seconds)
        look("cache.py", 7, 2, seconds=seconds)
        assert places_on_card(me, repo)[0][0] == first

    def test_a_tab_behind_it_keeps_this_branchs_own_line(self, me, repo, look):
        look("auth.py", 5, 1)
        repo.git("switch", "--quiet", "main")
        look("cache.py", 9, 2, behind=[("auth.py", 20, 1)])
        repo.git("switch", "--quiet", "fix")
        for _ in range(2):
            look("cache.py", 9, 2, behind=[("auth.py", 20, 1)])
            assert places_on_card(me, repo) == [("auth.py", 5)]

    def test_a_pull_that_moved_its_code_has_not_moved_the_cursor(self, me, repo, look):
        look("cache.py", 12, 1)
        repo.commit("Import", {"cache.py": "import a\nimport b\n" + module()})
        look("cache.py", 12, 1)
        assert places_on_card(me, repo)[0] == ("cache.py", 14)
        repo.git("switch", "--quiet", "-c", "other", "main")
        repo.write({"auth.py": module(load="mine()")})
        look("cache.py", 12, 1)
        assert places_on_card(me, repo) == [("auth.py", 2)]

    @pytest.mark.parametrize(("seconds", "first"), [(10, "auth.py"), (150, "cache.py")])
    def test_the_same_holds_for_a_file_known_only_from_a_title(
        self, me, engine, repo, tracker, seconds, first
    ):
        def look(seconds):
            view = EditorView("geany", reads=(FileRead("cache.py", seconds, time.time() + 60),))
            Tracker(engine, repo.path).snapshot(
                CaptureRequest(FOCUS, open_file="cache.py", view=view, always=True)
            )

        look(30)
        repo.git("switch", "--quiet", "-c", "fix")
        look(5)
        repo.write({"auth.py": module(load="mine()")})
        for _ in range(2):
            look(seconds)
            assert places_on_card(me, repo)[0][0] == first

    def test_it_leads_with_unsaved_typing(self, me, repo, look):
        repo.write({"auth.py": module(load="mine()")})
        look("cache.py", 7, 2, True)
        assert places_on_card(me, repo) == [("cache.py", 7), ("auth.py", 2)]

    def test_it_leads_once_the_cursor_has_moved(self, me, repo, look):
        repo.write({"auth.py": module(load="mine()")})
        look("cache.py", 9, 2)
        assert places_on_card(me, repo) == [("cache.py", 9), ("auth.py", 2)]

    def test_it_is_the_place_of_a_new_branch_and_of_a_commit_to_it(self, me, repo, look):
        repo.commit("Evict", {"cache.py": module(refresh="evict()")})
        look("cache.py", 7, 2)
        assert places_on_card(me, repo) == [("cache.py", 7)]


def test_a_look_leaves_no_files_lines_for_the_garbage_collector(repo, tracker):
    gc.collect()
    gc.disable()
    try:
        edit(tracker, repo, {"auth.py": module(load="only_in_this_look()")})
        lists = (each for each in gc.get_objects() if type(each) is list and len(each) == 30)
        assert not any(type(it[1]) is str and it[1].strip() == "only_in_this_look()" for it in lists)
    finally:
        gc.enable()
