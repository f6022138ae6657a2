"""Many new files, or a huge one, push no real work out of a snapshot."""

import os
import resource
import time

import pytest

from tests.support.commands import spawn
from wherewasi.capture.save import CaptureRequest
from wherewasi.capture.tracker import Tracker
from wherewasi.git.repository import Repository
from wherewasi.git.worktree_state import read_worktree_state
from wherewasi.model import limits
from wherewasi.model.cards import file_remark
from wherewasi.model.cursors import Cursor, EditorState, EditorView
from wherewasi.model.snapshots import FOCUS


def many(pattern, count, text="x\n"):
    return {pattern.format(number): text for number in range(count)}


def listed(repo):
    return {edit.file.path: edit.file.count for edit in read_worktree_state(Repository.at(repo.path)).edits}


def backdate(repo, name):
    os.utime(repo.path / name, (time.time() - 600,) * 2)


@pytest.mark.parametrize("staged", [False, True])
def test_a_flood_is_one_line_behind_the_older_edit(me, repo, staged):
    repo.write({"README.md": "mine\n"})
    backdate(repo, "README.md")
    repo.write(many("node_modules/big/{}.js", 700) | many("node_modules/small{}/index.js", 500))
    if staged:
        repo.git("add", "--all")
    saved, card = me.capture(repo, "idea"), me.card(repo)
    assert [(file.path, file_remark(file)) for file in card.files] == [
        ("README.md", None),
        ("node_modules/", "1,200 new files"),
    ]
    assert (card.totals.files, card.more_files_label(2), card.cuts) == (1201, "", ())
    assert card.coverage.reasons == ("noted just now, no work since",)
    assert "+mine" in me.diff(saved)


def test_a_flood_after_the_note_is_work_since(me, repo):
    me.capture(repo, "idea")
    repo.write(many("out/{}.js", 300))
    assert me.card(repo).coverage.band == "sparse"


@pytest.mark.parametrize(
    ("floods", "lines"),
    [
        (many("out/{}.js", 201), {"out/": 201}),
        (many("out/{}/index.js", 201), {"out/": 201}),
        (many("out/a/{}.js", 201) | many("out/b/{}.js", 201), {"out/": 402}),
        (many("app/out/{}.js", 201), {"app/out/": 201}),
        (many("src/{}.js", 201), {"src/": 201}),
        (many("src/a/{}.js", 201) | many("src/b/{}.js", 202), {"src/a/": 201, "src/b/": 202}),
        (many("{}.js", 201), {"./": 201}),
    ],
)
def test_a_flood_takes_none_of_the_new_files_around_it(repo, floods, lines):
    repo.commit("Add", {"src/old.py": "x\n"})
    typed = ["app/main.js", "src/new.py", "new.py"]
    repo.write(floods | dict.fromkeys(typed, "x\n"))
    assert listed(repo) == lines | dict.fromkeys(typed)


def test_the_one_source_file_among_a_new_folders_samples_is_kept(repo):
    repo.write(many("model/train/{}.txt", 120) | many("model/test/{}.txt", 120) | {"model/main.py": "x\n"})
    assert listed(repo) == {"model/main.py": None, "model/": 240}


@pytest.mark.parametrize("change", ["moved", "taken out of the index"])
def test_files_that_the_commit_has_are_no_flood(me, repo, change):
    repo.commit("Add", many("old/{}.py", 250))
    repo.write({"old/7.py": "mine\n"})
    if change == "moved":
        (repo.path / "old").rename(repo.path / "new")
    else:
        repo.git("rm", "--quiet", "-rf", "--cached", "old")
    assert "+mine" in me.diff(me.capture(repo))


def test_200_files_are_no_flood(repo):
    repo.write(files := many("out/{}.js", limits.FLOOD_FILES))
    assert listed(repo) == dict.fromkeys(files)


def test_a_file_saved_at_another_time_is_no_part_of_the_flood(repo):
    repo.write(files := many("app/{}.js", 300))
    for name in list(files)[1:]:
        backdate(repo, name)
    assert listed(repo) == {"app/0.js": None, "app/": 299}


def test_an_open_file_is_no_part_of_the_flood(me, repo):
    repo.write(many("app/{}.js", 300) | {"app/7.js": "mine\n"})
    view = EditorView(reported=EditorState("nvim", (Cursor("README.md", 1), Cursor("app/7.js", 1))))
    saved = Tracker(me.engine, repo.path).snapshot(CaptureRequest(FOCUS, view=view)).snapshot
    assert "+mine" in me.diff(saved)


@pytest.mark.parametrize("staged", [False, True])
def test_new_files_in_many_small_folders_come_after_tracked_edits(me, repo, staged):
    work = {"README.md": "mine\n" * 20_000, "zebra.py": "x = 2\n"}
    repo.commit("Add", {"zebra.py": "x = 1\n"})
    repo.write(work)
    for name in work:
        backdate(repo, name)
    for folder in "abcdefgh":
        repo.write(many(folder + "/{}.js", 150, "x" * 5000 + "\n"))
    if staged:
        repo.git("add", "--all")
    saved = me.capture(repo)
    assert {file.path: file.left_out for file in saved.files[:2]} == dict.fromkeys(work)
    assert me.diff(saved).count("+mine\n") == 20_000


def capture_in_little_memory(cli, repo):
    """Return why each file was left out."""

    def cap_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (200 * limits.MIB,) * 2)

    repo.write({"README.md": "mine\n"})
    assert spawn(repo.path, "capture", "idea", preexec_fn=cap_memory).status == 0
    card = cli.json(repo, "resume")
    assert "not counted" in card["cuts"][1]
    return {file["path"]: file["left_out"] for file in card["files"]}


@pytest.mark.parametrize("change", ["staged", "edited", "deleted", "emptied"])
def test_a_huge_file_is_captured_around_in_little_memory(cli, repo, change):
    huge = b"ROWS.append(1)\n" * 8_000_000
    repo.commit("Add", {"table.py": huge if change in ("deleted", "emptied") else b""})
    repo.write({"table.py": b"" if change == "emptied" else huge})
    if change == "staged":
        repo.git("add", "--all")
    if change == "deleted":
        (repo.path / "table.py").unlink()
    assert capture_in_little_memory(cli, repo) == {"README.md": None, "table.py": "limit"}


def test_so_is_one_that_was_renamed_and_edited(cli, repo):
    huge = b"ROWS.append(1)\n" * 8_000_000
    repo.commit("Add", {"old.py": huge})
    repo.git("mv", "old.py", "new.py")
    repo.write({"new.py": huge + b"more\n"})
    repo.git("add", "--all")
    assert capture_in_little_memory(cli, repo) == {"README.md": None, "old.py": "limit", "new.py": "limit"}


@pytest.mark.parametrize("lines_now", [2_000_000, 100_000])
def test_so_is_one_of_millions_of_short_lines(cli, repo, lines_now):
    repo.commit("Add", {"ids.txt": "".join(f"{number}\n" for number in range(2_000_000))})
    repo.write({"ids.txt": "".join(f"{2 * number}\n" for number in range(lines_now))})
    assert capture_in_little_memory(cli, repo) == {"README.md": None, "ids.txt": "limit"}
