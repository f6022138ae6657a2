"""The card against real git, over many random histories."""

import shutil
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.benchmarks.figures import Figure
from tests.stress.card_histories import play
from wherewasi.engine import Engine
from wherewasi.system.home import Home

HISTORIES = 200
STEPS = 50


def measure(folder, seeds=range(HISTORIES)):
    seen, misses = Counter(), []
    with ProcessPoolExecutor() as pool:
        for outcome in pool.map(partial(_play, folder), seeds):
            seen += outcome.seen
            misses += outcome.misses
            for miss in outcome.misses:
                print(f"     {miss}", flush=True)
    print("     " + ", ".join(f"{name} {count:,}" for name, count in seen.most_common()))
    yield Figure("Cards that disagree with git", len(misses), "", seen["steps"], "steps", most_value=0)


def _play(folder, seed):
    own = folder / str(seed)
    own.mkdir()
    with Engine(Home.at(own / "home")) as engine:
        outcome = play(engine, own, seed, STEPS)
    shutil.rmtree(own)
    return outcome
