"""Which of a checkout's files may be indexed, and reading one safely."""

import os
import re
import stat
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from wherewasi.code_index import paths
from wherewasi.git.repository import Repository
from wherewasi.git.status import new_files_option
from wherewasi.model import limits
from wherewasi.model.data_files import SAMPLE_CHARS, could_be_data, has_data_content, has_data_name
from wherewasi.model.encodings import decode_text
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.private_files import is_secret_file
from wherewasi.system.files import open_unfollowed

UNREADABLE = "unreadable"

_UNMARKED = [
    f":(exclude,attr:linguist-{what}{how})" for what in ("generated", "vendored") for how in ("", "=true")
]
_SAYS_GENERATED = re.compile(
    r"^[^\w\n]*@generated\b|\b(?:auto-?)?generated\b.*\bdo not (?:edit|modify)\b", re.I | re.M
)
_HEADER_CHARS = 500
_MINIFIED_LINE_CHARS = 1_000


class LeftOutError(Exception):
    """Its text says why, in a word or two."""


def list_files(repository: Repository) -> dict[str, os.stat_result | str]:
    """Tracked and new files that are on the disk, each with its facts or with why it is left out."""
    git = replace(repository.git, environment={"GIT_LITERAL_PATHSPECS": "0"})

    def listed(*options: str) -> list[str]:
        return git.read("ls-files", "-z", "--cached", "--exclude-standard", *options).split("\0")[:-1]

    @cache
    def is_linked(folder: str) -> bool:
        """git still lists what was tracked below a folder that has become a link."""
        return bool(folder) and (is_linked(folder.rpartition("/")[0]) or (root / folder).is_symlink())

    root, found = repository.root, dict[str, os.stat_result | str]()
    # Asked for the marked files themselves, git would not look inside a new folder.
    with_new = new_files_option(repository.git)
    unmarked, ignored = set(listed(*with_new, "--", *_UNMARKED)), set(listed("--ignored"))
    tracked = set(listed())
    for path in listed(*with_new):
        try:
            about = os.lstat(f"{root}/{path}")
            if stat.S_ISLNK(about.st_mode) or is_linked(path.rpartition("/")[0]):
                found[path] = "link"
            elif path not in tracked and _is_data(root, path):
                found[path] = "data"
            elif stat.S_ISREG(about.st_mode):
                found[path] = "ignored" if path in ignored else about if path in unmarked else "generated"
        except OSError:  # deleted, or outside a sparse checkout
            continue
    return found


def _is_data(root: Path, path: str) -> bool:
    if has_data_name(path):
        return True
    if not could_be_data(path) or is_secret_file(path) or not (root / path).is_file():
        return False
    with open_unfollowed(root / path) as file:
        return has_data_content(path, decode_text(file.read(SAMPLE_CHARS), "replace"))


def read_text(root: Path, path: str) -> str:
    """With its secrets masked and plain line ends."""
    if is_secret_file(path) or mask_secrets(path) != path:
        raise LeftOutError("secret")
    if paths.is_generated(path):
        raise LeftOutError("generated")
    try:
        with open_unfollowed(root / path) as file:
            raw = file.read(limits.CODE_FILE_BYTES + 1)
    except OSError:
        raise LeftOutError(UNREADABLE) from None
    # A binary file with a NUL at its start can pass for UTF-16.
    if "\0" in (text := decode_text(raw, "replace")) or b"\0" in raw[:2]:
        raise LeftOutError("binary")
    if len(raw) > limits.CODE_FILE_BYTES:
        raise LeftOutError("too large")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    is_minified = len(text) > _MINIFIED_LINE_CHARS * (text.count("\n") + 1)
    if is_minified or _SAYS_GENERATED.search(text[:_HEADER_CHARS]):
        raise LeftOutError("generated")
    return mask_secrets(text)
