"""The card's alerts and their actions, with real git."""

from types import SimpleNamespace

import pytest

from tests.desktop.cards import controls, said
from tests.support.commands import Cli
from tests.support.teams import FILE, Team, edited
from tests.support.users import User
from wherewasi.card.load import stored_card
from wherewasi_desktop.card.controller import CardController
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.widgets.placement import Corner
from wherewasi_desktop.widgets.text import Text

PATIENCE_MS = 60_000
CONFLICT = f"{FILE} conflicts with origin/main"


@pytest.fixture
def team(engine, tmp_path):
    return Team.start(User(engine), tmp_path).leave()


@pytest.fixture
def desk(qtbot, engine, theme, team):
    errors, remarks = [], []
    workers = [WorkerThread(name, errors.append) for name in ("store", "git")]
    controller = CardController(engine, SimpleNamespace(seconds=lambda: 0), *workers, theme, Corner())
    controller.buttons.failed.connect(errors.append)
    controller.buttons.remarked.connect(remarks.append)
    card = controller.focused_window

    def until(probe):
        qtbot.waitUntil(lambda: bool(probe()), timeout=PATIENCE_MS)

    def press(start):
        until(lambda: any(name.startswith(start) for name in controls(card)))
        next(each for name, each in controls(card).items() if name.startswith(start)).click()

    yield SimpleNamespace(
        controller=controller,
        card=card,
        remarks=remarks,
        until=until,
        press=press,
        open=lambda: controller.open(team.card().place),
        sees=lambda *texts: until(lambda: set(texts) <= set(said(card))),
    )
    controller.hide_all()
    for worker in workers:
        worker.close()
    assert not errors


def test_no_band_is_shown_until_git_has_answered(desk, team, engine, clock):
    clock.advance(10**6)
    desk.card.fill(stored_card(engine, team.card().place), is_checked=False)
    desk.card.show()
    assert "Checking" in said(desk.card)
    assert not {"Rich", "Sparse", "Gap"} & set(said(desk.card))


def test_compare_shows_both_sides_a_file_a_page_and_goes_back(desk, team):
    team.mine.write({"other.txt": "<b>mine</b>\n"})
    team.they_commit("Theirs", {FILE: edited(3, "theirs"), "other.txt": "reworded\n"})
    desk.open()
    desk.press("Compare: other.txt")
    desk.sees("other.txt", "This branch", "<b>mine</b>", "origin/main", "reworded", "2 of 2")
    desk.press("Next")
    desk.sees(FILE, "Line 3", "mine", "theirs")
    desk.press("Back")
    assert said(desk.card).index(CONFLICT) < said(desk.card).index("Where you were")


def test_while_presenting_a_conflict_shows_no_code(desk, team):
    team.they_commit("Theirs", {FILE: edited(3, "theirs")})
    desk.open()
    desk.press("Compare")
    desk.sees("theirs")
    desk.controller.conceal(True)
    assert ("A conflict" in said(desk.card), "theirs" in said(desk.card)) == (True, False)
    assert not any(name.startswith("Compare") for name in controls(desk.card))


@pytest.mark.parametrize(("command", "action"), [(["stash"], "Apply"), (["reset", "--hard"], "Bring back")])
def test_missing_work_comes_back_with_one_press(desk, team, command, action):
    team.mine.git(*command)
    desk.open()
    desk.press(action)
    desk.sees("Rich")
    assert (team.mine.path / FILE).read_text() == edited(3, "mine")


def test_a_failed_action_says_why_on_the_card(desk, team):
    team.mine.git("stash")
    desk.open()
    desk.sees("Sparse")
    team.mine.git("stash", "drop")
    desk.press("Apply")
    desk.sees("That stash is gone.")


def test_the_base_is_changed_from_the_header(desk, team):
    team.origin.git("branch", "r&d")
    team.mine.git("fetch", "--quiet")
    desk.open()
    desk.press("fix, landing on main")
    desk.until(lambda: desk.card.branch.bases)
    choices = {each.text(): each for each in desk.card.branch.bases.actions()}
    assert choices["main"].isChecked()
    choices["r&&d"].trigger()
    desk.card.branch.bases.close()
    desk.sees("→ r&d")


def test_a_long_branch_gives_way_to_the_project_and_the_base(desk, team, capsys):
    cli = Cli(capsys)
    team.mine.git("branch", "--move", "feature/PAY-1234-retries-charge-twice-when-the-gateway-times-out-v2")
    team.mine.git("branch", "develop")
    cli.json(team.mine, "base", "develop")
    desk.open()
    desk.sees("→ develop")
    shown = {
        it.text(): it.fitted_lines(it.width())[0] for it in desk.card.findChildren(Text) if it.isVisible()
    }
    assert (shown["origin"], shown["→ develop"]) == ("origin", "→ develop")
    assert "out-v2 → develop" in cli.text(team.mine, "resume")


def test_the_snippet_sits_under_its_own_file(desk, team):
    team.me.leave(team.mine, open_file="other.txt")
    team.mine.write({"other.txt": "other\nmore\n"})
    team.me.leave(team.mine)
    desk.open()
    desk.sees("Rich")
    lines = said(desk.card)
    assert lines.index("other.txt:2") < lines.index("2+ more") < lines.index(f"{FILE}:3")


def test_a_failing_test_is_copied_and_done_clears_it_with_no_note(desk, team, qapp):
    test = "test_token.py::test_refreshes_once"
    team.me.done(team.mine)
    team.mine.write({"test_token.py": "def test_refreshes_once(): ...\n"})
    team.mine.write(
        {".pytest_cache/v/cache/lastfailed": f'{{"{test}": true}}', ".pytest_cache/.gitignore": "*"}
    )
    team.me.capture(team.mine)
    desk.open()
    desk.sees("Get “refreshes once” to pass", "Draft, from your failing test", "1 failing test")
    desk.press("Copy")
    assert qapp.clipboard().text() == test
    desk.press("Done")
    desk.sees("Draft, from your new test")
    desk.until(lambda: "1 failing test" not in said(desk.card))


def test_an_aside_is_ticked_off(desk, team, capsys):
    for aside in ("email <b>the bank</b>", "renew the certificate"):
        Cli(capsys).json(team.mine, "capture", "--aside", aside)
    desk.open()
    desk.sees("stale tokens", "email <b>the bank</b>", "renew the certificate")
    desk.press("Tick off: email")
    desk.until(lambda: "email <b>the bank</b>" not in said(desk.card))
    assert team.card().asides == ["renew the certificate"]
