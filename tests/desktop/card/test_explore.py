"""Exploring from the card, with the real child process, real git and loopback services."""

import os
import shutil
import subprocess
import sys
import threading
from types import SimpleNamespace

import psutil
import pytest
from PySide6.QtGui import QDesktopServices

from tests.desktop.cards import controls, said
from tests.support.model_servers import ModelServer, Reply
from tests.support.sites import Site
from tests.support.teams import FILE, Team, edited
from tests.support.users import User
from wherewasi_desktop.card.controller import CardController
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.widgets.placement import Corner

SUBJECT = "Key the cache by user"
PATIENCE_MS = 60_000


@pytest.fixture
def site():
    with Site() as site:
        site.routes["/v1/querybatch"] = lambda call: {"results": [{} for _ in call.body["queries"]]}
        site.routes["/search"] = {"results": []}
        yield site


@pytest.fixture
def team(engine, tmp_path, site, monkeypatch):
    for name in [it for it in os.environ if it.lower().startswith(("pip_", "uv_", "xdg_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    team = Team.start(User(engine), tmp_path, {"requirements.txt": "jwtlib==2.8.0\n"})
    use(team, site, "git", "dependencies").leave("the token cache returns stale tokens")
    team.they_commit(SUBJECT, {FILE: edited(30, "theirs"), "requirements.txt": "jwtlib==2.10.0\n"})
    return team


def use(team, site, *sources, more=""):
    services = ("osv", "deps_dev", "github", "gitlab", "searxng", "stackexchange")
    return team.configure(*sources, more=more, **dict.fromkeys(services, site.url))


@pytest.fixture
def held(site):
    """OSV does not answer until this is set."""
    released, usual = threading.Event(), site.routes["/v1/querybatch"]
    site.routes["/v1/querybatch"] = lambda call: released.wait() and usual(call)
    yield released
    released.set()


class Viewer:
    def __init__(self, qtbot, controller, place):
        self._qtbot, self.controller, self.place, self.window = (
            qtbot,
            controller,
            place,
            controller.passive_window,
        )

    def until(self, probe):
        self._qtbot.waitUntil(lambda: bool(probe()), timeout=PATIENCE_MS)

    def see(self, *texts):
        def is_shown():
            assert set(texts) <= set(said(self.window))

        self._qtbot.waitUntil(is_shown, timeout=PATIENCE_MS)

    def press(self, name):
        self.until(lambda: name in controls(self.window))
        controls(self.window)[name].click()

    def come_back(self):
        self.controller.offer(self.place, 600)
        self.until(self.window.isVisible)

    def explore(self):
        self.come_back()
        self.see("Gap")
        self.press("Explore now")
        return self.controller.runs.of(self.place)

    def fades_in(self, seconds):
        faded = []
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(self.window, "fade", lambda: faded.append(True))
            patch.setattr(self.window, "underMouse", lambda: False)
            for _ in range(seconds):
                self.controller.tick()
        return bool(faded)


@pytest.fixture
def viewer(qtbot, engine, theme, team):
    errors = []
    workers = [WorkerThread(name, errors.append) for name in ("store", "git")]
    controller = CardController(engine, SimpleNamespace(seconds=lambda: 0), *workers, theme, Corner())
    yield Viewer(qtbot, controller, team.card().place)
    controller.hide_all()
    controller.runs.close()
    for worker in workers:
        worker.close()
    assert not errors
    assert not children()


def children():
    def explores(process):
        try:
            return "wherewasi_desktop.card.explore.child" in process.cmdline()
        except psutil.Error:
            return False

    return list(filter(explores, psutil.Process().children()))


def searches(site):
    return [call for call in site.calls if call.path == "/search"]


def test_explore_fills_the_gap_and_the_card_stays_to_be_read(viewer, held):
    viewer.explore()
    viewer.see("Upstream: 1 found", SUBJECT, "Findings")
    viewer.controller.withdraw()
    assert not viewer.fades_in(100)
    held.set()
    viewer.see("Rich", "Upstream, Dependencies: 2 found", "jwtlib 2.8.0 → 2.10.0")
    assert "While you were away" not in said(viewer.window)
    assert not viewer.fades_in(30)
    assert viewer.fades_in(30)


def test_a_card_that_is_not_used_fades_and_is_withdrawn(viewer):
    viewer.come_back()
    assert viewer.fades_in(10)
    viewer.controller.withdraw()
    assert not viewer.window.isVisible()


def test_a_failed_source_gives_its_cause_and_keeps_the_band_from_rich(viewer, site):
    site.routes["/v1/querybatch"] = Reply(400, {})
    run = viewer.explore()
    viewer.see("Sparse", "Dependencies failed", SUBJECT)
    assert run.tally == "2 findings, and 1 source failed"
    assert "400" in run.sources["dependencies"].detail
    assert run.sources["dependencies"].detail in said(viewer.window)


def test_cancel_keeps_what_was_found(viewer, team, held):
    viewer.explore()
    viewer.see("Upstream: 1 found")
    viewer.press("Cancel")
    viewer.see("Dependencies: cancelled", "Sparse", SUBJECT)
    assert SUBJECT in [each.title for each in team.card().findings]
    viewer.until(lambda: not children())


def test_cancel_at_once_is_no_failure(viewer):
    run = viewer.explore()
    viewer.press("Cancel")
    viewer.until(lambda: not run.is_active)
    assert run.failure is None


def test_the_run_outlives_its_card_and_its_result_is_shown_once(viewer, held, qtbot):
    viewer.explore()
    viewer.press("Close the card")
    with qtbot.waitSignal(viewer.controller.buttons.explored_unseen, timeout=PATIENCE_MS):
        held.set()
    viewer.come_back()
    viewer.see("Rich", "Upstream, Dependencies: 2 found")
    viewer.press("Close the card")
    viewer.come_back()
    viewer.see("Rich", SUBJECT)
    assert "Upstream, Dependencies: 2 found" not in said(viewer.window)


def test_a_crash_is_explained_and_the_next_run_works(viewer, held):
    run = viewer.explore()
    viewer.see("Upstream: 1 found")
    children()[0].kill()
    viewer.see("Explore stopped unexpectedly.", SUBJECT, "Gap")
    assert run.failure.hint in said(viewer.window)
    held.set()
    viewer.press("Explore now")
    viewer.see("Rich")


def test_an_interpreter_that_has_gone_is_explained(viewer, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    viewer.explore()
    viewer.see("If wherewasi was moved or reinstalled, restart the tray.")


def test_a_folder_that_has_gone_leaves_a_doubting_card(viewer, team):
    shutil.rmtree(team.mine.path)
    viewer.come_back()
    viewer.see("Sparse", "not checked against git")
    viewer.press("Explore now")
    viewer.until(lambda: any(text.startswith(str(team.mine.path)) for text in said(viewer.window)))


def test_quitting_ends_the_child_and_a_fetch_that_hangs(viewer, team, tmp_path):
    note = tmp_path / "pid"
    team.mine.git("config", "remote.origin.uploadpack", f"echo $$ >{note}; exec sleep 600 #")
    viewer.explore()
    viewer.until(lambda: note.exists() and note.read_text())
    fetch = psutil.Process(int(note.read_text()))
    viewer.controller.runs.close()
    assert not children()
    viewer.until(lambda: not fetch.is_running() or fetch.status() == psutil.STATUS_ZOMBIE)


def test_a_chat_summary_arrives_with_its_sources(viewer, team, site):
    with ModelServer(chat_reply="The cache has a new key [2].") as chat:
        use(team, site, "git", more=f'[chat]\nprovider = "ollama"\nmodel = "small"\nurl = "{chat.url}"')
        viewer.explore()
        viewer.see("The cache has a new key.", f"from “{SUBJECT}”")


@pytest.mark.parametrize(
    ("answer", "sources", "agreed"),
    [("Allow", ("git", "web"), True), ("Not this time", ("git", "web"), False), ("Never", ("git",), False)],
)
def test_the_web_is_searched_only_after_a_yes(viewer, team, site, engine, answer, sources, agreed):
    use(team, site, "git", "web")
    viewer.explore()
    viewer.see("Search the web too?", "“the token cache returns stale tokens”")
    assert not viewer.fades_in(100)
    assert not site.calls
    viewer.press(answer)
    viewer.see("Rich", SUBJECT)
    settings = engine.reload_settings().explore
    assert (settings.sources, settings.web_consent, bool(searches(site))) == (sources, agreed, agreed)


def test_while_presenting_an_explore_shows_no_finding_or_summary(viewer, team, site):
    with ModelServer(chat_reply="The cache has a new key [1].") as chat:
        use(team, site, "git", more=f'[chat]\nprovider = "ollama"\nmodel = "small"\nurl = "{chat.url}"')
        viewer.explore()
        viewer.see("Rich", SUBJECT, "The cache has a new key.")
    viewer.controller.conceal(True)
    assert not {SUBJECT, "The cache has a new key."} & set(said(viewer.window))


def test_never_does_not_switch_the_other_sources_on(viewer, team, site, engine):
    use(team, site, "web")
    viewer.explore()
    viewer.press("Never")
    viewer.until(lambda: "Explore now" in controls(viewer.window))
    assert not set(engine.reload_settings().explore.sources) - {"web"}


def test_closing_the_question_explores_nothing(viewer, team, site):
    use(team, site, "git", "dependencies", "web")
    run = viewer.explore()
    viewer.see("Search the web too?")
    viewer.press("Close the card")
    viewer.until(lambda: not run.is_active)
    assert not site.calls
    assert team.card().coverage.band == "gap"


def test_a_card_closed_before_the_question_explores_without_the_web(viewer, team, site):
    use(team, site, "git", "web")
    run = viewer.explore()
    viewer.press("Close the card")
    viewer.until(lambda: not run.is_active)
    assert [each.title for each in run.findings] == ["jwtlib 2.8.0 → 2.10.0", SUBJECT]
    assert not site.calls


def test_the_hotkey_takes_over_an_open_question(viewer, team, site):
    use(team, site, "git", "web")
    viewer.explore()
    viewer.see("Search the web too?")
    viewer.controller.open(viewer.place)
    viewer.window = viewer.controller.focused_window
    viewer.press("Not this time")
    viewer.see("Rich")


def test_a_link_with_no_browser_is_explained(viewer, monkeypatch, qtbot):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: False)
    viewer.come_back()
    with qtbot.waitSignal(viewer.controller.buttons.failed) as failed:
        viewer.window.link_wanted.emit("https://docs.example")
    assert "wherewasi findings" in failed.args[0].hint


def test_the_tray_loads_none_of_explores_libraries():
    heavy = {"httpx", "keyring", "yaml", "numpy", "tomlkit", "wherewasi.explore.pipeline"}
    script = "import sys, wherewasi_desktop.app.tray_app; print(*sys.modules)"
    assert not heavy & set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
