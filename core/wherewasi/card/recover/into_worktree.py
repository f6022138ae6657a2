"""Putting a snapshot's uncommitted changes back into the worktree, in a way that can be undone."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from wherewasi.capture.save import CaptureRequest, save_snapshot
from wherewasi.card.recover.disk import LeftAloneError, digest_of, read_text, replace_file
from wherewasi.card.recover.patch_or_branch import (
    LostWork,
    Recovered,
    patch_of,
    require_changes,
    unlisted_files,
)
from wherewasi.card.recover.plan import Plan, Planner, Step
from wherewasi.card.recover.present import PresentFile, read_present
from wherewasi.card.recover.saved_files import Loss, SavedFile, SavedWork, files_at, read_saved_work
from wherewasi.engine import Engine
from wherewasi.git.changed_files import fold_floods
from wherewasi.git.diffs import Comparison
from wherewasi.git.new_commits import paths_changed_by
from wherewasi.git.own_commits import diverged
from wherewasi.git.scratch import Scratch, scratch_space
from wherewasi.git.status import list_between, list_worktree
from wherewasi.git.uncommitted_work import read_edits
from wherewasi.git.worktree_state import WorktreeState, compose_worktree_state, read_worktree_state
from wherewasi.git.worktrees import new_paths
from wherewasi.model.errors import InvalidError
from wherewasi.model.ids import short_id
from wherewasi.model.snapshots import RECOVER, VERSION, RecoveredFile, Snapshot
from wherewasi.model.work import OVERWRITTEN
from wherewasi.projects.from_folder import CheckoutContext, locate
from wherewasi.system.paths import stays_inside


def into_worktree(engine: Engine, folder: Path, lost: LostWork) -> Recovered:
    """Merge each saved file with the one in the checkout around `folder`, after a snapshot of that.

    If the snapshot has no changes that are missing, the commits that its branch has lost come back.
    """
    here = locate(engine, folder)
    if lost.snapshot.recovered:
        return _merge_into(engine, here, lost)
    undone = None if lost.snapshot.trigger == VERSION else _as_undone_commits(here, lost)
    if undone and not lost.snapshot.totals.files:
        return _merge_into(engine, here, undone)
    require_changes(lost)
    recovered = _merge_into(engine, here, lost)
    return (
        _merge_into(engine, here, undone)
        if undone and not recovered.files and not recovered.losses
        else recovered
    )


def _merge_into(engine: Engine, here: CheckoutContext, lost: LostWork) -> Recovered:
    snapshot = lost.snapshot
    repository = here.repository
    has_its_commit = bool(snapshot.commit and repository.has_commit(snapshot.commit))
    if here.place.checkout.project.id != snapshot.project_id and not has_its_commit:
        raise InvalidError("That snapshot is of another project.", "Run this in that project's repository.")
    commit = snapshot.commit if has_its_commit else None
    with scratch_space(repository) as scratch:
        work = read_saved_work(scratch, commit, snapshot.files, lost.diff)
        to_undo = _files_to_undo(here, snapshot)
        if to_undo:
            work = _as_before_the_recover(scratch, snapshot, work)
        work = _without_half_moves(snapshot, work)
        renamed = {} if lost.replaces else _renamed_since(here, commit, work.files)
        paths = {path for file in work.files for path in (file.path, file.old_path) if path}
        paths |= set(renamed.values())
        now = read_worktree_state(repository, open_files=paths)
        present = read_present(scratch, now, paths)
        replaced = paths if lost.replaces else _still_overwritten(snapshot, work, present)
        plan = Planner(scratch, present, renamed, to_undo, replaced).plan(work.files)
        undo = _snapshot_before(engine, here, now, plan, present) if plan.steps else None
        done, failed = _carry_out(repository.root, plan, present)
        patch = patch_of(scratch, done)
    losses = work.losses + [_with_remedy(loss, snapshot) for loss in plan.left_alone + failed]
    losses += [Loss(file.path, remark) for file in done + plan.already_there for remark in file.masks]
    return Recovered(
        files=[renamed.get(file.path, file.path) for file in done],
        patch=patch,
        losses=losses if to_undo else losses + unlisted_files(snapshot),
        already_there=[file.path for file in plan.already_there if not file.masks],
        undo=undo,
    )


def _as_undone_commits(here: CheckoutContext, lost: LostWork) -> LostWork | None:
    """Return the commits that the snapshot's branch has lost since, as changes, if it is checked out here."""
    snapshot, repository = lost.snapshot, here.repository
    if (
        snapshot.branch_id != here.place.branch.id
        or not here.head
        or not here.head.commit
        or not snapshot.commit
    ):
        return None
    fork = repository.git.probe("merge-base", snapshot.commit, here.head.commit)
    if fork is None or fork == snapshot.commit:
        return None
    paths = set(
        paths_changed_by(
            repository, diverged(repository, None, snapshot.commit, here.head.commit, (), ()).lost
        )
    )
    if not (
        listed := [file for file in list_between(repository, fork, snapshot.commit) if file.path in paths]
    ):
        return None
    edits = read_edits(Comparison(repository, fork, snapshot.commit), listed)
    undone = compose_worktree_state(here.head, None, fold_floods(edits))
    files = tuple(edit.file for edit in undone.edits)
    as_changes = replace(
        lost, snapshot=replace(snapshot, commit=fork, files=files, totals=undone.totals), diff=undone.diff
    ).only(lost.chosen)
    return as_changes if as_changes.snapshot.files else None


def _still_overwritten(snapshot: Snapshot, work: SavedWork, present: Mapping[str, PresentFile]) -> set[str]:
    """Return the files that were overwritten and were not committed since, as that accepts the overwrite."""
    overwritten = {file.path for file in snapshot.files if file.lost == OVERWRITTEN}
    return {
        file.path
        for file in work.files
        if file.path in overwritten and (now := present[file.path].stored) and now.base == file.base
    }


def _files_to_undo(here: CheckoutContext, snapshot: Snapshot) -> dict[str, RecoveredFile]:
    """Return what a recover changed after this snapshot. If a reset has taken it all, nothing is to undo."""
    recovered = {file.path: file for file in snapshot.recovered}
    for path, file in recovered.items():
        with suppress(LeftAloneError):
            if stays_inside(path) and digest_of(read_text(here.repository.root, path)) == file.digest:
                return recovered
    changed = {file.path for file in list_worktree(here.repository)} if recovered else set()
    return recovered if changed & recovered.keys() else {}


def _as_before_the_recover(scratch: Scratch, snapshot: Snapshot, work: SavedWork) -> SavedWork:
    """Return only the files that a recover changed, as they were before it."""
    if snapshot.commit and not scratch.repository.has_commit(snapshot.commit):
        raise InvalidError("That recover was done in another clone.", "Undo it there.")
    endings = {file.path: file.crlf for file in snapshot.recovered}
    before = SavedWork()
    for path, file in files_at(scratch, snapshot.commit, work, sorted(endings)).items():
        if isinstance(file, Loss):
            before.losses.append(file)
        else:
            before.files.append(replace(file, old_path=None, crlf=endings[path]))
    return before


def _without_half_moves(snapshot: Snapshot, work: SavedWork) -> SavedWork:
    """Delete no file that may only have been moved, to a place whose content the snapshot lacks."""
    unsaved = {loss.path for loss in work.losses} | {file.path for file in work.files if file.is_cut}
    stems = {PurePosixPath(file.path).stem for file in snapshot.files if file.is_new and file.path in unsaved}
    is_list_cut = bool(unlisted_files(snapshot)) and not snapshot.recovered
    kept = SavedWork(losses=list(work.losses))
    for file in work.files:
        if file.saved is None and (is_list_cut or PurePosixPath(file.path).stem in stems):
            kept.losses.append(
                Loss(file.path, "not deleted, as it may have moved to a file that was not saved")
            )
        else:
            kept.files.append(file)
    return kept


def _renamed_since(here: CheckoutContext, commit: str | None, files: Sequence[SavedFile]) -> dict[str, str]:
    root = here.repository.root
    edited = [file.path for file in files if file.base and file.saved not in (None, file.base)]
    if not (missing := [path for path in edited if not os.path.lexists(root / path)]):
        return {}
    renamed = new_paths(here.repository, commit, missing, is_alike=lambda _old, _new: False)
    taken = {file.path for file in files}
    return {old: new for old, new in renamed.items() if new not in taken}


def _snapshot_before(
    engine: Engine, here: CheckoutContext, now: WorktreeState, plan: Plan, present: Mapping[str, PresentFile]
) -> str:
    recovered = []
    for step in plan.steps:
        written = step.content.text if step.content else None
        recovered.append(RecoveredFile(step.path, digest_of(written), present[step.path].crlf))
        if step.then_delete:
            recovered.append(RecoveredFile(step.then_delete, None, present[step.then_delete].crlf))
    # Unattended, so that the card goes on showing the work that is coming back.
    request = CaptureRequest(RECOVER, attended=False, always=True, recovered=tuple(recovered))
    return save_snapshot(
        engine.store, here.repository, here.place.checkout, now, request, engine.now()
    ).snapshot.id


def _carry_out(
    root: Path, plan: Plan, present: Mapping[str, PresentFile]
) -> tuple[list[SavedFile], list[Loss]]:
    """Return the files that came back, and those that could not be written."""
    done, failed = [], []
    # Deletions go first, since a file may give way to a folder of its name, or a folder to a file.
    for step in sorted(plan.steps, key=lambda each: each.content is not None):
        try:
            _take_step(root, step, present)
        except LeftAloneError as error:
            failed.append(Loss(step.path, str(error)))
        else:
            done.append(step.source)
    return sorted(done, key=lambda file: file.path), failed


def _take_step(root: Path, step: Step, present: Mapping[str, PresentFile]) -> None:
    replace_file(root, step.path, present[step.path].text, step.content, step.new_mode)
    if old := step.then_delete:
        replace_file(root, old, present[old].text, None, new_mode=False)


def _with_remedy(loss: Loss, snapshot: Snapshot) -> Loss:
    remedy = f"`wherewasi recover {short_id(snapshot.id)} --branch NAME` commits the saved version"
    return replace(loss, reason=f"left alone, since {loss.reason}; {remedy}")
