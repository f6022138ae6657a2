"""The results that test runners leave on disk. Only the names of the failing tests are taken from them."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from posixpath import join
from typing import Any

from msgspec import Struct

from wherewasi.editors.known_files import written_at
from wherewasi.model import limits
from wherewasi.system.files import open_unfollowed

PYTEST, VITEST, JUNIT = "pytest", "vitest", "junit"

_USUAL_PLACES = {
    PYTEST: (".pytest_cache/v/cache/lastfailed",),
    VITEST: (
        "node_modules/.vite/vitest/*/results.json",
        "node_modules/.vite/vitest/results.json",
        "node_modules/.vite/results.json",
        "node_modules/.vitest/results.json",
    ),
    JUNIT: (
        *("target/surefire-reports/TEST-*.xml", "target/failsafe-reports/TEST-*.xml"),
        *("build/test-results/*/TEST-*.xml", "target/nextest/*/junit.xml"),
        *("junit.xml", "report.xml", "test-results.xml"),
        *("test-results/*.xml", "test-reports/*.xml", "reports/*.xml"),
    ),
}
_XML_START_BYTES = 4096
_ROOT_ELEMENT = re.compile(rb"<testsuites?\b[^>]*>")


class Report(Struct, frozen=True, dict=True):
    runner: str
    location: Path
    folder: str
    """The project's folder in which the runner ran, relative to the checkout."""
    changed_at: float
    ran_at: float
    """pytest leaves its list alone after a run that fails the same tests, so this may be later."""

    @cached_property
    def failing_tests(self) -> list[str] | None:
        """Return their names, or None if the file cannot be read, as while it is being written."""
        with suppress(OSError, ValueError, RecursionError), open_unfollowed(self.location) as file:
            start = file.read(_XML_START_BYTES) or b""
            if self.runner == JUNIT and _counts_no_failure(start):
                return []
            content = start + (file.read(limits.TEST_REPORT_BYTES) or b"")
            if self.runner == JUNIT:
                return _failing_in_junit(content)
            names = _failing_in_json(self.runner, json.loads(content))
            return [join(self.folder, name) for name in names]
        return None


def find_reports(root: Path, folders: Iterable[str]) -> list[Report]:
    """Find the reports in the runners' usual places under these folders. None is opened yet."""
    found = (
        _report_at(runner, location, folder)
        for folder in folders
        for runner, patterns in _USUAL_PLACES.items()
        for location in _matching(root / folder, patterns)
    )
    return list(islice(found, limits.TEST_REPORTS))


def _matching(folder: Path, patterns: Iterable[str]) -> Iterator[Path]:
    for pattern in patterns:
        fixed_part = pattern.partition("*")[0].rpartition("/")[0] if "*" in pattern else pattern
        if os.path.lexists(f"{folder}/{fixed_part}"):  # far quicker than a glob that finds nothing
            yield from folder.glob(pattern)


def _report_at(runner: str, location: Path, folder: str) -> Report:
    changed_at = written_at(location)
    ran_at = max(changed_at, written_at(location.with_name("nodeids"))) if runner == PYTEST else changed_at
    return Report(runner, location, folder, changed_at, ran_at)


def _failing_in_json(runner: str, content: Any) -> list[str]:
    if not isinstance(content, dict):
        raise ValueError("These are no results.")
    if runner == PYTEST:
        return list(content)
    failing = []
    for result in content["results"] if isinstance(content.get("results"), list) else ():
        match result:
            case [str(project_and_file), {"failed": True}]:
                failing.append(project_and_file.partition(":")[2] or project_and_file)
    return failing


def _counts_no_failure(start: bytes) -> bool:
    root = _ROOT_ELEMENT.search(start)
    return root is not None and b' failures="0"' in root[0] and b' errors="0"' in root[0]


def _failing_in_junit(content: bytes) -> list[str]:
    from xml.parsers import expat  # late, as most projects have no such report

    failing: list[str] = []
    case: list[str] = []

    def start_element(name: str, attributes: dict[str, str]) -> None:
        if name == "testcase":
            case[:] = [f"{attributes.get('classname', '')}::{attributes.get('name', '')}"]
        elif name in ("failure", "error"):
            failing.extend(case)

    def refuse_entity(*_: object) -> None:
        raise ValueError("No runner declares entities, which could expand without end.")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EntityDeclHandler = start_element, refuse_entity
    try:
        parser.Parse(content, True)
    except (expat.ExpatError, LookupError) as error:
        raise ValueError("It is not XML.") from error
    return list(dict.fromkeys(failing))
