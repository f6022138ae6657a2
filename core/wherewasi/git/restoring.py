"""Making a stored patch apply again, and committing it without touching the worktree or the index."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from wherewasi.git.repository import Repository
from wherewasi.git.runner import STAND_IN_IDENTITY, Git
from wherewasi.model import limits
from wherewasi.model.masking.mask import MASK
from wherewasi.model.text import encode

_HUNK = re.compile(r"^(?=@@ -\d)", re.M)
_SPANS = re.compile(r"@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))?")


def unmasked(repository: Repository, commit: str, path: str, patch: str) -> str:
    """Lines that were there before the edit are still in the commit, secrets and all."""
    if MASK not in patch:
        return patch
    found = repository.git.run("cat-file", "blob", f"{commit}:{path}", most_bytes=limits.LOCKFILE_BYTES)
    old, lines, number = found.output.split("\n"), patch.split("\n"), None
    for index, line in enumerate(lines):
        if spans := _SPANS.match(line):
            number = int(spans[1])
        elif line.startswith("diff --git "):
            number = None
        elif number and line[:1] in (" ", "-"):
            if MASK in line and number <= len(old) and not found.status:
                lines[index] = line[0] + old[number - 1]
            number += 1
    return "\n".join(lines)


def whole_hunks(patch: str) -> str:
    """A cut patch without the hunk that the cut went through. Empty if that leaves none."""
    opening, *hunks = _HUNK.split(patch)
    if hunks and (spans := _SPANS.match(hunks[-1])):
        marks = [line[:1] for line in hunks[-1].split("\n")[1:]]
        counts = [marks.count(" ") + marks.count(mark) for mark in "-+"]
        if counts != [int(spans[2] or 1), int(spans[3] or 1)]:
            hunks.pop()
    return opening + "".join(hunks) if hunks else ""


def commit_patches(
    repository: Repository, parent: str | None, patches: Mapping[str, str], message: str
) -> tuple[str, list[str]]:
    """The new commit, or `parent` if nothing changed, and the paths whose patch did not apply."""
    with tempfile.TemporaryDirectory(prefix="wherewasi-", ignore_cleanup_errors=True) as name:
        git = repository.git
        config = {**git.config, "core.splitIndex": "false", "core.sparseCheckout": "false"}
        git = replace(git, config=config, environment={"GIT_INDEX_FILE": f"{name}/index", **_identity(git)})
        git.read("read-tree", parent or "--empty")
        failed = _apply(git, Path(name, "patch"), list(patches.items()))
        if parent and len(failed) == len(patches):
            return parent, failed
        tree, parents = git.read("write-tree", "--missing-ok").strip(), ("-p", parent) if parent else ()
        return git.read("commit-tree", "--no-gpg-sign", *parents, "-m", message, tree).strip(), failed


def apply_to_worktree(repository: Repository, patches: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """The paths that have their change already, and those that it no longer fits. Both are left alone."""
    present, unfit = [], []
    with tempfile.TemporaryDirectory(prefix="wherewasi-", ignore_cleanup_errors=True) as name:
        for path, patch in patches.items():
            (file := Path(name, "patch")).write_bytes(encode(patch))
            apply = partial(repository.git.run, "apply", "--whitespace=nowarn", str(file))
            # In reverse, a change of mode alone always fits.
            if "\nnew mode " not in patch and not apply("--reverse", "--check").status:
                present.append(path)
            elif apply().status:
                unfit.append(path)
    return present, unfit


def _apply(git: Git, file: Path, patches: Sequence[tuple[str, str]]) -> list[str]:
    """git takes all of them or none, so a lot that fails is halved."""
    file.write_bytes(encode("".join(patch for _, patch in patches)))
    if not patches or not git.run("apply", "--cached", "--whitespace=nowarn", str(file)).status:
        return []
    if not (half := len(patches) // 2):
        return [patches[0][0]]
    return _apply(git, file, patches[:half]) + _apply(git, file, patches[half:])


def _identity(git: Git) -> dict[str, str]:
    """A missing name must not stand between the user and their work."""
    if git.probe("var", "GIT_COMMITTER_IDENT") and git.probe("var", "GIT_AUTHOR_IDENT"):
        return {}
    return STAND_IN_IDENTITY
