"""Where a branch is checked out, and where a file has gone."""

from collections.abc import Callable, Collection
from pathlib import Path, PurePosixPath

from wherewasi.git.repository import Repository, linked_worktrees
from wherewasi.git.runner import Git
from wherewasi.git.status import shows_new_files
from wherewasi.system.paths import real_path


def worktree_roots(repository: Repository) -> list[Path]:
    roots = linked_worktrees(repository.common_dir)
    if repository.common_dir.name == ".git":
        roots.append(repository.common_dir.parent)
    return roots


def checked_out_branches(repository: Repository) -> dict[str, Path]:
    """Return the worktree of each branch that is checked out."""
    listed = repository.git.read(
        "for-each-ref", "--format=%(refname:lstrip=2)%00%(worktreepath)%00", "refs/heads"
    )
    rows = (row.split("\0") for row in listed.split("\0\n")[:-1])
    return {name: real_path(folder) for name, folder in rows if folder}


def worktree_of(repository: Repository, branch: str) -> Path | None:
    """Find another worktree of this clone that has the branch checked out."""
    others = (each for each in worktree_roots(repository) if each != repository.root)
    return next(
        (it for it in others if Git(it).probe("symbolic-ref", "--quiet", "HEAD") == f"refs/heads/{branch}"),
        None,
    )


def would_strand_commits(repository: Repository) -> bool:
    """Say whether a detached HEAD has commits that no ref leads to."""
    return bool(
        repository.git.probe("rev-list", "-1", "HEAD", "--not", "--branches", "--tags", "--remotes", "--")
    )


def new_paths(
    repository: Repository, commit: str | None, missing: Collection[str], is_alike: Callable[[str, str], bool]
) -> dict[str, str]:
    """Find missing files by git's renames since `commit`, else as the one like file of that name."""
    git = repository.git
    listed = (
        git.probe("diff-index", "-M", "-z", "--name-status", "--diff-filter=AR", commit, "--")
        if commit
        else None
    )
    fields, renamed = iter((listed or "").split("\0")[:-1]), {}
    untracked = (
        (git.probe("ls-files", "-z", "--others", "--exclude-standard") or "") if shows_new_files(git) else ""
    )
    new = untracked.split("\0")[:-1]
    for status in fields:
        if (path := next(fields)) and status.startswith("R"):
            renamed[path] = next(fields)
        else:
            new.append(path)
    for path in set(missing) - renamed.keys():
        if len(namesakes := [it for it in new if PurePosixPath(it).name == PurePosixPath(path).name]) == 1:
            renamed |= {path: namesakes[0]} if is_alike(path, namesakes[0]) else {}
    return {path: renamed[path] for path in missing if path in renamed}
