"""What a checkout has checked out, and which operation is under way in it."""

import re
from pathlib import Path

from msgspec import Struct

from wherewasi.git.repository import Repository
from wherewasi.git.runner import GitResult
from wherewasi.model.text import decode

_COMMIT = re.compile("[0-9a-f]{40,}")
_HEADS = "refs/heads/"
_DESCRIBE = ("log", "-1", "--format=%H %s")


class Head(Struct, frozen=True):
    branch: str | None
    """During a rebase or bisect, the branch it began on. None when simply detached."""
    commit: str | None
    """None before the first commit."""
    subject: str | None
    state: str | None


def read_head(repository: Repository) -> Head:
    """Read the branch and commit that are checked out, and any operation under way."""
    git_dir = repository.git_dir
    reference, newest = repository.git.run_together(
        ("symbolic-ref", "--quiet", "HEAD"), (*_DESCRIBE, "HEAD", "--")
    )
    commit, subject = _id_and_subject(newest)
    branch = reference.output.removesuffix("\n").removeprefix(_HEADS) or None
    for folder in ("rebase-merge", "rebase-apply"):
        if (git_dir / folder).is_dir():
            rebased = _first_line(git_dir / folder / "head-name")
            return Head(
                rebased.removeprefix(_HEADS) if rebased.startswith(_HEADS) else branch,
                commit,
                subject,
                "rebase",
            )
    if (git_dir / "MERGE_HEAD").exists():
        return Head(branch, commit, subject, "merge")
    if _is_cherry_picking(repository):
        return Head(branch, commit, subject, "cherry-pick")
    if began_on := _first_line(git_dir / "BISECT_START"):
        return Head(
            branch or (None if _COMMIT.fullmatch(began_on) else began_on),
            commit,
            subject,
            "bisect",
        )
    return Head(branch, commit, subject, None if branch else "detached")


def commit_before_operation(repository: Repository, head: Head) -> str | None:
    """Return the commit that HEAD was on before a rebase or a bisect set out, or else its present one."""
    files = {"rebase": ("rebase-merge/orig-head", "rebase-apply/orig-head"), "bisect": ("BISECT_START",)}
    lines = (_first_line(repository.git_dir / name) for name in files.get(head.state or "", ()))
    return next((line for line in lines if _COMMIT.fullmatch(line)), head.commit)


def describe_commit(repository: Repository, revision: str) -> tuple[str, str] | tuple[None, None]:
    """Return a commit's id and subject."""
    return _id_and_subject(repository.git.run(*_DESCRIBE, revision, "--"))


def _id_and_subject(found: GitResult) -> tuple[str, str] | tuple[None, None]:
    if found.status or not found.output:
        return None, None
    commit, _, subject = found.output.removesuffix("\n").partition(" ")
    return commit, subject


def _is_cherry_picking(repository: Repository) -> bool:
    if (repository.git_dir / "reftable").is_dir():
        return repository.git.probe("rev-parse", "--quiet", "--verify", "CHERRY_PICK_HEAD") is not None
    return (repository.git_dir / "CHERRY_PICK_HEAD").exists()


def _first_line(path: Path) -> str:
    try:
        return decode(path.read_bytes()).partition("\n")[0].strip()
    except OSError:
        return ""
