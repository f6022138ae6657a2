"""Sparing a short-lived process the garbage collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Imports make many objects and little garbage. Collecting then and at exit costs a fifth of a run."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    yield
    gc.freeze()
