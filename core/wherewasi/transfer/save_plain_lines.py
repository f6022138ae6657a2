"""Filing plain lines as entries of a project, each only once."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.model.entries import PERSONAL_SPACE, PUT, Revision, next_stamp
from wherewasi.model.ids import derived_id, new_id
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.memories import MEMORY, Memory
from wherewasi.model.notes import TypedNote
from wherewasi.model.places import Branch, Place
from wherewasi.model.snapshots import IMPORT, LONG_NOTE_BLOB, SNAPSHOT, Note, Snapshot
from wherewasi.store import blobs, branches, bulk_import, compare_copy, journal, read_all
from wherewasi.store.database import Store
from wherewasi.transfer.plain_lines import PlainLine
from wherewasi.transfer.turns import in_turns

_LINE_KEY = "line-"
# Enough to keep the file's order, and too little to put a long file's end in the future.
_TICK_SECONDS = 0.000_001
# An entry's id is the time, the line's place in the file, and a mark made from its key.
_TIME_CHARS, _PLACE_CHARS, _MARK_CHARS = 10, 5, 11


def file_lines(
    store: Store, lines: Sequence[PlainLine], place: Place, in_git: Mapping[str, Branch], now: float
) -> int:
    """Returns how many were new. `in_git` has those of the lines' branches that the repository has."""
    project_id = place.checkout.project.id
    keyed = {_key(line, place): line for line in lines}
    with store.reading() as connection:
        there = bulk_import.keys_in_use(connection, project_id, list(keyed))
        there |= _keys_given_up(connection, project_id, keyed.keys() - there)
        known = {each.name: each for each in branches.current_in(connection, project_id)}
        batch = _Batch(place, known | dict(in_git), journal.machine_id(connection), now)
    unseen = {key: line for key, line in keyed.items() if key not in there}
    if not unseen:
        return 0
    batch.count_times(line for key, line in keyed.items() if key in there)
    added = 0
    for packed in in_turns(batch.pack(unseen), batch.texts):
        with store.writing() as connection:
            # Another import of the same file may have got here first.
            keys = [str(each.head.natural_key) for each in packed]
            there = bulk_import.keys_in_use(connection, project_id, keys)
            while batch.used:
                branches.adopt(connection, project_id, batch.used.pop())
            fresh = [each for each in packed if each.head.natural_key not in there]
            added += bulk_import.merge(connection, fresh, batch.texts).added
    return added


def _keys_given_up(connection: Connection, project_id: str, keys: Collection[str]) -> set[str]:
    """Return the keys of lines that were imported, and then forgotten or made a fact. Only an id is left."""
    marks = {entry_id[-_MARK_CHARS:] for entry_id in compare_copy.ids_without_key(connection, _LINE_KEY)}
    if not marks:
        return set()
    owners = read_all.project_ids(connection, project_id)
    return {key for key in keys if any(_mark(owner, key) in marks for owner in owners)}


def _mark(project_id: str, key: str) -> str:
    return derived_id(project_id, key)[-_MARK_CHARS:]


def _key(line: PlainLine, place: Place) -> str:
    """Stored with the entry, so what goes into it must not change between releases."""
    content = line.content
    fields: dict[str, Any] = {"at": line.at, "branch": line.branch, **line.extras}
    if isinstance(content, Memory):
        names = ("text", "type", "tags", "entities", "importance", "source", "ref", "author")
        fields |= {name: getattr(content, name) for name in names}
    else:
        fields |= {"hypothesis": content.hypothesis, "next": content.next, "whole": content.overflow}
        fields["branch"] = line.branch or place.branch.name
    return _LINE_KEY + derived_id(json.dumps(fields, sort_keys=True))


@dataclass
class _Batch:
    place: Place
    named: dict[str | None, Branch]
    machine_id: str
    now: float
    used: set[Branch] = field(default_factory=set)
    texts: dict[str, bytes] = field(default_factory=dict)
    _at_once: Counter[float] = field(default_factory=Counter)

    def count_times(self, imported: Iterable[PlainLine]) -> None:
        """Count the notes that an earlier run wrote, so that the rest of one time still come after them."""
        notes = (line for line in imported if isinstance(line.content, TypedNote))
        self._at_once.update(line.at for line in notes if line.at is not None)

    def pack(self, lines: Mapping[str, PlainLine]) -> list[bulk_import.Packed]:
        revision_ids = sorted(new_id(self.now) for _ in lines)
        return [
            bulk_import.pack(
                self._revision(revision_ids[index], self._entry_id(index, key), index, key, line)
            )
            for index, (key, line) in enumerate(lines.items())
        ]

    def _entry_id(self, index: int, key: str) -> str:
        """Ids sort in the file's order, which decides between lines of one time."""
        place = f"{index:0{_PLACE_CHARS}x}"[-_PLACE_CHARS:]
        return new_id(self.now)[:_TIME_CHARS] + place + _mark(self.place.checkout.project.id, key)

    def _revision(self, revision_id: str, entry_id: str, index: int, key: str, line: PlainLine) -> Revision:
        at = self.now + index * _TICK_SECONDS if line.at is None else line.at
        if isinstance(line.content, Memory):
            kind, body, hashes = MEMORY, self._memory(line.content, line.branch), {}
        else:
            kind, body = SNAPSHOT, self._snapshot(line.content, line.branch, at)
            hashes = {LONG_NOTE_BLOB: self._keep(line.content.overflow)} if line.content.overflow else {}
        return Revision(
            id=revision_id,
            entry_id=entry_id,
            space_id=PERSONAL_SPACE,
            stamp=next_stamp(self.now, None),
            action=PUT,
            kind=kind,
            project_id=self.place.checkout.project.id,
            at=at,
            machine_id=self.machine_id,
            body=body | line.extras | {"natural_key": key},
            blobs=hashes,
        )

    def _memory(self, memory: Memory, name: str | None) -> dict[str, Any]:
        return (
            replace(memory, branch=mask_secrets(name), branch_id=self._branch(name).id) if name else memory
        ).body()

    def _snapshot(self, typed: TypedNote, name: str | None, at: float) -> dict[str, Any]:
        branch = self._branch(name)
        # Of lines with one time, such as a bare date, the last is the newest.
        position = at + self._at_once[at] * _TICK_SECONDS if self._at_once[at] else None
        self._at_once[at] += 1
        note = Note(typed.hypothesis, typed.next, at, position=position)
        shown = branch.name and mask_secrets(branch.name)
        return Snapshot("", at, None, IMPORT, branch.id, shown, note=note, position=position).body()

    def _branch(self, name: str | None) -> Branch:
        if name and name not in self.named:
            self.named[name] = Branch(new_id(self.now), name)
        branch = self.named[name] if name else self.place.branch
        self.used.add(branch)
        return branch

    def _keep(self, text: str) -> str:
        digest, self.texts[digest] = blobs.pack(text)
        return digest
