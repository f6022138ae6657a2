"""Which files differ from HEAD, in a worktree or in a stash."""

from dataclasses import dataclass

from wherewasi.git.repository import Repository

# Looking inside a submodule would run under that submodule's own config.
IGNORE_SUBMODULE_CONTENT = "--ignore-submodules=dirty"
WITH_IGNORED = "--ignored=matching"
_STATUS = ("status", "--porcelain=v2", "-z", "--untracked-files=all", IGNORE_SUBMODULE_CONTENT)
_STATUS_BY_LETTER = {"A": "added", "D": "deleted", "R": "renamed"}


@dataclass(frozen=True)
class ListedFile:
    path: str
    status: str
    old_path: str | None = None

    @property
    def paths(self) -> list[str]:
        return [self.old_path, self.path] if self.old_path else [self.path]


def list_worktree(repository: Repository) -> list[ListedFile]:
    return parse_status(repository.git.read(*_STATUS, "--find-renames"))


def parse_ignored(output: str) -> set[str]:
    """The files and folders that a rule names, and that have no bearing on the user's work.

    Git leaves out a folder with a tracked file in it, but not one whose file `git rm --cached` has taken.
    """
    ignored, records = set(), iter(output.split("\0"))
    for record in records:
        if record.startswith("2 "):  # the old name follows, and could look like any record
            next(records, None)
        elif record.startswith("! "):
            ignored.add(record[2:].removesuffix("/"))
    for path in (path for file in parse_status(output) for path in file.paths):
        while path:
            ignored.discard(path)
            path = path.rpartition("/")[0]
    return ignored


def parse_status(output: str) -> list[ListedFile]:
    files: dict[str, ListedFile] = {}
    records = iter(output.split("\0"))
    for record in records:
        kind, letters = record[:1], record[2:4]
        if kind == "?":
            file = ListedFile(record[2:], "untracked")
        elif kind == "u":
            file = ListedFile(record.split(" ", 10)[-1], "conflicted")
        elif kind == "2":
            file = ListedFile(record.split(" ", 9)[-1], "renamed", next(records, None))
        elif kind == "1" and letters != "AD":  # AD: staged as new, then deleted, so no change from HEAD
            status = "deleted" if "D" in letters else "added" if "A" in letters else "modified"
            file = ListedFile(record.split(" ", 8)[-1], status)
        else:
            continue
        # After `git rm --cached` a path is listed twice: as deleted, then as untracked.
        files.setdefault(file.path, file)
    return list(files.values())


def list_between(repository: Repository, old: str, new: str) -> list[ListedFile]:
    parts = iter(
        repository.git.read("diff-tree", "-r", "-M", "-z", "--name-status", old, new).split("\0")[:-1]
    )
    files = []
    for letters in parts:
        old_path = next(parts) if letters.startswith("R") else None
        files.append(ListedFile(next(parts), _STATUS_BY_LETTER.get(letters[0], "modified"), old_path))
    return files


def list_known_files(repository: Repository) -> str:
    """Every tracked path, each with a NUL on both sides: one string is small to keep and quick to search."""
    return "\0" + repository.git.read("ls-files", "-z")
