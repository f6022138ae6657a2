"""A branch as its reflog tells it: where it began, its names, and what was committed on it."""

import re
from collections.abc import Collection
from itertools import takewhile

from msgspec import Struct

from wherewasi.git.repository import Repository

_BEGINNINGS = ("branch: Created from", "commit (initial)", "clone: from", "initial pull")
_MADE_HERE = ("commit:", "commit (initial)", "commit (cherry-pick)", "cherry-pick", "revert", "am:")
_AMENDED = "commit (amend)"
_RENAMED = re.compile(r"Branch: renamed refs/heads/([^ ]+) to ")
_REBASED = re.compile(r"(?:rebase|pull)[^:]*\(finish\)")
_SWITCHED = re.compile(r"checkout: moving from ([^ ]+) to ([^ ]+)")
_LISTED = re.compile(r"(?P<commit>\w+) (?P<reference>[^ ]+)@\{(?P<at>\d+)\} (?P<message>.*)")
_SAME_COMMAND_SECONDS = 2


class ReflogEntry(Struct, frozen=True):
    commit: str
    at: int
    message: str

    @property
    def switched_from(self) -> str | None:
        """Return the branch or commit that was left, if this is a switch."""
        moved = _SWITCHED.match(self.message)
        return moved[1] if moved and moved[1] != moved[2] else None

    @property
    def is_bare_rebase(self) -> bool:
        """Say whether it is a rebase that left no commit above the one that it went onto."""
        return self.message.endswith(f" onto {self.commit}")


class BranchReflog(Struct, frozen=True):
    name: str
    entries: tuple[ReflogEntry, ...] = ()
    """Newest first. Empty for a branch that is unborn or deleted, or where reflogs are off."""
    written_ns: int | None = None
    """When the reflog was made, if it is still untouched: this tells apart two births in one second."""
    touched_ns: int | None = None
    """When the reflog was last written."""

    @property
    def tip(self) -> str | None:
        return self.entries[0].commit if self.entries else None

    @property
    def birth(self) -> ReflogEntry | None:
        """Return the entry that made the branch, or None once git has expired it."""
        if not self.entries:
            return None
        oldest = self.entries[-1]
        copied_or_fetched = oldest.message.startswith("Branch: copied") or oldest.message.endswith(
            "storing head"
        )
        return oldest if oldest.message.startswith(_BEGINNINGS) or copied_or_fetched else None

    @property
    def creation_key(self) -> str | None:
        """Return a key that tells this branch from an earlier one of the same name."""
        return f"{self.birth.at} {self.birth.commit}" if self.birth else None

    @property
    def start_point(self) -> str:
        message = self.birth.message if self.birth else ""
        return message.partition("branch: Created from ")[2].removesuffix("^0")

    @property
    def former_names(self) -> list[str]:
        return [found[1] for entry in self.entries if (found := _RENAMED.match(entry.message))]

    def came_from_remote(self, repository: Repository) -> bool:
        """Say whether it began as a copy of a remote's branch of the same name."""
        message = self.birth.message if self.birth else ""
        source = self.start_point.removeprefix("refs/").removeprefix("remotes/")
        tracked = any(source == f"{remote}/{self.name}" for remote in repository.remotes)
        return tracked or message.startswith("clone: ") or message.endswith("storing head")

    @property
    def own_commit(self) -> str | None:
        """Return the newest commit made on this branch, following amends and rebases."""
        newest, was_reset_away = None, False
        for entry in reversed(self.entries):
            # A rebase that ends at someone else's commit dropped the user's as merged, or a reset did.
            is_rebased = (
                newest and _REBASED.match(entry.message) and not (was_reset_away and entry.is_bare_rebase)
            )
            if entry.message.startswith((*_MADE_HERE, _AMENDED)) or is_rebased:
                newest, was_reset_away = entry.commit, False
            was_reset_away |= entry.message.startswith("reset:") and entry.commit != newest
        return newest

    @property
    def made_here(self) -> list[str]:
        """List every commit that was made on this branch, the newest first, amended and rebased ones too."""
        own = (*_MADE_HERE, _AMENDED, "commit (merge)")
        return [
            entry.commit
            for entry in self.entries
            if entry.message.startswith(own)
            or " Merge made by " in entry.message
            or (_REBASED.match(entry.message) and not entry.is_bare_rebase)
        ]

    def commits_after(self, since: float) -> list[str]:
        """List the commits made here since a time, each as last amended."""
        made: list[str] = []
        amended = None
        for entry in takewhile(lambda entry: entry.at >= int(since), self.entries):
            if entry.message.startswith(_AMENDED):
                amended = amended or entry.commit
            elif entry.message.startswith(_MADE_HERE):
                made.append(amended or entry.commit)
                amended = None
        return made


def read_branch_reflog(repository: Repository, name: str) -> BranchReflog:
    return _branch_reflog(repository, name, read_reflog(repository, f"refs/heads/{name}"))


def read_branch_reflogs(repository: Repository, names: Collection[str]) -> dict[str, BranchReflog]:
    """Read the reflogs of many existing branches in one run of git."""
    entries: dict[str, list[ReflogEntry]] = {f"refs/heads/{name}": [] for name in names}
    if entries:
        options = ("--walk-reflogs", "--date=unix", "--format=%H %gD %gs", "--ignore-missing", "--stdin")
        listed = repository.git.read_given("\n".join(entries) + "\n", "log", *options)
        for found in filter(None, map(_LISTED.match, listed.split("\n"))):
            entries[found["reference"]].append(_entry(found))
    return {name: _branch_reflog(repository, name, tuple(entries[f"refs/heads/{name}"])) for name in names}


def _branch_reflog(repository: Repository, name: str, entries: tuple[ReflogEntry, ...]) -> BranchReflog:
    # `git branch -c` copies the reflog too.
    copied = next(
        (at for at, entry in enumerate(entries) if entry.message.startswith("Branch: copied")), None
    )
    if copied is not None:
        entries = entries[: copied + 1]
    touched = _touched_ns(repository, name)
    untouched = touched and len(entries) == 1 and abs(touched / 1e9 - entries[0].at) <= _SAME_COMMAND_SECONDS
    # `git gc` rewrites the reflog too, and packs the ref.
    untouched = untouched and (repository.common_dir / "refs/heads" / name).exists()
    return BranchReflog(name, entries, touched if untouched else None, touched)


def branched_off(repository: Repository, reflog: BranchReflog) -> str | None:
    """Return the branch that the user was on when `git switch -c` made this one."""
    if reflog.birth is None or not reflog.start_point:
        return None
    for entry in reversed(read_reflog(repository, "HEAD", most=200)):
        moved = _SWITCHED.match(entry.message)
        at_birth = (
            0 <= entry.at - reflog.birth.at <= _SAME_COMMAND_SECONDS and entry.commit == reflog.birth.commit
        )
        if (
            moved
            and at_birth
            and moved[2] in (reflog.name, *reflog.former_names)
            and reflog.start_point == "HEAD"
        ):
            return moved[1]
    return None


def worktree_added_from(repository: Repository, reflog: BranchReflog) -> str | None:
    """Return the branch that the main worktree was on when `git worktree add -b` made this one."""
    if reflog.birth is None or not repository.worktree_key:
        return None
    entries = read_reflog(repository, "main-worktree/HEAD", most=200)
    earlier = [entry for entry in entries if entry.at <= reflog.birth.at]
    if not earlier or earlier[0].commit != reflog.birth.commit:
        return None
    return next((moved[2] for entry in earlier if (moved := _SWITCHED.match(entry.message))), None)


def times_entered(repository: Repository, reflog: BranchReflog) -> int:
    """Count how often this checkout has switched to the branch since it was made."""
    count = 0
    for entry in read_reflog(repository, "HEAD", most=200):
        if reflog.birth and entry.at < reflog.birth.at:
            break
        moved = _SWITCHED.match(entry.message)
        count += bool(moved and moved[2] in (reflog.name, *reflog.former_names))
    return count


def committed_since(repository: Repository, commit: str | None) -> bool:
    """Say whether HEAD has left `commit` by a commit made here, rather than only by a pull or a reset."""
    entries = read_reflog(repository, "HEAD", most=50)
    since = takewhile(lambda entry: entry.commit != commit, entries)
    return not entries or any(entry.message.startswith(("commit", *_MADE_HERE)) for entry in since)


def read_reflog(repository: Repository, reference: str, most: int | None = None) -> tuple[ReflogEntry, ...]:
    limit = [f"--max-count={most}"] if most else []
    listed = repository.git.probe(
        "log", "--walk-reflogs", *limit, "--date=unix", "--format=%H %gd %gs", reference, "--"
    )
    return tuple(map(_entry, filter(None, map(_LISTED.match, (listed or "").split("\n")))))


def _entry(found: re.Match[str]) -> ReflogEntry:
    return ReflogEntry(found["commit"], int(found["at"]), found["message"])


def _touched_ns(repository: Repository, name: str) -> int | None:
    try:
        touched = (repository.common_dir / "logs/refs/heads" / name).stat().st_mtime_ns
    except OSError:
        return None
    # Archives and some file systems keep whole seconds only, and those tell nothing apart.
    return touched if touched % 10**9 else None
