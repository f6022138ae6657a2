"""Line counts and patches from git's plumbing, which leaves the index alone."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wherewasi.git.repository import Repository
from wherewasi.git.status import IGNORE_SUBMODULE_CONTENT, ListedFile
from wherewasi.model import limits
from wherewasi.model.patches import SECTION, header

_OPTIONS = ("-M", "--no-ext-diff", "--no-textconv", "--no-color", IGNORE_SUBMODULE_CONTENT)
_COMMAND_LINE_CHARS = 24_000


@dataclass(frozen=True)
class Comparison:
    """A comparison of a commit with the worktree, or with another commit."""

    repository: Repository
    old: str | None
    """None for the empty tree."""
    new: str | None = None

    def count_lines(self, files: Sequence[ListedFile]) -> dict[str, tuple[int, int] | None]:
        """Return the added and removed lines by path, or None for a binary file."""
        counts: dict[str, tuple[int, int] | None] = {}
        for paths in _batches(files):
            counts |= parse_numstat(self.repository.git.read(*self._command("--numstat", "-z", "--", *paths)))
        return counts

    def huge_files(self, files: Sequence[ListedFile]) -> set[str]:
        """Return the files that are too large to compare in either commit. git calls those binary."""
        huge = set()
        for commit in filter(None, (self.old, self.new)):
            for paths in _batches(files):
                for record in self.repository.git.read("ls-tree", "-l", "-z", commit, "--", *paths).split(
                    "\0"
                ):
                    about, _, path = record.partition("\t")
                    size = about.rpartition(" ")[2]
                    if size.isdecimal() and int(size) > limits.COMPARED_FILE_BYTES:
                        huge.add(path)
        return {file.path for file in files if not huge.isdisjoint(file.paths)}

    def patches(self, files: Sequence[ListedFile], most_bytes: int) -> tuple[dict[str, str], set[str]]:
        """Return patches by path, and the paths whose patch `most_bytes` cut short or crowded out."""
        owners = {header(old, new): file.path for file in files for old in file.paths for new in file.paths}
        found: dict[str, str] = {}
        for paths in _batches(files):
            command = self._command("-p", "--", *paths)
            result = self.repository.git.run(*command, most_bytes=most_bytes)
            if result.status and not result.cut:
                raise self.repository.git.failure(command[0], result)
            path = None
            for section in SECTION.split(result.output[: result.output.rfind("\n") + 1])[1:]:
                if path := owners.get(section.partition("\n")[0]):
                    found[path] = found.get(path, "") + section
            if result.cut:
                return found, {file.path for file in files if file.path not in found or file.path == path}
            most_bytes = max(most_bytes - len(result.output), 0)
        return found, set()

    def _command(self, *arguments: str) -> list[str]:
        old = self.old or empty_tree(self.repository)
        if self.new:
            return ["diff-tree", "-r", *_OPTIONS, old, self.new, *arguments]
        return ["diff-index", *_OPTIONS, old, *arguments]


def empty_tree(repository: Repository) -> str:
    return hashlib.new(repository.object_format, b"tree 0\0").hexdigest()


def parse_numstat(output: str) -> dict[str, tuple[int, int] | None]:
    counts: dict[str, tuple[int, int] | None] = {}
    records = iter(output.split("\0"))
    for record in records:
        if not (found := re.fullmatch(r"\n*(\d+|-)\t(\d+|-)\t(.*)", record, re.S)):
            continue
        added, removed, path = found.groups()
        if not path:  # a rename: the old path follows, then the new
            next(records, None)
            path = next(records, "")
        earlier = counts.get(path) or (0, 0)
        counts[path] = (
            None if "-" in (added, removed) else (earlier[0] + int(added), earlier[1] + int(removed))
        )
    return counts


def lines_by_path(repository: Repository, commits: Sequence[str]) -> dict[str, int]:
    """Count how many lines these commits changed in each file."""
    if not commits:
        return {}
    output = repository.git.probe(
        "log", "--no-walk", "--format=", "--numstat", "-z", *_OPTIONS, *commits, "--"
    )
    return _changed_lines(output)


def lines_between(repository: Repository, old: str, new: str) -> dict[str, int]:
    return _changed_lines(repository.git.probe("diff-tree", "-r", "--numstat", "-z", *_OPTIONS, old, new))


def _changed_lines(numstat: str | None) -> dict[str, int]:
    return {path: sum(counts or ()) for path, counts in parse_numstat(numstat or "").items()}


def _batches(files: Sequence[ListedFile]) -> Iterator[list[str]]:
    """Yield paths in groups that fit a command line."""
    batch: list[str] = []
    length = 0
    for file in files:
        batch += file.paths
        length += sum(len(path) + 1 for path in file.paths)
        if length > _COMMAND_LINE_CHARS:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch
