"""A day of 200 window switches and 8 real absences, with the default settings."""

import random

import pytest

from tests.desktop.person import Person, place
from wherewasi.model.text import MINUTE

FEATURE, HOTFIX = place("shop", "feature"), place("shop", "hotfix")


class Day(Person):
    def __init__(self, seed, answers):
        super().__init__()
        self._random, self._answers = random.Random(seed), iter(answers)
        self.switches = self.absences = 0
        self.here = FEATURE
        self.open(self.here)

    def work(self, minutes, glances):
        """Broken by looks at the browser or the chat."""
        for _ in range(glances):
            self.edit(round(minutes * MINUTE / (glances + 1) * self._random.uniform(0.6, 1.2)))
            self.browse()
            self.read(self._random.randint(2, 40))
            self.open(self.here)
            self.switches += 2
        self.edit(round(minutes * MINUTE / (glances + 1)))

    def leave_for(self, app, minutes):
        app()
        self.read(8)
        self._respond()
        self.read(45)
        self._respond()
        self.read(minutes * MINUTE)
        self.open(self.here)
        self.switches += 2
        self.absences += 1

    def step_away(self, minutes, barrier=None):
        self.apply(self.attention.shut_out(self.now, barrier) if barrier else [])
        self.walk_off(minutes * MINUTE)
        self.apply(self.attention.let_in(self.now, barrier))
        self.absences += 1

    def change_branch(self, to):
        self.absences += any(where == to for where, _ in self.snapshots)
        self.switch(to)
        self.here = to
        self._respond()

    def _respond(self):
        if self.nudge and self.now - self.nudges[-1] < 10 and next(self._answers, False):
            self.note()


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(
    "answers", [[True] * 9, [True, False] * 5, [True, True, False, False]], ids=["all", "half", "early"]
)
def test_a_working_day_gives_eight_cards_and_a_handful_of_nudges(seed, answers):
    day = Day(seed, answers)
    day.work(40, glances=12)
    first_call = day.now
    day.leave_for(day.call, 15)
    day.work(45, glances=13)
    first_switch = day.now
    day.change_branch(HOTFIX)
    day.work(25, glances=8)
    day.change_branch(FEATURE)
    day.work(30, glances=9)
    day.step_away(55, "lock")
    day.work(35, glances=11)
    day.leave_for(day.call, 45)
    day.work(25, glances=8)
    day.step_away(12)
    day.work(30, glances=10)
    day.leave_for(day.browse, 20)
    day.work(35, glances=11)
    day.leave_for(day.call, 25)
    day.work(20, glances=7)
    day.step_away(30, "sleep")
    day.work(20, glances=7)

    assert (day.switches, day.absences, len(day.cards)) == (200, 8, 8)
    assert 4 <= len(day.nudges) <= 6
    assert day.nudges[:2] == [first_call, first_switch]
