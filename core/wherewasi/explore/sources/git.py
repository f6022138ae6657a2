"""The upstream and the base: new commits to the user's files, and the conflicts they bring."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from wherewasi.card.compare import conflict_sides
from wherewasi.card.conflicts import check_for_conflicts
from wherewasi.card.followed_branch import paths_of
from wherewasi.card.upstream_changes import ChangeScan, Concern, is_routine
from wherewasi.explore import commit_quotes
from wherewasi.explore.context import ExploreContext
from wherewasi.explore.fetch_tips import refresh
from wherewasi.explore.sources import Step
from wherewasi.model.errors import WherewasiError
from wherewasi.model.findings import Finding
from wherewasi.model.private_files import is_secret_file
from wherewasi.model.text import counted, shorten
from wherewasi.model.upstream_changes import Change

NAME = "git"
_DESCRIBED = 100
_WITH_AN_EDIT = 20
_NAMED_FILES = 3
_PATCH_BYTES = 100_000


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
            scan = ChangeScan(scan.branch_state.with_new_tips(context.store, context.place), scan.baseline)
        with suppress(WherewasiError):
            _ = scan.branches  # worked out once, before the other sources ask
    finally:
        context.fetched.set_result(scan)
    yield from (_plain(each.text, "It changes what your branch stands on.", 1) for each in scan.branch_events)
    for name in deleted:
        yield _plain(f"{name} was deleted on the remote", "Your branch follows it.", 0.9)
    check = check_for_conflicts(scan.branch_state)
    yield from _conflicts(scan, check.conflicts)
    yield from _commits(scan)
    if "dependencies" not in context.settings.sources:  # they are about to count as seen all the same
        direct = (each for each in scan.dependencies if each.direct)
        yield from (_plain(it.text, f"A direct dependency, in {it.path}.", 0.45) for it in direct)
    yield from (
        _plain(text, "It may hide a change that concerns you.", 0.75)
        for text in (*check.unchecked, *scan.doubts)
    )
    if failure:
        raise failure


def _plain(text: str, why: str, urgency: float) -> Finding:
    return Finding(NAME, text, text, "", why, urgency=urgency)


def _conflicts(scan: ChangeScan, conflicts: Sequence[Change]) -> Iterator[Finding]:
    quotes: dict[str, str] = {}
    if paths := [each.where for each in conflicts[:_WITH_AN_EDIT]]:
        with suppress(WherewasiError):
            quotes = {it.path: commit_quotes.clash(it) for it in conflict_sides(scan.branch_state, paths)}
    arrived = {each.commit: each for line in scan.branches for each in line.commits}
    for change in conflicts:
        path = change.where
        causes = [it for it in reversed(arrived.values()) if path in paths_of([it])]
        why = "Merging or rebasing will stop here"
        if causes:
            more = f" and {counted(len(causes) - 1, 'other commit')}" if len(causes) > 1 else ""
            why += f", after “{shorten(causes[0].subject, 80)}” ({causes[0].commit[:7]}){more}"
        text = quotes.get(path, "")
        urgency = 0.9 if is_routine(path) else 1
        yield Finding(NAME, f"conflict {path}", change.text, text, f"{why}.", urgency=urgency)


def _commits(scan: ChangeScan) -> Iterator[Finding]:
    git, concerns, open_paths = scan.branch_state.repository.git, scan.concerns, scan.branch_state.paths
    for start in range(0, len(concerns), _DESCRIBED):
        batch = {each.new_commit.commit: each for each in concerns[start : start + _DESCRIBED]}
        listed = git.read(
            "log", "--no-walk=unsorted", "--no-notes", "-z", "--format=%H%n%ct%n%an%n%b", *batch, "--"
        )
        for number, record in enumerate(listed.split("\0")[:-1], start):
            commit, at, author, body = record.split("\n", 3)
            concern = batch[commit]
            paths = sorted((each.path for each in concern.touches), key=is_routine)
            more = f" and {len(paths) - _NAMED_FILES} more" if len(paths) > _NAMED_FILES else ""
            edit = _edit(scan, concern, open_paths) if number < _WITH_AN_EDIT else ""
            files = ", ".join(paths[:_NAMED_FILES]) + more
            yield Finding(
                NAME,
                f"commit {commit}",
                concern.text,
                "\n\n".join(filter(None, (commit_quotes.message(body), edit))),
                f"{author} changed {files} on {concern.branch.name} ({commit[:7]}).",
                _page_of(scan, concern),
                float(at),
                urgency=_urgency(concern),
            )


def _urgency(concern: Concern) -> float:
    if any(each.status in "RD" for each in concern.touches):
        return 0.8
    return 0.5 if concern.is_routine else 0.7


def _edit(scan: ChangeScan, concern: Concern, open_paths: set[str]) -> str:
    """A few lines of what it did to the one of the user's files that matters most."""
    if not (paths := [it.path for it in concern.touches if it.status == "M" and not is_secret_file(it.path)]):
        return ""
    path = min(paths, key=lambda it: (is_routine(it), it not in open_paths))
    command = ("diff-tree", "-p", "--no-ext-diff", "--no-textconv", concern.new_commit.commit, "--", path)
    patch = scan.branch_state.repository.git.run(*command, most_bytes=_PATCH_BYTES).output
    return commit_quotes.edit(path, patch)


def _page_of(scan: ChangeScan, concern: Concern) -> str | None:
    """GitHub, GitLab and their relatives all answer at this path."""
    tips = scan.branch_state.tips
    remote = tips.refs.remote_of(concern.branch.reference) or next(iter(tips.remotes), "")
    address = scan.branch_state.repository.remotes.get(remote, "/")
    return None if address.startswith("/") else f"https://{address}/commit/{concern.new_commit.commit}"
