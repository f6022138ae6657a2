"""The background process: it erases, thins, indexes and embeds what is due, and then ends."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from filelock import Timeout

from wherewasi.embeddings import providers
from wherewasi.engine import Engine
from wherewasi.errors import WherewasiError
from wherewasi.home import Home
from wherewasi.operations import reindexing, thinning, upkeep
from wherewasi.search import indexing
from wherewasi.store import erasure, marks

_NICENESS = 15


def work(engine: Engine) -> None:
    """One job's failure does not stop the next, and whatever is left is still due next time."""
    with suppress(Timeout), reindexing.worker_lock(engine):
        for job in (_erase, _thin, _index):
            with suppress(WherewasiError):
                job(engine)


def _erase(engine: Engine) -> None:
    erasure.finish(engine.store)


def _thin(engine: Engine) -> None:
    if upkeep.is_thinning_due(engine):
        thinning.thin(engine)
        with engine.store.writing() as connection:
            marks.save(connection, marks.THINNING_RAN, repr(engine.now()))


def _index(engine: Engine) -> None:
    indexing.catch_up(engine.store)
    if upkeep.is_model_wanted(engine) or providers.is_here(engine.settings.embeddings):
        reindexing.embed_backlog(engine)


if __name__ == "__main__":
    os.nice(_NICENESS)
    if (home := Home(*map(Path, sys.argv[1:]))).store_file.exists():
        with Engine(home) as engine:
            work(engine)
