"""Changes that may have vanished from one checkout, held until it can be told how they went."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from posixpath import dirname

from msgspec.structs import replace

from wherewasi.card.recover.disk import LeftAloneError, read_text
from wherewasi.editors.known_files import written_at
from wherewasi.engine import Engine
from wherewasi.git.changed_files import Edit
from wherewasi.git.repository import Repository
from wherewasi.git.worktree_state import WorktreeState, compose_worktree_state
from wherewasi.local_history import discards
from wherewasi.local_history.discards import Discard
from wherewasi.local_history.loss_rules import Rewrite, Witness, added_lines, kind_of_loss, may_be_lost
from wherewasi.model.places import Place
from wherewasi.model.text import MINUTE, encode
from wherewasi.model.work import OVERWRITTEN
from wherewasi.store import meta, pieces

_LONGEST_HOOK_SECONDS = 5 * MINUTE
_GIT_WRITING_SECONDS = 5
_REWRITING_SECONDS = 0.5
_KEY_TO_SAVE_SECONDS = 0.5
_TEMPORARY_FILE_SECONDS = 2


@dataclass
class _Doubt:
    place: Place
    before: WorktreeState
    paths: set[str]
    at: float


class Doubts:
    """This is told of each reading, and remembers how each changed file came to be as it is."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._doubts: list[_Doubt] = []
        self._last: tuple[Place, WorktreeState] | None = None
        self._typed: set[str] = set()
        self._overwritten: set[str] = set()
        self._saved_by_key: set[str] = set()
        self._erasure = self._last_erasure()
        self._read_before_erasure: set[int] = set()

    @property
    def paths(self) -> set[str]:
        """Return the files that are in doubt."""
        return {path for doubt in self._doubts for path in doubt.paths}

    def follow(self, place: Place, latest: WorktreeState, written: Sequence[Edit], witness: Witness) -> None:
        """Take in a new reading. `written` are its edits that the last did not have."""
        self._notice_erasure()
        suspects: set[str] = set()
        if self._last:
            last_place, last = self._last
            suspects = {
                it.file.path for it in last.edits if may_be_lost(it, latest.by_path.get(it.file.path))
            }
            if suspects and last.head.state in (None, "detached"):
                self._add(last_place, last, suspects)
        written_paths = {edit.file.path for edit in written}
        self._saved_by_key -= written_paths
        self._saved_by_key |= {edit.file.path for edit in written if _was_saved_by_key(edit, latest, witness)}
        self._overwritten -= written_paths - suspects
        self._typed &= self.paths.union(latest.by_path)
        # What was there before the first reading is taken for the user's own.
        if self._last is None or (witness.is_attended and witness.is_typing):
            self._typed |= written_paths
        self._last = place, latest

    def settle(self, repository: Repository, witness: Witness) -> list[Discard]:
        """Judge each doubt, and return the work that has vanished. One that must wait for git stays."""
        self._notice_erasure()
        doubts, self._doubts = self._doubts, []
        found = []
        for doubt in doubts:
            doubt.before = self._without_forgotten(doubt.before)
            if not (kinds := self._kinds_of_loss(repository, doubt, witness)):
                continue
            is_fresh = self._engine.now() - doubt.at < _LONGEST_HOOK_SECONDS
            if is_fresh and discards.may_be_put_aside(repository.root):
                self._doubts.append(doubt)
                continue
            discard = discards.record_discard(
                self._engine, doubt.place, doubt.before, kinds, witness.is_attended
            )
            if discard:
                self._overwritten |= {path for path in discard.paths if kinds[path] == OVERWRITTEN}
                self._typed -= set(discard.paths)
                found.append(discard)
        return found

    def _add(self, place: Place, before: WorktreeState, paths: set[str]) -> None:
        """Add to the last doubt if it is of the same commit, since one reset may be seen in two readings."""
        last = self._doubts[-1] if self._doubts else None
        if last is None or last.before.head != before.head:
            self._doubts.append(_Doubt(place, before, paths, self._engine.now()))
            return
        earlier = {path: edit for path, edit in last.before.by_path.items() if path in last.paths}
        last.before = _with_edits(before, before.by_path | earlier)
        last.paths |= paths

    def _kinds_of_loss(self, repository: Repository, doubt: _Doubt, witness: Witness) -> dict[str, str]:
        before = doubt.before.by_path
        after = self._last[1].by_path if self._last else {}
        added = {path: added_lines(edit) for path, edit in after.items()}
        recovered = doubt.paths & discards.just_recovered(self._engine, doubt.place)
        self._overwritten -= recovered
        kinds = {}
        for path in (doubt.paths - recovered) & before.keys():
            try:
                text = read_text(repository.root, path)
            except LeftAloneError:
                continue
            is_short_lived = doubt.at - before[path].modified_at < _TEMPORARY_FILE_SECONDS
            if text is None and before[path].file.is_new and is_short_lived and path not in self._typed:
                continue
            rewrite = Rewrite(
                before=before[path],
                after=after.get(path),
                text=text,
                added_elsewhere=[lines for other, lines in added.items() if other != path],
                is_by_git=_was_written_by_git(repository, path, witness),
                is_saved_by_key=path in self._saved_by_key,
                was_typed=path in self._typed,
                was_overwritten=path in self._overwritten,
            )
            if kind := kind_of_loss(rewrite, witness):
                kinds[path] = kind
        return kinds

    def _notice_erasure(self) -> None:
        """Note which patches were read before a `forget`, since they may hold what was forgotten."""
        if (erasure := self._last_erasure()) != self._erasure:
            states = [doubt.before for doubt in self._doubts] + ([self._last[1]] if self._last else [])
            self._read_before_erasure = {hash(edit.patch) for state in states for edit in state.edits}
            self._erasure = erasure

    def _without_forgotten(self, worktree: WorktreeState) -> WorktreeState:
        """Leave out each patch that a `forget` has erased from the store, or a snapshot would put it back."""
        with self._engine.store.reading() as connection:
            kept = {
                path: edit
                for path, edit in worktree.by_path.items()
                if hash(edit.patch) not in self._read_before_erasure
                or pieces.has(connection, encode(edit.patch))
            }
        return worktree if len(kept) == len(worktree.edits) else _with_edits(worktree, kept)

    def _last_erasure(self) -> str | None:
        with self._engine.store.reading() as connection:
            return meta.read(connection, meta.VERSIONS_ERASED)


def _was_written_by_git(repository: Repository, path: str, witness: Witness) -> bool:
    """Go by two signs: git deletes a file just before writing it, and then frees a lock in its folder."""
    saved_at = written_at(repository.root / path)
    gap = written_at(repository.git_dir) - saved_at
    if dirname(path) in witness.watched_folders:
        return witness.deleted_at.get(path, 0) >= saved_at - _REWRITING_SECONDS and gap >= 0
    return 0 <= gap < _GIT_WRITING_SECONDS


def _was_saved_by_key(edit: Edit, worktree: WorktreeState, witness: Witness) -> bool:
    """Say whether a file was written while it was in front in the editor, and straight after a key."""
    position = worktree.editor_context.positions.get(edit.file.path)
    is_in_front = edit.file.path == witness.focused_file or (position is not None and position.tab == 0)
    return witness.is_attended and is_in_front and witness.input_at >= edit.modified_at - _KEY_TO_SAVE_SECONDS


def _with_edits(worktree: WorktreeState, edits: Mapping[str, Edit]) -> WorktreeState:
    composed = compose_worktree_state(worktree.head, worktree.reflog, edits.values())
    return replace(composed, editor_context=worktree.editor_context)
