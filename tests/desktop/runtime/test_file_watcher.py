import errno
import shutil

import pytest
from watchdog.observers import Observer

from tests.support.desktop import eventually
from wherewasi_desktop.runtime.file_watcher import FileWatcher, changed_path


@pytest.fixture
def seen():
    return []


@pytest.fixture
def watcher(seen):
    watcher = FileWatcher(lambda event: seen.append(changed_path(event)))
    yield watcher
    watcher.close()


def test_a_switch_is_seen_while_reading_and_the_worktree_are_not(watcher, seen, repo):
    watcher.watch_only([repo.path / ".git", repo.path / "missing"])
    (repo.path / ".git/config").read_text()
    repo.write({"a.py": ""})
    repo.git("switch", "--create", "fix")
    eventually(lambda: repo.path / ".git/HEAD" in seen, "HEAD is seen")
    assert not {"config", "a.py"} & {path.name for path in seen}
    assert not watcher.is_polling


def test_a_folder_that_was_made_again_is_watched_afresh(watcher, seen, tmp_path):
    folder = tmp_path / "logs"
    folder.mkdir()
    watcher.watch_only([folder])
    shutil.rmtree(folder)
    folder.mkdir()

    def is_seen():
        watcher.watch_only([folder])
        (folder / "HEAD").write_text("x")
        return folder / "HEAD" in seen

    assert eventually(is_seen, "the new folder is watched")


def test_it_polls_when_inotify_is_exhausted(watcher, seen, repo, monkeypatch):
    """Using up the real limit would starve the user's other programs."""

    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(Observer, "schedule", refuse)
    watcher.watch_only([repo.path / ".git"])
    repo.git("switch", "--create", "fix")
    eventually(lambda: repo.path / ".git/HEAD" in seen, "HEAD is seen")
    assert watcher.is_polling
