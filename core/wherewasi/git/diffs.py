"""Line counts and patches from git's plumbing, which leaves the index alone."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from posixpath import dirname, join

from msgspec import Struct

from wherewasi.git.repository import Repository
from wherewasi.git.status import IGNORE_SUBMODULE_CONTENT, ListedFile
from wherewasi.model import limits
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.patches import SECTION, changed_lines, header
from wherewasi.model.private_files import is_secret_file

_OPTIONS = ("-M", "--no-ext-diff", "--no-textconv", "--no-color", IGNORE_SUBMODULE_CONTENT)
_LOGGED_BYTES = 4 * limits.MIB


class Comparison(Struct, frozen=True):
    """A comparison of a commit with the worktree, or with another commit."""

    repository: Repository
    old: str | None
    """None for the empty tree."""
    new: str | None = None

    def count_lines(
        self, files: Sequence[ListedFile], others: Collection[str] = ()
    ) -> dict[str, tuple[int, int] | None]:
        """Return the added and removed lines by path, or None for a binary file.

        `others` are the changed paths that git must not open.
        """
        counts: dict[str, tuple[int, int] | None] = {}
        for paths in _batches(_by_folder(files, others) if len(files) > limits.SNAPSHOT_FILES else files):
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


def lines_changed_by(
    repository: Repository, commits: Sequence[str], paths: Sequence[str]
) -> dict[str, Counter[str]]:
    """Return the lines that these commits added and removed in each file, masked as a snapshot's are."""
    owners = {header(path, path): path for path in paths}
    lines: dict[str, Counter[str]] = {}
    given = "".join(f"{commit}\n" for commit in commits)
    options = ("--stdin", "--root", "-r", "-p", "-U0", "--no-commit-id", "--no-ext-diff", "--no-textconv")
    for batch in (
        _batches([ListedFile(path, "modified") for path in paths if not is_secret_file(path)])
        if commits
        else ()
    ):
        output = repository.git.read_given(
            given, "diff-tree", *options, "--", *batch, most_bytes=_LOGGED_BYTES
        )
        for section in SECTION.split(output)[1:]:
            if path := owners.get(section.partition("\n")[0]):
                lines.setdefault(path, Counter()).update(
                    line.text for line in changed_lines(mask_secrets(section))
                )
    return lines


def _by_folder(files: Sequence[ListedFile], others: Collection[str]) -> list[ListedFile]:
    """Name folders in place of their files, since git tries each name on every file of the repository."""
    # The two names of a renamed file must go to one git, or it is counted as new.
    apart = [*others, *(path for file in files if file.old_path for path in file.paths)]
    mixed = {"", *(folder for path in apart for folder in accumulate(path.split("/")[:-1], join))}
    folders = dict.fromkeys(folder for file in files if (folder := dirname(file.path)) not in mixed)
    singly = [file for file in files if dirname(file.path) in mixed]
    return [*singly, *(ListedFile(folder, "modified") for folder in folders)]


def _batches(files: Sequence[ListedFile]) -> Iterator[list[str]]:
    """Yield paths in groups that fit a command line."""
    batch: list[str] = []
    length = 0
    for file in files:
        batch += file.paths
        length += sum(len(path) + 1 for path in file.paths)
        if length > limits.COMMAND_LINE_CHARS:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch
