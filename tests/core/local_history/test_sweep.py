import os
import time

import pytest

from wherewasi.git.repository import Repository
from wherewasi.git.stamps import written_files
from wherewasi.local_history.sweep import Sweep, list_tracked


@pytest.fixture
def sweep(repo):
    repo.commit("Add them", {"a/b/deep.py": "x = 1\n", "a/other.py": "x = 1\n"})
    (repo.path / "empty/inner").mkdir(parents=True)
    (repo.path / "unwanted").mkdir()
    tracked, sweep = list_tracked(Repository.at(repo.path)), Sweep(repo.path)
    time.sleep(0.05)
    read_at = time.time()

    def run():
        time.sleep(0.05)
        return sorted(sweep.written_since(read_at, tracked, {}, lambda path: path != "unwanted"))

    assert run() == []
    return run


def test_each_write_is_found_once(repo, sweep):
    repo.write({"a/b/deep.py": "x = 2\n", "a/new.py": "x = 1\n"})
    (repo.path / "README.md").unlink()
    repo.git("status")
    assert (sweep(), sweep()) == (["README.md", "a/b/deep.py", "a/new.py"], [])


def test_a_file_that_comes_later_into_a_new_folder_is_found(repo, sweep):
    (repo.path / "a/fresh/deep").mkdir(parents=True)
    assert sweep() == ["a/fresh"]
    repo.write(dict.fromkeys(["a/fresh/deep/late.py", "empty/inner/late.py", "unwanted/late.py"], "x = 1\n"))
    assert sweep() == ["a/fresh/deep/late.py", "empty/inner/late.py"]


@pytest.mark.parametrize("shift", [-86_400, 86_400])
def test_so_is_one_with_another_time(repo, sweep, shift):
    os.utime(repo.path / "a/other.py", (time.time() + shift,) * 2)
    assert (sweep(), sweep()) == (["a/other.py"], [])


def test_changed_files_go_by_their_stamps(repo):
    about = (repo.path / "README.md").stat()
    stamps = {"README.md": (about.st_size, about.st_mtime), "gone.py": (0, 0), "going.py": (5, 1.0)}
    assert written_files(repo.path, stamps) == ["going.py"]
