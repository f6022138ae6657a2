"""Keeping one checkout's local history: a version of each save, and a snapshot of work that vanishes."""

from collections.abc import Collection
from posixpath import dirname

from wherewasi.capture.tracker import Tracker
from wherewasi.capture.versions import keep_versions
from wherewasi.editors.known_files import written_at
from wherewasi.engine import Engine
from wherewasi.git.changed_files import Edit
from wherewasi.git.reread import hidden_among
from wherewasi.git.worktree_state import WorktreeState
from wherewasi.local_history.discards import Discard
from wherewasi.local_history.doubts import Doubts
from wherewasi.local_history.in_play import InPlay, stays_unread
from wherewasi.local_history.loss_rules import Witness
from wherewasi.local_history.sweep import list_tracked
from wherewasi.model import limits

_REMEMBERED_HIDDEN = 2_000


class Keeper:
    """This follows each reading that a tracker makes, on the tracker's thread."""

    def __init__(self, engine: Engine, tracker: Tracker) -> None:
        self._engine, self.tracker = engine, tracker
        self._known: WorktreeState | None = None
        self._doubts = Doubts(engine)
        self._hidden: set[str] = set()
        self._tracked: bytes | None = None
        self._listed_for: tuple[float, float] | None = None

    @property
    def has_doubts(self) -> bool:
        return bool(self._doubts.paths)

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
        latest, kept = self.tracker.last_read, []
        if latest and latest is not self._known:
            kept = self._take(latest, witness)
        changed = _by_path(self._known)
        self._hidden -= {*changed, *map(dirname, changed)}
        if not witness.is_attended:
            self._list_files_to_sweep()
        return self._in_play(has_new_versions=bool(kept))

    def settle(self, witness: Witness) -> list[Discard]:
        """Judge the work that may have vanished, and return what has."""
        return self._doubts.settle(self.tracker.repository, witness)

    def _take(self, latest: WorktreeState, witness: Witness) -> list[str]:
        """Take in a new reading, and return the files that have a new version."""
        patches = {path: edit.patch for path, edit in _by_path(self._known).items()}
        written = [edit for edit in latest.edits if edit.patch != patches.get(edit.file.path)]
        kept = keep_versions(self._engine, self.tracker.place, latest.head.commit, written)
        self._doubts.follow(self.tracker.place, latest, written, witness)
        # So that a build which rewrites everything cannot crowd them out of a reading.
        foremost = dict.fromkeys(it for it in (*kept, *self.tracker.foremost_files) if it in latest.by_path)
        self.tracker.foremost_files = tuple(foremost)[: limits.FLOOD_FILES]
        self._known = latest
        return kept

    def _list_files_to_sweep(self) -> None:
        listed_for = (written_at(self.tracker.repository.git_dir / "index"), self.tracker.read_at)
        if self._known and listed_for != self._listed_for:
            self._tracked, self._listed_for = list_tracked(self.tracker.repository), listed_for

    def _in_play(self, has_new_versions: bool) -> InPlay:
        changed = _by_path(self._known)
        positions = self._known.editor_context.positions if self._known else {}
        open_files = [path for path, position in positions.items() if position.tab is not None]
        unread = {path for path, edit in changed.items() if stays_unread(edit)}
        likeliest = dict.fromkeys((*self.tracker.foremost_files, *open_files, *changed, *self._doubts.paths))
        files = [path for path in likeliest if path not in unread][: limits.FILES_IN_PLAY]
        return InPlay(
            files=tuple(files),
            stamps={path: changed[path].stamp for path in files if path in changed},
            unread=frozenset({path.removesuffix("/") for path in unread} | self._hidden),
            tracked=self._tracked,
            read_at=self.tracker.read_at,
            has_new_versions=has_new_versions,
            has_doubts=self.has_doubts,
        )


def _by_path(worktree: WorktreeState | None) -> dict[str, Edit]:
    return worktree.by_path if worktree else {}
