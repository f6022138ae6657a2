"""How the card draws an absence, an explore and its findings."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from tests.desktop.cards import controls, name_of, said
from tests.support.teams import FILE, Team, edited
from tests.support.users import User
from wherewasi.card import load
from wherewasi.model.findings import Finding
from wherewasi_desktop.card.explore.state import Claim, ExploreRun, ExploreStage, PlanStep, SourceResult
from wherewasi_desktop.widgets.controls import Button
from wherewasi_desktop.widgets.link import WebLink
from wherewasi_desktop.widgets.text import Passage, Text
from wherewasi_desktop.widgets.theme import Tone


@pytest.fixture
def card(engine, repo):
    repo.write({"README.md": "# Shop\nmore\n"})
    User(engine).capture(repo, "stale cache")
    return User(engine).card(repo)


def finding(number=0, **fields):
    usual = Finding("web", str(number), f"Title {number}", "A passage", "It matches.", id=str(number))
    return replace(usual, **{"url": f"https://docs.example/{number}"} | fields)


def with_findings(card, count, **fields):
    return replace(card, findings=tuple(finding(number, **fields) for number in range(count)))


def buttons(window):
    return {name_of(each) for each in window.findChildren(Button) if each.isVisible()}


def links(window):
    return [each for each in window.findChildren(WebLink) if each.isVisible()]


def test_what_moved_arrives_after_a_band_that_promised_nothing(show, engine, tmp_path):
    team = Team.start(User(engine), tmp_path, {"requirements.txt": "jwtlib==2.8.0\n"}).leave()
    commit = team.they_commit("Key the cache by user", {FILE: edited(3, "theirs")})
    team.they_commit("Bump", {"requirements.txt": "jwtlib==2.10.0\n"})
    team.they_commit("Elsewhere", {"other.txt": "more\n"})
    fresh = team.card()
    window = show(load.stored_card(engine, fresh.place), is_checked=False)
    assert "Checking" in said(window)
    assert not {"Rich", "While you were away"} & set(said(window))
    height = window.height()

    shown = said(show(fresh))
    expected = ["While you were away", fresh.moved.changes[0].text, "Key the cache by user", commit[:7]]
    expected += ["jwtlib 2.8.0 → 2.10.0", "requirements.txt", *fresh.moved.the_rest(3)]
    assert set(expected) | {"Gap"} <= set(shown)
    assert window.height() > height
    assert window.focusWidget() is window.actions_footer.explore
    assert window.actions_footer.explore.x() < window.actions_footer.note.x()


def test_a_finding_has_its_passage_reason_source_date_and_link(show, card, qtbot):
    window = show(with_findings(card, 1, at=1716206400))
    assert {"Title 0", "A passage", "It matches."} <= set(said(window))
    assert any(text.startswith("Web · 2") and text.endswith("May 2024") for text in said(window))
    with qtbot.waitSignal(window.link_wanted) as wanted:
        controls(window)["Open “Title 0” at docs.example"].click()
    assert wanted.args[0].toString() == "https://docs.example/0"


@pytest.mark.parametrize(
    "url",
    [None, "file:///tmp/x", "javascript:x()", "mailto:a@b.example", "http://", "https://a.example@b.example"],
)
def test_only_a_plain_web_address_becomes_a_link(show, card, url):
    assert not links(show(with_findings(card, 1, url=url)))


def test_a_link_shows_the_host_that_it_really_leads_to(show, card):
    [link] = links(show(with_findings(card, 1, url=f"https://github.com.{'padding.' * 20}other.example/x")))
    assert link.label.endswith("other.example")
    [link] = links(show(with_findings(card, 1, url="https://\u0430pple.example/?q=<b>&r")))
    assert link.label.startswith("xn--")
    assert link.toolTip().endswith("/?q=%3Cb%3E&amp;r</p>")


def test_every_finding_can_be_read_by_keyboard_in_a_wider_window(show, card, qtbot):
    group = finding(7, key="group commit", title="2 more commits", text="First\nSecond", url=None)
    window = show(replace(card, findings=(*with_findings(card, 7).findings, group)))
    narrow = window.width()
    for name in ("Findings: Read all 8", "Show 2 more commits"):
        assert "First\nSecond" not in said(window)
        for _ in range(20):
            if name_of(window.focusWidget()) != name:
                qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Return)
    assert {f"Title {number}" for number in range(7)} | {"First\nSecond"} <= set(said(window))
    assert window.width() > narrow
    qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Escape)
    assert ("stale cache" in said(window), window.width()) == (True, narrow)


@pytest.mark.parametrize(
    ("source", "tones"), [("git", (Tone.BAD, Tone.GOOD, Tone.TEXT)), ("forge", (Tone.TEXT,))]
)
def test_read_all_colours_a_diff_and_no_list(show, card, source, tones):
    window = show(with_findings(card, 1, source=source, text="a.py:3\n- old\n+ new\n  same"))
    controls(window)["Findings: Read in full"].click()
    shown = [each for each in window.findChildren(Passage) if each.isVisible() and each.text() != "a.py:3"]
    assert tuple(each.tone for each in shown) == tones


def test_a_commit_that_may_do_the_work_leads_the_cards_list_and_fits_it(show, engine, tmp_path):
    team = Team.start(User(engine), tmp_path)
    team.mine.write({FILE: edited(3, "key = cache_key(user, token)")})
    subject = "Key the cache by user, so that nobody is handed the token of somebody else"
    team.leave().they_commit(subject, {FILE: edited(3, "key = cache_key(user, token)")})
    for number in range(5):
        team.they_commit(f"Tidy {number}", {FILE: (team.origin.path / FILE).read_text() + f"end {number}\n"})
    window = show(team.card())
    shown = said(window)
    assert "5 more commits" in shown
    [lead] = [each for each in window.findChildren(Text) if each.text() == f"May already do this: {subject}"]
    assert "".join(lead.fitted_lines(lead.width())) == lead.text()


@pytest.mark.parametrize("room", [320, 2000])
@pytest.mark.parametrize("in_full", [False, True])
def test_long_findings_stay_inside_the_card_and_the_screen(show, card, qtbot, room, in_full):
    long = "<b>W</b>漢" * 100
    show(card).room = room
    window = show(with_findings(card, 40, title=long, text=f"{long}\n" * 3, why=long))
    if in_full:
        controls(window)["Findings: Read all 40"].click()
    assert window.contentsRect().height() <= min(room, 800)
    for text in filter(Text.isVisible, window.findChildren(Text)):
        assert text.height() >= text.heightForWidth(text.width())
        for line in text.fitted_lines(text.width()):
            assert text.fontMetrics().horizontalAdvance(line.rstrip()) <= text.width() + 1
    reached = set()
    for _ in range(50):
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        assert not window.focusWidget().visibleRegion().isEmpty()
        reached.add(name_of(window.focusWidget()))
    assert reached == set(controls(window))


def test_a_tall_card_scrolls_by_key_and_by_wheel(show, card, qtbot):
    show(card).room = 320
    window = show(with_findings(card, 5))
    controls(window)["Findings: Read all 5"].click()
    qtbot.waitUntil(window.isActiveWindow, timeout=60_000)
    qtbot.keyClick(window.focusWidget(), Qt.Key.Key_PageDown)
    assert (paged := window.scroller.content.y()) < 0
    QTest.wheelEvent(window.windowHandle(), QPointF(100, 120), QPoint(0, 120))
    assert window.scroller.content.y() > paged


def test_progress_names_each_source_and_lists_findings_as_they_come(show, card):
    sources = {
        "git": SourceResult("ok"),
        "forge": SourceResult("failed", "No answer. Try later."),
        "web": None,
    }
    window = show(card, ExploreRun(ExploreStage.RUNNING, sources=sources, found=[finding()]))
    expected = {"Upstream: nothing new", "Forge failed", "No answer. Try later.", "Web: 1 so far", "Title 0"}
    assert expected <= set(said(window))
    assert name_of(window.focusWidget()) == "Cancel"
    assert "Explore now" not in controls(window)


def test_a_summary_names_its_sources(show, card):
    run = ExploreRun(
        ExploreStage.ENDED, sources={"web": SourceResult("ok")}, summary=[Claim("It is fixed.", ["Title 0"])]
    )
    assert {"It is fixed.", "from “Title 0”", "Rich"} <= set(said(show(with_findings(card, 1), run)))


def test_the_plan_is_shown_whole_and_enter_does_not_agree_to_it(show, card):
    sends = "a long query " * 200
    window = show(
        card, ExploreRun(ExploreStage.ASKING, [PlanStep("web", "https://search.example", sends, True)])
    )
    assert "Web, to https://search.example" in said(window)
    [text] = [each for each in window.findChildren(Text) if each.text() == sends]
    assert "".join(text.fitted_lines(text.width())) == sends
    assert name_of(window.focusWidget()) == "Not this time"


def test_while_presenting_the_query_is_hidden_and_cannot_be_agreed_to(show, card):
    run = ExploreRun(ExploreStage.ASKING, [PlanStep("web", "https://search.example", "stale cache", True)])
    window = show(card, run)
    assert {"stale cache", "Allow"} <= {*said(window), *buttons(window)}
    window.conceals = True
    assert "stale cache" not in said(show(card, run))
    assert buttons(window) >= {"Not this time", "Never"}
    assert "Allow" not in buttons(window)
