"""Finding the files in submodules that a switch would overwrite.

With `submodule.recurse` git checks the submodules out too, and there it ignores `--no-overwrite-ignore`.
"""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from wherewasi.git.repository import Repository

_SUBMODULE_MODE = "160000"


def overwritten_in_submodules(repository: Repository, branch: str) -> list[Path]:
    """List the untracked and ignored files in submodules that `git switch BRANCH` would overwrite."""
    setting = repository.git.run_as_user("config", "--type=bool", "submodule.recurse")
    if setting.output.strip() != "true":
        return []
    return [file for commit in _commits_named(repository, branch) for file in _below(repository, commit)]


def _commits_named(repository: Repository, branch: str) -> list[str]:
    """Return the branch's commit. If only remotes have that name, return each of theirs."""
    reference = "@{-1}" if branch == "-" else f"refs/heads/{branch}"
    if commit := repository.git.probe("rev-parse", "--verify", "--quiet", reference):
        return [commit]
    return repository.git.read("for-each-ref", "--format=%(objectname)", f"refs/remotes/*/{branch}").split()


def _below(repository: Repository, commit: str) -> Iterator[Path]:
    for path, mode, inner_commit in _changes(repository, commit):
        folder = repository.root / path
        if mode == _SUBMODULE_MODE and (folder / ".git").exists():
            submodule = Repository.at(folder)
            yield from _in_the_way(submodule, inner_commit)
            yield from _below(submodule, inner_commit)


def _in_the_way(repository: Repository, commit: str) -> list[Path]:
    """Find what a new file would replace. A folder may stand in its place, or a file in its folder's."""
    changes = _changes(repository, commit)
    files = {PurePosixPath(path) for path, mode, _ in changes if mode != _SUBMODULE_MODE}
    needed_folders = {folder for path in files for folder in path.parents}
    untracked = repository.git.read("ls-files", "--others", "-z").split("\0")
    return [
        repository.root / path
        for path in map(PurePosixPath, filter(None, untracked))
        if path in files or path in needed_folders or not files.isdisjoint(path.parents)
    ]


def _changes(repository: Repository, commit: str) -> Iterator[tuple[str, str, str]]:
    """Yield the path, mode and object of each thing that a checkout of `commit` would write."""
    options = ("-r", "-z", "--no-renames", "--diff-filter=d", "--ignore-submodules=none")
    # A commit that has not been fetched gives nothing here, and git will refuse it too.
    fields = (repository.git.probe("diff-tree", *options, "HEAD", commit, "--") or "").split("\0")
    for description, path in zip(fields[::2], fields[1::2], strict=False):
        _, mode, _, object_id, _ = description.split()
        yield path, mode, object_id
