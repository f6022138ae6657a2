"""The background process: it erases, fetches, thins, indexes and embeds what is due, and then ends."""

import sys
import threading
from contextlib import suppress
from pathlib import Path

from filelock import Timeout

from wherewasi.capture.versions import prune_if_due
from wherewasi.card.load import recent_branches
from wherewasi.engine import Engine
from wherewasi.explore.fetch_tips import refresh
from wherewasi.history.thin import thin
from wherewasi.model.errors import WherewasiError
from wherewasi.projects.from_folder import locate
from wherewasi.search import reindex, worker_schedule
from wherewasi.search.embeddings import providers
from wherewasi.setup import shell_hook
from wherewasi.store import erasure, meta, project_settings
from wherewasi.system.children import lower_own_priority
from wherewasi.system.home import Home

_FETCHED_BRANCHES = 20


def work(engine: Engine) -> None:
    """One job's failure does not stop the next, and whatever is left is still due next time."""
    with suppress(Timeout), reindex.worker_lock(engine):
        for job in (_erase, _update_shell_hooks, _fetch, _thin, _index):
            with suppress(WherewasiError):
                job(engine)


def _erase(engine: Engine) -> None:
    erasure.finish(engine.store)


def _update_shell_hooks(engine: Engine) -> None:
    shell_hook.update_scripts(engine.home)


def _fetch(engine: Engine) -> None:
    """For the branches that were worked on last. A remote that is down is simply tried in an hour."""
    if not worker_schedule.is_fetching_due(engine):
        return
    with engine.store.writing() as connection:
        meta.save(connection, meta.FETCHING_RAN, repr(engine.now()))
    for place in (each.place for each in recent_branches(engine, _FETCHED_BRANCHES)):
        with engine.store.reading() as connection:
            if project_settings.values(connection, place.checkout.project.id, project_settings.OFFLINE):
                continue
        with suppress(WherewasiError):
            found = locate(engine, place.checkout.path, place.branch.name)
            refresh(engine.store, found, engine.now(), threading.Event())


def _thin(engine: Engine) -> None:
    prune_if_due(engine)
    if worker_schedule.is_thinning_due(engine):
        thin(engine)
        with engine.store.writing() as connection:
            meta.save(connection, meta.THINNING_RAN, repr(engine.now()))


def _index(engine: Engine) -> None:
    reindex.split_and_index(engine)
    if worker_schedule.is_model_wanted(engine) or providers.is_here(engine.settings.embeddings):
        reindex.embed_backlog(engine)


if __name__ == "__main__":
    lower_own_priority()
    if (home := Home(*map(Path, sys.argv[1:]))).store_file.exists():
        with Engine(home) as engine:
            work(engine)
