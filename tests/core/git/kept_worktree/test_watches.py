"""What inotify's watches cost, and when they are given back."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.kept_worktrees import edits_in, paths_of
from tests.support.repos import Repo
from wherewasi.git import lookouts, remembering
from wherewasi.model import limits

notified = pytest.mark.parametrize("lookout", ["notified"], indirect=True)


@pytest.fixture
def listed(shop, monkeypatch):
    """The worktree's folders that are listed."""
    folders, scandir = [], os.scandir

    def noting(folder):
        if str(folder).startswith(str(shop.path)) and ".git" not in Path(folder).parts:
            folders.append(folder)
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", noting)
    return folders


def _watches(shop):
    """How many folders this process has the kernel watch for that worktree."""
    total, root = 0, f" ino:{shop.path.stat().st_ino:x} "
    for each in Path("/proc/self/fdinfo").iterdir():
        with suppress(OSError):
            total += said.count("inotify wd:") if root in (said := each.read_text()) else 0
    return total


@notified
def test_folders_that_come_and_go_cost_no_walk_through_the_others(shop, look, is_kept, listed):
    assert is_kept()
    listed.clear()
    for name in "cache/build", "empty/build", "empty/tmp":
        (shop.path / name).mkdir()
        assert is_kept()
        (shop.path / name).rmdir()
        assert is_kept()
    assert {Path(each).name for each in listed} <= {"build", "tmp"}


@notified
@pytest.mark.parametrize("written", ["empty/more/data", "empty/1/data"])
def test_a_folder_that_becomes_ignored_is_let_go(shop, is_kept, written):
    shop.write({f"empty/{number}/data": "" for number in range(10)})
    assert is_kept()
    was = _watches(shop)
    shop.write({".git/info/exclude": "empty/\n"})
    assert is_kept()
    shop.write({written: "more\n"})
    assert is_kept()
    assert _watches(shop) == was - 12


def test_an_unfit_worktree_is_not_walked_at_every_look(shop, look, is_kept, listed, monkeypatch):
    monkeypatch.setattr(limits, "STAMPED_FILES", 3)
    monkeypatch.setattr(limits, "WATCHED_FOLDERS", 3)
    assert not is_kept()
    listed.clear()
    look()
    assert not listed


@notified
def test_the_number_of_files_is_nothing_to_inotify(shop, is_kept, monkeypatch):
    monkeypatch.setattr(limits, "STAMPED_FILES", 3)
    assert is_kept()


@notified
def test_a_worktree_gets_only_a_share_of_the_watches(shop, is_kept, monkeypatch, tmp_path):
    (allowed := tmp_path / "max_user_watches").write_text(f"{3 * limits.WATCH_SHARES}\n")
    monkeypatch.setattr(lookouts, "_WATCHES_ALLOWED", allowed)
    assert is_kept()  # by the files' times
    assert not _watches(shop)


@notified
def test_watches_go_back_once_nobody_asks(shop, look, is_kept, monkeypatch):
    monkeypatch.setattr(limits, "LOOKOUT_SECONDS", 2)
    assert is_kept()
    assert _watches(shop)
    for _ in range(600):
        if not _watches(shop):
            break
        time.sleep(0.05)
    assert not _watches(shop)
    shop.write({"unwatched.py": ""})
    assert "unwatched.py" in paths_of(look())


@notified
def test_closing_gives_the_watches_back(engine, shop, lookout):
    time.sleep(0.1)
    for _ in range(2):
        edits_in(engine.repositories.at(shop.path))
    assert _watches(shop)
    engine.close()
    assert not _watches(shop)


@notified
def test_a_worktree_that_others_crowd_out_gives_its_watches_back(
    shop, repositories, is_kept, tmp_path, monkeypatch
):
    monkeypatch.setattr(remembering, "_MOST_REPOSITORIES", 1)
    other = Repo.new(tmp_path / "other")
    assert is_kept()
    repositories.at(other.path)
    assert not _watches(shop)


@notified
def test_a_lone_look_runs_git_status_once_and_watches_nothing(shop, look, commands):
    time.sleep(0.1)
    look()
    assert (commands.count("status"), _watches(shop)) == (1, 0)


@notified
def test_an_edit_costs_one_git_status(shop, look, is_kept, commands):
    assert is_kept()
    shop.write({"src/deep/cart.py": "total = 1\n"})
    look(), look(), look()
    assert commands.count("status") == 1


@notified
def test_a_change_that_a_full_queue_drops_still_shows(shop, look, is_kept):
    shop.write({"logs/other.log": ""})
    assert is_kept()
    logs = [shop.path / "logs/today.log", shop.path / "logs/other.log"]
    for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 1):
        os.utime(logs[number % 2])
    shop.write({"dropped.py": ""})
    assert "dropped.py" in paths_of(look())


@notified
def test_a_write_that_raises_no_event_shows_once_the_answers_lapse(shop, look, is_kept, clock):
    (elsewhere := shop.path.with_name("link")).hardlink_to(shop.path / "src/deep/cart.py")
    assert is_kept()
    elsewhere.write_text("total = 10\n")
    clock.advance(limits.GIT_ANSWER_SECONDS)
    assert "src/deep/cart.py" in paths_of(look())


@notified
def test_a_request_that_ends_late_leaves_the_lookout_alone(shop, repositories, look, is_kept, commands):
    assert is_kept()
    shop.write({"notes.txt": "edited\n"})
    late = repositories.at(shop.path)
    shop.write({"notes.txt": "edited again\n"})
    assert is_kept()
    shutil.rmtree(shop.path / "node_modules")
    now = repositories.at(shop.path)
    edits_in(late)
    assert repositories.at(shop.path).memo is now.memo
