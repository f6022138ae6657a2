"""The card's state, without Qt."""

import pytest
from msgspec.structs import replace

from tests.desktop.person import place
from wherewasi.model.alerts import Alert
from wherewasi.model.cards import Card
from wherewasi.model.coverage import GAP, RICH, SPARSE, Coverage
from wherewasi.model.upstream_changes import CONFLICT, Change, UpstreamChanges
from wherewasi_desktop.card.state import ActionFailure, CardState, Decision

MAIN, FIX = place("shop", "main"), place("shop", "fix")
CARD = Card(MAIN, 1000, Coverage(RICH, ()), hypothesis="stale cache", away_seconds=600, snapshot_count=1)
EMPTY = replace(CARD, snapshot_count=0)
AWAY_AFTER = 300


@pytest.fixture
def state():
    return CardState()


def come_back(state, card=CARD, away=600, now=1000):
    return state.decide(now, state.offer(now, card.place, away), card, AWAY_AFTER)


def seconds_until_it_fades(state):
    return next(n for n in range(1, 1000) if state.tick(is_attended=False, idle_seconds=0))


@pytest.mark.parametrize(
    ("seen", "stored", "decision"),
    [(600, None, Decision.SHOW), (None, 300, Decision.SHOW), (None, 299, Decision.NOTHING)],
)
def test_the_journal_decides_where_the_absence_was_not_seen(state, seen, stored, decision):
    assert come_back(state, replace(CARD, away_seconds=stored), away=seen) is decision


def test_an_absence_that_was_seen_replaces_the_stored_one(state):
    shown = [state.offer(0, MAIN, away).with_absence(CARD).away_seconds for away in (900.5, None)]
    assert shown == [900, 600]


def test_no_card_appears_if_the_user_leaves_while_it_loads(state):
    offer = state.offer(1000, MAIN, 600)
    state.user_left()
    assert state.decide(1000, offer, CARD, AWAY_AFTER) is Decision.NOTHING
    assert come_back(state) is Decision.SHOW


def test_a_card_that_has_the_keyboard_is_not_replaced_by_its_own_offer(state):
    state.show(CARD, has_keyboard=True)
    assert come_back(state) is Decision.REFRESH
    assert come_back(state, replace(CARD, place=FIX)) is Decision.SHOW


def test_going_back_does_not_bring_up_the_same_card(state):
    state.went_back(1000, MAIN)
    assert [come_back(state, now=now) for now in (1029, 1030)] == [Decision.NOTHING, Decision.SHOW]
    assert come_back(state, replace(CARD, place=FIX)) is Decision.SHOW


def test_a_branch_without_snapshots_is_offered_once_more_after_a_sync(state):
    assert come_back(state, EMPTY) is Decision.NOTHING
    assert state.synced(1030).place == MAIN
    assert state.synced(1030) is None


@pytest.mark.parametrize(
    ("meanwhile", "now"),
    [
        (lambda state: None, 1031),
        (CardState.user_left, 1001),
        (lambda state: state.offer(1001, FIX, 600), 1001),
        (lambda state: state.show(replace(CARD, place=FIX), has_keyboard=True), 1001),
    ],
)
def test_but_not_once_the_user_has_moved_on(state, meanwhile, now):
    come_back(state, EMPTY)
    meanwhile(state)
    assert state.synced(now) is None


def test_a_card_lasts_a_glance_or_a_minute_once_it_is_used(state):
    state.show(CARD, has_keyboard=False)
    assert seconds_until_it_fades(state) == 10
    state.hold()
    assert seconds_until_it_fades(state) == 60
    state.show(CARD, has_keyboard=False)
    assert seconds_until_it_fades(state) == 60
    state.show(replace(CARD, place=FIX), has_keyboard=False)
    assert seconds_until_it_fades(state) == 10


def test_it_waits_for_an_idle_user_and_lingers_after_the_pointer(state):
    state.show(CARD, has_keyboard=False)
    assert not any(state.tick(is_attended=False, idle_seconds=2) for _ in range(100))
    assert seconds_until_it_fades(state) == 10
    assert not state.tick(is_attended=True, idle_seconds=0)
    assert seconds_until_it_fades(state) == 3


def test_git_is_asked_again_while_the_user_works_and_never_while_they_are_away(state):
    state.show(CARD, has_keyboard=False)
    assert not any(state.is_due_a_check(idle_seconds=60) for _ in range(100))
    assert sum(state.is_due_a_check(idle_seconds=0) for _ in range(8)) == 2


def test_taking_the_keyboard_keeps_what_git_said_but_the_band_and_nothing_of_the_other_window(state):
    state.show(CARD, has_keyboard=False)
    state.update(replace(CARD, next="from git"), is_checked=True)
    state.hold()
    state.shown.failure = ActionFailure("It is checked out elsewhere.", "")
    state.show(replace(CARD, away_seconds=5), has_keyboard=True)
    shown = state.shown
    assert (shown.card.next, shown.card.away_seconds, shown.is_checked) == ("from git", 5, False)
    assert (shown.is_in_use, shown.failure) == (False, None)


@pytest.mark.parametrize(
    ("change", "seconds"),
    [
        ({"hypothesis": "a newer note"}, 10),
        ({"moved": UpstreamChanges((Change("commit", "Rework the cart"),))}, 10),
        ({"alerts": (Alert(CONFLICT, "cart.py conflicts", "Compare", "cart.py", ""),)}, 10),
        ({"hypothesis": "a draft", "drafted": True}, 1),
    ],
)
def test_an_update_that_matters_earns_another_glance_and_keeps_the_absence(state, change, seconds):
    state.show(CARD, has_keyboard=False)
    seconds_until_it_fades(state)
    state.update(replace(CARD, away_seconds=0, made_at=2000, **change), is_checked=True)
    assert seconds_until_it_fades(state) == seconds
    assert state.shown.card == replace(CARD, **change)


def test_late_results_change_neither_another_card_nor_a_closed_one(state):
    state.show(CARD, has_keyboard=False)
    state.update(replace(CARD, place=FIX), is_checked=True)
    state.check_failed(FIX, "It has gone.")
    closed = state.close()
    assert (closed.card, closed.is_checked) == (CARD, False)
    state.update(CARD, is_checked=True)
    state.hold()
    assert (state.shown, state.tick(is_attended=False, idle_seconds=0)) == (None, False)


@pytest.mark.parametrize(("band", "lowered"), [(RICH, SPARSE), (GAP, GAP)])
def test_a_card_that_git_could_not_check_is_never_rich(state, band, lowered):
    state.show(replace(CARD, coverage=Coverage(band, ())), has_keyboard=False)
    state.check_failed(MAIN, "It has gone.")
    assert (state.shown.card.coverage.band, state.shown.is_checked) == (lowered, True)
    assert state.shown.card.moved.unchecked == ("What changed could not be read. It has gone.",)
