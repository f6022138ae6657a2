"""The rules by which a run adds a failure, names its tests, or clears it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from wherewasi.editors.last_command import CheckRun
from wherewasi.failures import programs
from wherewasi.failures.branch_times import BranchTimes
from wherewasi.failures.commands import Check, checks_in
from wherewasi.failures.reports import JUNIT, PYTEST, VITEST, Report
from wherewasi.model import limits
from wherewasi.model.failures import BUILD, LINT, TEST, Failure, short_test_name
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import HOUR, MINUTE, encode, one_line, shorten
from wherewasi.system.files import open_unfollowed
from wherewasi.system.paths import stays_inside

_ANY_RUNNER = {*programs.GENERAL_RUNNERS, "script"}
_PROGRAMS_OF = {
    PYTEST: {*_ANY_RUNNER, "pytest", "py.test", "tox", "nox", "hatch", "pdm", "poe"},
    VITEST: {*_ANY_RUNNER, *programs.NODE_RUNNERS, "vitest"},
}
_TEST_FILES_READ = 50
_NAME_CHARS = 300
# File times are coarse on some disks.
_SAME_MOMENT_SECONDS = 2
# Coverage and other plugins do their work after the cache is written.
_EXITING_SECONDS = 30
_PYTEST_STOPPED = 2


def as_it_ran(run: CheckRun, reports: Sequence[Report]) -> CheckRun | None:
    """Correct a failed run by pytest's cache. Return None if the work was not at fault.

    pytest has one status for Ctrl+C and for a file that it cannot import, and a chain may fail before it.
    """
    parts = run.command.text.split("&&")
    at = next(
        (n for n, part in enumerate(parts) if any(it.program == "pytest" for it in checks_in(part))), None
    )
    if at is None or not run.command.status:
        return run
    written = [it for it in reports if it.runner == PYTEST and it.ran_at >= run.command.at - _EXITING_SECONDS]
    if at and not written:
        return replace(run, command=replace(run.command, text="&&".join(parts[:at]).strip()))
    has_broken_file = any("::" not in test for report in written for test in report.failing_tests or ())
    is_interrupted = run.command.status == _PYTEST_STOPPED and at == len(parts) - 1 and not has_broken_file
    return None if is_interrupted else run


def after_runs(failures: Sequence[Failure], runs: Iterable[CheckRun]) -> tuple[Failure, ...]:
    """Let each run, the oldest first, replace the failures that it covers."""
    standing = list(failures)
    for run in runs:
        command, checks = run.command, checks_in(run.command.text)
        has_failed = any(programs.is_failing_status(check.program, command.status) for check in checks)
        if has_failed or (checks and command.status == 0):
            standing = [failure for failure in standing if not _is_covered(failure, run.folder, checks)]
        if has_failed:
            kind = min((check.kind for check in checks), key=(TEST, BUILD, LINT).index)
            standing.append(Failure(command.text, command.status, command.at, kind, run.folder))
    return tuple(standing)


def _is_covered(failure: Failure, folder: str, checks: Sequence[Check]) -> bool:
    failed = checks_in(failure.command or "")
    if failure.folder != folder:
        # From a folder above, these find every test below. An npm script is another in each package.
        is_above = _is_inside(failure.folder, folder)
        checks = [it for it in checks if is_above and not it.selectors and it.program in ("pytest", "go")]
    return bool(failed) and all(any(check.covers(each) for check in checks) for each in failed)


def with_tests(
    failures: Sequence[Failure],
    reports: Sequence[Report],
    runs: Sequence[CheckRun],
    times: BranchTimes,
    since: float,
    paths: Sequence[str],
) -> tuple[Failure, ...]:
    """Name each failure's tests, drop one whose tests now pass, and add one for tests that no command ran."""
    earliest = min([since, *(failure.at - HOUR for failure in failures)])
    own = [report for report in reports if report.ran_at > earliest and times.includes(report.ran_at)]
    named: list[Failure] = []
    claimed: list[Report] = []
    for failure in (each for each in failures if each.command):
        its_reports = _written_by_or_after(failure, own) if failure.kind == TEST else []
        claimed += its_reports
        tests = _failing_tests(its_reports, times, paths)
        if tests is None:
            named.append(failure)
        elif tests or not any(it.changed_at > failure.at + _SAME_MOMENT_SECONDS for it in its_reports):
            named.append(_naming(failure, _selected_by(failure, tests)))
    earlier = next((each for each in failures if not each.command), None)
    unclaimed = [
        report
        for report in own
        if report not in claimed
        and (report.changed_at > since or (earlier and report.changed_at >= earlier.at - HOUR))
        and times.includes(report.changed_at)
        and not any(_has_passed_since(report, run) for run in runs)
    ]
    if tests := _failing_tests(unclaimed, times, paths):
        newest = max((it for it in unclaimed if it.failing_tests), key=lambda report: report.changed_at)
        named.append(_naming(Failure(None, None, newest.changed_at, TEST, newest.folder), tests))
    elif earlier and any(it.ran_at > earlier.at and not times.includes(it.ran_at) for it in reports):
        named.append(earlier)  # a run on another branch has overwritten its results
    return tuple(named)


def _written_by_or_after(failure: Failure, reports: Sequence[Report]) -> list[Report]:
    """Return the reports of a failed command's run, and of later ones by its runner."""
    checks = checks_in(failure.command or "")
    fitting = [
        report
        for report in reports
        if report.ran_at >= failure.at - HOUR
        and any(_may_write(check, report) for check in checks)
        and (_is_inside(report.folder, failure.folder) or _is_inside(failure.folder, report.folder))
    ]
    # A long run writes reports as it goes, and its last just before it ends.
    return fitting if any(report.ran_at >= failure.at - MINUTE for report in fitting) else []


def _has_passed_since(report: Report, run: CheckRun) -> bool:
    """Say whether all tests passed later. Runners leave the results of tests that no longer exist."""
    is_later_pass = run.command.status == 0 and run.command.at >= report.changed_at
    whole_runs = (it for it in checks_in(run.command.text) if it.kind == TEST and not it.selectors)
    return (
        is_later_pass
        and _is_inside(report.folder, run.folder)
        and any(_may_write(check, report) for check in whole_runs)
    )


def _may_write(check: Check, report: Report) -> bool:
    return report.runner == JUNIT or check.program in _PROGRAMS_OF[report.runner]


def _is_inside(folder: str, outer: str) -> bool:
    return not outer or f"{folder}/".startswith(f"{outer}/")


def _failing_tests(reports: Sequence[Report], times: BranchTimes, paths: Sequence[str]) -> list[str] | None:
    """Return the names, with those in the files being worked on first. Return None if no report is read."""
    if not (readable := [report for report in reports if report.failing_tests is not None]):
        return None
    # pytest may write JUnit XML beside its own list, with the same tests under other names.
    has_pytests_own = any(report.runner == PYTEST and report.failing_tests for report in readable)
    tests: list[str] = []
    for report in readable:
        names = report.failing_tests or []
        if report.runner != JUNIT:
            tests += _still_there(times.repository.root, names) if times.is_checked_out else names
        elif not has_pytests_own:
            tests += names
    return sorted(dict.fromkeys(tests), key=lambda test: test.partition("::")[0] not in paths)


def _still_there(root: Path, tests: Sequence[str]) -> list[str]:
    """Leave out the tests that were renamed or deleted, which a runner's cache never forgets."""
    contents: dict[str, bytes | None] = {}
    kept = []
    for test in tests:
        path, _, name = test.partition("::")
        if path not in contents and len(contents) < _TEST_FILES_READ:
            contents[path] = _content_of(root, path)
        if path not in contents or ((content := contents[path]) is not None and _defines(content, name)):
            kept.append(test)
    return kept


def _defines(content: bytes, name: str) -> bool:
    # A class may inherit its tests from another file, so only the outermost name is looked for.
    outermost = encode(name.partition("[")[0].partition("::")[0].rpartition(".")[2])
    return not outermost or any(outermost + ending in content for ending in (b"(", b":"))


def _content_of(root: Path, path: str) -> bytes | None:
    with suppress(OSError, ValueError):
        if stays_inside(path):
            with open_unfollowed(root / path) as file:
                return file.read(limits.FOLLOWED_FILE_BYTES)
    return None


def _selected_by(failure: Failure, tests: list[str]) -> list[str]:
    """Keep the tests that the command asked for, since a cache also lists those that failed before."""
    selectors = [word for check in checks_in(failure.command or "") for word in check.selectors]
    wanted = [word for word in selectors if not word.startswith("-")]
    return [test for test in tests if any(word in test for word in wanted)] or tests


def _naming(failure: Failure, tests: Sequence[str]) -> Failure:
    kept = [test for test in tests[: limits.FAILING_TESTS] if short_test_name(test)]
    names = tuple(shorten(mask_secrets(one_line(test)), _NAME_CHARS) for test in kept)
    return replace(failure, tests=names, test_count=len(tests))
