"""The attention rules, when a meeting or the end of the day is near."""

from tests.desktop.person import Person, place
from wherewasi.model.snapshots import CALENDAR

MAIN = place("shop", "main")


def foresee(me):
    me.apply(me.attention.foresee(me.now, CALENDAR, MAIN))
    return me


def after_editing(seconds):
    (me := Person()).open(MAIN)
    me.edit(seconds)
    return me


def test_it_saves_and_nudges_while_the_user_stays_and_the_call_does_not_ask_again():
    me = foresee(after_editing(200))
    assert (me.snapshots, me.nudge, me.attention.present) == ([(MAIN, CALENDAR)], MAIN, MAIN)
    me.edit(120)
    me.call()
    assert len(me.nudges) == 1


def test_too_little_work_is_saved_but_not_asked_about():
    me = foresee(after_editing(20))
    assert (me.snapshots, me.nudges) == ([(MAIN, CALENDAR)], [])


def test_a_wait_after_leaving_is_cut_short():
    (me := after_editing(200)).browse()
    assert foresee(me).nudge == MAIN


def test_somebody_who_has_walked_off_is_not_asked():
    (me := after_editing(200)).walk_off(700)
    assert foresee(me).nudges == []
