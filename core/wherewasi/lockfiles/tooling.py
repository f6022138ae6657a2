"""Telling from a path that its dependencies serve development alone."""

import re

_FOLDERS = frozenset(
    "doc docs documentation test tests __tests__ e2e fixtures example examples samples playground "
    "playgrounds bench benches benchmarks fuzz .github".split()
)
_WORDS = frozenset(
    "dev develop development doc docs test tests testing lint linting style typing types mypy ci build "
    "tools bench optional extras".split()
)


def is_tooling_folder(folder: str) -> bool:
    """Say whether it is, or is inside, a folder such as `docs/`, `examples/` or `Shop.Tests/`."""
    return any(each in _FOLDERS or each.endswith(".tests") for each in folder.lower().split("/"))


def is_tooling_file(path: str) -> bool:
    """Say whether it is in such a folder, or has a name such as `requirements-dev.txt`."""
    folder, _, name = path.rpartition("/")
    # Only pip's files are named after their purpose: `build.gradle` is the project's own.
    words = re.split(r"[-_.]", name.lower()) if name.endswith((".txt", ".in")) else ()
    return is_tooling_folder(folder) or not _WORDS.isdisjoint(words)
