"""Other machines and teammates on the card, and sharing from it, with the real child and a real hub."""

import subprocess
import sys
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt

from tests.desktop.cards import controls, said
from tests.support.colleagues import Laptop, Teammate
from tests.support.users import User
from wherewasi.model.text import HOUR
from wherewasi.sync import all_hubs
from wherewasi.teams import folder_binding
from wherewasi_desktop.card.controller import CardController
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.widgets.placement import Corner

IDEA, STEP = "<b>stale</b> cache", "log the key"
SHARE = "Share with team"


class Viewer:
    def __init__(self, qtbot, engine, theme, repo):
        self._qtbot, self.me, self._repo, self.notices = qtbot, User(engine), repo, []
        self.workers = [WorkerThread(name, self.notices.append) for name in ("store", "git")]
        self.controller = CardController(
            engine, SimpleNamespace(seconds=lambda: 0), *self.workers, theme, Corner()
        )
        self.controller.buttons.remarked.connect(self.notices.append)
        self.controller.buttons.failed.connect(lambda error: self.notices.append(error.message))
        self.window = self.controller.passive_window

    def come_back(self):
        self.controller.offer(self.me.card(self._repo).place, 600)
        self.settle()

    def settle(self):
        for worker in self.workers:
            worker.run(lambda: True, (drained := []).append)
            self.until(lambda it=drained: it)

    def until(self, holds):
        self._qtbot.waitUntil(lambda: bool(holds()), timeout=120_000)

    def see(self, text):
        self.until(lambda: text in self.shown)

    def press(self, name):
        self.until(lambda: name in controls(self.window))
        controls(self.window)[name].click()

    @property
    def shown(self):
        return "\n".join(said(self.window))


@pytest.fixture
def viewer(qtbot, sqlite_hub, engine, theme, repo):
    viewer = Viewer(qtbot, engine, theme, repo)
    yield viewer
    viewer.controller.hide_all()
    viewer.controller.sharing.close()
    for worker in viewer.workers:
        worker.close()


@pytest.fixture
def ben(viewer, sqlite_hub, engine, repo):
    ben = Teammate(sqlite_hub, engine, repo)
    repo.write({"cart.py": "total = 0\n"})
    viewer.me.capture(repo, f"{IDEA} -> {STEP}")
    return ben


@pytest.mark.parametrize("has_left", [False, True])
def test_a_branchs_first_note_brings_the_card_late_unless_the_user_has_left(
    viewer, sqlite_hub, engine, repo, has_left
):
    laptop = Laptop(sqlite_hub, sqlite_hub.person("ana", engine), repo, "<i>laptop")
    viewer.come_back()
    assert not viewer.window.isVisible()
    if has_left:
        viewer.controller.withdraw()
    laptop.note(IDEA)
    all_hubs.sync(engine)
    viewer.controller.catch_up()
    viewer.settle()
    assert ("Written on <i>laptop" in viewer.shown) != has_left
    assert SHARE not in controls(viewer.window)


def test_a_blocker_outlasts_a_note_and_keeps_the_band_down_until_got_it(viewer, ben, engine, repo):
    ben.publish("Staging is down", "blocker")
    all_hubs.sync(engine)
    viewer.me.capture(repo, "a later note")
    viewer.come_back()
    viewer.see("Sparse\n1 blocker from your team")
    viewer.press("Got it: ben, blocker: Staging is down")
    viewer.see("Rich")
    assert "Staging" not in viewer.shown


def test_news_reaches_a_card_that_is_showing_and_an_old_copy_is_marked(viewer, ben, engine, clock):
    ben.publish("Staging is <down>", "blocker")
    for number in range(4):
        ben.publish(f"Step {number}")
    ben.publish("Elsewhere", branch="other")
    clock.advance(3 * HOUR + 60)
    viewer.come_back()
    viewer.see("last synced 3 h ago")
    assert "ben" not in viewer.shown
    all_hubs.sync(engine)
    viewer.controller.catch_up()
    viewer.see("ben, blocker: Staging is <down>")
    viewer.until(lambda: "last synced" not in viewer.shown)
    assert {"ben, progress: Step 2", "and more: wherewasi team timeline"} <= {*said(viewer.window)}
    assert "Elsewhere" not in viewer.shown
    viewer.controller.conceal(True)
    assert not any(word in viewer.shown for word in ("ben", "payments"))
    assert SHARE not in controls(viewer.window)


def test_only_what_was_shown_is_sent_and_only_once_agreed(viewer, ben, repo, sqlite_hub):
    viewer.come_back()
    viewer.press(SHARE)
    viewer.see(f"To payments on {sqlite_hub.url}, which is read by you, ben and")
    viewer.press("Cancel")
    viewer.press(SHARE)
    viewer.see("Share this")
    assert {IDEA, STEP, "main", "progress"} <= {*said(viewer.window)}
    assert ben.timeline() == []
    viewer.me.capture(repo, "a later, private thought")
    viewer.controller.refresh()
    viewer.settle()
    for _ in range(2):
        viewer.window.share_answered.emit(True)
    viewer.see("✓ Shared")
    (sent,) = ben.timeline()
    assert (sent.actor, sent.said.summary, sent.said.context) == ("ana", IDEA, {"remaining": STEP})
    assert viewer.window is viewer.controller.passive_window
    assert not viewer.controller.focused_window.isVisible()


def test_a_hub_that_is_down_is_named_and_the_same_note_can_go_later(viewer, ben, sqlite_hub):
    viewer.come_back()
    viewer.press(SHARE)
    sqlite_hub.stop()
    viewer.press("Share")
    viewer.see("Cannot reach the hub")
    assert IDEA in said(viewer.window)
    sqlite_hub.start()
    viewer.press("Try again")
    viewer.controller.hide_all()
    viewer.until(lambda: viewer.notices)
    assert (viewer.notices, [it.said.summary for it in ben.timeline()]) == (["Shared with payments."], [IDEA])


def test_a_viewers_refusal_comes_as_a_notice_once_the_card_has_gone(viewer, sqlite_hub, engine, repo):
    ben = Teammate(sqlite_hub, engine, repo, "viewer")
    viewer.me.capture(repo, IDEA)
    viewer.come_back()
    viewer.press(SHARE)
    viewer.press("Share")
    viewer.controller.hide_all()
    viewer.until(lambda: viewer.notices)
    assert viewer.notices[0].startswith("Sharing with payments failed.")
    assert (ben.timeline(), viewer.me.note(repo)) == ([], IDEA)


def test_by_keyboard_an_enter_too_many_or_escape_sends_nothing(viewer, ben, repo, qtbot):
    window = viewer.window = viewer.controller.focused_window
    viewer.controller.open(viewer.me.card(repo).place)
    for refusal in (Qt.Key.Key_Return, Qt.Key.Key_Escape):
        viewer.until(lambda: SHARE in controls(window))
        for _ in controls(window):
            if window.focusWidget() is not controls(window)[SHARE]:
                qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Return)
        viewer.see("Share this")
        qtbot.keyClick(window.focusWidget(), refusal)
        viewer.see("Where you were")
    assert not viewer.controller.sharing.job.process.is_running


def test_a_folder_that_is_not_bound_offers_no_sharing(viewer, ben, repo):
    viewer.come_back()
    viewer.until(lambda: SHARE in controls(viewer.window))
    folder_binding.unbind(repo.path)
    viewer.controller.refresh()
    viewer.until(lambda: SHARE not in controls(viewer.window))


def test_the_preview_loads_no_client_and_no_key(ben, repo):
    script = (
        "import sys, pathlib; from wherewasi.engine import Engine; from wherewasi.system.home import Home;"
        "from wherewasi.card.load import fresh_card; from wherewasi_desktop.card import share;"
        "engine = Engine(Home.from_environment()); card = fresh_card(engine, pathlib.Path.cwd());"
        "assert share._team_view(engine, card).bound and share._preview(engine, card);"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=repo.path).split()
    assert not {"httpx", "keyring", "nacl", "numpy", "alembic"} & set(loaded)
