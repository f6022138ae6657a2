"""The threads in the search window, with real git."""

import pytest
from PySide6.QtCore import Qt

from tests.support.hooked_agents import HookedAgent
from tests.support.repos import Repo
from tests.support.users import User
from wherewasi.model.text import DAY

Key = Qt.Key
TASK = "Add VAT to the invoices"


@pytest.fixture
def blog(engine, repo, tmp_path, clock):
    me, blog = User(engine), Repo.new(tmp_path / "blog")
    for place, branch, note in ((blog, "old", "a forgotten draft"), (blog, "intro", "the intro is too long")):
        clock.advance(15 * DAY)
        place.git("switch", "--quiet", "-c", branch, "main")
        me.capture(place, note)
    repo.git("switch", "--quiet", "-c", "fonts")
    me.capture(repo, "an earlier guess about hinting")
    me.capture(repo, "<b>fonts</b> are blurry")
    repo.git("switch", "--quiet", "main")
    HookedAgent(engine, repo.worktree(tmp_path / "vat", "vat")).prompt(TASK).ask()
    return blog


def spoken(window):
    items = (window.list.item(number) for number in range(window.list.count()))
    return [item.data(Qt.ItemDataRole.AccessibleTextRole).split(". ")[0] for item in items]


def test_it_opens_on_the_threads_and_fills_them_in_from_git(searcher, blog):
    blog.write({"intro.md": "Hello\n"})
    window = searcher.open()
    searcher.until(lambda: any(thread.changed for thread in window.list.threads))
    in_hand = ["In hand", "<b>fonts</b> are blurry", "the intro is too long"]
    assert spoken(window) == ["Waiting for you", TASK, *in_hand, "1 older thread"]
    assert searcher.controller.journal is None
    searcher.press(Key.Key_Down, Key.Key_Down, Key.Key_Down, Key.Key_Return)
    assert spoken(window)[-1] == window.list.selected.headline == "a forgotten draft"


def test_typing_narrows_them_with_the_journal_below_and_enter_switches(searcher, blog, repo, qtbot):
    window = searcher.open(in_process=False, folder=str(repo.path))
    searcher.settle()
    searcher.type("shop blur")
    assert spoken(window) == ["In hand", "<b>fonts</b> are blurry"]
    searcher.settle()
    assert spoken(window)[2:4] == ["In your journal", "<b>fonts</b> are blurry"]
    with qtbot.waitSignal(searcher.controller.going_back.switched, timeout=60_000):
        searcher.press(Key.Key_Return)
    assert repo.git("branch", "--show-current") == "fonts"


def test_enter_on_a_result_goes_to_its_branch_or_says_why_not(searcher, blog, repo):
    window = searcher.open(query="hinting", folder=str(repo.path))
    repo.git("switch", "--quiet", "--detach")
    repo.commit("On no branch")
    searcher.press(Key.Key_Return)
    searcher.until(lambda: "HEAD is detached" in window.footer.notice.text())
    repo.git("switch", "--quiet", "main")
    searcher.press(Key.Key_Return)
    searcher.until(lambda: repo.git("branch", "--show-current") == "fonts")


def test_right_asks_for_the_card_and_ctrl_d_ends_the_thread(searcher, blog, qtbot):
    window = searcher.open()
    searcher.settle()
    searcher.press(Key.Key_Down)
    with qtbot.waitSignal(searcher.controller.card_wanted, timeout=60_000) as wanted:
        searcher.press(Key.Key_Right)
    assert wanted.args[0].label == "shop · fonts"
    qtbot.keyClick(window.field, Key.Key_D, Qt.KeyboardModifier.ControlModifier)
    searcher.until(lambda: [thread.branch for thread in window.list.threads] == ["vat", "intro"])
    assert window.list.selected.branch == "intro"


def test_while_presenting_threads_go_by_their_branches(searcher, blog):
    window = searcher.open('provider = "off"\n[appearance]\npresenting = true')
    searcher.settle()
    assert spoken(window) == ["Waiting for you", "vat", "In hand", "fonts", "intro", "1 older thread"]
    searcher.type("blurry")
    assert window.list.threads == []
