"""The files that are uncommitted now. A card's files are those of its last snapshot, which may be old."""

from collections import Counter

from wherewasi.git.floods import find_floods
from wherewasi.git.status import ListedFile, list_worktree
from wherewasi.model.file_kinds import build_folder_of, has_generated_name, is_tool_output
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import counted, well_formed
from wherewasi.projects.from_folder import CheckoutContext


def list_uncommitted(found: CheckoutContext) -> list[str]:
    """Return lines such as `cart.py (modified)`, with what tools wrote last. No file is read."""
    listed = [file for file in list_worktree(found.repository) if not file.is_hidden]
    commit = found.head.commit if found.head else None
    floods = find_floods(found.repository, commit, [file.path for file in listed if file.is_new])
    files = sorted((file for file in listed if file.path not in floods), key=_rank)
    lines = [f"{file.path} ({file.status})" for file in files]
    lines += [
        f"{folder} ({counted(count, 'new file')})" for folder, count in Counter(floods.values()).items()
    ]
    return [mask_secrets(well_formed(line)) for line in lines]


def _rank(file: ListedFile) -> tuple[bool, bool, bool]:
    is_build_output = file.status == "untracked" and build_folder_of(file.path) is not None
    is_generated = is_build_output or is_tool_output(file.path) or has_generated_name(file.path)
    return file.status != "conflicted", is_generated, file.status == "untracked"
