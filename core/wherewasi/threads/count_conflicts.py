"""Counting the conflicts of many branches. Most are tried against their bases in one run of git."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from wherewasi.capture.branch_state import BranchState
from wherewasi.card.all_branches import AllBranches
from wherewasi.card.conflicts import check_for_conflicts
from wherewasi.engine import Engine
from wherewasi.git.branch_refs import LOCAL, remote_ref
from wherewasi.git.trial_merge import trial_merge
from wherewasi.model.errors import WherewasiError
from wherewasi.model.threads import FOLDED_AFTER_SECONDS
from wherewasi.projects.from_folder import locate
from wherewasi.store import snapshots
from wherewasi.threads.facts import BranchFacts


def add_conflicts(engine: Engine, clone: AllBranches, branches: Sequence[BranchFacts]) -> list[BranchFacts]:
    newest_of = cache(lambda tips: _newest(clone, tips))
    pairs: dict[str, list[tuple[str, str]]] = {}
    counts: dict[str, int] = {}
    for facts in branches:
        if (name := facts.branch.name or "") not in clone.tips:
            continue
        with engine.store.reading() as connection:
            newest = snapshots.newest_on_branch(connection, facts.branch.id)
        touched_at = max(facts.committed_at, newest.at if newest else 0)
        is_recent = facts.checkout or engine.now() - touched_at < FOLDED_AFTER_SECONDS
        # A branch under review has no work of the user's, and its card shows its conflicts all the same.
        has_work = facts.changed or facts.committed_at or (newest and clone.unmerged(name))
        if not is_recent or not has_work:
            continue
        bases = _ahead(clone, name, newest_of(frozenset(clone.bases(name, newest).values())))
        if (facts.changed and bases) or _has_others_commits_upstream(clone, name):
            counts[name] = _as_on_its_card(engine, clone, facts)
        else:
            pairs[name] = [(clone.tips[name], base) for base in bases]
    counts |= _by_trial_merges(clone, pairs) if any(pairs.values()) else {}
    return [replace(it, conflicts=max(it.conflicts, counts.get(it.branch.name or "", 0))) for it in branches]


def _newest(clone: AllBranches, tips: frozenset[str]) -> list[str]:
    """Leave out the copies of a base that another has overtaken."""
    return (
        clone.repository.git.read("merge-base", "--independent", *tips).split() if len(tips) > 1 else [*tips]
    )


def _ahead(clone: AllBranches, name: str, bases: Sequence[str]) -> list[str]:
    """Leave out the bases that a branch plainly stands on."""
    beneath = {parent for commit in clone.unmerged(name).values() for parent in commit.parents}
    return [base for base in bases if base not in beneath and base != clone.tips[name]]


def _has_others_commits_upstream(clone: AllBranches, name: str) -> bool:
    had = {
        clone.refs.own[LOCAL + name],
        *clone.unmerged(name),
        *(it.commit for it in clone.reflogs[name].entries),
    }
    copies = (clone.refs.tips.get(remote_ref(remote, name)) for remote in clone.repository.remotes)
    return any(tip and tip not in had for tip in copies)


def _as_on_its_card(engine: Engine, clone: AllBranches, facts: BranchFacts) -> int:
    found = locate(engine, (facts.checkout or clone.checkout).path, facts.branch.name)
    return len(check_for_conflicts(BranchState.read(engine.store, found)).conflicts)


def _by_trial_merges(clone: AllBranches, pairs: dict[str, list[tuple[str, str]]]) -> dict[str, int]:
    counts = {}
    with trial_merge(clone.repository) as trial:
        trial.merge_all(list({pair for own in pairs.values() for pair in own}))
        for name, own in pairs.items():
            with suppress(WherewasiError):  # its card says why it cannot be merged
                counts[name] = len({path for pair in own for path in trial.conflicts(*pair)})
    return counts
