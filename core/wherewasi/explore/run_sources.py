"""Running the sources side by side, each in a thread of its own, and reporting as they go."""

import importlib
import queue
import threading
import time
from collections.abc import Iterator, Mapping
from typing import cast

from msgspec import Struct

from wherewasi.explore.context import ExploreContext
from wherewasi.explore.sources import SkipError, Source
from wherewasi.model import limits
from wherewasi.model.errors import WherewasiError
from wherewasi.model.findings import FAILED, OK, SKIPPED, Finding

_POLL_SECONDS = 0.05


class Outcome(Struct, frozen=True):
    name: str
    status: str
    detail: str = ""
    """Why it was skipped, or its failure with the remedy."""
    complete: bool = True
    """False if it was stopped before it had said all that it knows."""
    found: int = 0
    """How many things it found, before they were joined and folded."""


def load_source(name: str) -> Source:
    """Late, since some bring large libraries."""
    return cast(Source, importlib.import_module(f"wherewasi.explore.sources.{name}"))


def run_sources(context: ExploreContext, sources: Mapping[str, Source]) -> Iterator[Finding | Outcome]:
    """Every source ends in one outcome, also if it hangs or the run is cancelled."""
    results: queue.SimpleQueue[Finding | Outcome] = queue.SimpleQueue()
    if "git" not in sources:
        context.fetched.set_result(context.local)
    for name, source in sources.items():
        # A daemon, so that one which is stuck in a read cannot keep the process alive.
        threading.Thread(target=_run, args=(context, name, source, results), name=name, daemon=True).start()
    running, deadline = dict.fromkeys(sources), time.monotonic() + limits.EXPLORE_SECONDS
    try:
        while running and not context.cancelled.is_set() and time.monotonic() < deadline:
            try:
                item = results.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if isinstance(item, Outcome):
                del running[item.name]
            yield item
        cause = (
            "It was cancelled."
            if context.cancelled.is_set()
            else f"It took over {limits.EXPLORE_SECONDS} seconds."
        )
        yield from (Outcome(name, FAILED, cause, complete=False) for name in running)
    finally:
        if running:
            context.cancelled.set()


def _run(
    context: ExploreContext, name: str, source: Source, results: "queue.SimpleQueue[Finding | Outcome]"
) -> None:
    try:
        for finding in source.gather(context):
            results.put(finding)
        results.put(Outcome(name, OK))
    except SkipError as reason:
        results.put(Outcome(name, SKIPPED, str(reason)))
    except WherewasiError as error:
        results.put(
            Outcome(name, FAILED, f"{error.message} {error.hint}", complete=not context.cancelled.is_set())
        )
    except Exception as error:
        # Most likely a reply in a shape that the service's documentation does not mention.
        detail = f"Its answer could not be read ({type(error).__name__}). Try again later."
        results.put(Outcome(name, FAILED, detail, complete=False))
