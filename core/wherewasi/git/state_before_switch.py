"""Working out what a branch's worktree held just before a switch, which git only shows afterwards."""

from msgspec.structs import replace

from wherewasi.git.changed_files import Edit
from wherewasi.git.head import Head, describe_commit
from wherewasi.git.reflog import read_branch_reflog, read_reflog
from wherewasi.git.repository import Repository
from wherewasi.git.stashes import list_stashes
from wherewasi.git.uncommitted_work import read_stashed_edits
from wherewasi.git.worktree_state import WorktreeState, compose_worktree_state

_STASHES = 5


def state_before_switch(
    repository: Repository,
    left: Head,
    last_read: WorktreeState | None,
    after: WorktreeState,
    old_stash: str | None,
) -> WorktreeState:
    """Correct the last state that was read with the branch's tip, a new stash, and the edits that came
    across.

    `old_stash` is the newest stash from before this stay on the branch; it and older ones say nothing of it.
    """
    commit, subject = (
        describe_commit(repository, f"refs/heads/{left.branch}") if left.branch else (None, None)
    )
    head = Head(
        left.branch, commit or left.commit, subject or left.subject, None if left.branch else "detached"
    )
    # A commit since it was read has taken its edits with it.
    seen = last_read if last_read and last_read.head.commit == head.commit else None
    edits = {edit.file.path: edit for edit in seen.edits} if seen else {}
    switched_at = _switch_time(repository)
    carried = [edit for edit in after.edits if edit.modified_at <= switched_at]
    newer = [edit for edit in _stashed(repository, head, old_stash) + carried if _differs(edit, edits)]
    reflog = read_branch_reflog(repository, left.branch) if left.branch else None
    if seen and not newer:
        return replace(seen, head=head, reflog=reflog, was_left=True)
    edits |= {edit.file.path: replace(edit, modified_at=edit.modified_at or switched_at) for edit in newer}
    worktree = replace(compose_worktree_state(head, reflog, edits.values()), was_left=True)
    return replace(worktree, editor_context=last_read.editor_context) if last_read else worktree


def _differs(edit: Edit, known: dict[str, Edit]) -> bool:
    """Compare by hunks alone, since the lines above them name blobs, which a worktree's diff may lack."""
    other = known.get(edit.file.path)
    return other is None or other.patch.partition("\n@@")[2] != edit.patch.partition("\n@@")[2]


def _stashed(repository: Repository, left: Head, old_stash: str | None) -> list[Edit]:
    for stash in list_stashes(repository, _STASHES):
        if stash.commit == old_stash:
            break
        if stash.branch == left.branch and stash.parents[0] == left.commit:
            return read_stashed_edits(repository, stash.commit, stash.parents)
    return []


def _switch_time(repository: Repository) -> float:
    """Return when the switch was made.

    Files written later are the new branch's work, such as a stash popped there.
    """
    if not (repository.git_dir / "reftable").is_dir():
        return (repository.git_dir / "HEAD").stat().st_mtime
    return next((entry.at for entry in read_reflog(repository, "HEAD", most=1)), 0)
