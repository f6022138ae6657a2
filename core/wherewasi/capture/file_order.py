"""What a snapshot puts first: the file in front, then the trail from its end, then the rest."""

from dataclasses import dataclass, replace

from wherewasi.git.worktree_state import WorktreeState
from wherewasi.model.patches import edit_at, main_edit, snippet
from wherewasi.model.snapshots import ChangedFile, SnippetLine
from wherewasi.model.text import HOUR

# A title is only a hint, so a file known by it alone does not go before the edits.
_TITLED_PLACE = 2


@dataclass(frozen=True)
class LastEdit:
    """The edit that the card quotes, and the function that it is in."""

    path: str | None = None
    snippet: tuple[SnippetLine, ...] = ()
    symbol: str | None = None
    previous: str | None = None
    """What was edited just before."""


def ordered_files(worktree: WorktreeState, titled_file: str | None) -> tuple[ChangedFile, ...]:
    """Return the changed and open files with their cursors, by relevance, and then the committed ones."""
    positions = worktree.editor_context.positions
    files = {edit.file.path: edit.file for edit in worktree.edits}
    committed = {edit.file.path: edit.file for edit in worktree.committed}
    tabs = {path: position.tab for path, position in positions.items() if position.tab is not None}
    for path in sorted(tabs, key=tabs.__getitem__):
        files.setdefault(path, committed.get(path) or ChangedFile(path, "open"))
    recency = {step.path: number for number, step in enumerate(worktree.editor_context.trail, 1)}
    in_front = next((path for path, tab in tabs.items() if tab == 0), titled_file)
    ranked = sorted(files.values(), key=lambda it: (it.path != in_front, -recency.get(it.path, 0)))
    if titled_file and titled_file not in files:
        titled = committed.get(titled_file) or ChangedFile(titled_file, "open")
        ranked.insert(_TITLED_PLACE, titled)
    ranked += (file for path, file in committed.items() if path not in files and path != titled_file)
    ranked.sort(key=lambda it: bool(it.unverified))
    return tuple(
        replace(it, **vars(positions[it.path])) if it.path in positions and it.status != "deleted" else it
        for it in ranked
    )


def last_edit(worktree: WorktreeState) -> LastEdit:
    """Return the edit at the end of the trail, or the first file's if that was committed or undone."""
    patches, trail = {edit.file.path: edit.patch for edit in worktree.edits}, worktree.editor_context.trail
    if trail and (patch := patches.get((step := trail[-1]).path)):
        earlier = [it.symbol for it in trail[-2:-1] if step.at - it.at < HOUR and it.symbol != step.symbol]
        return LastEdit(step.path, snippet(edit_at(patch, step.line)), step.symbol, next(iter(earlier), None))
    if not (edits := worktree.committed or worktree.edits):
        return LastEdit()
    first = edits[0]
    return LastEdit(first.file.path, snippet(main_edit(first.patch)), worktree.symbol)
