from itertools import pairwise

import pytest

from tests.desktop.person import Person, place
from wherewasi.config import QuietHours
from wherewasi.model.focus import FocusKind
from wherewasi.model.text import HOUR, MINUTE
from wherewasi_desktop.attention.rules import OfferCard, TakeSnapshot

MAIN, FIX, DOCS = place("shop", "main"), place("shop", "fix"), place("docs", "main")


def at_work(seconds=200, **settings):
    me = Person(**settings)
    me.open(MAIN)
    me.edit(seconds)
    return me


def test_a_call_saves_and_nudges_at_once():
    me = at_work()
    me.call()
    assert (me.snapshots, me.nudge) == ([(MAIN, "focus")], MAIN)


@pytest.mark.parametrize(
    ("whereabouts", "where"), [(FocusKind.WORK, DOCS), (FocusKind.UNWATCHED_REPOSITORY, None)]
)
def test_another_repository_nudges_at_once(whereabouts, where):
    me = at_work()
    me.apply(me.attention.focus(me.now, whereabouts, where))
    assert me.nudge == MAIN


def test_the_browser_nudges_only_after_nudge_after():
    me = at_work()
    me.browse()
    me.read(44)
    assert not me.nudges
    me.read(1)
    assert me.nudge == MAIN


def test_a_call_cuts_the_wait_short_and_an_absence_asks_once():
    me = at_work(cooldown=0)
    me.browse()
    me.read(5)
    me.call()
    assert me.nudge == MAIN
    me.read(60)
    me.browse()
    me.read(60)
    me.call()
    assert len(me.nudges) == 1


def test_a_glance_saves_but_raises_nothing():
    me = at_work()
    me.browse()
    me.read(30)
    me.open(MAIN)
    me.read(120)
    assert (me.snapshots, me.nudges, me.cards) == ([(MAIN, "focus")], [], [])


def test_work_adds_up_across_glances_but_the_glances_do_not():
    me = at_work(80)
    for _ in range(2):
        me.call()
        assert not me.nudges
        me.read(100)
        me.open(MAIN)
        me.edit(50)
    me.call()
    assert me.nudge == MAIN


def test_reading_without_changing_anything_earns_no_nudge():
    me = Person()
    me.open(MAIN)
    me.read(3000)
    me.call()
    assert not me.nudges


def test_work_counts_from_the_last_note():
    me = at_work(1000)
    me.note(MAIN)
    me.edit(100)
    me.call()
    assert not me.nudges


def gaps_between_nudges(me, hours, answer):
    for _ in range(hours * 12):
        me.call()
        if me.nudge and answer:
            me.note()
        me.read(30)
        me.open(MAIN)
        me.edit(270)
    return [(later - earlier) / MINUTE for earlier, later in pairwise(me.nudges)]


def test_each_ignored_nudge_doubles_the_cooldown_up_to_four_hours():
    assert gaps_between_nudges(at_work(), 12, answer=False) == [60, 120, 240, 240]


def test_an_answer_resets_the_cooldown():
    me = at_work()
    gaps_between_nudges(me, 2, answer=False)
    me.note(MAIN)
    me.nudges.clear()
    assert gaps_between_nudges(me, 2, answer=True)[:2] == [30, 30]


def test_coming_back_withdraws_a_nudge_without_counting_it_as_ignored():
    me = at_work()
    me.call()
    me.read(5)
    me.open(MAIN)
    assert me.nudge is None
    me.edit(1800)
    me.call()
    assert me.nudge == MAIN


def test_a_pause_stops_nudges_and_cards_but_not_snapshots():
    me = at_work()
    me.apply(me.attention.pause(me.now + HOUR))
    me.call()
    me.read(700)
    me.open(MAIN)
    assert (me.snapshots, me.nudges, me.cards) == ([(MAIN, "focus")], [], [])
    me.edit(HOUR)
    me.call()
    assert me.nudge == MAIN


@pytest.mark.parametrize(("utc_offset", "nudged"), [(0, True), (14 * HOUR, False), (-2 * HOUR, False)])
def test_quiet_hours_go_by_local_time_and_may_cross_midnight(utc_offset, nudged):
    me = at_work(quiet_hours=QuietHours(22 * 60, 8 * 60))
    me.attention.utc_offset = utc_offset
    me.call()
    assert bool(me.nudges) == nudged


def test_no_nudge_covers_a_full_screen_window():
    me = at_work()
    me.browse()
    me.read(10)
    me.browse(fullscreen=True)
    me.read(100)
    assert not me.nudges


def test_no_nudge_comes_during_a_rebase():
    me = at_work()
    me.rebasing = True
    me.call()
    assert not me.nudges


def test_a_window_with_no_class_is_no_absence():
    me = at_work()
    me.apply(me.attention.focus(me.now, FocusKind.UNKNOWN))
    me.read(700)
    me.open(MAIN)
    assert (me.snapshots, me.cards) == ([], [])


@pytest.mark.parametrize(("seconds", "cards"), [(599, []), (600, [MAIN])])
def test_the_card_needs_away_after_seconds(seconds, cards):
    me = at_work()
    me.browse()
    me.read(seconds)
    me.open(MAIN)
    me.read(5)
    assert me.cards == cards


def test_passing_through_the_editor_does_not_end_the_absence():
    me = at_work()
    me.call()
    me.read(700)
    me.open(MAIN)
    assert not me.attention.attends("shop")
    me.browse()
    me.read(5)
    me.open(MAIN)
    me.read(1)
    assert (me.cards, len(me.snapshots), me.attention.present) == ([MAIN, MAIN], 1, MAIN)


def test_idleness_counts_from_the_last_input_and_saves_silently():
    me = at_work()
    stopped = me.now
    me.walk_off(599)
    assert not me.snapshots
    assert me.attention.activity(me.now + 1, stopped) == [TakeSnapshot(MAIN, "idle", stopped)]


def test_input_after_idleness_brings_the_card():
    me = at_work()
    me.walk_off(2000)
    assert (me.snapshots, me.cards, me.nudges) == ([(MAIN, "idle")], [], [])
    me.read(5)
    assert me.cards == [MAIN]


def test_a_sleep_that_nothing_announced_is_an_absence():
    me = at_work()
    me.now += 8 * HOUR
    me.read(2)
    assert (me.snapshots, me.cards) == ([(MAIN, "idle")], [MAIN])


@pytest.mark.parametrize("barrier", ["lock", "sleep"])
def test_lock_and_sleep_save_silently_and_the_return_brings_the_card(barrier):
    me = at_work()
    me.apply(me.attention.shut_out(me.now, barrier))
    me.walk_off(700)
    me.read(5)
    assert (me.snapshots, me.nudges, me.cards) == ([(MAIN, barrier)], [], [])
    me.apply(me.attention.let_in(me.now, barrier))
    me.read(5)
    assert me.cards == [MAIN]


def test_waking_to_a_locked_screen_waits_for_the_unlock():
    me = at_work()
    for barrier in ("lock", "sleep"):
        me.apply(me.attention.shut_out(me.now, barrier))
    me.now += HOUR
    assert me.attention.let_in(me.now, "sleep") == []
    assert me.attention.let_in(me.now, "lock") == [OfferCard(MAIN, HOUR)]


def test_the_idle_minutes_before_a_screen_locks_itself_are_time_away():
    me = at_work()
    me.walk_off(300)
    me.apply(me.attention.shut_out(me.now, "lock"))
    me.walk_off(400)
    assert me.attention.let_in(me.now, "lock") == [OfferCard(MAIN, 700)]


def test_a_switch_that_is_seen_only_after_joining_a_call_still_nudges():
    me = at_work()
    me.attention.focus(me.now, FocusKind.CALL)
    me.switch(FIX, left=MAIN)
    assert me.nudge == MAIN


def test_locking_cancels_a_nudge_that_was_on_its_way():
    me = at_work()
    me.browse()
    me.apply(me.attention.shut_out(me.now, "lock"))
    me.read(10)
    me.apply(me.attention.let_in(me.now, "lock"))
    me.read(100)
    assert not me.nudges


def test_a_branch_switch_asks_about_the_branch_left_and_a_late_return_brings_its_card():
    me = at_work()
    me.switch(FIX)
    me.read(4)
    assert (me.nudge, me.cards) == (MAIN, [])
    me.edit(600)
    me.switch(MAIN)
    assert me.cards == [MAIN]
    me.switch(FIX)
    assert me.cards == [MAIN]


def test_creating_a_branch_is_not_leaving_and_the_work_comes_along():
    me = at_work()
    me.apply(me.attention.moved(me.now, MAIN, FIX, continues=True))
    assert (me.nudges, me.attention.present) == ([], FIX)
    me.edit(1)
    me.call()
    assert me.nudge == FIX


def test_an_agents_checkout_raises_nothing_and_does_not_end_the_absence():
    me = at_work()
    me.walk_off(700)
    assert me.attention.moved(me.now, MAIN, FIX, continues=False) == []
    assert OfferCard(FIX, 701) in me.attention.activity(me.now + 1, me.now + 1)


def test_an_absence_from_before_the_tray_started_counts():
    me = Person()
    me.attention.remember(MAIN, me.now - 15 * HOUR)
    assert me.attention.focus(me.now, FocusKind.WORK, MAIN) == [OfferCard(MAIN, 15 * HOUR)]


def test_without_a_focus_signal_branch_switches_still_nudge_and_bring_cards():
    me = Person(sees_focus=False)
    me._unexplained.add(MAIN)
    me.switch(FIX, left=MAIN)
    assert me.nudge == MAIN
    me.read(700)
    me.switch(MAIN, left=FIX)
    assert me.cards == [MAIN]


def test_a_plugins_focus_needs_enough_work_before_a_nudge_as_any_other():
    me = Person(sees_focus=False)
    for seconds, expected in (20, None), (200, MAIN):
        me.open(MAIN)
        me.edit(seconds)
        me.browse()
        me.read(50)
        assert me.nudge == expected
