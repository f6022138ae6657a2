"""What a snapshot puts first: the file last looked at, the trail from its end, and then the rest."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from wherewasi.git.worktree_state import EditorContext, WorktreeState
from wherewasi.model.file_kinds import is_notebook
from wherewasi.model.patches import edit_at, main_edit, snippet
from wherewasi.model.reading import GLANCE_SECONDS
from wherewasi.model.snapshots import ChangedFile, SnippetLine


class LastEdit(Struct, frozen=True):
    """The edit that the card quotes."""

    path: str | None = None
    snippet: tuple[SnippetLine, ...] = ()


def ordered_files(worktree: WorktreeState, titled_file: str | None) -> tuple[ChangedFile, ...]:
    """Return the changed, read and open files by relevance, then the committed ones, and last a tool's."""
    context = worktree.editor_context
    in_front = _file_in_front(context, titled_file)
    tabs = {path: position.tab for path, position in context.positions.items() if position.tab is not None}
    read = sorted((it for it in context.reads if it.seconds >= GLANCE_SECONDS), key=lambda it: -it.seconds)
    files = {edit.file.path: edit.file for edit in worktree.edits}
    committed = {edit.file.path: edit.file for edit in worktree.committed}
    for path in filter(None, (in_front, *(each.path for each in read), *sorted(tabs, key=tabs.__getitem__))):
        files.setdefault(path, committed.get(path) or ChangedFile(path, "open"))
    recency = {step.path: number for number, step in enumerate(context.trail, 1)}
    remote = {edit.file.path for edit in worktree.edits if edit.remoteness}

    def rank(file: ChangedFile) -> tuple[bool, bool, bool, int]:
        return bool(file.unverified), file.path != in_front, file.path in remote, -recency.get(file.path, 0)

    rest = (file for path, file in committed.items() if path not in files)
    return tuple(_with_place(file, context) for file in sorted((*files.values(), *rest), key=rank))


def _file_in_front(context: EditorContext, titled_file: str | None) -> str | None:
    """Return the editor's own word for it, or else the file last looked at, unless an edit came later."""
    if front_tab := next((path for path, position in context.positions.items() if position.tab == 0), None):
        return front_tab
    if not context.reads:
        return None if titled_file in context.left_open else titled_file
    last_read, last_edit_at = context.reads[0], context.trail[-1].at if context.trail else 0
    return last_read.path if last_read.known_until >= last_edit_at else None


def _with_place(file: ChangedFile, context: EditorContext) -> ChangedFile:
    if file.status == "deleted":
        return file
    if position := context.positions.get(file.path):
        file = replace(file, **asdict(position))
    if read := next((each for each in context.reads if each.path == file.path), None):
        file = replace(file, read_seconds=round(read.seconds), read_at=read.at)
        file = file if file.line else replace(file, line=read.line, column=read.column)
    # No editor shows a notebook as the lines of its file.
    return replace(file, line=None, column=None, anchor=None) if is_notebook(file.path) else file


def last_edit(worktree: WorktreeState) -> LastEdit:
    """Return the edit at the end of the trail, or the first file's if that was committed or undone."""
    patches, trail = {edit.file.path: edit.patch for edit in worktree.edits}, worktree.editor_context.trail
    if trail and (patch := patches.get((step := trail[-1]).path)):
        path, lines = step.path, edit_at(patch, step.line)
    elif edits := worktree.committed or worktree.edits:
        path, patch = edits[0].file.path, edits[0].patch
        lines = main_edit(patch)
    else:
        return LastEdit()
    if is_notebook(path):
        from wherewasi.model.notebooks import source_lines  # late, as few repositories have a notebook

        lines = list(source_lines(lines))
    return LastEdit(path, snippet(lines))
