"""Bringing a worktree's state up to date for a few files, without git looking at the rest."""

from collections.abc import Collection

from msgspec.structs import replace

from wherewasi.git.changed_files import fold_floods
from wherewasi.git.diffs import Comparison
from wherewasi.git.repository import Repository
from wherewasi.git.stamps import written_files
from wherewasi.git.status import list_worktree, shows_new_files
from wherewasi.git.uncommitted_work import read_edits
from wherewasi.git.worktree_state import WorktreeState, compose_worktree_state


def reread_paths(
    repository: Repository,
    worktree: WorktreeState,
    paths: Collection[str],
    focused_file: str | None,
    open_files: Collection[str],
) -> WorktreeState:
    """Read these files or folders again. The head is taken to be the same."""
    folders = tuple(f"{path}/" for path in paths)
    kept = []
    asked = set(paths)
    for edit in worktree.edits:
        names = {edit.file.path, edit.file.old_path or edit.file.path}
        if any(name in paths or name.startswith(folders) for name in names):
            asked |= names  # git sees a rename only if it is asked about both names
        else:
            kept.append(edit)
    comparison = Comparison(repository, worktree.head.commit)
    read = fold_floods(read_edits(comparison, list_worktree(repository, sorted(asked)), open_files))
    floods = tuple(edit.file.path for edit in kept if edit.file.count)
    new = [
        edit for edit in read if edit.is_open or not (edit.file.is_new and edit.file.path.startswith(floods))
    ]
    return compose_worktree_state(worktree.head, worktree.reflog, [*kept, *new], focused_file)


def paths_changed_since(repository: Repository, worktree: WorktreeState) -> set[str] | None:
    """Return the paths that `git status` or their times show to be different now.

    Return None if the state does not list every file, so that this cannot be told.
    """
    if worktree.totals.files != len(worktree.edits):
        return None
    before = {(it.file.path, it.file.status, it.file.old_path) for it in worktree.edits}
    listed = {(it.path, it.status, it.old_path) for it in list_worktree(repository)}
    stamps = {edit.file.path: edit.stamp for edit in worktree.edits}
    relisted = {name for path, _, old_path in before ^ listed for name in (path, old_path) if name}
    return relisted.union(written_files(repository.root, stamps))


def hidden_among(repository: Repository, paths: Collection[str]) -> set[str]:
    """Return those of the files and folders that `git status` never shows, such as ignored ones."""
    git = repository.git
    if not paths:
        return set()
    if not shows_new_files(git):
        tracked = "\0" + git.read("ls-files", "-z", "--", *paths)
        return {path for path in paths if f"\0{path}\0" not in tracked and f"\0{path}/" not in tracked}
    # This command takes paths as they are, and refuses to be told so.
    git = replace(git, environment={"GIT_LITERAL_PATHSPECS": "0"})
    ignored = git.probe("check-ignore", "--", *(f"./{path}" for path in paths)) or ""
    return {line.removeprefix("./") for line in ignored.split("\n")}.intersection(paths)
