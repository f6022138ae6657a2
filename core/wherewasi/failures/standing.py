"""Working out which failures stand on a branch, from the last snapshot's and from what has run since."""

from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate
from posixpath import join

from msgspec import Struct

from wherewasi.editors.last_command import CheckRun, check_runs
from wherewasi.failures.branch_times import BranchTimes
from wherewasi.failures.reports import find_reports
from wherewasi.model.failures import Failure
from wherewasi.model.snapshots import Snapshot
from wherewasi.model.text import DAY

_FILES_LOOKED_ABOVE = 10
_MOST_KEPT = 6


class Standing(Struct, frozen=True):
    failures: tuple[Failure, ...] = ()
    read_until: float | None = None
    """The time of the last run that they take account of."""


def stored_failures(last: Snapshot | None, cleared_at: float) -> tuple[Failure, ...]:
    """Return a snapshot's failures, without those that a note or Done has cleared since."""
    return tuple(failure for failure in last.failures if failure.at > cleared_at) if last else ()


def read_failures(
    times: BranchTimes, last: Snapshot | None, paths: Sequence[str], cleared_at: float, now: float
) -> Standing:
    """Bring the failures of the branch's last snapshot up to date. `paths` are the files being worked on."""
    root = times.repository.root
    failures, read_until = stored_failures(last, cleared_at), last.checks_read_until if last else None
    # What is older than both the last snapshot and half a day is left over from other work.
    since = max(cleared_at, read_until or 0, min(now - DAY / 2, last.at if last else now))
    runs = [run for run in check_runs(root, since) if times.includes(run.command.at)]
    reports = find_reports(root, _folders_to_search(paths, runs, failures))
    if not (runs or failures or any(report.changed_at > since for report in reports)):
        return Standing((), read_until)

    # Late, as most snapshots and cards have nothing to judge.
    from wherewasi.failures.outcomes import after_runs, as_it_ran, with_tests

    failures = after_runs(failures, filter(None, (as_it_ran(run, reports) for run in runs)))
    failures = with_tests(failures, reports, runs, times, since, paths)
    taken_in = [run.command.at for run in runs] + [failure.at for failure in failures]
    newest_first = sorted(failures, key=lambda failure: -failure.at)
    return Standing(tuple(newest_first[:_MOST_KEPT]), max([*taken_in, read_until or 0]) or None)


def _folders_to_search(
    paths: Sequence[str], runs: Iterable[CheckRun], failures: Collection[Failure]
) -> list[str]:
    """Return the folders above the work and the runs, since each package may have results of its own."""
    deepest = [path.rpartition("/")[0] for path in paths[:_FILES_LOOKED_ABOVE]]
    deepest += [run.folder for run in runs] + [failure.folder for failure in failures]
    return sorted({"", *(folder for each in deepest for folder in accumulate(each.split("/"), join))})
