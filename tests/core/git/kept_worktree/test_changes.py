"""Each kind of change shows in the next look, with inotify or without."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.kept_worktrees import edits_in, paths_of
from tests.support.repos import Repo
from wherewasi.git.edits import count_worktree_edits
from wherewasi.git.head import read_head
from wherewasi.git.repository import Repository
from wherewasi.git.runner import Git, GitResult
from wherewasi.model import limits

stamped = pytest.mark.parametrize("lookout", ["stamped"], indirect=True)


def _edit_and_keep_the_time(shop):
    before = (file := shop.path / "src/deep/cart.py").stat()
    file.write_text("total = 10\n")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def _point_the_link_elsewhere(shop):
    (shop.path / "link").unlink()
    (shop.path / "link").symlink_to("notes.txt")


def _replace_an_ignored_folder(shop):
    shutil.rmtree(shop.path / "node_modules")
    shop.write({"node_modules": "a file, which `node_modules/` does not match\n"})


def _save_by_renaming(shop):
    (draft := shop.path.with_name("draft")).write_text("total = 1\n")
    draft.replace(shop.path / "src/deep/cart.py")


_CHANGES = {
    "a deleted file": lambda shop: (shop.path / "src/deep/cart.py").unlink(),
    "a file moved out": lambda shop: (shop.path / "notes.txt").rename(shop.path.with_name("notes.txt")),
    "a file moved in from outside": _save_by_renaming,
    "a file in place of an ignored folder": _replace_an_ignored_folder,
    "a folder moved out": lambda shop: (shop.path / "src/deep").rename(shop.path.with_name("deep")),
    "a folder renamed": lambda shop: (shop.path / "src").rename(shop.path / "lib"),
    "a longer new file": lambda shop: shop.write({"notes.txt": "one\ntwo\n"}),
    "attributes": lambda shop: shop.write({"src/.gitattributes": "* -diff\n"}),
    "an edit of the same size": lambda shop: shop.write({"src/deep/cart.py": "total = 1\n"}),
    "an edit with its old time": _edit_and_keep_the_time,
    "an edit in an ignored folder": lambda shop: shop.write({"build/kept.txt": "changed\n"}),
    "a mode": lambda shop: (shop.path / "src/deep/cart.py").chmod(0o755),
    "a link": _point_the_link_elsewhere,
    "a deleted folder": lambda shop: shutil.rmtree(shop.path / "src/deep"),
    "a file in an empty folder": lambda shop: shop.write({"empty/too/new.py": ""}),
    "a file among ignored ones": lambda shop: shop.write({"logs/read.py": ""}),
    "staging": lambda shop: shop.git("add", "notes.txt"),
    "an ignored .gitignore": lambda shop: shop.write({"cache/.gitignore": ".gitignore\n"}),
    "the repository's excludes": lambda shop: shop.write({".git/info/exclude": "notes.txt\n"}),
    "the user's excludes": lambda shop: shop.write({"../config/git/ignore": "notes.txt\n"}),
}


@pytest.mark.parametrize("change", _CHANGES)
def test_a_change_shows_at_once(shop, look, is_kept, change):
    assert is_kept()
    before = look()
    _CHANGES[change](shop)
    assert before != look() == edits_in(Repository.at(shop.path))


def test_excludes_that_a_setting_names_count_at_once(shop, look, is_kept, tmp_path):
    shop.git("config", "core.excludesFile", str(excludes := tmp_path / "excludes"))
    assert is_kept()
    excludes.write_text("notes.txt\n")
    assert "notes.txt" not in paths_of(look())


def test_an_index_restored_in_place_counts_at_once(shop, look, is_kept):
    saved = (index := shop.path / ".git/index").read_bytes()
    before = look()
    shop.git("add", "notes.txt")
    assert is_kept()
    index.write_bytes(saved)
    assert look() == before


def test_a_write_to_a_file_that_stays_open_shows_at_once(shop, look, is_kept):
    with (shop.path / "src/deep/cart.py").open("ab", buffering=0) as file:
        assert is_kept()
        file.write(b"tax = 0\n")
        assert "src/deep/cart.py" in paths_of(look())


@pytest.mark.parametrize("source", ["src", "node_modules", "../outside"])
def test_a_folder_is_seen_into_under_its_new_name(shop, look, is_kept, source):
    shop.write({f"{source}/deep/today.log": ""})
    assert is_kept()
    (shop.path / source).rename(shop.path / "logs/lib")
    assert is_kept()
    shop.write({"logs/lib/deep/new.py": ""})
    assert "logs/lib/deep/new.py" in paths_of(look())


def test_a_folder_that_is_made_again_is_seen_into(shop, look, is_kept):
    assert is_kept()
    shutil.rmtree(shop.path / "src")
    shop.write({"src/deep/cart.py": "total = 0\n"})
    assert is_kept()
    shop.write({"src/deep/new.py": ""})
    assert "src/deep/new.py" in paths_of(look())


def test_a_folder_made_later_is_seen_into(shop, look, is_kept):
    assert is_kept()
    shop.write({"later/one.py": ""})
    assert is_kept()
    shop.write({"later/two.py": ""})
    assert "later/two.py" in paths_of(look())


@pytest.mark.parametrize(
    "count_it",
    [
        lambda shop: shop.write({".gitignore": "build/\n*.log\n"}),
        lambda shop: shop.git("add", "--force", "node_modules/left/pad.js"),
    ],
    ids=["by a rule", "by the index"],
)
def test_a_folder_that_is_no_longer_ignored_is_seen_into(shop, look, is_kept, count_it):
    assert is_kept()
    count_it(shop)
    assert is_kept()
    shop.write({"node_modules/left/pad.js": "one\ntwo\n"})
    assert {each.path: each.added for each in look()}["node_modules/left/pad.js"] == 2


def test_a_file_that_is_no_longer_ignored_counts(shop, look, is_kept):
    assert is_kept()
    shop.write({".gitignore": "build/\nnode_modules/\n"})
    assert is_kept()
    shop.write({"logs/rotate.py": "one\ntwo\n"})
    assert {each.path: each.added for each in look()}["logs/rotate.py"] == 2


def test_a_copy_in_place_of_a_folder_above_is_seen_into(tmp_path, repositories):
    inner = Repo.new(tmp_path / "outer/inner")

    def look_often():
        time.sleep(0.1)
        return [edits_in(repositories.at(inner.path)) for _ in range(4)][-1]

    assert not look_often()
    shutil.copytree((tmp_path / "outer").rename(tmp_path / "old"), tmp_path / "outer")
    assert not look_often()
    inner.write({"new.py": ""})
    assert paths_of(edits_in(repositories.at(inner.path))) == {"new.py"}


def test_ignored_files_neither_count_nor_disturb(shop, look, is_kept, commands, monkeypatch):
    monkeypatch.setattr(limits, "STAMPED_FILES", 30)
    monkeypatch.setattr(limits, "WATCHED_FOLDERS", 30)
    shop.write({f"node_modules/{number}/index.js": "" for number in range(30)})
    assert is_kept()
    shop.write({"node_modules/more.js": "", "logs/today.log": "a line\n"})
    look()
    assert not commands


@stamped
def test_a_worktree_of_many_files_is_left_to_git(shop, is_kept, monkeypatch):
    monkeypatch.setattr(limits, "STAMPED_FILES", 30)
    shop.write({f"src/{number}.py": "" for number in range(30)})
    assert not is_kept()


def test_a_change_while_git_runs_shows_in_the_next_look(shop, look, is_kept, monkeypatch):
    assert is_kept()
    shop.write({"first.py": ""})
    execute = Git._execute

    def then_edit(git, arguments, *rest):
        result = execute(git, arguments, *rest)
        if arguments[0] == "status":
            shop.write({f"during-{len(written)}.py": ""})
            written.append(True)
        return result

    written = []
    monkeypatch.setattr(Git, "_execute", then_edit)
    for number in range(4):
        assert {f"during-{it}.py" for it in range(number)} <= paths_of(look())


def test_nothing_is_recalled_before_git_has_confirmed_what_is_ignored(shop, repositories, is_kept):
    assert is_kept()
    shop.write({".gitignore": ""})
    early = repositories.at(shop.path)
    assert early.memo.recall("key", lambda: "first") == "first"
    assert early.memo.recall("key", lambda: "second") == "second"


def test_each_of_many_clients_sees_its_own_write(shop, look, is_kept):
    def write_and_look(number):
        shop.write({(name := f"src/{number % 3}/{number}.py"): ""})
        return name in paths_of(look()) and name in paths_of(look())

    assert is_kept()
    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(write_and_look, range(36)))


def test_what_came_of_a_failure_is_not_kept(shop, repositories, is_kept, clock, monkeypatch):
    assert is_kept()
    clock.advance(limits.GIT_ANSWER_SECONDS)
    execute, failed = Git._execute, GitResult(128, "", "fatal: out of memory")
    with monkeypatch.context() as patch:
        patch.setattr(
            Git, "_execute", lambda git, it, *rest: failed if "log" in it else execute(git, it, *rest)
        )
        repository = repositories.at(shop.path)
        assert read_head(repository).commit is None
        count_worktree_edits(repository, None)
    assert read_head(repositories.at(shop.path)).commit == shop.git("rev-parse", "HEAD")


@pytest.fixture
def library(shop, tmp_path):
    source = Repo.new(tmp_path / "library")
    shop.git(
        "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", source.path.as_uri(), "library"
    )
    shop.commit("Add a library")
    return Repo(shop.path / "library")


def _move_a_ref_alone(library):
    tree = library.git("rev-parse", "HEAD^{tree}")
    library.git("update-ref", "refs/heads/main", library.git("commit-tree", "-m", "Another", tree))


@pytest.mark.parametrize("move", [lambda it: it.commit("Go on"), _move_a_ref_alone])
def test_a_submodule_that_moves_shows_at_once(library, look, is_kept, move):
    assert is_kept()
    assert not look()
    move(library)
    assert paths_of(look()) == {"library"}
    assert is_kept()
    library.git("switch", "--quiet", "--detach", "origin/main")
    assert not look()


def test_a_linked_worktree_that_is_tracked_is_followed(shop, look, is_kept, tmp_path):
    source = Repo.new(tmp_path / "library")
    source.worktree(shop.path / "library", "topic")
    shop.commit("Add a library")
    assert is_kept()
    source.git("update-ref", "refs/heads/topic", source.commit("Go on"))
    assert paths_of(look()) == {"library"}


def test_a_repository_that_comes_and_goes_inside_shows_at_once(shop, look, is_kept):
    shop.write({"vendor/library.py": ""})
    assert is_kept()
    Repo.empty(shop.path / "vendor")
    assert "vendor/library.py" not in paths_of(look())
    assert is_kept()
    (shop.path / "vendor/.git/HEAD").unlink()
    assert "vendor/library.py" in paths_of(look())


def test_tracked_files_count_beside_a_repository_inside(shop, look, is_kept):
    Repo.empty(shop.path / "src")
    assert is_kept()
    shop.write({"src/deep/cart.py": "total = 1\n"})
    assert "src/deep/cart.py" in paths_of(look())


@stamped
def test_a_file_that_could_change_unseen_is_left_to_git(shop, is_kept):
    os.utime(shop.path / "notes.txt", (soon := time.time() + 3600, soon))
    assert not is_kept()
