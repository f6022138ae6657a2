from unittest.mock import Mock

import pytest

from tests.support.users import User
from wherewasi_desktop.prompt.controller import Asking
from wherewasi_desktop.prompt.note_saver import Recorder
from wherewasi_desktop.widgets.placement import Corner


@pytest.mark.parametrize("presenting", [False, True])
def test_the_prompt_shows_its_draft_unless_the_user_is_presenting(qtbot, engine, look, repo, presenting):
    repo.write({"a.py": "# TODO: leave the wombat account\n"})
    snapshot = User(engine).capture(repo)
    recorder = Recorder(engine, Mock(), Mock(), Mock())
    recorder.take_snapshot = lambda question: recorder.snapshot_saved.emit(question, snapshot)
    asking = Asking(Mock(), recorder, look, Corner())
    qtbot.addWidget(asking.prompt)
    asking.conceals = presenting
    with qtbot.waitSignal(recorder.snapshot_saved):
        asking.ask(repo.path)
    assert ("wombat" in asking.prompt.field.placeholderText()) != presenting
