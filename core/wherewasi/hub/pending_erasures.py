"""What a serving hub does unasked: it finishes the erasures that a request had to put off."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from wherewasi.hub import erasure, old_retractions
from wherewasi.hub.database import HubDatabase
from wherewasi.model import limits


@contextmanager
def running(hub_database: HubDatabase) -> Iterator[None]:
    erasure.stop_sampling(hub_database)
    old_retractions.erase(hub_database)
    erasure.finish(hub_database, any_size=True)
    stopping = threading.Event()
    worker = threading.Thread(
        target=_finish_erasures, args=(hub_database, stopping), name="erasures", daemon=True
    )
    worker.start()
    try:
        yield
    finally:
        stopping.set()
        worker.join()


def _finish_erasures(hub_database: HubDatabase, stopping: threading.Event) -> None:
    while not stopping.wait(limits.HUB_REWRITE_SECONDS):
        erasure.finish(hub_database, any_size=True)
