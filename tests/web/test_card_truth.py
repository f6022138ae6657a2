"""The card says what is so now, once, and claims nothing that was not checked."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.colleagues import Teammate
from tests.support.teams import FILE, Team, edited
from tests.web.stories import MARKUP
from wherewasi.projects import watch
from wherewasi.sync import all_hubs

CARDS = "**/v1/card?*"


def alerts(phone):
    return phone.page.get_by_role("list", name="Needs you")


def band(phone):
    return phone.page.get_by_role("group", name="Coverage")


def times_drawn(phone, text):
    return phone.page.get_by_role("article").inner_text().count(text)


@pytest.fixture
def team(me, tmp_path):
    return Team.start(me, tmp_path).leave("stale tokens -> log the key")


@pytest.fixture
def blocked(sqlite_hub, engine, me, repo):
    ben = Teammate(sqlite_hub, engine, repo)
    me.capture(repo, "stale cache")
    ben.publish(MARKUP, "blocker")
    watch.watch(engine, repo.path)
    all_hubs.sync(engine)


def test_a_conflict_stands_once_under_the_next_step_and_outlasts_a_jot(phone, team):
    team.they_commit("Take line 3", {FILE: edited(3, "theirs")})
    (conflict,) = team.card().alerts
    phone.pair().open_card("stale tokens")

    expect(phone.page.locator(".labelled + .alerts")).to_have_text(
        f"{conflict.text}Compare: wherewasi compare"
    )
    assert times_drawn(phone, conflict.text) == 1

    phone.jot("seen it")
    phone.sees_heading("seen it")
    expect(alerts(phone)).to_contain_text(conflict.text)
    expect(band(phone)).to_contain_text("Sparse")


@pytest.mark.parametrize(("command", "sign"), [(["stash"], '"↧"'), (["reset", "--hard"], '"✕"')])
def test_missing_work_has_its_command_and_a_sign_of_its_own(phone, team, command, sign):
    team.mine.git(*command)
    (alert,) = team.card().alerts
    phone.pair().open_card("stale tokens")
    expect(alerts(phone)).to_have_text(f"{alert.text}{alert.action}: {alert.command}")
    assert alerts(phone).locator(".sign").evaluate("(it) => getComputedStyle(it, '::before').content") == sign


def test_committed_work_keeps_its_file(phone, team):
    team.mine.commit("Mend line 3")
    phone.pair().open_card("stale tokens")
    expect(phone.page.get_by_role("link", name="token.py")).to_contain_text("committed")
    expect(alerts(phone)).to_have_count(0)


def test_a_blocker_stands_once_until_got_it(phone, me, repo, blocked):
    phone.pair().open_card("stale cache")
    expect(alerts(phone)).to_contain_text(f"ben, blocker: {MARKUP}")
    assert times_drawn(phone, MARKUP) == 1
    phone.context.set_offline(True)
    phone.press("Got it")
    expect(alerts(phone)).to_contain_text("Cannot reach")
    phone.context.set_offline(False)

    phone.press("Got it")

    phone.sees_no(MARKUP)
    assert me.card(repo).alerts == ()


def test_a_phone_that_may_only_read_gets_the_blocker_s_command(phone, blocked):
    phone.pair(read_only=True).open_card("stale cache")
    expect(alerts(phone)).to_contain_text("Got it: wherewasi team acknowledge")
    expect(alerts(phone).get_by_role("button")).to_have_count(0)


def test_the_base_is_named_only_when_it_is_not_the_default(phone, team):
    phone.pair().open_card("stale tokens")
    expect(phone.page.locator(".branch")).to_have_text("fix")
    team.origin.git("switch", "--quiet", "--create", "develop")
    team.they_commit("Begin the next release", {"other.txt": "next\n"})
    team.mine.git("switch", "--quiet", "--no-track", "--create", "feature", "origin/develop")
    team.me.capture(team.mine, "on develop")
    phone.press("Back")
    phone.open_card("on develop")
    expect(phone.page.locator(".branch")).to_have_text("feature → develop")


def test_a_detached_head_is_named_by_its_commit_and_takes_a_jot(phone, me, repo):
    repo.git("switch", "--quiet", "--detach")
    me.capture(repo, "bisecting by hand")
    label = me.card(repo).branch_label
    assert re.fullmatch("detached at [0-9a-f]+", label)
    phone.pair().sees(label)
    phone.open_card("bisecting by hand")
    expect(phone.page.locator(".branch")).to_have_text(label)
    phone.jot("it is the second commit")
    phone.sees_heading("it is the second commit")
    assert me.note(repo) == "it is the second commit"
    expect(band(phone)).to_contain_text("Rich")

    repo.git("switch", "--quiet", "main")
    phone.press("Refresh")
    expect(band(phone)).to_contain_text("Sparse")
    expect(phone.page.locator(".branch")).to_have_text(label)
    phone.press("Back")
    phone.tab("Activity")
    expect(phone.page.locator(".branch")).to_have_text([label, label])


def test_the_snippet_sits_under_its_own_file(phone, me, repo):
    repo.write({"cart.py": "total = 0\n", "tax.py": "rate = 1\n", "vat.py": "band = 2\n"})
    me.capture(repo, "stale cache")
    card = me.card(repo)
    assert card.snippet_path != card.files[-1].path
    phone.pair().open_card("stale cache")
    above = phone.page.locator("a.files:has(+ .source) li").last
    expect(above).to_contain_text(card.snippet_path)
    expect(phone.page.locator("a.files li")).to_have_count(3)


@pytest.mark.parametrize("trouble", ["offline", "silent"])
def test_a_kept_card_claims_no_band(phone, noted, trouble):
    phone.pair().open_card("stale cache")
    expect(band(phone)).to_contain_text("Rich")
    if trouble == "offline":
        phone.page.route(CARDS, lambda route: route.abort())
    else:
        next_held = phone.hold(CARDS)

    phone.press("Refresh")

    phone.sees("This copy was saved")
    expect(band(phone)).to_contain_text("Not checked")
    assert not re.search("rich|no work since", phone.page.inner_text("body"), re.IGNORECASE)
    if trouble == "offline":
        phone.page.unroute(CARDS)
        phone.press("Retry")
    else:
        next_held().continue_()
    expect(band(phone)).to_contain_text("Rich")
