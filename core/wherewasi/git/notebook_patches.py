"""Making a notebook's patch from its cells' source. It applies to the committed file, as git's would."""

from difflib import unified_diff

from wherewasi.git.diffs import Comparison
from wherewasi.git.status import ListedFile
from wherewasi.model import limits
from wherewasi.model.notebooks import with_old_outputs
from wherewasi.model.patches import changed_file_patch, new_file_patch
from wherewasi.model.text import decode
from wherewasi.system.files import open_unfollowed

_NO_ENDING = "\n\\ No newline at end of file\n"


class NotebookTooLargeError(Exception):
    pass


def notebook_patch(comparison: Comparison, file: ListedFile) -> str | None:
    """Return the patch, which is empty if only outputs changed. Return None if the file is no notebook."""
    old_path = file.old_path or file.path
    old = None if file.is_new else _in_commit(comparison, comparison.old, old_path)
    if comparison.new:
        new = _in_commit(comparison, comparison.new, file.path)
    else:
        new = _on_disk(comparison, file.path)
    if new is None or (typed := with_old_outputs(old, new)) is None:
        return None
    if old is None:
        return new_file_patch(file.path, typed, "100644")
    _, _, *hunks = list(unified_diff(_lines(old), _lines(typed))) or ("", "")
    text = "".join(line if line.endswith("\n") else line + _NO_ENDING for line in hunks)
    # By this line, the old file is found again once its commit has been rebased away.
    listed = comparison.repository.git.read("ls-tree", comparison.old or "", "--", old_path)
    mode, _, blob_id = listed.partition("\t")[0].split()
    return changed_file_patch(old_path, file.path, f"index {blob_id}..{'0' * len(blob_id)} {mode}", text)


def _lines(text: str) -> list[str]:
    """Split as git does, at line feeds alone."""
    *whole, last = text.split("\n")
    return [f"{line}\n" for line in whole] + ([last] if last else [])


def _in_commit(comparison: Comparison, commit: str | None, path: str) -> str | None:
    if commit is None:
        return None
    git = comparison.repository.git
    found = git.run("cat-file", "blob", f"{commit}:{path}", most_bytes=limits.COMPARED_FILE_BYTES)
    if found.cut:
        raise NotebookTooLargeError
    return None if found.status else found.output


def _on_disk(comparison: Comparison, path: str) -> str | None:
    try:
        with open_unfollowed(comparison.repository.root / path) as file:
            content = file.read(limits.COMPARED_FILE_BYTES + 1) or b""
    except OSError:
        return None
    if len(content) > limits.COMPARED_FILE_BYTES:
        raise NotebookTooLargeError
    return decode(content)
