"""The list of changed files before any is read: which may be read, and which come first."""

import os
from collections import Counter
from collections.abc import Collection, Sequence
from posixpath import basename

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.git.diffs import Comparison
from wherewasi.git.filtered_files import filtered_paths
from wherewasi.git.floods import find_floods
from wherewasi.git.generated_files import generated_paths
from wherewasi.git.stamps import Stamp
from wherewasi.git.status import ListedFile
from wherewasi.model import limits
from wherewasi.model.data_files import has_data_name
from wherewasi.model.file_kinds import is_changelog, is_tool_output
from wherewasi.model.private_files import is_secret_file
from wherewasi.model.snapshots import ChangedFile

_EDITORS_BEGINNINGS = (".#", ".goutputstream-")
_EDITORS_ENDINGS = ("~", ".swp", ".swo", ".swx", ".kate-swp", "___jb_tmp___", "___jb_old___")


class Edit(Struct, frozen=True):
    """A changed file with its patch."""

    file: ChangedFile
    patch: str = ""
    modified_at: float = 0
    size: int = 0
    counted: bool = True
    """False if its lines were not counted."""
    is_open: bool = False
    is_one_of_many: bool = False
    """It is new, and so are more files than a person writes at once."""
    flood: str | None = None
    """The folder of the flood that it is in."""
    is_generated: bool = False
    """It looks like a tool's work. That may be a wrong guess, so it only changes the order."""

    @property
    def stamp(self) -> Stamp:
        return self.size, self.modified_at

    @property
    def is_whole(self) -> bool:
        """Say whether its patch can give the file back."""
        return bool(self.patch) and not self.file.left_out

    @property
    def is_by_machine(self) -> bool:
        path = self.file.path
        return is_editors_own(path) or self.file.is_name_only or is_tool_output(path)

    @property
    def is_typed(self) -> bool:
        return not (self.is_by_machine or self.is_generated)

    @property
    def remoteness(self) -> int:
        """Rank it by how little it says of where the user was: typed files, changelogs, and the rest."""
        if not self.is_typed:
            return 2
        return 1 if is_changelog(self.file.path) else 0

    @property
    def relevance(self) -> tuple[bool, int, bool, float, str]:
        """Sorts what was touched last to the front, and what nobody edits by hand to the back."""
        is_unverified = bool(self.file.unverified)
        return is_unverified, self.remoteness, self.is_one_of_many, -self.modified_at, self.file.path

    @property
    def claim_to_room(self) -> tuple[bool, bool, bool]:
        """Sorts open files to the front, and a crowd of new files and generated ones behind the rest."""
        return not self.is_open, self.is_one_of_many, self.is_generated or is_tool_output(self.file.path)


def is_editors_own(path: str) -> bool:
    """Say whether a path is that of an editor's backup, lock or swap file."""
    name = basename(path)
    is_emacs_autosave = name.startswith("#") and name.endswith("#")
    return is_emacs_autosave or name.startswith(_EDITORS_BEGINNINGS) or name.endswith(_EDITORS_ENDINGS)


def list_edits(
    comparison: Comparison, listed: Sequence[ListedFile], open_files: Collection[str]
) -> list[Edit]:
    """Return an edit without content for each file. `left_out` is set on those that must not be read."""
    repository = comparison.repository
    new = _truly_new(listed)
    floods = find_floods(repository, comparison.old, list(new))
    for path in open_files:
        floods.pop(path, None)
    many_are_new = len(new) - len(floods) > limits.FEW_NEW_FILES
    filtered = filtered_paths(repository, [file.path for file in listed if file.path not in floods])
    edits = []
    for each in listed:
        if flood := floods.get(each.path):
            edits.append(Edit(ChangedFile(each.path, each.status, left_out="flood", count=1), flood=flood))
            continue
        left_out = _reason_not_to_read(each, filtered)
        is_open = each.path in open_files
        edit = Edit(
            ChangedFile(
                each.path,
                each.status,
                old_path=each.old_path,
                left_out=left_out,
                unverified=each.is_unverified or None,
            ),
            is_open=is_open,
            is_one_of_many=many_are_new and each.path in new and not is_open,
        )
        edits.append(edit if comparison.new else _with_size_and_time(comparison, edit))
    generated = generated_paths(repository, [edit.file for edit in edits if not edit.flood])
    return [replace(edit, is_generated=True) if edit.file.path in generated else edit for edit in edits]


def fold_floods(edits: Sequence[Edit]) -> list[Edit]:
    """Replace the files of each flood with one edit that names the folder and counts them."""
    counts: dict[str, int] = {}
    for edit in edits:
        if edit.flood:
            counts[edit.flood] = counts.get(edit.flood, 0) + 1
    lines = [
        Edit(ChangedFile(folder, "untracked", left_out="flood", count=count))
        for folder, count in counts.items()
    ]
    return [edit for edit in edits if not edit.flood] + lines


def _truly_new(listed: Sequence[ListedFile]) -> set[str]:
    """Leave out the files that only left the index, and those that were moved without telling git."""
    deleted = Counter(basename(file.path) for file in listed if file.status == "deleted")
    new = [file.path for file in listed if file.is_new and not file.was_tracked]
    names = Counter(map(basename, new))
    # One deleted `index.js` does not explain a thousand new ones.
    return {path for path in new if names[basename(path)] > deleted[basename(path)]}


def _reason_not_to_read(file: ListedFile, filtered: Collection[str]) -> str | None:
    if any(map(is_secret_file, file.paths)):
        return "secret"
    if file.is_hidden:
        return "hidden"
    if file.is_new and has_data_name(file.path):
        return "data"
    return "filtered" if file.path in filtered else None


def _with_size_and_time(comparison: Comparison, edit: Edit) -> Edit:
    try:
        found = os.lstat(comparison.repository.root / edit.file.path)
    except OSError:
        return edit
    return replace(edit, modified_at=found.st_mtime, size=found.st_size)
