"""The commits that a branch has gained, with the files that each touched."""

import re
from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct

from wherewasi.git.repository import Repository
from wherewasi.git.status import IGNORE_SUBMODULE_CONTENT
from wherewasi.model import limits

# Spelled out, since `git log` would take these from the user's config.
_PLAIN = ("--no-ext-diff", "--no-textconv", "--no-relative", "--no-color", IGNORE_SUBMODULE_CONTENT)
_NAMES = ("--name-status", "-z", "-M", *_PLAIN)
_COMBINED = re.compile(r"^diff --cc (.+)", re.M)
_FORMAT = "--format=%x01%H %P%x00%ae%x00%s"


class Touch(Struct, frozen=True):
    """One file that a commit changed."""

    status: str
    """A, M, D, R or T, as git has them."""
    path: str
    old_path: str | None = None


class NewCommit(Struct, frozen=True):
    commit: str
    email: str
    subject: str
    touches: tuple[Touch, ...]
    """For a merge, the files that differ from every parent."""
    is_merge: bool = False


def list_new_commits(repository: Repository, tip: str, known: Collection[str]) -> list[NewCommit]:
    """List a tip's new commits, the oldest first. Past the limit, the newest are kept."""
    span = (f"--max-count={limits.ARRIVED_COMMITS}", "-c", "--topo-order", "--reverse", tip)
    command = ("log", "--no-notes", "--no-follow", _FORMAT, *span, "--not", *known)
    result = repository.git.run(command[0], *_NAMES, *command[1:], "--")
    if result.status:  # a partial clone lacks the contents by which renames are found
        result = repository.git.run(command[0], *_NAMES, "--no-renames", *command[1:], "--")
    if result.status:
        raise repository.git.failure("log", result)
    fields, found = iter(result.output.split("\0")), list[tuple[list[str], str, str, list[Touch]]]()
    for field in fields:
        if (field := field.lstrip("\n")).startswith("\x01"):
            found.append((field[1:].split(), next(fields), next(fields), []))
        elif field:
            commit_and_parents, *_, touches = found[-1]
            touches.append(Touch("M", next(fields)) if commit_and_parents[2:] else _touch(field, fields))
    return [NewCommit(ids[0], email, subject, tuple(it), bool(ids[2:])) for ids, email, subject, it in found]


def paths_edited_in(repository: Repository, merges: Collection[str]) -> set[tuple[str, str]]:
    """Return each merge with each path in which it has lines that no parent has."""
    if not merges:
        return set()
    given = "".join(f"{commit}\n" for commit in merges)
    options = ("--stdin", "--cc", "-U0", "--format=%x00%H", *_PLAIN)
    output = repository.git.read_given(given, "diff-tree", *options, most_bytes=4 * limits.MIB)
    sections = (section.partition("\n") for section in output.split("\0")[1:])
    return {(commit, path) for commit, _, diff in sections for path in _COMBINED.findall(diff)}


def paths_changed_by(repository: Repository, commits: Iterable[str]) -> list[str]:
    """List the paths that these commits changed, under their old names too, in the commits' order."""
    if not (given := "".join(f"{commit}\n" for commit in commits)):
        return []
    options = ("--stdin", "--root", "-r", "--no-commit-id", "--name-only", "-z", IGNORE_SUBMODULE_CONTENT)
    return list(dict.fromkeys(repository.git.read_given(given, "diff-tree", *options).split("\0")[:-1]))


def touched_since_forking(repository: Repository, ours: str, theirs: str) -> list[Touch]:
    listed = repository.git.probe("diff-tree", "-r", *_NAMES, "--merge-base", ours, theirs)
    fields = iter((listed or "").split("\0"))
    return [_touch(field, fields) for field in fields if field]


def paths_since_forking(repository: Repository, ours: str, theirs: str) -> set[str]:
    """Return the paths that `theirs` has changed since it forked from `ours`."""
    options = ("-r", "--name-only", "-z", IGNORE_SUBMODULE_CONTENT)
    fork = repository.git.read("merge-base", ours, theirs).strip()
    return set(repository.git.read("diff-tree", *options, fork, theirs).split("\0")[:-1])


def tip_at(repository: Repository, tip: str, when: float) -> str | None:
    """Guess a branch's tip at some time, where nothing recorded it, from the dates of its commits."""
    return (
        repository.git.probe("rev-list", "-1", "--first-parent", f"--min-age={int(when)}", tip, "--") or None
    )


def present(repository: Repository, commits: Iterable[str]) -> set[str]:
    """Return those of the commits that this clone still has."""
    wanted = [each for each in set(commits) if each.isalnum()]
    listed = (
        repository.git.probe("rev-list", "--no-walk", "--ignore-missing", *wanted, "--") if wanted else ""
    )
    return set((listed or "").split())


def _touch(status: str, fields: Iterator[str]) -> Touch:
    first = next(fields)
    return Touch(status[0], next(fields), first) if status[0] in "RC" else Touch(status[0], first)
