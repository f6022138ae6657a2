"""What is read from a worktree, and what the limits leave out."""

import os

import pytest

from tests.support.disk import numbered_lines, tree
from tests.support.repos import Repo
from wherewasi.git.repository import Repository
from wherewasi.git.worktree_state import read_worktree_state
from wherewasi.model import limits
from wherewasi.model.snapshots import Totals

ODD_NAMES = ["a b.py", "a\nb.py", "caf\udce9.py", 'say "hi"\t.py', "-rf", ":(top)*.py", "日本語.py", "x b/x"]


def worktree(repo, focused=None):
    return read_worktree_state(Repository.at(repo.path), focused)


def files(repo):
    return {edit.file.path: edit.file for edit in worktree(repo).edits}


def counts(repo):
    return {path: (file.status, file.added, file.removed) for path, file in files(repo).items()}


def test_staged_and_unstaged_changes_of_every_kind_are_counted(repo):
    repo.commit("Add", {"old.txt": numbered_lines(9), "gone.txt": "a\nb\n", "edited.txt": "a\n"})
    repo.git("mv", "old.txt", "new.txt")
    repo.write({"added.txt": "x\n", "edited.txt": "a\nstaged\n"})
    repo.git("add", ".")
    repo.write({"edited.txt": "a\nstaged\nunstaged\n", "deep/er/loose.txt": "no newline", "empty.txt": ""})
    (repo.path / "gone.txt").unlink()
    assert counts(repo) == {
        "new.txt": ("renamed", 0, 0),
        "gone.txt": ("deleted", 0, 2),
        "edited.txt": ("modified", 2, 0),
        "added.txt": ("added", 1, 0),
        "deep/er/loose.txt": ("untracked", 1, 0),
        "empty.txt": ("untracked", 0, 0),
    }


def test_a_file_rewritten_after_its_rename_keeps_true_totals(repo):
    repo.commit("Add", {"old.txt": numbered_lines(9)})
    repo.git("mv", "old.txt", "new.txt")
    repo.write({"new.txt": "nothing like it\n"})
    assert worktree(repo).totals == Totals(1, 1, 9)


@pytest.mark.parametrize("tracked", [True, False])
def test_files_with_odd_names_are_stored_with_a_diff_that_git_can_apply(me, repo, tmp_path, tracked):
    if tracked:
        repo.commit("Add", dict.fromkeys(ODD_NAMES, "old\n"))
    clean = repo.clone(tmp_path / "clean")
    repo.write(dict.fromkeys(ODD_NAMES, b"caf\xe9\r\nno newline"))
    saved = me.capture(repo)
    assert {file.path: file.added for file in me.card(repo).files} == dict.fromkeys(ODD_NAMES, 2)
    (tmp_path / "patch").write_bytes(os.fsencode(me.diff(saved)))
    clean.git("apply", str(tmp_path / "patch"))
    assert {(clean.path / name).read_bytes() for name in ODD_NAMES} == {b"caf\xe9\r\nno newline"}


@pytest.mark.parametrize("name", ["my shop", "two\nlines", "caf\udce9", "~$HOME", "50%?#"])
def test_a_repository_in_an_oddly_named_folder_is_read(me, tmp_path, name):
    repo = Repo.new(tmp_path / name)
    repo.write({"README.md": "changed\n"})
    assert me.capture(repo, "idea").totals == Totals(1, 1, 1)
    assert me.card(repo).place.checkout.path == repo.path


def test_binary_files_are_listed_and_not_read(repo):
    repo.commit("Add", {"tracked.png": b"\0old"})
    repo.write({"tracked.png": b"\0new", "loose.png": b"\0new"})
    assert {file.left_out for file in files(repo).values()} == {"binary"}
    assert (worktree(repo).diff, worktree(repo).totals.files, worktree(repo).cuts) == ("", 2, ())


def test_links_are_not_followed_and_pipes_are_not_opened(repo, tmp_path):
    (tmp_path / "outside.txt").write_text("private words\n")
    (repo.path / "link").symlink_to(tmp_path / "outside.txt")
    (repo.path / "README.md").unlink()
    (repo.path / "README.md").symlink_to(tmp_path / "outside.txt")
    os.mkfifo(repo.path / "pipe")
    assert files(repo).keys() == {"link", "README.md"}
    assert "private words" not in worktree(repo).diff


def test_a_moved_submodule_and_a_nested_repository_are_one_file_each(repo, tmp_path):
    library = Repo.new(tmp_path / "library")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.path), "library")
    repo.commit("Add the library")
    Repo(repo.path / "library").commit("Patch", {"a.py": "x = 1\n"})
    Repo.new(repo.path / "nested")
    assert counts(repo) == {"library": ("modified", 1, 1), "nested/": ("untracked", 0, 0)}


def test_the_focused_file_comes_first_then_the_newest_then_generated_ones(repo):
    names = ["focused.py", "older.py", "newer.py", "uv.lock"]
    repo.write(dict.fromkeys(names, "x\n"))
    for age, name in enumerate(names):
        os.utime(repo.path / name, (1000 + age, 1000 + age))
    ranked = [edit.file.path for edit in worktree(repo, "focused.py").edits]
    assert ranked == ["focused.py", "newer.py", "older.py", "uv.lock"]


def test_the_users_display_settings_do_not_change_what_is_read(repo):
    repo.commit("Add", {"é.txt": "a\n\nb\n"})
    repo.write({"é.txt": "a\n\nc\n", "loose.txt": "x\n"})
    plain = worktree(repo)
    for setting in (
        "color.ui=always diff.noprefix=true diff.context=0 diff.suppressBlankEmpty=true status.branch=true "
        "status.showUntrackedFiles=normal log.date=relative log.decorate=full i18n.logOutputEncoding=UTF-16"
    ).split():
        repo.git("config", *setting.split("="))
    assert worktree(repo) == plain


def test_a_held_index_lock_is_no_obstacle(repo):
    repo.write({"README.md": "changed\n", ".git/index.lock": "held"})
    before = tree(repo.path)
    assert worktree(repo).totals == Totals(1, 1, 1)
    assert tree(repo.path) == before


class TestLimits:
    def test_5000_changed_files_keep_true_totals_and_say_what_was_cut(self, me, repo):
        names = [f"part{number // 100}/{number}.txt" for number in range(5000)]
        repo.commit("Add", dict.fromkeys(names, "old\n"))
        repo.write(dict.fromkeys(names, "new\nnewer\n"))
        saved, card = me.capture(repo, "idea"), me.card(repo)
        assert card.totals == Totals(5000, 10_000, 5000)
        assert (len(saved.files), len(card.files)) == (limits.SNAPSHOT_FILES, 200)
        assert "cut to 1,000 of 5,000 files" in card.cuts[0]
        assert card.coverage.reasons == ("noted just now, no work since",)

    @pytest.mark.parametrize("staged", [True, False])
    def test_a_new_200_mb_file_keeps_true_totals_and_the_small_edit_beside_it(self, me, repo, staged):
        repo.write({"small.py": "x = 1\n", "table.py": (b"row " * 49 + b"end\n") * 1_000_000})
        if staged:
            repo.git("add", "table.py")
        saved = me.capture(repo)
        (repo.path / "table.py").unlink()
        assert saved.totals == Totals(2, 1_000_001, 0)
        assert "1 file was cut" in saved.cuts[0]
        assert "256 KiB" in saved.cuts[0]
        assert "+x = 1\n" in me.diff(saved)
        assert len(me.diff(saved)) <= limits.DIFF_BYTES

    @pytest.mark.parametrize("tracked", [True, False])
    @pytest.mark.parametrize(("lines", "width"), [(200, 200), (4000, 2)])
    def test_many_large_files_cannot_push_out_a_small_edit(self, repo, tracked, lines, width):
        large = [f"{number}.txt" for number in range(30)]
        if tracked:
            repo.commit("Add", dict.fromkeys([*large, "small.txt"], ""))
        repo.write({"small.txt": "the edit that matters\n"})
        repo.write(dict.fromkeys(large, numbered_lines(lines, "word " * width)))
        taken = worktree(repo)
        assert "+the edit that matters\n" in taken.diff
        assert len(taken.diff) <= limits.DIFF_BYTES
        assert taken.totals == Totals(31, 30 * lines + 1, 0)

    def test_one_enormous_line_is_counted_and_cut(self, repo):
        repo.write({"README.md": "x" * 3_000_000, "loose.js": "y" * 3_000_000})
        taken = worktree(repo)
        assert (taken.totals, len(taken.diff) < 1000) == (Totals(2, 2, 1), True)
        assert "2 files" in taken.cuts[0]


def test_a_thousand_files_are_counted_by_their_folders_and_a_secret_among_them_is_not(repo):
    paths = [f"out/{number % 7}/m{number}.py" for number in range(1_100)]
    moved = "".join(f"line {number}\n" for number in range(20))
    repo.commit("Add them", dict.fromkeys([*paths, "top.py", "out/3/.env"], "a\n") | {"out/1/old.py": moved})
    repo.write(dict.fromkeys([*paths, "top.py", "out/3/.env"], "b\nc\n"))
    repo.git("mv", "out/1/old.py", "out/2/new.py")
    totals = read_worktree_state(Repository.at(repo.path)).totals
    assert (totals.files, totals.added, totals.removed) == (1_103, 2_202, 1_101)
