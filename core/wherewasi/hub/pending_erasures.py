"""What a serving hub does unasked: it finishes the erasures that a request had to put off."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from wherewasi.hub import erasure, old_retractions
from wherewasi.hub.database import Ledger
from wherewasi.model import limits


@contextmanager
def running(ledger: Ledger) -> Iterator[None]:
    erasure.stop_sampling(ledger)
    old_retractions.erase(ledger)
    erasure.finish(ledger, any_size=True)
    stopping = threading.Event()
    worker = threading.Thread(target=_finish_erasures, args=(ledger, stopping), name="erasures", daemon=True)
    worker.start()
    try:
        yield
    finally:
        stopping.set()
        worker.join()


def _finish_erasures(ledger: Ledger, stopping: threading.Event) -> None:
    while not stopping.wait(limits.HUB_REWRITE_SECONDS):
        erasure.finish(ledger, any_size=True)
