"""A failed test, build or lint run, and the words for it."""

import shlex
from collections.abc import Sequence

from msgspec import Struct

from wherewasi.model.text import counted

TEST = "test"
BUILD = "build"
LINT = "lint"


class Failure(Struct, frozen=True):
    command: str | None
    """None if only the runner's results tell of it, as when the editor ran the tests."""
    status: int | None
    at: float
    kind: str = TEST
    """`test`, `build` or `lint`."""
    folder: str = ""
    """Where it ran, relative to the checkout."""
    tests: tuple[str, ...] = ()
    """The first of the failing tests, as `FILE::NAME` or `CLASS::NAME`, or the file alone."""
    test_count: int = 0

    @property
    def command_from_root(self) -> str:
        """Return the command as it must be typed in the checkout's top folder."""
        if not self.command or not self.folder or self.command.startswith("cd "):
            return self.command or ""
        return f"cd {shlex.quote(self.folder)} && {self.command}"

    @property
    def outcome(self) -> str:
        if not self.tests:
            return "failed"
        are_files = not any("::" in test for test in self.tests)
        return counted(self.test_count, "failing file" if are_files else "failing test")

    @property
    def test_list(self) -> str:
        names = [short_test_name(test) for test in self.tests[:2]]
        more = self.test_count - len(names)
        return ", ".join(names) + (f" and {more:,} more" if more > 0 else "")


def short_test_name(test: str) -> str:
    """Return a test's name without its file or class, or a file's name without its folder."""
    name, bracket, parameters = test.partition("[")
    if "::" in name:
        return name.rpartition("::")[2] + bracket + parameters
    return test.rpartition("/")[2]


def by_kind(failures: Sequence[Failure]) -> list[Failure]:
    """Sort the tests' failures before the builds' and the linters', and each kind with its newest first."""
    return sorted(failures, key=lambda each: (each.kind != TEST, each.kind != BUILD, -each.at))
