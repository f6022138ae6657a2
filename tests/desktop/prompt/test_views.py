import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from wherewasi_desktop.prompt.targets import TargetName
from wherewasi_desktop.prompt.views import PromptWindow

LONG = "storefront · feature/PAY-1234-<b>retry</b>-the-charge-&-keep-its-idempotency-key-for-good-v2"


@pytest.fixture
def prompt(qtbot, theme):
    window = PromptWindow(theme)
    qtbot.addWidget(window)
    window.name_targets([TargetName("shop · main"), TargetName(LONG, "current")], 0)
    window.begin("")
    window.fit()
    window.present()
    return window


def test_enter_submits_what_was_typed(prompt, qtbot):
    qtbot.keyClicks(prompt.field, "ptr->next -> log it")
    with qtbot.waitSignal(prompt.submitted) as submitted:
        qtbot.keyClick(prompt.field, Qt.Key.Key_Return)
    assert submitted.args == ["ptr->next -> log it"]


@pytest.mark.parametrize(("typed", "after_tab"), [("", "Editing total()"), ("mine", "mine")])
def test_tab_takes_the_draft_but_never_replaces_typing(prompt, qtbot, typed, after_tab):
    prompt.offer_draft("Editing total()", visibly=True)
    qtbot.keyClicks(prompt.field, typed)
    qtbot.keyClick(prompt.field, Qt.Key.Key_Tab)
    assert prompt.field.text() == after_tab


def test_a_draft_can_be_kept_off_a_shared_screen(prompt):
    prompt.offer_draft("Editing salaries()", visibly=False)
    assert "salaries" not in prompt.field.placeholderText()


def test_escape_skips(prompt, qtbot):
    with qtbot.waitSignal(prompt.dismissed):
        qtbot.keyClick(prompt.field, Qt.Key.Key_Escape)
    assert not prompt.isVisible()


def test_a_paste_that_is_cut_says_so(prompt):
    QApplication.clipboard().setText("x" * 5_000_000)
    prompt.field.paste()
    QApplication.clipboard().clear()
    assert "Only the first 32,767 characters fit" in prompt.status.text()


def test_a_long_name_is_cut_in_its_middle_and_is_whole_in_the_list(prompt, qtbot):
    prompt.name_targets([TargetName("shop · main"), TargetName(LONG)], 1)
    qtbot.mouseClick(prompt.chip, Qt.MouseButton.LeftButton)
    prompt.fit()
    start, end = prompt.chip.shown_label.split("…")
    assert LONG.startswith(start)
    assert LONG.endswith(end)
    assert min(len(start), len(end)) > 5
    name = prompt.targets.rows[1].name
    assert "".join(name.fitted_lines(name.width())) == LONG
    assert name.height() >= name.heightForWidth(name.width())
    assert prompt.chip.accessibleName() == prompt.field.accessibleDescription() == f"The note goes to {LONG}"


def test_with_one_place_no_key_is_offered(prompt, qtbot):
    assert prompt.down_hint.isVisible()
    prompt.name_targets([TargetName("shop · main")], 0)
    with qtbot.assertNotEmitted(prompt.target_chosen):
        qtbot.keyClick(prompt.field, Qt.Key.Key_Down)
    assert not prompt.down_hint.isVisible()
