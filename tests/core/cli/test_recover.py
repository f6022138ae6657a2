import subprocess

import pytest

from tests.support.commands import PROGRAM
from tests.support.disk import numbered_lines
from wherewasi.model import limits

TEXT = numbered_lines(40)
SECRET = 'password = "kq8Zr2mVx91LpT"\n'


def reset(repo):
    repo.git("reset", "--quiet", "--hard")
    repo.git("clean", "--quiet", "--force", "-d")


def tree_of_worktree(repo):
    repo.git("add", "--all")
    return repo.git("write-tree")


@pytest.fixture
def lost(repo, cli):
    """The snapshot's id, and the tree that its work made."""
    repo.commit("Add", {"a.py": SECRET + TEXT, "old.txt": TEXT, "gone.txt": "x\n", "dos.txt": "a\r\nb\r\n"})
    repo.git("mv", "old.txt", "new name.txt")
    (repo.path / "gone.txt").unlink()
    (repo.path / "a.py").chmod(0o755)
    (repo.path / "link").symlink_to("a.py")
    edits = {
        "a.py": SECRET + "mine\n" + TEXT,
        "dos.txt": "a\r\nc\r\n",
        "-x/é\tq.txt": b"caf\xe9",
        "empty": "",
    }
    repo.write(edits)
    found = cli.json(repo, "capture")["id"], tree_of_worktree(repo)
    reset(repo)
    return found


def test_the_patch_brings_everything_back_byte_for_byte(repo, lost):
    printed = subprocess.run([PROGRAM, "recover", lost[0]], cwd=repo.path, capture_output=True, check=True)
    subprocess.run(["git", "apply"], cwd=repo.path, input=printed.stdout, capture_output=True, check=True)
    assert (tree_of_worktree(repo), printed.stderr) == (lost[1], b"")


def test_applying_from_a_subfolder_brings_everything_back(repo, cli, lost):
    (repo.path / "sub").mkdir()
    assert cli.json(repo.path / "sub", "recover", lost[0], "--apply")["left_out"] == []
    assert tree_of_worktree(repo) == lost[1]


def test_applying_passes_over_what_a_reset_spared_and_never_overwrites(repo, cli):
    repo.write({"README.md": "mine\n", "kept.py": "a\n", "rewritten.py": "b\n"})
    wanted = cli.json(repo, "capture")["id"]
    repo.git("reset", "--quiet", "--hard")
    repo.write({"rewritten.py": "precious\n"})
    reply = cli.json(repo, "recover", wanted, "--apply")
    assert (reply["files"], [each["path"] for each in reply["left_out"]]) == (["README.md"], ["rewritten.py"])
    assert [(repo.path / it).read_text() for it in ("README.md", "rewritten.py")] == ["mine\n", "precious\n"]


def test_a_branch_gets_the_work_and_the_commits_that_a_reset_took(repo, cli, lost):
    repo.git("reset", "--quiet", "--hard", "HEAD~")
    repo.write({"README.md": "today's work\n"})
    assert cli.json(repo, "recover", lost[0], "--branch", "rescue")["left_out"] == []
    assert repo.git("rev-parse", "rescue^{tree}") == lost[1]
    assert repo.git("log", "-1", "--format=%s", "rescue~") == "Add"
    assert repo.git("status", "--short", "--branch") == "## main\n M README.md"


def test_what_was_masked_or_never_saved_is_named(repo, cli):
    long = numbered_lines(60_000)
    repo.commit("Add", {"long.txt": long})
    cut = "first\n" + long + "more\n" * (limits.FILE_DIFF_BYTES // 4)
    repo.write({"a.py": "x = 1\n" + SECRET, ".env": "A=1\n", "logo.png": b"\0\1", "long.txt": cut})
    reply = cli.json(repo, "recover", cli.json(repo, "capture")["id"], "--branch", "rescue")
    reasons = {each["path"]: each["reason"] for each in reply["left_out"]}
    assert reasons.keys() == {"a.py", ".env", "logo.png", "long.txt"}
    assert "secret on line 2" in reasons["a.py"]
    assert repo.git("show", "rescue:long.txt") + "\n" == "first\n" + long


def test_nothing_is_overwritten(repo, cli, lost, tmp_path):
    assert "already" in cli.error(repo, "recover", lost[0], "--branch", "main")["message"]
    cli.json(repo, "recover", lost[0], "-o", tmp_path / "work.patch")
    assert "already" in cli.error(repo, "recover", lost[0], "-o", tmp_path / "work.patch")["message"]
    repo.git("apply", "--check", str(tmp_path / "work.patch"))


def test_with_the_repository_gone_there_is_still_a_patch(repo, cli, lost, tmp_path):
    repo.path.rename(tmp_path / "moved")
    assert "+mine" in cli.json(tmp_path, "recover", lost[0])["patch"]
    assert "patch" in cli.error(tmp_path, "recover", lost[0], "--branch", "rescue")["hint"]


def test_an_entry_with_no_changes_says_so(repo, cli):
    assert "no uncommitted" in cli.error(repo, "recover", cli.json(repo, "capture")["id"])["message"]
    assert (
        "not a snapshot" in cli.error(repo, "recover", cli.json(repo, "remember", "a fact")["id"])["message"]
    )
