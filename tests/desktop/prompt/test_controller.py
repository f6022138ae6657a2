from unittest.mock import Mock

import pytest

from tests.support.users import User
from wherewasi_desktop.prompt.controller import PromptController
from wherewasi_desktop.prompt.note_saver import NoteSaver
from wherewasi_desktop.widgets.placement import Corner


@pytest.mark.parametrize("presenting", [False, True])
def test_the_prompt_shows_its_draft_unless_the_user_is_presenting(qtbot, engine, theme, repo, presenting):
    repo.write({"a.py": "# TODO: leave the wombat account\n"})
    snapshot = User(engine).capture(repo)
    saver = NoteSaver(engine, Mock(), Mock(), Mock())
    saver.take_snapshot = lambda pending: saver.snapshot_saved.emit(pending, snapshot)
    controller = PromptController(Mock(), saver, theme, Corner())
    qtbot.addWidget(controller.prompt)
    controller.conceals = presenting
    with qtbot.waitSignal(saver.snapshot_saved):
        controller.ask(repo.path)
    assert ("wombat" in controller.prompt.field.placeholderText()) != presenting
