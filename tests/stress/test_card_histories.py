"""The card against real git, over short random histories. `make bench` plays long ones."""

import pytest

from tests.stress.card_histories import play
from tests.support.layouts import LAYOUTS

STEPS = 30


@pytest.mark.parametrize("seed", range(len(LAYOUTS)), ids=[each.__name__ for each in LAYOUTS])
def test_the_card_agrees_with_git_at_every_step(engine, tmp_path, seed):
    outcome = play(engine, tmp_path, seed, STEPS)
    assert (outcome.misses, outcome.seen["steps"]) == ([], STEPS)
