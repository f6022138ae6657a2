"""Keeping one checkout's local history: a version of each save, and a snapshot of work that vanishes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from posixpath import dirname

from wherewasi.capture.tracker import Tracker
from wherewasi.capture.versions import keep_versions
from wherewasi.card.recover.disk import LeftAloneError, read_text
from wherewasi.editors.known_files import written_at
from wherewasi.engine import Engine
from wherewasi.git.changed_files import Edit, is_editors_own
from wherewasi.git.reread import hidden_among
from wherewasi.git.stamps import Stamp
from wherewasi.git.worktree_state import WorktreeState, compose_worktree_state
from wherewasi.local_history import discards
from wherewasi.local_history.discards import Discard
from wherewasi.local_history.loss_rules import Rewrite, Witness, kind_of_loss, may_be_lost
from wherewasi.local_history.sweep import list_tracked
from wherewasi.model import limits
from wherewasi.model.data_files import could_be_data
from wherewasi.model.places import Place
from wherewasi.model.text import MINUTE, encode
from wherewasi.model.work import OVERWRITTEN
from wherewasi.store import meta, pieces

_REMEMBERED_HIDDEN = 2_000
_LONGEST_HOOK_SECONDS = 5 * MINUTE
_GIT_WRITING_SECONDS = 5
_REWRITING_SECONDS = 0.5
_KEY_TO_SAVE_SECONDS = 0.5
_TEMPORARY_FILE_SECONDS = 2


@dataclass(frozen=True)
class InPlay:
    """What is worth watching in a checkout, as of its last reading."""

    files: tuple[str, ...] = ()
    """Those that are open or changed, the likeliest to be saved first."""
    stamps: Mapping[str, Stamp] = field(default_factory=dict)
    """Of the changed ones."""
    unread: frozenset[str] = frozenset()
    """Files and folders that no version is made of, such as ignored ones and logs."""
    tracked: bytes | None = None
    read_at: float = 0
    """When the whole worktree was last read."""
    has_new_versions: bool = False
    has_doubts: bool = False
    """Some work may have vanished, and `settle` will tell."""

    def is_worth_reading(self, path: str) -> bool:
        if is_editors_own(path):
            return False
        if path in self.stamps:
            return True
        while path and path not in self.unread:
            path = dirname(path)
        return not path


@dataclass
class _Doubt:
    place: Place
    before: WorktreeState
    paths: set[str]
    at: float


class Keeper:
    """This follows each reading that a tracker makes, on the tracker's thread."""

    def __init__(self, engine: Engine, tracker: Tracker) -> None:
        self._engine, self.tracker = engine, tracker
        self._known: WorktreeState | None = None
        self._place = tracker.place
        self._doubts: list[_Doubt] = []
        self._typed: set[str] = set()
        self._overwritten: set[str] = set()
        self._saved_by_key: set[str] = set()
        self._hidden: set[str] = set()
        self._tracked: bytes | None = None
        self._listed_for: tuple[float, float] | None = None
        self._erasure = self._last_erasure()
        self._read_before_erasure: set[int] = set()

    def read(self, paths: Collection[str] | None, focused_file: str | None) -> bool:
        """Have the tracker read these paths, or all. Return False if git was in the way."""
        if not self.tracker.reread(paths, focused_file):
            return False
        if len(self._hidden) > _REMEMBERED_HIDDEN or any(path.endswith(".gitignore") for path in paths or ()):
            self._hidden = set()
        if paths and len(paths) <= limits.FLOOD_FILES:
            unlisted = set(paths) - _by_path(self.tracker.last_read).keys()
            self._hidden |= hidden_among(self.tracker.repository, unlisted)
        return True

    def follow(self, witness: Witness) -> InPlay:
        """Store a version of each file that the tracker found changed, and note those that may be lost."""
        self._notice_erasure()
        latest, kept = self.tracker.last_read, []
        if latest and latest is not self._known:
            kept = self._take(latest, witness)
        changed = _by_path(self._known)
        self._hidden -= {*changed, *map(dirname, changed)}
        if not witness.is_attended:
            self._list_tracked_files()
        return self._in_play(changed, has_new_versions=bool(kept))

    def settle(self, witness: Witness) -> list[Discard]:
        """Judge the work that may have vanished, and return what has. A doubt may have to wait for git."""
        self._notice_erasure()
        doubts, self._doubts = self._doubts, []
        found = []
        for doubt in doubts:
            doubt.before = self._without_forgotten(doubt.before)
            if not (kinds := self._kinds_of_loss(doubt, witness)):
                continue
            is_fresh = self._engine.now() - doubt.at < _LONGEST_HOOK_SECONDS
            if is_fresh and discards.may_be_put_aside(doubt.place.checkout.path):
                self._doubts.append(doubt)
            elif discard := discards.record_discard(
                self._engine, doubt.place, doubt.before, kinds, witness.is_attended
            ):
                self._overwritten |= {path for path in discard.paths if kinds[path] == OVERWRITTEN}
                self._typed -= set(discard.paths)
                found.append(discard)
        return found

    @property
    def has_doubts(self) -> bool:
        return bool(self._doubts)

    def _take(self, latest: WorktreeState, witness: Witness) -> list[str]:
        before, after = _by_path(self._known), _by_path(latest)
        written = [it for path, it in after.items() if path not in before or it.patch != before[path].patch]
        kept = keep_versions(self._engine, self.tracker.place, latest.head.commit, written)
        suspects = {path for path, edit in before.items() if may_be_lost(edit, after.get(path))}
        if self._known and suspects and self._known.head.state in (None, "detached"):
            self._doubt(self._known, suspects)
        self._saved_by_key = (self._saved_by_key - {it.file.path for it in written}) | {
            it.file.path for it in written if _was_saved_by_key(it, latest, witness)
        }
        self._overwritten -= {edit.file.path for edit in written} - suspects
        self._typed &= {*after, *(path for doubt in self._doubts for path in doubt.paths)}
        if self._known is None or (witness.is_attended and witness.is_typing):
            self._typed |= {edit.file.path for edit in written}
        # So that a build which rewrites everything cannot crowd them out of a reading.
        foremost = dict.fromkeys(path for path in (*kept, *self.tracker.foremost_files) if path in after)
        self.tracker.foremost_files = tuple(foremost)[: limits.FLOOD_FILES]
        self._known, self._place = latest, self.tracker.place
        return kept

    def _doubt(self, before: WorktreeState, paths: set[str]) -> None:
        """Add to the last doubt if it is of the same commit, since one reset may be seen in two readings."""
        last = self._doubts[-1] if self._doubts else None
        if last is None or last.before.head != before.head:
            self._doubts.append(_Doubt(self._place, before, paths, self._engine.now()))
            return
        earlier = {path: edit for path, edit in _by_path(last.before).items() if path in last.paths}
        last.before = _with_edits(before, _by_path(before) | earlier)
        last.paths |= paths

    def _kinds_of_loss(self, doubt: _Doubt, witness: Witness) -> dict[str, str]:
        root, after, before = doubt.place.checkout.path, _by_path(self._known), _by_path(doubt.before)
        recovered = doubt.paths & discards.just_recovered(self._engine, doubt.place)
        self._overwritten -= recovered
        kinds = {}
        for path in (doubt.paths - recovered) & before.keys():
            try:
                text = read_text(root, path)
            except LeftAloneError:
                continue
            is_short_lived = doubt.at - before[path].modified_at < _TEMPORARY_FILE_SECONDS
            if text is None and before[path].file.is_new and is_short_lived and path not in self._typed:
                continue
            rewrite = Rewrite(
                before=before[path],
                after=after.get(path),
                text=text,
                is_by_git=self._was_written_by_git(path, witness),
                was_typed=path in self._typed,
                is_saved_by_key=path in self._saved_by_key,
                others=[edit for other, edit in after.items() if other != path],
                was_overwritten=path in self._overwritten,
            )
            if kind := kind_of_loss(rewrite, witness):
                kinds[path] = kind
        return kinds

    def _was_written_by_git(self, path: str, witness: Witness) -> bool:
        """Go by two signs: git deletes a file before writing it, and then lets go of a lock in its folder."""
        repository = self.tracker.repository
        saved_at = written_at(repository.root / path)
        gap = written_at(repository.git_dir) - saved_at
        if dirname(path) in witness.watched_folders:
            return witness.deleted_at.get(path, 0) >= saved_at - _REWRITING_SECONDS and gap >= 0
        return 0 <= gap < _GIT_WRITING_SECONDS

    def _notice_erasure(self) -> None:
        """Note which patches were read before a `forget`, since they may hold what was forgotten."""
        if (erasure := self._last_erasure()) != self._erasure:
            states = (self._known, *(doubt.before for doubt in self._doubts))
            self._read_before_erasure = {
                hash(it.patch) for state in states for it in _by_path(state).values()
            }
            self._erasure = erasure

    def _without_forgotten(self, worktree: WorktreeState) -> WorktreeState:
        """Leave out each patch that a `forget` has erased from the store, or a snapshot would put it back."""
        with self._engine.store.reading() as connection:
            kept = {
                path: edit
                for path, edit in _by_path(worktree).items()
                if hash(edit.patch) not in self._read_before_erasure
                or pieces.has(connection, encode(edit.patch))
            }
        return worktree if len(kept) == len(worktree.edits) else _with_edits(worktree, kept)

    def _last_erasure(self) -> str | None:
        with self._engine.store.reading() as connection:
            return meta.read(connection, meta.VERSIONS_ERASED)

    def _list_tracked_files(self) -> None:
        listed_for = (written_at(self.tracker.repository.git_dir / "index"), self.tracker.read_at)
        if self._known and listed_for != self._listed_for:
            self._tracked, self._listed_for = list_tracked(self.tracker.repository), listed_for

    def _in_play(self, changed: Mapping[str, Edit], has_new_versions: bool) -> InPlay:
        positions = self._known.editor_context.positions if self._known else {}
        open_files = [path for path, position in positions.items() if position.tab is not None]
        unread = {path.removesuffix("/") for path, edit in changed.items() if _stays_unread(edit)}
        doubted = (path for doubt in self._doubts for path in doubt.paths)
        likeliest = (*self.tracker.foremost_files, *open_files, *changed, *doubted)
        files = tuple(dict.fromkeys(path for path in likeliest if path.removesuffix("/") not in unread))[
            : limits.FILES_IN_PLAY
        ]
        return InPlay(
            files=files,
            stamps={path: changed[path].stamp for path in files if path in changed},
            unread=frozenset(unread | self._hidden),
            tracked=self._tracked,
            read_at=self.tracker.read_at,
            has_new_versions=has_new_versions,
            has_doubts=self.has_doubts,
        )


def _was_saved_by_key(edit: Edit, worktree: WorktreeState, witness: Witness) -> bool:
    """Say whether a file was written while it was in front in the editor, and straight after a key."""
    position = worktree.editor_context.positions.get(edit.file.path)
    is_in_front = edit.file.path == witness.focused_file or (position is not None and position.tab == 0)
    return witness.is_attended and is_in_front and witness.input_at >= edit.modified_at - _KEY_TO_SAVE_SECONDS


def _stays_unread(edit: Edit) -> bool:
    """Say whether saving a file again is no reason to look. Source code that is binary now may be mended."""
    if edit.file.left_out in ("binary", "data"):
        return could_be_data(edit.file.path)
    return edit.file.is_name_only


def _by_path(worktree: WorktreeState | None) -> dict[str, Edit]:
    return {edit.file.path: edit for edit in worktree.edits} if worktree else {}


def _with_edits(worktree: WorktreeState, edits: Mapping[str, Edit]) -> WorktreeState:
    composed = compose_worktree_state(worktree.head, worktree.reflog, edits.values())
    return replace(composed, editor_context=worktree.editor_context)
