"""`recover --apply` gives the saved bytes, a clean merge, or no change."""

import errno
import os
import stat

import pytest

from tests.support.disk import numbered_lines, tree
from wherewasi.card.recover.disk import LeftAloneError, replace_file
from wherewasi.git.scratch import Blob
from wherewasi.model import limits

TEXT = numbered_lines(40)


def job(name, retries):
    steps = ["load()", "check()", "wait()", f"retries = {retries}", "run()", "report()", "tidy()"]
    return f"def {name}():\n" + "".join(f"    {step}\n" for step in steps) + "\n\n"


def test_an_edit_that_clashes_lands_in_no_look_alike_function(desk):
    desk.repo.commit("Add", {"jobs.py": job("nightly", 1) + job("weekly", 1)})
    saved = desk.save({"jobs.py": job("nightly", 9) + job("weekly", 1)})
    desk.repo.write({"jobs.py": (later := job("nightly", 5) + job("weekly", 1))})
    reply = desk.recover(saved)
    assert (desk.read("jobs.py"), reply["files"], reply["already_there"], reply["undo"]) == (
        later,
        [],
        [],
        None,
    )
    assert "--branch NAME" in reply["reasons"]["jobs.py"]


def test_an_edit_that_its_neighbour_already_has_is_not_taken_to_be_there(desk):
    desk.repo.commit("Add", {"jobs.py": job("nightly", 1) + job("weekly", 5)})
    saved = desk.lose({"jobs.py": (work := job("nightly", 5) + job("weekly", 5))})
    assert desk.recover(saved)["files"] == ["jobs.py"]
    assert desk.read("jobs.py") == work


def test_look_alike_functions_that_changed_places_are_left_alone(desk):
    desk.repo.commit("Add", {"jobs.py": job("nightly", 1) + job("weekly", 1)})
    saved = desk.lose({"jobs.py": job("nightly", 9) + job("weekly", 1)})
    desk.repo.commit("Sort", {"jobs.py": (swapped := job("weekly", 1) + job("nightly", 1))})
    assert list(desk.recover(saved)["reasons"]) == ["jobs.py"]
    assert desk.read("jobs.py") == swapped


def test_an_edit_follows_its_function_to_a_new_name(desk):
    desk.repo.commit("Add", {"jobs.py": job("nightly", 1) + job("weekly", 1)})
    saved = desk.lose({"jobs.py": job("nightly", 9) + job("weekly", 1)})
    desk.repo.commit("Rename", {"jobs.py": job("daily", 1) + job("weekly", 1)})
    desk.recover(saved)
    assert desk.read("jobs.py") == job("daily", 9) + job("weekly", 1)


def test_an_edit_follows_its_file_to_a_new_name(desk):
    desk.repo.commit("Add", {"old.txt": TEXT})
    saved = desk.lose({"old.txt": "mine\n" + TEXT})
    desk.repo.git("mv", "old.txt", "new.txt")
    desk.repo.commit("Move", {"new.txt": TEXT + "theirs\n"})
    assert desk.recover(saved)["files"] == ["new.txt"]
    assert desk.read("new.txt") == "mine\n" + TEXT + "theirs\n"
    assert "old.txt" not in desk.files()


def test_a_deleted_file_comes_back_with_what_was_committed_since(desk):
    desk.repo.commit("Add", {"a.txt": TEXT})
    saved = desk.lose({"a.txt": "mine\n" + TEXT})
    desk.repo.commit("More", {"a.txt": TEXT + "theirs\n"})
    (desk.repo.path / "a.txt").unlink()
    desk.recover(saved)
    assert desk.read("a.txt") == "mine\n" + TEXT + "theirs\n"


def test_work_comes_back_after_its_commit_is_gone(desk):
    desk.repo.commit("Add", {"a.txt": TEXT})
    saved = desk.lose({"a.txt": "mine\n" + TEXT})
    desk.repo.git("commit", "--quiet", "--amend", "--message", "Reworded")
    desk.repo.git("update-ref", "-d", "ORIG_HEAD")
    desk.repo.git("reflog", "expire", "--expire=now", "--all")
    desk.repo.git("gc", "--quiet", "--prune=now")
    desk.recover(saved)
    assert desk.read("a.txt") == "mine\n" + TEXT


def test_only_the_worktree_is_written(desk):
    saved = desk.lose({"README.md": "mine\n", "new.py": "x = 1\n"})
    before = tree(desk.repo.path / ".git")
    assert desk.recover(saved)["files"] == ["README.md", "new.py"]
    assert tree(desk.repo.path / ".git") == before


def test_a_private_file_stays_private(desk):
    saved = desk.lose({"README.md": "mine\n"})
    (desk.repo.path / "README.md").chmod(0o600)
    desk.recover(saved)
    assert (desk.repo.path / "README.md").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("attributes", ["", "* text=auto", "*.txt text eol=crlf", "*.txt ident"])
@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_the_saved_line_endings_come_back_whatever_git_converts(desk, ending, attributes, autocrlf):
    desk.repo.git("config", "core.autocrlf", autocrlf)
    text = TEXT.replace("\n", ending)
    desk.repo.commit("Add", {".gitattributes": attributes, "a.txt": text})
    work = {"a.txt": f"mine{ending}{text}", "new.txt": f"new{ending}"}
    desk.recover(desk.lose(work))
    assert {path: desk.read(path) for path in work} == work


def test_a_file_that_git_keeps_in_another_encoding_comes_back_in_its_own(desk):
    attributes = "*.ps1 working-tree-encoding=UTF-16LE-BOM\n"
    desk.repo.commit("Add", {".gitattributes": attributes, "a.ps1": "\ufeffa\n".encode("utf-16-le")})
    work = "\ufeffa\nmine\n".encode("utf-16-le")
    desk.recover(desk.lose({"a.ps1": work}))
    assert (desk.repo.path / "a.ps1").read_bytes() == work


def test_a_file_and_a_folder_change_places(desk):
    desk.repo.commit("Add", {"was_file": "a\n", "was_folder/a.py": "b\n"})
    desk.repo.git("rm", "--quiet", "-r", "was_file", "was_folder")
    saved = desk.save({"was_file/a.py": "c\n", "was_folder": "d\n"})
    work = desk.files()
    desk.discard()
    undo = desk.recover(saved)["undo"]
    assert desk.files() == work
    desk.recover(undo)
    assert desk.repo.git("status", "--short") == ""


def test_nothing_is_written_through_a_link(desk, tmp_path):
    saved = desk.lose({"lib/new.py": "x = 1\n"})
    (tmp_path / "outside").mkdir()
    (desk.repo.path / "lib").symlink_to(tmp_path / "outside")
    assert "link" in desk.recover(saved)["reasons"]["lib/new.py"]
    assert not list((tmp_path / "outside").iterdir())


def test_a_link_stays_when_the_file_that_should_replace_it_cannot_be_written(tmp_path, monkeypatch):
    def full_disk(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (folder := tmp_path / "worktree").mkdir()
    (folder / "current").symlink_to("v1")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(LeftAloneError, match="No space left"):
        replace_file(folder, "current", "v1", Blob(mode="100644", text=TEXT), new_mode=True)
    assert [(it.name, str(it.readlink())) for it in folder.iterdir()] == [("current", "v1")]


@pytest.mark.parametrize(
    ("umask", "git_mode", "expected"),
    [(0o077, "100644", 0o600), (0o022, "100644", 0o644), (0o027, "100755", 0o750)],
)
def test_a_file_that_comes_back_follows_the_umask(tmp_path, umask, git_mode, expected):
    tmp_path.chmod(0o777)
    before = os.umask(umask)
    try:
        replace_file(tmp_path, "new.py", None, Blob(mode=git_mode, text=TEXT), new_mode=False)
    finally:
        os.umask(before)
    assert stat.S_IMODE((tmp_path / "new.py").stat().st_mode) == expected


def test_a_file_that_was_cut_is_not_brought_back_in_part(desk):
    desk.repo.commit("Add", {"long.txt": TEXT})
    saved = desk.lose({"long.txt": "first\n" + TEXT + "more\n" * limits.FILE_DIFF_BYTES})
    assert "size limit" in desk.recover(saved)["reasons"]["long.txt"]
    assert desk.read("long.txt") == TEXT


def test_a_file_is_not_deleted_when_only_that_half_of_its_move_was_saved(desk):
    desk.repo.commit("Add", {"rates.txt": TEXT})
    (desk.repo.path / "rates.txt").rename(desk.repo.path / "rates.csv")
    assert desk.recover(desk.lose())["reasons"].keys() == {"rates.txt", "rates.csv"}
    assert desk.read("rates.txt") == TEXT


class TestFilesTakenOutOfTheIndex:
    @pytest.mark.parametrize("ignored", [False, True])
    @pytest.mark.parametrize("tracked_again", [False, True])
    def test_they_are_not_deleted(self, desk, ignored, tracked_again):
        desk.repo.commit("Add", {"local.ini": "a=1\n"})
        desk.repo.git("rm", "--quiet", "--cached", "local.ini")
        saved = desk.save({".git/info/exclude": "local.ini\n"} if ignored else {})
        if tracked_again:
            desk.discard()
        desk.recover(saved)
        assert desk.read("local.ini") == "a=1\n"

    def test_their_edits_come_back(self, desk):
        desk.repo.commit("Add", {"local.ini": "a=1\n"})
        desk.repo.git("rm", "--quiet", "--cached", "local.ini")
        desk.recover(desk.lose({"local.ini": "a=2\n"}))
        assert desk.read("local.ini") == "a=2\n"

    def test_a_saved_deletion_spares_them(self, desk):
        desk.repo.commit("Add", {"local.ini": "a=1\n"})
        desk.repo.git("rm", "--quiet", "local.ini")
        saved = desk.save()
        desk.repo.write({"local.ini": "a=1\n"})
        assert "does not track" in desk.recover(saved)["reasons"]["local.ini"]
        assert desk.read("local.ini") == "a=1\n"


class TestUndoing:
    def test_the_printed_command_puts_every_file_back(self, desk):
        desk.repo.commit(
            "Add", {"a.txt": TEXT, "clean.txt": "a\n", "gone.txt": "a\n", "old.txt": TEXT + "x\n"}
        )
        desk.repo.git("mv", "old.txt", "new.txt")
        (desk.repo.path / "gone.txt").unlink()
        saved = desk.lose({"a.txt": "mine\n" + TEXT, "clean.txt": "b\n", "added.py": "x = 1\n"})
        desk.repo.write({"a.txt": TEXT + "today\n"})
        before = desk.files()
        command = desk.cli.text(desk.repo, "recover", saved, "--apply").partition("undo this: wherewasi")[2]
        assert desk.read("a.txt") == "mine\n" + TEXT + "today\n"
        desk.cli.text(desk.repo, *command.split())
        assert desk.files() == before

    def test_it_touches_only_the_files_that_were_recovered(self, desk):
        saved = desk.lose({"lib/new.py": "x = 1\n"})
        desk.repo.write({"README.md": "a false start\n", ".env": "A=1\n"})
        undo = desk.recover(saved)["undo"]
        desk.repo.git("checkout", "README.md")
        reply = desk.recover(undo)
        assert (reply["files"], reply["left_out"]) == (["lib/new.py"], [])
        assert not (desk.repo.path / "lib").exists()

    def test_after_a_reset_its_snapshot_is_like_any_other(self, desk):
        saved = desk.lose({"new.py": "x = 1\n"})
        desk.repo.write({"README.md": "today\n"})
        undo = desk.recover(saved)["undo"]
        desk.discard()
        assert desk.recover(undo)["files"] == ["README.md"]

    def test_work_done_since_the_recover_is_left_alone(self, desk):
        undo = desk.recover(desk.lose({"new.py": "x = 1\n"}))["undo"]
        desk.repo.write({"new.py": "x = 2\n"})
        assert "since that recover" in desk.recover(undo)["reasons"]["new.py"]
        assert desk.read("new.py") == "x = 2\n"

    def test_it_survives_an_export(self, desk, tmp_path, monkeypatch):
        undo = desk.recover(desk.lose({"README.md": "mine\n"}))["undo"]
        desk.cli.json(desk.repo, "export", tmp_path / "all.jsonl")
        monkeypatch.setenv("WHEREWASI_HOME", str(tmp_path / "other home"))
        desk.cli.json(desk.repo, "import", tmp_path / "all.jsonl")
        desk.recover(undo)
        assert desk.repo.git("status", "--short") == ""

    def test_the_card_goes_on_showing_the_work(self, desk):
        desk.recover(desk.lose({"README.md": "mine\n"}))
        card = desk.cli.json(desk.repo, "resume")
        assert ([file["path"] for file in card["files"]], card["meanwhile"]) == (["README.md"], [])

    @pytest.mark.parametrize(
        ("ending", "cause"),
        [
            ('password = "kq8Zr2mVx91LpT"\n', "secret"),
            ("more\n" * limits.FILE_DIFF_BYTES, "large"),
            ("\0", "binary"),
        ],
        ids=["secret", "large", "binary"],
    )
    def test_a_file_that_could_not_be_given_back_is_left_alone(self, desk, ending, cause):
        desk.repo.commit("Add", {"a.txt": TEXT})
        saved = desk.lose({"a.txt": "mine\n" + TEXT, "README.md": "mine\n"})
        desk.repo.write({"a.txt": TEXT + ending})
        reply = desk.recover(saved)
        assert (reply["files"], desk.read("a.txt")) == (["README.md"], TEXT + ending)
        assert cause in reply["reasons"]["a.txt"]

    def test_a_file_whose_changes_git_is_told_to_overlook_is_left_alone(self, desk):
        saved = desk.lose({"README.md": "mine\n"})
        desk.repo.git("update-index", "--assume-unchanged", "README.md")
        desk.repo.write({"README.md": "precious\n"})
        assert "hides its changes" in desk.recover(saved)["reasons"]["README.md"]
        assert desk.read("README.md") == "precious\n"
