"""How long a nudge stands for the place that was left."""

import pytest
from msgspec.structs import replace

from tests.desktop.person import Person, place
from wherewasi.model.focus import FocusKind
from wherewasi_desktop.attention.rules import Evidence

MAIN, FIX, DOCS = place("shop", "main"), place("shop", "fix"), place("docs", "main")
SECOND_WORKTREE = replace(FIX, checkout=replace(MAIN.checkout, id="second"))
SECOND_CLONE = replace(MAIN, checkout=SECOND_WORKTREE.checkout)
MOVES = {
    "another repository": lambda me: me.open(DOCS),
    "another worktree": lambda me: me.open(SECOND_WORKTREE),
    "another clone": lambda me: me.open(SECOND_CLONE),
    "another branch": lambda me: me.switch(FIX),
}


@pytest.fixture
def me():
    person = Person()
    person.open(MAIN)
    person.edit(200)
    return person


@pytest.mark.parametrize("move", MOVES)
def test_five_seconds_of_input_elsewhere_withdraw_it(me, move):
    MOVES[move](me)
    me.read(4)
    assert me.nudge == MAIN
    me.read(1)
    assert (me.nudge, me.attention.unanswered, me.attention.elsewhere) == (None, None, None)


@pytest.mark.parametrize("move", MOVES)
def test_a_saved_change_elsewhere_withdraws_it_at_once(me, move):
    MOVES[move](me)
    assert me.attention.elsewhere.at == me.now
    me.save()
    assert (len(me.nudges), me.nudge) == (1, None)


def test_resting_elsewhere_is_not_work_and_nor_is_one_key_after_it(me):
    me.open(DOCS)
    me.walk_off(15)
    me.read(1)
    assert me.nudge == MAIN


@pytest.mark.parametrize("whereabouts", [FocusKind.CALL, FocusKind.UNWATCHED_REPOSITORY])
def test_input_outside_the_watched_places_leaves_it(me, whereabouts):
    me.apply(me.attention.focus(me.now, whereabouts))
    me.read(15)
    me.save()
    me.open(DOCS)
    me.read(1)
    assert me.nudge == MAIN


def test_input_adds_up_across_places_and_glances(me):
    me.open(DOCS)
    me.read(3)
    me.browse()
    me.read(3)
    me.open(SECOND_WORKTREE)
    assert me.nudge == MAIN
    me.read(2)
    assert me.nudge is None


def test_a_nudge_ahead_of_a_meeting_outlasts_work_in_its_own_place(me):
    me.apply(me.attention.foresee(me.now, "calendar", MAIN))
    me.edit(10)
    me.save()
    assert me.nudge == MAIN
    me.open(DOCS)
    me.read(5)
    assert me.nudge is None


def test_a_nudge_whose_snapshot_comes_after_work_elsewhere_is_not_shown(me):
    me.attention.focus(me.now, FocusKind.WORK, DOCS)
    me.read(5)
    assert me.attention.saved(me.now, MAIN, Evidence(unexplained=True)) == []


def test_one_that_was_worked_past_counts_as_ignored(me):
    me.open(DOCS)
    me.read(5)
    me.open(MAIN)
    me.edit(me.attention.settings.cooldown + 1)
    me.call()
    assert len(me.nudges) == 1


def test_one_that_faded_in_a_call_stands_until_the_user_comes_to_a_repository(me):
    me.open(DOCS)
    me.read(1)
    me.call()
    me.read(60)
    assert (me.nudge, me.attention.unanswered) == (None, MAIN)
    me.open(DOCS)
    assert me.attention.unanswered is None


def test_one_that_faded_over_another_repository_is_over(me):
    me.open(DOCS)
    me.walk_off(60)
    me.call()
    assert (len(me.nudges), me.attention.unanswered) == (1, None)


def test_with_no_focus_signal_a_change_saved_after_a_switch_withdraws_it():
    me = Person(sees_focus=False)
    me.apply(me.attention.switched(me.now, MAIN, FIX, Evidence(unexplained=True)))
    assert (me.nudge, me.attention.elsewhere.place) == (MAIN, FIX)
    me.save()
    assert me.nudge is None
