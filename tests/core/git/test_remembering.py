import tempfile
import time

import pytest

from tests.support.repos import Repo
from wherewasi.git import stamps
from wherewasi.model import limits
from wherewasi.operations.resuming import resume, resume_target
from wherewasi.operations.targets import target_at


@pytest.fixture
def shop(me, repo, tmp_path):
    clone = repo.clone(tmp_path / "clone")
    clone.git("switch", "--quiet", "--create", "fix/total")
    clone.write({"README.md": "# Shop\nOne more line\n"})
    me.capture(clone, "the total is rounded early")
    return clone


@pytest.fixture
def look(engine, shop):
    return lambda: resume_target(engine, target_at(engine, shop.path))


@pytest.fixture
def settle(monkeypatch):
    """This file system's times are far finer than the two seconds that are allowed for."""
    monkeypatch.setattr(stamps, "_SETTLED_NS", 50_000_000)
    return lambda: time.sleep(0.1)


def _facts(card):
    return card.place, card.state, card.hypothesis, card.coverage.band, card.moved.changes


def _fetch_a_change(shop, origin):
    origin.commit("Reword the title", {"README.md": "# Store\n"})
    shop.git("fetch", "--quiet")


def _commit_thrice(shop, _):
    for number in range(3):
        shop.commit(f"Step {number}")


def _start_again(shop, _):
    shop.path.rename(shop.path.with_name("old"))
    Repo.new(shop.path)


_CHANGES = {
    "a fetch": _fetch_a_change,
    "commits": _commit_thrice,
    "a new repository in the folder": _start_again,
    "a switch": lambda shop, _: shop.git("switch", "--quiet", "main"),
    "a rename": lambda shop, _: shop.git("branch", "--move", "fix/rounding"),
    "a bisect": lambda shop, _: shop.git("bisect", "start"),
    "a longer edit": lambda shop, _: shop.write({"README.md": "line\n" * 300}),
    "a new file": lambda shop, _: shop.write({"deep/down/cart.py": "line\n" * 300}),
}


def _amend(shop, _):
    shop.git("commit", "--quiet", "--all", "--amend", "--no-edit")


def _commit_and_fetch(shop, origin):
    shop.commit("Add a line")
    _fetch_a_change(shop, origin)


@pytest.mark.parametrize("before", [lambda *_: None, _fetch_a_change, _amend, _commit_and_fetch])
def test_a_fourth_look_asks_git_nothing(repo, shop, look, commands, settle, before):
    before(shop, repo)
    settle()
    first = look()
    assert _facts(look()) == _facts(look()) == _facts(first)
    commands.clear()
    assert _facts(look()) == _facts(first)
    assert commands == []


@pytest.mark.parametrize("change", _CHANGES)
def test_a_change_shows_at_once(engine, repo, shop, look, change, settle):
    settle()
    look(), look(), look()
    before = _facts(look())
    _CHANGES[change](shop, repo)
    assert before != _facts(look()) == _facts(resume(engine, shop.path))


def test_a_conflict_goes_with_the_edit_that_caused_it(repo, shop, look, settle):
    _fetch_a_change(shop, repo)
    shop.write({"README.md": "# Mall\n"})
    settle()
    look(), look(), look()
    assert "conflict" in {each.kind for each in look().moved.changes}
    shop.write({"README.md": "# Store\n"})
    assert "conflict" not in {each.kind for each in look().moved.changes}


@pytest.mark.parametrize("rule", ["local.cfg", "settings/"])
def test_a_conflict_shows_in_a_file_that_has_just_become_ignored(me, repo, shop, look, settle, rule):
    repo.commit("Add settings", {"settings/local.cfg": "port = 1\n"})
    shop.git("pull", "--quiet", "origin", "main")
    me.capture(shop, "the port is wrong")
    repo.commit("Change the port", {"settings/local.cfg": "port = 2\n"})
    shop.git("fetch", "--quiet")
    shop.write({".gitignore": f"{rule}\n"})
    shop.git("rm", "--quiet", "--cached", "settings/local.cfg")
    settle()
    look(), look(), look()
    assert "conflict" in {each.kind for each in look().moved.changes}


def test_a_new_note_counts_though_git_is_unchanged(me, repo, shop, look, settle, clock):
    _commit_thrice(shop, repo)
    _fetch_a_change(shop, repo)
    settle()
    look(), look(), look()
    assert look().coverage.band == "gap"
    clock.advance(1)
    me.capture(shop, "the title has changed")
    assert look().coverage.band == "rich"


def test_each_branch_gets_its_own_card(engine, shop, look, settle):
    settle()
    look(), look(), look()
    other = resume_target(engine, target_at(engine, shop.path), "main")
    assert _facts(look()) != _facts(other) == _facts(resume(engine, shop.path, "main"))


def test_a_trial_merge_that_failed_is_tried_again(repo, shop, look, settle, monkeypatch, tmp_path):
    _fetch_a_change(shop, repo)
    settle()
    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
        look(), look(), look()
        assert look().moved.unchecked
    assert not look().moved.unchecked


def test_a_ref_that_moves_alone_shows_at_once(repo, shop, look, settle):
    shop.git("config", "core.logAllRefUpdates", "false")
    repo.commit("Reword the title", {"README.md": "# Store\n"})
    shop.git("fetch", "--quiet", "--refmap=", "origin", "main:refs/kept")
    settle()
    assert look().coverage.band == "rich"
    shop.git("update-ref", "refs/remotes/origin/main", "refs/kept")
    assert look().coverage.band == "gap"


def test_nothing_is_kept_of_files_that_have_just_changed(look, commands, monkeypatch):
    monkeypatch.setattr(stamps, "_SETTLED_NS", 3600 * 10**9)
    look()
    commands.clear()
    look()
    assert "symbolic-ref" in commands


def test_answers_are_not_kept_for_long(look, commands, clock, settle):
    settle()
    look()
    clock.advance(limits.GIT_ANSWER_SECONDS)
    commands.clear()
    look()
    assert "symbolic-ref" in commands


def test_a_filter_that_an_included_file_gains_is_not_run(shop, look, tmp_path, settle):
    included, ran = tmp_path / "included", tmp_path / "ran"
    included.touch()
    shop.git("config", "include.path", str(included))
    shop.write({".gitattributes": "* filter=spy\n"})
    settle()
    look()
    included.write_text(f'[filter "spy"]\nclean = "touch {ran}; cat"\n')
    shop.write({"README.md": "# Shoq\n"})
    look()
    assert not ran.exists()


def test_a_filter_that_the_user_has_just_set_up_is_not_run(shop, look, settle, tmp_path, monkeypatch):
    (settings := tmp_path / "gitconfig").touch()
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    shop.commit("Add a cart", {".gitattributes": "cart.py filter=demo\n", "cart.py": "total = 0\n"})
    (shop.path / "cart.py").touch()
    settle()
    look()
    shop.git("config", "--global", "filter.demo.clean", f"touch {tmp_path}/ran; cat")
    look()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("file", [".git/info/attributes", ".gitattributes", "../attributes"])
def test_new_attributes_count_at_once(shop, look, settle, file, monkeypatch):
    monkeypatch.delenv("GIT_CONFIG_COUNT")  # which overrides core.attributesFile
    shop.git("config", "core.attributesFile", str(shop.path.with_name("attributes")))
    shop.write({"README.md": "line\n" * 300, file: ""})
    settle()
    look(), look(), look()
    assert look().coverage.band == "sparse"
    shop.write({file: "README.md -diff\n"})
    assert look().coverage.band == "rich"


def test_new_attributes_count_for_committed_lines_too(shop, look, settle):
    shop.commit("Generate a list", {"list.txt": "line\n" * 300})
    settle()
    look(), look(), look()
    assert look().coverage.band == "sparse"
    shop.write({".gitattributes": "list.txt -diff\n"})
    assert look().coverage.band == "rich"


def test_new_attributes_count_for_renames_too(engine, me, repo, shop, look, settle):
    """Line ends are disregarded only in a file that is text."""
    lines = [str(number) for number in range(100)]
    repo.commit("Add a list", {"list.txt": "\n".join(lines)})
    shop.git("pull", "--quiet", "origin", "main")
    shop.write({"list.txt": "\n".join([*lines, "more"])})
    me.capture(shop, "the list is short")
    repo.git("mv", "list.txt", "numbers.txt")
    (repo.path / "numbers.txt").write_bytes("\r\n".join(lines).encode())
    repo.commit("Move the list")
    shop.git("fetch", "--quiet")
    settle()
    look(), look(), look()
    before = look().moved.changes
    shop.write({".gitattributes": "* binary\n"})
    assert before != look().moved.changes == resume(engine, shop.path).moved.changes
