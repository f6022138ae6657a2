"""A note that waits on the phone: when it goes, where it sorts, and how to be rid of it."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.teams import FILE, Team, edited
from wherewasi.model.text import DAY, HOUR

CALLS, NOTES = "**/v1/**", "**/v1/notes"


def machine_sleeps(phone):
    """Unlike going offline, its waking gives the page no event."""
    phone.page.route(CALLS, lambda route: route.abort())


def machine_wakes(phone):
    phone.page.unroute(CALLS)


def set_phone_clock(phone, seconds_ahead):
    phone.page.clock.set_system_time(datetime.now(UTC) + timedelta(seconds=seconds_ahead))


def jot_unsent(phone, text):
    machine_sleeps(phone)
    phone.jot(text)
    phone.sees("Not sent.")


@pytest.mark.parametrize("control", ["Retry", "Refresh"])
@pytest.mark.parametrize("view", ["card", "projects"])
def test_retry_and_refresh_send_it(phone, noted, jotted, view, control):
    phone.pair().open_card("stale cache")
    jot_unsent(phone, "in a tunnel")
    phone.press("Refresh" if view == "card" else "Back")
    phone.sees("Offline: cannot reach")
    machine_wakes(phone)

    phone.press(control)

    phone.has_sent_all()
    phone.sees_no("Not sent")
    phone.sees("in a tunnel")
    assert jotted() == ["in a tunnel"]


def test_two_arrive_in_order_even_if_the_first_is_slow(phone, clock, noted, jotted):
    phone.pair().open_card("stale cache")
    jot_unsent(phone, "first")
    phone.jot("second")
    phone.sees("first", "second")
    machine_wakes(phone)
    next_held = phone.hold(NOTES)
    phone.press("Refresh")

    slow = next_held()
    clock.advance(20)
    set_phone_clock(phone, 20)
    slow.continue_()
    next_held().continue_()

    phone.sees_heading("second")
    assert jotted() == ["second", "first"]


@pytest.mark.parametrize(
    ("wrong_at_typing", "wrong_at_sending"),
    [(0, 0), (400 * DAY, 400 * DAY), (-400 * DAY, -400 * DAY), (400 * DAY, 0), (-400 * DAY, 0)],
    ids=["right", "fast", "slow", "set back", "set forward"],
)
def test_it_sorts_by_when_it_was_typed_whatever_the_phone_s_clock_says(
    phone, me, repo, clock, noted, wrong_at_typing, wrong_at_sending
):
    set_phone_clock(phone, wrong_at_typing)
    phone.pair().open_card("stale cache")
    jot_unsent(phone, "in a tunnel")
    clock.advance(HOUR)
    me.capture(repo, "at the desk")
    clock.advance(HOUR)
    set_phone_clock(phone, wrong_at_sending + 2 * HOUR)
    machine_wakes(phone)

    phone.press("Refresh")

    phone.sees("Saved, under a newer note")
    phone.sees_heading("at the desk")
    notes = [each.hypothesis for each in me.card(repo).snapshots]
    assert notes == ["at the desk", "in a tunnel", "stale cache"]


def test_it_marks_as_seen_only_what_its_card_showed(phone, me, tmp_path):
    team = Team.start(me, tmp_path).leave()
    team.they_commit("Shown on the phone", {FILE: edited(20, "theirs")})
    phone.pair().open_card("stale tokens")
    phone.sees("Shown on the phone")
    jot_unsent(phone, "in a tunnel")
    team.they_commit("Never shown", {FILE: edited(30, "theirs")})
    machine_wakes(phone)

    phone.press("Refresh")

    phone.sees_heading("in a tunnel")
    phone.sees("Never shown", "Gap")
    assert team.changes() == ["Never shown"]


def test_it_has_its_branch_s_label_though_the_card_never_loaded(phone, noted):
    phone.page.route("**/v1/card?*", lambda route: route.abort())
    phone.pair().follow("stale cache")
    phone.sees("Cannot reach")
    jot_unsent(phone, "in a tunnel")
    phone.box.fill("half a tho")
    phone.press("Back")

    unsent = phone.page.get_by_role("region", name="Not sent yet").get_by_role("link")
    expect(unsent).to_contain_text(["shop · mainin a tunnel", "shop · mainhalf a tho"])


def test_it_can_be_edited_before_it_goes(phone, noted, jotted):
    phone.pair().open_card("stale cache")
    jot_unsent(phone, "in a tunel")
    phone.press("Edit")
    expect(phone.box).to_have_value("in a tunel")
    machine_wakes(phone)

    phone.jot("in a tunnel")

    phone.sees_heading("in a tunnel")
    assert jotted() == ["in a tunnel"]


def test_a_phone_that_may_only_read_can_still_discard_it(phone, noted, jotted):
    phone.pair().open_card("stale cache")
    phone.page.route(NOTES, lambda route: route.abort())
    phone.jot("in a tunnel")
    phone.sees("Not sent.")
    phone.box.fill("half a tho")
    phone.pair(read_only=True)
    phone.page.unroute(NOTES)
    phone.sees("may only read", "in a tunnel", "half a tho")
    discard = phone.page.get_by_role("button", name="Discard")

    discard.first.click()
    assert "in a tunnel" not in phone.stored()
    phone.press("Undo")
    assert "in a tunnel" in phone.stored()
    discard.first.click()
    discard.first.click()

    phone.page.reload()
    phone.sees("stale cache")
    phone.sees_no("Not sent yet")
    assert jotted() == []
