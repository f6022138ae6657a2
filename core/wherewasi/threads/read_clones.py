"""Asking git about the watched clones, for the list of threads."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from wherewasi.card.all_branches import CLONES_AT_ONCE, AllBranches
from wherewasi.engine import Engine
from wherewasi.model.errors import WherewasiError
from wherewasi.model.places import Checkout
from wherewasi.model.threads import ThreadList
from wherewasi.projects import watch
from wherewasi.threads.compose import compose_threads
from wherewasi.threads.facts import CloneFacts
from wherewasi.threads.read_branches import read_branches


def list_threads(engine: Engine, in_depth: bool = True) -> ThreadList:
    """Return every thread, checked against git."""
    facts = read_clones(engine, in_depth)
    unchecked = [each.failure for each in facts.values() if each.failure]
    return {"threads": compose_threads(engine, facts), "unchecked": unchecked}


def read_clones(engine: Engine, in_depth: bool, only: str | None = None) -> dict[str, CloneFacts]:
    """Read the watched clones, or the one with that id. `in_depth` adds their worktrees and conflicts."""
    watch.adopt_new_worktrees(engine)
    clones = defaultdict(list)
    for checkout in watch.watched_checkouts(engine):
        if only in (None, checkout.repository_id):
            clones[checkout.repository_id].append(checkout)
    with ThreadPoolExecutor(CLONES_AT_ONCE) as pool:
        return dict(
            zip(clones, pool.map(partial(_read_clone, engine, in_depth), clones.values()), strict=True)
        )


def _read_clone(engine: Engine, in_depth: bool, checkouts: Sequence[Checkout]) -> CloneFacts:
    now = engine.now()
    present = [checkout for checkout in checkouts if (checkout.path / ".git").exists()]
    try:
        clone = AllBranches(engine, (present or checkouts)[0])
        branches = read_branches(engine, clone, present)
        if in_depth:
            # Late, as the tray needs these only once the switcher is opened.
            from wherewasi.threads.count_conflicts import add_conflicts
            from wherewasi.threads.read_worktrees import add_worktrees

            branches = add_conflicts(engine, clone, add_worktrees(engine, clone, present, branches))
    except WherewasiError as error:
        return CloneFacts(now, failure=f"{checkouts[0].project.name} could not be read. {error.message}")
    return CloneFacts(now, branches, has_worktrees=in_depth)
