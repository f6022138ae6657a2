"""Keeping pages up to date in a folder that also holds the user's own files.

Each page carries a seal: who wrote it, for which project, and a hash of its path and text. So no list of
files has to be kept, and a page that was edited, copied or moved is no longer ours.
"""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from wherewasi.model.ids import derived_id, short_id
from wherewasi.model.text import encode
from wherewasi.system.atomic_write import write_atomically
from wherewasi.transfer.markdown.pages import BRANCHES, MEMORIES, MarkdownPage

_SEAL = re.compile(rb'---\nwherewasi: "(?P<writer>\w+)-(?P<project>\w+)-(?P<digest>\w+)"\n')
# A notes app may move the seal or drop its quotes as the user edits the properties.
_ONCE_SEALED = re.compile(rb"^wherewasi: ", re.MULTILINE)
# A memory's property, or the line under a note.
_ENTRY_ID = re.compile(rb'^(?:id: "|- Id: )([0-9a-z]{26})', re.MULTILINE)


class Published(Struct):
    count: int = 0
    """Entries that the pages tell of."""
    pages: int = 0
    written: int = 0
    removed: int = 0
    left_alone: list[str] = []
    """Files that would have been changed or removed, had the user or another journal not written them."""


class Vault:
    def __init__(self, folder: Path, machine_id: str, known_machines: Collection[str]) -> None:
        """`known_machines` are those whose entries this journal has taken in, by sync or import."""
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.published = Published()
        self._folder = folder
        self._writer = _tag(machine_id)
        self._known_writers = {self._writer, *map(_tag, known_machines)}
        self._wanted: set[str] = set()

    def publish(self, page: MarkdownPage) -> None:
        self._wanted.add(page.path)
        file = self._folder / page.path
        rest = f"{page.properties}---\n\n{page.text}\n".encode()
        seal = f'---\nwherewasi: "{self._writer}-{_tag(page.project_id)}-{_digest(page.path, rest)}"\n'
        found = _read(file)
        if found is not None and not self._may_replace(page.path, found, rest):
            self.published.left_alone.append(page.path)
            return
        if found != (content := seal.encode() + rest):
            # The names of projects and pages are private too, in a folder that others may read.
            file.parent.parent.mkdir(mode=0o700, exist_ok=True)
            file.parent.mkdir(mode=0o700, exist_ok=True)
            write_atomically(file, content, synced=False)
            self.published.written += 1
        self.published.pages += 1
        self.published.count += page.entries

    def remove_stale(self, project_ids: Collection[str] | None, is_forgotten: Callable[[str], bool]) -> None:
        """Another machine may write here too, so its page stays unless the entries on it were forgotten."""
        tags = None if project_ids is None else set(map(_tag, project_ids))
        files = sorted(file for kind in (BRANCHES, MEMORIES) for file in self._folder.glob(f"*/{kind}/*.md"))
        for file in files:
            path = unicodedata.normalize("NFC", file.relative_to(self._folder).as_posix())
            if path in self._wanted or not (found := _read(file)):
                continue
            seal = _SEAL.match(found)
            if seal and seal["writer"].decode() != self._writer:
                entry_ids = [each.decode() for each in _ENTRY_ID.findall(found)]
                if not entry_ids or not all(map(is_forgotten, entry_ids)):
                    continue
            if seal and tags is not None and seal["project"].decode() not in tags:
                continue
            if _unbroken_seal(path, found):
                self._remove(file)
            elif _ONCE_SEALED.search(found):
                self.published.left_alone.append(path)

    def _may_replace(self, path: str, found: bytes, rest: bytes) -> bool:
        """An unrelated journal's page may have the same name, and notes that this journal lacks."""
        seal = _SEAL.match(found)
        if seal is None or not _unbroken_seal(path, found):
            return False
        return seal["writer"].decode() in self._known_writers or found[seal.end() :] == rest

    def _remove(self, file: Path) -> None:
        file.unlink()
        self.published.removed += 1
        with suppress(OSError):  # not empty
            file.parent.rmdir()
            file.parent.parent.rmdir()


def _read(file: Path) -> bytes | None:
    """Empty for a link or a folder, which is never ours."""
    if file.is_symlink() or (file.exists() and not file.is_file()):
        return b""
    try:
        # git and sync tools may change line endings, which is no edit.
        return file.read_bytes().replace(b"\r\n", b"\n")
    except FileNotFoundError:
        return None
    except PermissionError:
        return b""


def _unbroken_seal(path: str, content: bytes) -> bool:
    seal = _SEAL.match(content)
    return seal is not None and seal["digest"].decode() == _digest(path, content[seal.end() :])


def _digest(path: str, content: bytes) -> str:
    return hashlib.sha256(encode(path) + b"\0" + content).hexdigest()[:16]


def _tag(some_id: str) -> str:
    return short_id(derived_id(some_id))
