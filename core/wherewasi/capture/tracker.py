"""Following one checkout for the tray: its commits, its switches, and the latest state of its work."""

import time
from collections.abc import Collection, Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.capture.editor_context import with_cursors
from wherewasi.capture.followed_tips import read_refs
from wherewasi.capture.merged_notes import retire_merged
from wherewasi.capture.read_editor import add_editor_and_shell, as_last_seen
from wherewasi.capture.save import Captured, CaptureRequest, revise_cursors, save_snapshot
from wherewasi.capture.take_snapshot import read_state_for_note
from wherewasi.editors.known_files import written_at
from wherewasi.editors.read_state import read_editor_state
from wherewasi.engine import Engine
from wherewasi.git.branch_refs import LOCAL, is_long_lived, short_name
from wherewasi.git.head import Head, read_head
from wherewasi.git.reflog import (
    BranchReflog,
    branched_off,
    committed_since,
    read_branch_reflog,
    times_entered,
)
from wherewasi.git.repository import Repository
from wherewasi.git.reread import paths_changed_since, reread_paths
from wherewasi.git.stashes import newest_stash
from wherewasi.git.state_before_switch import state_before_switch
from wherewasi.git.worktree_state import WorktreeState, read_worktree_state
from wherewasi.model import limits
from wherewasi.model.cursors import EditorView
from wherewasi.model.places import Place
from wherewasi.model.snapshots import BRANCH, CHECKOUT, COMMIT, MANUAL, REBASE
from wherewasi.projects.branch_identity import identify_place
from wherewasi.projects.from_folder import locate
from wherewasi.projects.project_identity import identify_checkout
from wherewasi.store import repositories, visits

_ABANDONED_LOCK_SECONDS = 120
_BRANCHES_CHECKED_FOR_MERGES = 10
_VISITS_CONSIDERED = 200


class Switch(Struct, frozen=True):
    """A change of branch that the tracker has noticed."""

    left: Captured | None
    """None after `git switch -c`, which is not leaving."""
    attended: bool


class Position(Struct, frozen=True):
    """The branch that the checkout is on now, and the switch that led there, if there was one."""

    place: Place
    state: str | None
    switch: Switch | None = None


class Tracker:
    """This snapshots one checkout as git changes it. It is not safe to share between threads."""

    def __init__(self, engine: Engine, root: Path) -> None:
        self._engine = engine
        found = locate(engine, root)
        self.repository = found.repository
        self.place = found.place
        self._head = found.head or read_head(self.repository)
        self._last_read: WorktreeState | None = None
        self.read_at = 0.0
        """When the last reading of the whole worktree began, by the clock that dates files."""
        self.foremost_files: Collection[str] = ()
        """The files that get room first, beside those that are open."""
        self._has_rolled = False
        self._switched_at = 0.0
        self._git_dir_written_at = 0.0
        self._view: EditorView | None = None
        self._old_stash = newest_stash(self.repository)
        self._shared_tips: Mapping[str, str] = {}
        self._config_stamp = self._read_config_stamp()

    def catch_up(self, attended: bool) -> Position:
        """Snapshot any commit or switch since the last call. Call it before `roll` and `snapshot`."""
        self._follow_config()
        self._git_dir_written_at = written_at(self.repository.git_dir)
        head, switch = read_head(self.repository), None
        if head.branch != self._head.branch or self._has_left_its_line(head):
            switch = self._follow_switch(head, attended)
        elif self._head.state == "rebase" != head.state:
            self.snapshot(CaptureRequest(REBASE, attended))  # or the card would go on showing its conflicts
        elif head.commit != self._head.commit:
            self._follow_commit(head, attended)
        self._head = head
        return Position(self.place, head.state, switch)

    @property
    def last_read(self) -> WorktreeState | None:
        return self._last_read

    def roll(self, focused_file: str | None, view: EditorView | None = None) -> None:
        """Look for changes where the user is, to have the state to save if the branch were switched now."""
        self._view = view or self._view
        last, started, paths = self._last_read, time.time(), None
        if last and last.head == self._head and not self._is_being_written():
            paths = paths_changed_since(self.repository, last)
        if last and paths == set():
            self._last_read = self._observe(last, focused_file, None)
        elif not self.reread(paths, focused_file):
            return
        self.read_at = started
        if self._last_read and not self._has_rolled:
            self._has_rolled = True
            self._set_baseline(self._last_read.fingerprint)

    def reread(self, paths: Collection[str] | None, focused_file: str | None = None) -> bool:
        """Read these paths again, or with None, the whole worktree. Return False if git was in the way."""
        if self._is_being_written():
            return False
        stash, last, started = newest_stash(self.repository), self._last_read, time.time()
        open_files = {*self.foremost_files, *filter(None, [focused_file])}
        if paths and last and last.head == self._head and _are_few(paths):
            worktree = reread_paths(self.repository, last, paths, focused_file, open_files)
            # A commit or a switch takes a lock in git's folder, which changes that folder's time.
            has_git_run = written_at(self.repository.git_dir) != self._git_dir_written_at
            is_sound = not has_git_run or read_head(self.repository) == self._head
            started = self.read_at
        else:
            worktree = read_worktree_state(self.repository, focused_file, self._head, open_files)
            is_sound = worktree.head.branch == self._head.branch
        if not is_sound or self._is_being_written():
            return False
        if last and _has_new_work(worktree, last):
            self._old_stash = stash  # what was stashed before that work is not what the user would be leaving
        self._last_read, self.read_at = self._observe(worktree, focused_file, None), started
        return True

    def snapshot(self, request: CaptureRequest) -> Captured:
        """Read the worktree, and save it."""
        started = time.time()
        if request.trigger == MANUAL:
            worktree = read_state_for_note(self.repository, request.open_file)
        else:
            worktree = read_worktree_state(
                self.repository, request.open_file, self._head, self.foremost_files
            )
        worktree = self._observe(worktree, request.open_file, request.view)
        if worktree.head.branch == self._head.branch:
            self._last_read, self.read_at = worktree, started
        return self._file(worktree, request)

    def look_again(self, captured: Captured, view: EditorView | None) -> None:
        """Update the cursors of a snapshot, since some editors write them just after losing the focus."""
        if self._last_read and captured.place.branch.id == self.place.branch.id:
            self._last_read = self._observe(self._last_read, None, view)
            revise_cursors(self._engine.store, captured.snapshot.id, self._last_read, self._engine.now())

    def retire_merged_notes(self) -> None:
        """Retire the notes of the clone's recent branches that were merged, if a shared branch has moved."""
        refs = read_refs(self._engine.store, self.repository, self.place.checkout.repository_id)
        tips = {
            it: tip
            for it, tip in refs.tips.items()
            if not it.startswith(LOCAL) or is_long_lived(short_name(it))
        }
        if tips == self._shared_tips:
            return
        with self._engine.store.reading() as connection:
            visited = visits.latest(connection, _VISITS_CONSIDERED)
            clone = {
                each.id for each in repositories.checkouts_of(connection, self.place.checkout.repository_id)
            }
        own = [
            replace(self.place, branch=branch) for checkout_id, branch, _ in visited if checkout_id in clone
        ]
        retire_merged(
            self._engine.store, self.repository, own[:_BRANCHES_CHECKED_FOR_MERGES], self._engine.now()
        )
        self._shared_tips = tips

    def _follow_config(self) -> None:
        """Read the repository's config again if it has changed.

        A new origin changes the project, and a new filter must be turned off before git is run.
        """
        if (stamp := self._read_config_stamp()) == self._config_stamp:
            return
        self.repository = Repository.at(self.repository.root)
        checkout = identify_checkout(self._engine.store, self.repository, self._engine.now())
        changed_project = checkout.project.id != self.place.checkout.project.id
        self.place = replace(self.place, checkout=checkout)
        if changed_project:
            self.place = self._identify(self._head)[0]
        self._config_stamp = stamp

    def _read_config_stamp(self) -> tuple[float, float]:
        own = self.repository.git_dir / "config.worktree"
        return written_at(self.repository.common_dir / "config"), written_at(own)

    def _has_left_its_line(self, head: Head) -> bool:
        """Say whether a detached HEAD has moved to other work, which is a switch too."""
        if not head.state == self._head.state == "detached" or head.commit == self._head.commit:
            return False
        return self._identify(head)[0].branch.id != self.place.branch.id and not committed_since(
            self.repository, self._head.commit
        )

    def _follow_commit(self, head: Head, attended: bool) -> None:
        if head.state in ("rebase", "bisect"):
            return
        if committed_since(self.repository, self._head.commit):
            worktree = read_worktree_state(self.repository, head=head)
            if worktree.head.branch == head.branch:
                self._last_read = worktree = self._observe(worktree, None, self._view)
                self.place = self._file(worktree, CaptureRequest(COMMIT, attended)).place
        else:
            # The branch may have been deleted and made again under its old name.
            self.place = self._identify(head)[0]

    def _follow_switch(self, head: Head, attended: bool) -> Switch | None:
        place, reflog = self._identify(head)
        if place.branch.id == self.place.branch.id:  # only renamed
            self.place = place
            return None
        after = read_worktree_state(self.repository, head=head)
        left, created, parent = None, self._was_just_created(reflog), self.place
        # Without the last view, since a plugin's report in it may be seconds old.
        editor = read_editor_state(self._engine.home, self.repository.root, None)
        if not editor.files and self._view and self._view.reported:
            editor = self._view.reported
        if not created:
            before = state_before_switch(self.repository, self._head, self._last_read, after, self._old_stash)
            before = with_cursors(before, editor) if attended else before
            if attended or before.edits or before.head.commit != self._head.commit:
                left = self._file(before, CaptureRequest(BRANCH, attended, leaving=attended))
        elif attended:
            with self._engine.store.writing() as connection:
                visits.record(connection, self.place, seen_at=self._engine.now(), present=False)
        self.place, self._old_stash = place, newest_stash(self.repository)
        if not created:
            self._switched_at = self._engine.now()
        if created:  # the work goes on
            after = self._observe(after, None, self._view, self._last_read)
        else:
            after = as_last_seen(self._engine, place, after, editor)
        self._last_read = after if after.head.branch == head.branch else None
        with self._engine.store.reading() as connection:
            inherited = visits.load(connection, parent).baseline if created else None
        self._set_baseline(inherited or after.fingerprint)
        if self._last_read and (created or not attended):
            self._file(after, CaptureRequest(CHECKOUT, attended, always=not attended))
        return Switch(left, attended)

    def _observe(
        self,
        worktree: WorktreeState,
        focused_file: str | None,
        view: EditorView | None,
        before: WorktreeState | None = None,
    ) -> WorktreeState:
        self._view = view or self._view
        if self._last_read and self._last_read.head.branch == worktree.head.branch:
            before = self._last_read
        if view := self._view:  # it may have been taken before the switch was known
            view = replace(view, reads=tuple(read for read in view.reads if read.at > self._switched_at))
        checkout = self.place.checkout
        return add_editor_and_shell(
            self._engine, self.repository, checkout, worktree, focused_file, view, before
        )

    def _identify(self, head: Head) -> tuple[Place, BranchReflog | None]:
        reflog = read_branch_reflog(self.repository, head.branch) if head.branch else None
        store, checkout = self._engine.store, self.place.checkout
        return identify_place(store, self.repository, checkout, head, reflog, self._engine.now()), reflog

    def _was_just_created(self, reflog: BranchReflog | None) -> bool:
        """Say whether `git switch -c` has just made this branch from the one that was being followed."""
        if reflog is None or branched_off(self.repository, reflog) != (
            self._head.branch or self._head.commit
        ):
            return False
        return times_entered(self.repository, reflog) == 1

    def _file(self, worktree: WorktreeState, request: CaptureRequest) -> Captured:
        engine = self._engine
        return save_snapshot(
            engine.store, self.repository, self.place.checkout, worktree, request, engine.now()
        )

    def _set_baseline(self, fingerprint: str) -> None:
        """Record the work that was there on first arriving, so that it does not count as new."""
        with self._engine.store.reading() as connection:
            if visits.load(connection, self.place).baseline is not None:
                return
        with self._engine.store.writing() as connection:
            visits.record(connection, self.place, baseline=fingerprint)

    def _is_being_written(self) -> bool:
        """Say whether git is writing the worktree.

        Half-way through a checkout or a stash, the files belong to neither side.
        """
        return (
            self._engine.now() - written_at(self.repository.git_dir / "index.lock") < _ABANDONED_LOCK_SECONDS
        )


def _are_few(paths: Collection[str]) -> bool:
    return len(paths) <= limits.FLOOD_FILES and sum(map(len, paths)) <= limits.COMMAND_LINE_CHARS


def _has_new_work(worktree: WorktreeState, before: WorktreeState) -> bool:
    """Say whether any patch is new. Untracked files that a stash left behind are not."""
    return not {edit.patch for edit in worktree.edits} <= {edit.patch for edit in before.edits}
