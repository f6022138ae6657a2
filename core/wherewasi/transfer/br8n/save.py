"""Writing staged items to the journal, a batch at a time, so that a capture never waits for long."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from wherewasi.model.entries import PERSONAL_SPACE, PUT, Revision
from wherewasi.model.findings import FINDING
from wherewasi.model.ids import new_id
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.memories import MEMORY, Memory
from wherewasi.model.places import Branch
from wherewasi.model.remote_snapshots import Report
from wherewasi.model.snapshots import LONG_NOTE_BLOB, SNAPSHOT, Note
from wherewasi.model.text import counted
from wherewasi.store import blobs, bulk_import, journal, snapshots
from wherewasi.store.database import Store
from wherewasi.transfer.br8n.histories import Histories
from wherewasi.transfer.br8n.items import StagedEntry
from wherewasi.transfer.br8n.stage import Stage
from wherewasi.transfer.clean_json import cleaned
from wherewasi.transfer.json_lines import Progress

Placer = Callable[[str, str | None, str], tuple[str, Branch]]
"""From a project's name, its folder and a branch's name, to the project's id and the branch."""


def file_items(store: Store, stage: Stage, place: Placer, now: float, progress: Progress) -> int:
    """Returns how many were new. An entry that is here, or was forgotten here, is left as it is."""
    with store.reading() as connection:
        filer = _Filer(store, stage, place, journal.machine_id(connection), now)
    added = done = 0
    for batch in stage.batches():
        added += filer.file(batch)
        progress("Importing", done := done + len(batch), stage.count)
    return added


@dataclass
class _Filer:
    store: Store
    stage: Stage
    place: Placer
    machine_id: str
    now: float
    _histories: Histories = field(default_factory=Histories)
    _texts: dict[str, bytes] = field(default_factory=dict)
    _unwritten: Collection[str] = ()

    def file(self, batch: list[StagedEntry]) -> int:
        ids = {item.entry_id for item in batch}
        with self.store.reading() as connection:
            self._unwritten = ids - journal.revision_ids(connection, ids).keys()
        self._texts = {}
        if not (packed := [bulk_import.pack(each) for each in map(self._revision, batch) if each]):
            return 0
        with self.store.writing() as connection:
            # Another import of the same file may have got here first.
            there = journal.revision_ids(connection, self._unwritten)
            fresh = [each for each in packed if each.head.entry_id not in there]
            return bulk_import.merge(connection, fresh, self._texts).added

    def _revision(self, item: StagedEntry) -> Revision | None:
        folder, content = self.stage.folders.of(item), item.content
        note = position = None
        if isinstance(content, Report):
            content = replace(content, folder=folder)
            note, position = self._histories.follow(item, content, self._still_held)
        if item.entry_id not in self._unwritten:
            return None
        if not item.project and isinstance(content, Memory):
            return self._put(item, MEMORY, None, content.body())
        project_id, branch = self.place(item.project, folder, item.branch)
        if isinstance(content, Report):
            body = _snapshot(item, content, branch, note) | {"position": position}
            whole = content.note.overflow if note and content.note else None
            return self._put(item, SNAPSHOT, project_id, body, whole)
        body = content.body() | {"branch": branch.name, "branch_id": branch.id}
        return self._put(item, MEMORY if isinstance(content, Memory) else FINDING, project_id, body)

    def _put(
        self,
        item: StagedEntry,
        kind: str,
        project_id: str | None,
        body: dict[str, Any],
        long_note: str | None = None,
    ) -> Revision:
        hashes = {}
        if long_note:
            digest, self._texts[digest] = blobs.pack(long_note)
            hashes[LONG_NOTE_BLOB] = digest
        return Revision(
            id=new_id(self.now),
            entry_id=item.entry_id,
            space_id=PERSONAL_SPACE,
            # Not now: a tombstone from another machine that imported it earlier must still come after it.
            stamp=max(int(item.written_at * 1000), 0),
            action=PUT,
            kind=kind,
            project_id=project_id,
            at=item.at,
            machine_id=self.machine_id,
            body=cleaned(body, mask_secrets),
            blobs=hashes,
        )

    def _still_held(self, entry_id: str, hypothesis: str) -> str | None:
        """Since it was imported it may have been corrected, retired or forgotten."""
        if entry_id in self._unwritten:
            return hypothesis
        with self.store.reading() as connection:
            stored = snapshots.load(connection, entry_id)
        return stored.live_note.hypothesis if stored and stored.live_note else None


def _snapshot(item: StagedEntry, report: Report, branch: Branch, note: Note | None) -> dict[str, Any]:
    snapshot = report.snapshot(item.entry_id, "", branch, note)
    if item.unlisted_files:
        cut = f"br8n did not keep the name of {counted(item.unlisted_files, 'more open file')}."
        snapshot = replace(snapshot, cuts=(*snapshot.cuts, cut))
    return snapshot.body() | report.extras()
