"""What has happened to a branch since its note was typed: more work, or a merge."""

from collections import Counter
from collections.abc import Mapping, Sequence

from wherewasi.git.default_branch import is_default, is_side_commit, was_merged
from wherewasi.git.diffs import lines_between, lines_by_path
from wherewasi.git.reflog import BranchReflog
from wherewasi.git.repository import Repository
from wherewasi.model.coverage import WorkSince
from wherewasi.model.snapshots import ChangedFile, Snapshot

# Far past "much work": counting more would change no band.
_COUNTED_COMMITS = 200
# Each costs a git of its own.
_COUNTED_AMENDMENTS = 20


def work_since(
    repository: Repository,
    noted: Snapshot,
    reflog: BranchReflog | None,
    commit: str | None,
    uncommitted: Sequence[ChangedFile],
) -> WorkSince:
    """Count the commits and lines that came after a note.

    Committing what the note already described adds no lines, and nor does pulling others' work.
    """
    commits = _commits_since(repository, noted, reflog, commit)
    lines = Counter(lines_by_path(repository, commits[:_COUNTED_COMMITS]))
    for old, new in reflog.amendments_after(noted.commit, noted.at)[:_COUNTED_AMENDMENTS] if reflog else ():
        lines.update(lines_between(repository, old, new))
    lines.update({file.path: file.count or file.added + file.removed for file in uncommitted})
    return WorkSince(len(commits), _lines_beyond(noted, lines))


def is_merged(
    repository: Repository,
    noted: Snapshot,
    newest: Snapshot,
    reflog: BranchReflog | None,
    tips: Mapping[str, str],
) -> bool:
    """Say whether the default branch took in this branch's own commits after the note was typed."""
    if reflog is None or is_default(reflog.name, tips) or not (tip := reflog.tip or newest.commit):
        return False
    own_commit = reflog.own_commit if reflog.entries else newest.own_commit
    for reference, now in tips.items():
        before = noted.default_tips.get(reference) or next(iter(noted.default_tips.values()), None)
        if before == now:
            continue
        # Commits made in another clone are in no reflog here, but they are off the default branch's line.
        theirs = (
            not own_commit and reflog.came_from_remote(repository) and is_side_commit(repository, tip, now)
        )
        if (own_commit or theirs) and was_merged(repository, [own_commit or tip], tip, before, now):
            return True
    return False


def _lines_beyond(noted: Snapshot, lines: Mapping[str, int]) -> int:
    listed = {file.path: file.added + file.removed for file in noted.files if not file.count}
    in_listed = sum(max(count - listed[path], 0) for path, count in lines.items() if path in listed)
    elsewhere = sum(count for path, count in lines.items() if path not in listed)
    # Where the note's list of files was cut, only the totals remember the rest.
    unlisted = max(noted.totals.added + noted.totals.removed - sum(listed.values()), 0)
    # The files of a flood are not read, so each counts as one line.
    unlisted += sum(file.count or 0 for file in noted.files)
    return in_listed + max(elsewhere - unlisted, 0)


def _commits_since(
    repository: Repository, noted: Snapshot, reflog: BranchReflog | None, commit: str | None
) -> list[str]:
    if commit is None or commit == noted.commit:
        return []
    if reflog and reflog.entries:
        return reflog.commits_after(noted.commit, noted.at)
    span = f"{noted.commit}..{commit}" if noted.commit else commit
    options = ("--first-parent", "--no-merges", f"--max-count={_COUNTED_COMMITS}")
    return (repository.git.probe("rev-list", *options, span, "--") or "").split()
