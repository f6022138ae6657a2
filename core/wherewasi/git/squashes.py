"""Recognising a branch's work in the new commits that squashing or rebasing made of it."""

import re
from collections.abc import Collection

from wherewasi.git.repository import Repository
from wherewasi.git.status import IGNORE_SUBMODULE_CONTENT
from wherewasi.model import limits
from wherewasi.model.patches import hunk_lines

_SEARCHED_COMMITS = 300
_SAMPLED_FILES = 20
_COMPARED_FILES = 200
_COMPARED_BYTES = 8 * limits.MIB
RAW = ("--raw", "--no-abbrev", "--no-renames", "-z", IGNORE_SUBMODULE_CONTENT)
# Spelled out, since `git log` would take these from the user's config.
PATCH = (
    "--patch --unified=0 --no-renames --no-ext-diff --no-textconv --no-color --submodule=short "
    f"--src-prefix=a/ --dst-prefix=b/ {IGNORE_SUBMODULE_CONTENT}"
).split()
_COMMIT = re.compile(r"^commit ", re.M)
_SECTION = re.compile(r"^diff --git ", re.M)


def was_squashed(repository: Repository, base: str, tip: str, before: str, now: str) -> bool:
    """Say whether the commits from `before` to `now` hold everything that changed from `base` to `tip`."""
    git = repository.git
    if not (wanted := dict(changed_blobs(git.probe("diff-tree", "-r", *RAW, base, tip)))):
        return False
    # Most branches are ruled out by a few of their files, without a walk through the commits.
    sample = list(wanted)[:_SAMPLED_FILES]
    if not dict(changed_blobs(git.probe("diff-tree", "-r", *RAW, base, now, "--", *sample))).keys() >= set(
        sample
    ):
        return False
    span = (
        "--first-parent",
        "--no-merges",
        f"--max-count={_SEARCHED_COMMITS}",
        "--reverse",
        f"{before}..{now}",
    )
    changes = changed_blobs(git.probe("log", "--format=", *RAW, *span, "--"))
    if _reaches_same_files(wanted, changes):
        return True
    if len(wanted) > _COMPARED_FILES or not wanted.keys() <= dict(changes).keys():
        return False
    own = git.run("diff-tree", "-r", *PATCH, base, tip, most_bytes=_COMPARED_BYTES)
    theirs = git.run(
        "log", "--format=commit %H", "--no-follow", *PATCH, *span, "--", *wanted, most_bytes=_COMPARED_BYTES
    )
    return _makes_same_edits(own.output, _COMMIT.split(theirs.output))


def _reaches_same_files(wanted: dict[str, str], changes: list[tuple[str, str]]) -> bool:
    matching: set[str] = set()
    for path, blob in changes:
        if wanted.get(path) == blob:
            matching.add(path)
        else:
            matching.discard(path)
        if len(matching) == len(wanted):
            return True
    return False


def _makes_same_edits(patch: str, commits: Collection[str]) -> bool:
    """Say whether a run of commits adds and removes the same lines, in files that others changed too."""
    if not (wanted := signature(patch)):
        return False
    total, earlier = 0, {0}
    for commit in commits:
        total += signature(commit)
        if total - wanted in earlier:
            return True
        earlier.add(total)
    return False


def signature(patch: str) -> int:
    """Sum up the changed lines, so that several commits' signatures add up to that of their squash."""
    return sum(
        hash(f"{files} {line.text}") * (1 if line.mark == "+" else -1)
        for files, _, hunks in (section.partition("\n") for section in _SECTION.split(patch))
        for line in hunk_lines(hunks)
        if line.mark != " "
    )


def changed_blobs(raw: str | None) -> list[tuple[str, str]]:
    """Return each changed path with its new content's id."""
    parts = (raw or "").split("\0")
    return [(path, change.split()[3]) for change, path in zip(parts[::2], parts[1::2], strict=False)]
