"""Which files differ from HEAD, in a worktree or in a stash."""

import stat
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.git.filtered_files import Verdict, judge
from wherewasi.git.repository import Repository
from wherewasi.git.runner import Git
from wherewasi.model import limits

# Looking inside a submodule would run under that submodule's own config.
IGNORE_SUBMODULE_CONTENT = "--ignore-submodules=dirty"
_STATUS = ("status", "--porcelain=v2", "-z", "--no-renames", IGNORE_SUBMODULE_CONTENT)
_STATUS_BY_LETTER = {"A": "added", "D": "deleted", "R": "renamed"}


class ListedFile(Struct, frozen=True):
    path: str
    status: str
    old_path: str | None = None
    is_hidden: bool = False
    """It has left the index and is still on disk, where `git status` does not show it."""
    was_tracked: bool = False
    """It is untracked now, and in the commit, as after `git rm --cached`."""
    is_unverified: bool = False
    """It may be unchanged: only running its filter could tell."""

    @property
    def is_new(self) -> bool:
        return self.status in ("untracked", "added")

    @property
    def paths(self) -> list[str]:
        return [self.old_path, self.path] if self.old_path else [self.path]


def list_worktree(repository: Repository, paths: Sequence[str] = ()) -> list[ListedFile]:
    """Return the files that the user's own `git status` would show, with those inside new folders.

    Given `paths`, git looks at nothing else.
    """
    git = repository.git
    untracked = "all" if shows_new_files(git) else "no"
    output = git.read(*_STATUS, f"--untracked-files={untracked}", "--", *paths)
    verdicts = judge(repository, _edited_only(output)) if repository.filters else {}
    files = [
        replace(file, is_unverified=True) if verdicts.get(file.path) is Verdict.UNKNOWN else file
        for file in parse_status(output)
        if verdicts.get(file.path) is not Verdict.UNCHANGED
    ]
    by_path = {file.path: file for file in files}
    for new, old in _staged_renames(repository, files).items():
        by_path[new] = ListedFile(new, "renamed", old)
        if old in by_path and by_path[old].status == "deleted":
            del by_path[old]
    # After `git rm --cached` a file is listed as deleted, and no more than that if it is ignored.
    added = {file.path.lower() for file in files if file.status == "added"}
    for file in files:
        # Where the disk ignores case, a renamed file still answers to its old name.
        if file.status == "deleted" and file.path.lower() not in added and _is_file(repository, file.path):
            by_path[file.path] = ListedFile(file.path, "untracked", is_hidden=True, was_tracked=True)
    return list(by_path.values())


def _edited_only(output: str) -> dict[str, str]:
    """Return the ids in the index of the files that are listed for their content on disk and nothing else."""
    blobs = {}
    for record in output.split("\0"):
        if record.startswith("1 .M "):
            *_, index_mode, worktree_mode, _, blob, path = record.split(" ", 8)
            if index_mode == worktree_mode:
                blobs[path] = blob
    return blobs


def _staged_renames(repository: Repository, files: list[ListedFile]) -> dict[str, str]:
    """Return old names by new ones. git loads both files to compare them, so a huge one calls it off."""
    added = {file.path for file in files if file.status == "added"}
    if not added or not any(file.status == "deleted" or file.was_tracked for file in files):
        return {}
    for path in added:
        with suppress(OSError):
            if (repository.root / path).lstat().st_size > limits.COMPARED_FILE_BYTES:
                return {}
    renames: dict[str, str] = {}
    # Only the new name may be staged, as after `git stash pop`, and a diff still takes the two for a rename.
    for against in (("--cached",), ()):
        listed = repository.git.probe(
            "diff-index", *against, "-M", "-z", "--name-status", "--diff-filter=R", "HEAD", "--"
        )
        fields = (listed or "").split("\0")
        pairs = zip(fields[1::3], fields[2::3], strict=False)
        renames = {new: old for old, new in pairs if new in added and old not in renames.values()} | renames
        if renames.keys() == added:
            break
    return renames


def shows_new_files(git: Git) -> bool:
    """Ask whether `git status` lists untracked files. People turn that off in a repository at $HOME."""
    setting = git.probe("config", "--get", "status.showUntrackedFiles")
    return setting is None or setting.lower() in ("normal", "all", "true", "yes", "on", "1")


def new_files_option(git: Git) -> tuple[str, ...]:
    """Return what makes `git ls-files` add the untracked files that `git status` would show."""
    return ("--exclude-standard", "--others") if shows_new_files(git) else ("--exclude-standard",)


def _is_file(repository: Repository, path: str) -> bool:
    try:
        return not stat.S_ISDIR((repository.root / path).lstat().st_mode)
    except OSError:
        return False


def parse_status(output: str) -> list[ListedFile]:
    files: dict[str, ListedFile] = {}
    for record in output.split("\0"):
        kind, letters = record[:1], record[2:4]
        if kind == "?":
            file = ListedFile(record[2:], "untracked", was_tracked=record[2:] in files)
        elif kind == "u":
            file = ListedFile(record.split(" ", 10)[-1], "conflicted")
        elif kind == "1" and letters != "AD":  # AD: staged as new, then deleted, so no change from HEAD
            status = "deleted" if "D" in letters else "added" if "A" in letters else "modified"
            file = ListedFile(record.split(" ", 8)[-1], status)
        else:
            continue
        # After `git rm --cached` a path is listed as deleted, and then as untracked, which is what it is.
        files[file.path] = file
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


def list_stashed_new_files(repository: Repository, holder: str) -> list[ListedFile]:
    """Return the untracked files in a stash's third parent, but for those that `git status` hides."""
    git = repository.git
    if not shows_new_files(git):
        return []
    paths = git.read("ls-tree", "-r", "-z", "--name-only", holder).split("\0")[:-1]
    # `git stash --all` takes ignored files too.
    ignored = git.read(
        "ls-files", "-z", "--cached", "--ignored", "--exclude-standard", f"--with-tree={holder}"
    )
    hidden = set(ignored.split("\0"))
    return [ListedFile(path, "untracked") for path in paths if path not in hidden]


def list_known_files(repository: Repository) -> str:
    """Return every tracked path, each with a NUL on both sides: one string is small to keep and quick to
    search.
    """
    return "\0" + repository.git.read("ls-files", "-z")
