"""Loading the model while a new process still has other things to do before it searches."""

import importlib
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from wherewasi.engine import Engine
from wherewasi.search.indexes import semantic_index_of

_BLAS_THREADS = "OPENBLAS_NUM_THREADS"


@contextmanager
def model_loading(engine: Engine, is_needed: bool = True) -> Iterator[None]:
    """Load a model that is on this machine in a worker thread. A failure is left for the search to meet."""
    with ThreadPoolExecutor(1) as pool:
        if is_needed:
            _import_numpy()
            if engine.settings.embeddings.provider == "local":
                pool.submit(semantic_index_of(engine).model, download=False, patient=False)
        yield


def _import_numpy() -> None:
    """Import numpy without its pool of threads, which doubles the time and which no search uses."""
    if "numpy" in sys.modules or _BLAS_THREADS in os.environ:
        return
    os.putenv(_BLAS_THREADS, "1")
    try:
        importlib.import_module("numpy")
    finally:
        os.unsetenv(_BLAS_THREADS)  # or the programs that we start would inherit it
