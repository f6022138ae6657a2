"""The upstream and the base: new commits to the user's files, and the conflicts they bring."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from wherewasi.card.conflicts import check_for_conflicts
from wherewasi.card.upstream_changes import ChangeScan
from wherewasi.explore.commits import changed_symbols, conflicts, elsewhere, findings
from wherewasi.explore.context import ExploreContext
from wherewasi.explore.fetch_tips import refresh
from wherewasi.explore.packages.findings import of_dependency
from wherewasi.explore.sources import Step
from wherewasi.git.runner import GitError
from wherewasi.model.errors import WherewasiError
from wherewasi.model.findings import Finding, Kind
from wherewasi.model.upstream_changes import Change

NAME = findings.SOURCE


def plan(context: ExploreContext) -> list[Step]:
    tips, fetches = context.local.branch_state.tips, []
    for remote in () if context.offline else tips.remotes:
        names = ", ".join([*(it.there for it in tips.to_fetch if it.remote == remote), "its default branch"])
        fetches.append(
            Step(context.repository.remotes[remote], f"git fetch of {names}, moving none of your refs")
        )
    return [*fetches, Step(None, "the new commits, and a trial merge with your work")]


def gather(context: ExploreContext) -> Iterator[Finding]:
    """What is already here is reported even if the fetch fails."""
    scan, failure, deleted = context.local, None, list[str]()
    try:
        if not context.offline:
            try:
                deleted = refresh(context.store, context.checkout, context.now(), context.cancelled)
            except WherewasiError as error:
                failure = error
            branch_state = scan.branch_state.with_new_tips(context.store, context.place)
            scan = ChangeScan(context.store, branch_state, scan.baseline)
        with suppress(WherewasiError):
            _ = scan.concerns  # worked out once, before the other sources ask
    finally:
        context.fetched.set_result(scan)
    yield from (
        _warning(each.text, "It changes what your branch stands on.", 1.3) for each in scan.branch_events
    )
    for name in deleted:
        yield _warning(f"{name} was deleted on the remote", "Your branch follows it.", 0.9)
    check = check_for_conflicts(scan.branch_state)
    yield from _commits(scan, check.conflicts, context.subject if context.is_topic else None)
    if "dependencies" not in context.settings.sources:  # they are about to count as seen all the same
        yield from (of_dependency(NAME, each) for each in scan.dependencies if each.direct)
    for text in (*check.unchecked, *scan.doubts):
        yield _warning(text, "It may hide a change that concerns you.", 0.75)
    if failure:
        raise failure


def _warning(text: str, why: str, urgency: float) -> Finding:
    return Finding(NAME, text, text, "", why, urgency=urgency, kind=Kind.WARNING)


def _commits(scan: ChangeScan, standing: Sequence[Change], topic: str | None) -> list[Finding]:
    state, concerns = scan.branch_state, scan.concerns
    symbols: list[changed_symbols.ChangedSymbol] = []
    with suppress(GitError):  # a partial clone lacks the contents, and then only the user's files count
        for branch in scan.branches:
            symbols += changed_symbols.find(state.repository.git, scan.own_work, branch)
        concerns = [*concerns, *elsewhere.find(scan, symbols, topic)]
    traced = list(conflicts.trace(scan, standing))
    found = [
        findings.of_commit(
            state,
            concern,
            [each for each in traced if each.cause == concern.new_commit.commit],
            [each for each in symbols if each.commit.commit == concern.new_commit.commit],
        )
        for concern in concerns
    ]
    if unexplained := [each for each in traced if each.cause is None]:
        found.append(findings.of_conflicts(unexplained))
    return found
