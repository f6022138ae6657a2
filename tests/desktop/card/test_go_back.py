"""Pressing Take me back, with real git and a script for an editor."""

import os
from types import SimpleNamespace

import pytest

from tests.desktop.cards import controls, said
from tests.support.users import User
from wherewasi_desktop.card.controller import CardController
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.widgets.placement import Corner

PATIENCE_MS = 60_000


@pytest.fixture
def desk(qtbot, engine, theme, repo, tmp_path):
    """The card of `fix` is showing, while `main` is checked out."""
    repo.git("switch", "--quiet", "--create", "fix")
    repo.write({"a.py": "a = 1\n", "b.py": "b = 1\n"})
    os.utime(repo.path / "b.py", (1, 1))
    User(engine).capture(repo, "stale cache -> log the key")
    repo.commit("Mine")
    repo.git("switch", "--quiet", "main")
    (editor := tmp_path / "editor").write_text(f'#!/bin/sh\necho "$1" >>{tmp_path}/opened\n')
    editor.chmod(0o755)
    (opened := tmp_path / "opened").touch()
    engine.home.config_file.write_text(f'[editor]\ncommand = "{editor} {{path}}:{{line}}"\n')
    engine.reload_settings()
    errors = []
    workers = [WorkerThread(name, errors.append) for name in ("store", "git")]
    controller = CardController(engine, SimpleNamespace(seconds=lambda: 0), *workers, theme, Corner())
    controller.buttons.failed.connect(errors.append)

    def until(probe):
        qtbot.waitUntil(lambda: bool(probe()), timeout=PATIENCE_MS)

    controller.open(User(engine).card(repo, "fix").place)
    until(controller.focused_window.isVisible)
    yield SimpleNamespace(
        controller=controller,
        card=controller.focused_window,
        until=until,
        press=lambda name: controls(controller.focused_window)[name].click(),
        opened=lambda: until(opened.read_text) or opened.read_text().strip(),
    )
    controller.hide_all()
    for worker in workers:
        worker.close()
    assert not errors


def test_it_switches_opens_the_editor_and_goes(desk, repo):
    desk.press("Take me back")
    assert desk.opened() == f"{repo.path}/a.py:1"
    assert (repo.git("branch", "--show-current"), desk.card.isVisible()) == ("fix", False)


def test_a_files_name_opens_that_file_alone(desk, repo):
    desk.press("Open b.py:1")
    assert desk.opened() == f"{repo.path}/b.py:1"


def test_the_card_says_why_it_cannot_switch(desk, repo):
    repo.write({"a.py": "precious\n"})
    desk.press("Take me back")
    desk.until(lambda: any("would be overwritten" in text for text in said(desk.card)))
    assert (repo.git("branch", "--show-current"), (repo.path / "a.py").read_text()) == ("main", "precious\n")


def test_the_card_offers_the_worktree_that_has_the_branch(desk, repo, tmp_path):
    repo.git("worktree", "add", "--quiet", str(tmp_path / "other"), "fix")
    desk.press("Take me back")
    desk.until(lambda: "Open it there" in controls(desk.card))
    desk.press("Open it there")
    assert (desk.opened(), repo.git("branch", "--show-current")) == (f"{tmp_path}/other/a.py:1", "main")


def test_while_presenting_no_note_or_code_shows(desk):
    def shows_any():
        return [part in " ".join(said(desk.card)) for part in ("stale cache", "log the key", "= 1")]

    desk.controller.conceal(True)
    assert shows_any() == [False] * 3
    desk.controller.conceal(False)
    assert shows_any() == [True] * 3
