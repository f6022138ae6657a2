"""The card, as the journal grows."""

from contextlib import ExitStack
from functools import partial

from msgspec.structs import replace

from tests.benchmarks.figures import Figure, median_milliseconds
from tests.support.repos import Repo
from wherewasi.capture.take_snapshot import capture
from wherewasi.card import load
from wherewasi.engine import Engine
from wherewasi.model.ids import new_id
from wherewasi.model.notes import read_note
from wherewasi.store import snapshots
from wherewasi.system.home import Home


def measure(folder):
    repo = Repo.new(folder / "shop")
    repo.write({"README.md": "edited\n", "new.py": "x = 1\n"})
    with ExitStack() as stack:
        engines = [stack.enter_context(Engine(Home.at(folder / str(count)))) for count in (100_000, 100)]
        places = [_fill(engine, repo, count) for engine, count in zip(engines, (100_000, 100), strict=True)]
        stored = median_milliseconds(200, *map(partial, [load.stored_card] * 2, engines, places))
        fresh = median_milliseconds(30, *(partial(load.fresh_card, engine, repo.path) for engine in engines))
    for name, (many, few) in ("Stored card", stored), ("Card refreshed by git", fresh):
        yield Figure(f"{name}, 100,000 snapshots", many, "ms", few, "100 snapshots", 1.5)


def _fill(engine, repo, count):
    """The hard case: all on one branch, with its only note at the very start."""
    first = capture(engine, repo.path, read_note("the only note"))
    with engine.store.writing() as connection:
        for number in range(1, count):
            at = first.snapshot.at + number / count
            later = replace(first.snapshot, id=new_id(at), at=at, note=None, attended=number % 10 > 0)
            snapshots.save(connection, later, at)
    assert load.stored_card(engine, first.place).snapshot_count == count
    return first.place
