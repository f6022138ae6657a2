import pytest

from wherewasi.git.runner import Git


@pytest.fixture
def commands(monkeypatch):
    """The name of each git command that the product starts."""
    started, start = [], Git._start
    monkeypatch.setattr(Git, "_start", lambda git, it, *rest: started.append(it[0]) or start(git, it, *rest))
    return started
